package dev.inlet.it.support;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.inlet.errors.InletException;
import dev.inlet.session.StatementResult;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import org.apache.flink.types.Row;

/** A query that keeps running while its test changes the broker. */
public final class LiveQuery implements AutoCloseable {
  private final StatementResult result;
  private final List<String> rows = new CopyOnWriteArrayList<>();
  private final CompletableFuture<Void> ended;

  public LiveQuery(TestSession inlet, String sql) {
    result = inlet.session.execute(sql);
    ended = CompletableFuture.runAsync(this::collect, task -> new Thread(task).start());
  }

  private void collect() {
    for (List<Row> more = result.nextRows(); !more.isEmpty(); more = result.nextRows()) {
      rows.addAll(more.stream().map(row -> String.valueOf(row.getField(0))).toList());
    }
  }

  /** Waits until the first column has held as many values as expected, and compares them. */
  public void awaitRows(List<String> expected) {
    await()
        .atMost(Duration.ofMinutes(1))
        .until(() -> rows.size() >= expected.size() || ended.isDone());
    assertThat(ended).as("the query").isNotDone();
    assertThat(rows).containsExactlyInAnyOrderElementsOf(expected);
  }

  public InletException awaitFailure() {
    await().atMost(Duration.ofMinutes(1)).until(ended::isDone);
    assertThat(ended).isCompletedExceptionally();
    return InletException.findIn(ended.handle((nothing, failure) -> failure).join()).orElseThrow();
  }

  @Override
  public void close() {
    result.close();
  }
}

package dev.inlet.it.support;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.inlet.errors.InletException;
import java.io.StringWriter;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** A query that keeps running while its test changes the broker. */
public final class LiveQuery implements AutoCloseable {
  private final TestSession inlet;
  private final StringWriter printed = new StringWriter();
  private final CompletableFuture<Void> ended;

  public LiveQuery(TestSession inlet, String sql) {
    this.inlet = inlet;
    ended = inlet.start(sql, printed);
  }

  /** Waits until as many rows as expected have come, and compares them as CSV. */
  public void awaitRows(List<String> expected) {
    await()
        .atMost(Duration.ofMinutes(1))
        .until(() -> rows().size() >= expected.size() || ended.isDone());
    assertThat(ended).as("the query").isNotDone();
    assertThat(rows()).containsExactlyInAnyOrderElementsOf(expected);
  }

  private List<String> rows() {
    String text = printed.toString();
    return text.substring(0, text.lastIndexOf('\n') + 1).lines().skip(1).toList();
  }

  public InletException awaitFailure() {
    await().atMost(Duration.ofMinutes(1)).until(ended::isDone);
    assertThat(ended).isCompletedExceptionally();
    return InletException.findIn(ended.handle((nothing, failure) -> failure).join()).orElseThrow();
  }

  @Override
  public void close() {
    inlet.cancel();
    await().atMost(Duration.ofMinutes(1)).until(ended::isDone);
  }
}

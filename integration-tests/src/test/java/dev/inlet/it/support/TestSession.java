package dev.inlet.it.support;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.inlet.app.output.OutputFormat;
import dev.inlet.errors.InletException;
import dev.inlet.session.Statement;
import java.io.IOException;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import org.apache.flink.util.function.ThrowingRunnable;

/**
 * A session on a warehouse of its own, whose results come as the command would print them. With
 * {@code -Dlauncher} it is the command.
 */
public final class TestSession implements AutoCloseable {
  public final Path warehouse;
  public final List<String> notices = new CopyOnWriteArrayList<>();
  private final Engine engine;

  public TestSession() {
    this(Sandbox.scratch("warehouse"));
  }

  public TestSession(Path warehouse) {
    this.warehouse = warehouse;
    engine =
        Boolean.getBoolean("launcher")
            ? new LaunchedEngine(warehouse.toString(), List.of(), notices)
            : new EmbeddedEngine(warehouse, notices);
  }

  /** Starts the command on a folder or a URL. {@link #warehouse} means nothing for a URL. */
  public TestSession(String warehouse, List<String> flags) {
    this.warehouse = Path.of(warehouse);
    engine = new LaunchedEngine(warehouse, flags, notices);
  }

  /** Runs statements, and returns what the last one prints. */
  public String run(String script, OutputFormat format) {
    StringWriter out = new StringWriter();
    for (Statement statement : Statement.split(script, 1)) {
      out = new StringWriter();
      // A query that waits for rows which never come must fail its test, not hang the build.
      CompletableFuture<Boolean> done =
          new CompletableFuture<Boolean>().orTimeout(90, TimeUnit.SECONDS);
      Future<?> unused =
          done.exceptionally(
              timeout -> {
                cancel();
                return false;
              });
      try {
        engine.run(statement, format, out);
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      } finally {
        done.complete(true);
      }
      assertThat(done).as("the statement ended by itself").isCompletedWithValue(true);
    }
    return out.toString();
  }

  /** Starts a statement that may never end, and prints its rows as CSV. */
  CompletableFuture<Void> start(String sql, Writer out) {
    return CompletableFuture.runAsync(
        ThrowingRunnable.unchecked(
            () -> engine.run(Statement.split(sql, 1).get(0), OutputFormat.CSV, out)),
        task -> new Thread(task).start());
  }

  public void cancel() {
    engine.cancel();
  }

  /** Runs statements, and returns the last one's rows as CSV, without the heading. */
  public List<String> run(String script) {
    return run(script, OutputFormat.CSV).lines().skip(1).toList();
  }

  public InletException failure(String script) {
    InletException error = catchThrowableOfType(InletException.class, () -> run(script));
    assertThat(error).as("the failure of %s", script).isNotNull();
    return error;
  }

  /** Checks that a table's column {@code n} holds each number from 0 up to {@code count} once. */
  public void assertEachOnce(String table, int count) {
    assertThat(run("SELECT count(*), count(DISTINCT n), min(n), max(n) FROM " + table))
        .containsExactly(count + "," + count + ",0," + (count - 1));
  }

  @Override
  public void close() {
    engine.close();
  }
}

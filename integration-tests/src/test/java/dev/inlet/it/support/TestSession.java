package dev.inlet.it.support;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.inlet.app.output.OutputFormat;
import dev.inlet.errors.InletException;
import dev.inlet.session.InletSession;
import dev.inlet.session.SessionListener;
import dev.inlet.session.Statement;
import dev.inlet.session.StatementResult;
import java.io.IOException;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;

/** A session on a warehouse of its own, whose results come as the command would print them. */
public final class TestSession implements AutoCloseable {
  public final Path warehouse;
  public final List<String> notices = new CopyOnWriteArrayList<>();
  public final InletSession session;

  public TestSession() {
    this(Sandbox.scratch("warehouse"));
  }

  public TestSession(Path warehouse) {
    this.warehouse = warehouse;
    SessionListener listener =
        new SessionListener() {
          @Override
          public void onNotice(String text) {
            notices.add(text);
          }
        };
    session =
        InletSession.on(warehouse).set("table.local-time-zone", "UTC").listener(listener).open();
  }

  /** Runs statements, and returns what the last one prints. */
  public String run(String script, OutputFormat format) {
    StringWriter out = new StringWriter();
    for (Statement statement : Statement.split(script, 1)) {
      out = new StringWriter();
      // A query that waits for rows which never come must fail its test, not hang the build.
      CompletableFuture<Boolean> done =
          new CompletableFuture<Boolean>().orTimeout(90, TimeUnit.SECONDS);
      Future<?> unused = done.exceptionally(timeout -> cancel());
      try (StatementResult result = session.execute(statement)) {
        if (!result.columns().isEmpty()) {
          format.print(result, session.timeZone(), out);
        }
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      } finally {
        done.complete(true);
      }
      assertThat(done).as("the statement ended by itself").isCompletedWithValue(true);
    }
    return out.toString();
  }

  private boolean cancel() {
    session.cancel();
    return false;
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
    session.close();
  }
}

package dev.inlet.session.internal.report;

import dev.inlet.catalog.paimon.TableName;
import dev.inlet.errors.InletException;
import dev.inlet.errors.TextRange;
import dev.inlet.parser.lexer.TextLimits;
import dev.inlet.parser.lexer.Variables;
import dev.inlet.parser.spark.LoweredSql;
import dev.inlet.parser.spark.SparkText;
import dev.inlet.refresh.run.Caller;
import dev.inlet.session.Progress;
import dev.inlet.session.SessionListener;
import dev.inlet.session.Statement;
import dev.inlet.sources.option.Secrets;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** One running statement: its text, its listener, and whether it has been cancelled. */
public final class Execution implements Caller {
  private final Statement statement;
  private final String file;
  private final SessionListener listener;
  private final long startedAt = System.nanoTime();
  private Variables variables;
  private @Nullable LoweredSql lowered;
  private SessionNames names = SessionNames.NONE;
  private final AtomicBoolean cancelled;

  public Execution(Statement statement, SessionListener listener) {
    this(statement, "", listener, new AtomicBoolean());
  }

  /** Errors name {@code file}, unless it is empty. */
  public Execution(
      Statement statement, String file, SessionListener listener, AtomicBoolean cancelled) {
    this.file = file;
    this.cancelled = cancelled;
    this.statement = statement;
    this.listener = listener;
    variables = new Variables(statement.text(), List.of(), List.of());
  }

  /** Returns the text to run, in the dialect flink. */
  public String sql() {
    return lowered().sql();
  }

  /** Returns that text with the user's, in which variables have their values. */
  public LoweredSql lowered() {
    return lowered == null ? LoweredSql.unchanged(variables.sql()) : lowered;
  }

  /** Gives its errors the names to suggest. */
  public void setNames(SessionNames known) {
    names = known;
  }

  public void setLowered(LoweredSql text) {
    lowered = text;
  }

  public void substituteVariables(Function<String, Optional<String>> values, boolean databricks) {
    TextLimits.checkLength(statement.text());
    variables =
        Variables.substitute(
            databricks ? SparkText.withDoubledQuotes(statement.text()) : statement.text(),
            values,
            databricks);
    variables.undefined().stream()
        .distinct()
        .forEach(
            name ->
                notice("${" + name + "} stays as it is written, since no variable has that name."));
  }

  /** Returns a statement of a file, which reports and is cancelled with this one. */
  public Execution child(Statement other, String itsFile) {
    return new Execution(other, itsFile, listener, cancelled);
  }

  public void cancel() {
    cancelled.set(true);
  }

  @Override
  public boolean isCancelled() {
    return cancelled.get() || listener.isCancelled();
  }

  @Override
  public void notice(String text) {
    listener.onNotice(Secrets.scrub(text));
  }

  public <T> T reportingErrors(Supplier<T> work) {
    try {
      return work.get();
    } catch (Exception | OutOfMemoryError | StackOverflowError | AssertionError | LinkageError e) {
      // Exception, since Flink's Scala code throws checked ones without declaring them.
      throw explain(e);
    }
  }

  @Override
  public InletException explain(Throwable failure) {
    return explain(failure, lowered()::originalOf);
  }

  /** Explains a failure whose positions {@code inStatement} turns into those of the user's text. */
  public InletException explain(Throwable failure, UnaryOperator<TextRange> inStatement) {
    return ErrorReports.explain(failure, statement, file, variables, names, inStatement);
  }

  @Override
  public void progress(
      TableName table, long messages, long remaining, boolean remainingIsLowerBound) {
    Duration elapsed = Duration.ofNanos(System.nanoTime() - startedAt);
    listener.onProgress(
        new Progress(table.toString(), messages, remaining, remainingIsLowerBound, elapsed));
  }
}

package dev.inlet.app.output;

import dev.inlet.errors.Causes;
import dev.inlet.errors.ErrorCode;
import dev.inlet.errors.InletException;
import dev.inlet.session.Progress;
import dev.inlet.session.internal.text.TerminalText;
import dev.inlet.sources.option.Secrets;
import java.time.Duration;
import java.util.Locale;
import org.apache.flink.util.ExceptionUtils;

/** Formats errors and progress for all front ends. */
public final class Reports {
  private Reports() {}

  /** Returns a failure as the user is to see it, with its stack trace only if {@code verbose}. */
  public static String error(Throwable failure, boolean verbose) {
    String report =
        failure instanceof InletException
            ? String.valueOf(failure.getMessage())
            : "[" + ErrorCode.INTERNAL_ERROR + "] " + Secrets.scrub(Causes.rootMessage(failure));
    return verbose
        ? report
            + "\n"
            + Secrets.scrub(ExceptionUtils.stringifyException(failure)).replace("\t", "    ")
        : report;
  }

  /** Returns a refresh's progress, given how long it has been reading. */
  public static String progress(Progress progress, Duration reading) {
    return String.format(
        Locale.ROOT,
        "%s: %,d rows read, %,d/s, %s",
        TerminalText.escapeControls(progress.table()),
        progress.messages(),
        progress.messages() * 1000 / Math.max(1, reading.toMillis()),
        toGo(progress));
  }

  private static String toGo(Progress progress) {
    if (progress.remaining() == 0) {
      return progress.remainingIsLowerBound() ? "more to go" : "committing";
    }
    return String.format(
        Locale.ROOT,
        "%s %,d to go",
        progress.remainingIsLowerBound() ? "over" : "about",
        progress.remaining());
  }
}

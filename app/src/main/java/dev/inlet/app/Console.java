package dev.inlet.app;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.inlet.app.output.TerminalText;
import dev.inlet.errors.Causes;
import dev.inlet.errors.ErrorCode;
import dev.inlet.errors.InletException;
import dev.inlet.session.Progress;
import dev.inlet.session.SessionListener;
import dev.inlet.sources.Secrets;
import java.io.BufferedWriter;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.OutputStreamWriter;
import java.io.PrintStream;
import java.io.Writer;
import java.time.Duration;
import java.util.Locale;
import org.apache.flink.util.ExceptionUtils;
import org.jspecify.annotations.Nullable;

/** The standard streams: rows go to output, and everything else to error. */
final class Console implements SessionListener {
  static final Console STANDARD = new Console();

  private static final Duration QUIET_START = Duration.ofSeconds(1);

  private final Writer out =
      new BufferedWriter(new OutputStreamWriter(new FileOutputStream(FileDescriptor.out), UTF_8));
  private final PrintStream err =
      new PrintStream(new FileOutputStream(FileDescriptor.err), true, UTF_8);

  @SuppressWarnings("SystemConsoleNull") // The launcher selects the console for which this holds.
  private final boolean interactive = System.console() != null;

  private final Duration interval = Duration.ofMillis(interactive ? 200 : 2000);
  private @Nullable Progress first;
  private Duration shownAt = Duration.ZERO;
  private boolean progressShowing;

  private Console() {}

  Writer out() {
    return out;
  }

  boolean isInteractive() {
    return interactive;
  }

  void prompt(String text) {
    err.print(text);
  }

  @Override
  public void onNotice(String text) {
    if (progressShowing) {
      err.print("\r\033[K");
      progressShowing = false;
    }
    err.println(text.lines().map(TerminalText::harmless).collect(joining("\n")));
  }

  @Override
  public void onProgress(Progress progress) {
    if (first == null || progress.messages() == 0 || progress.elapsed().compareTo(shownAt) < 0) {
      // The rate counts from the first message, not from the job's submission.
      first = progress;
      shownAt = progress.elapsed();
    }
    Duration loading = progress.elapsed().minus(first.elapsed());
    if (loading.compareTo(QUIET_START) < 0
        || (!shownAt.equals(first.elapsed())
            && progress.elapsed().minus(shownAt).compareTo(interval) < 0)) {
      return;
    }
    shownAt = progress.elapsed();
    String line =
        String.format(
            Locale.ROOT,
            "%s: %,d rows read, %,d/s, %s",
            TerminalText.harmless(progress.table()),
            progress.messages(),
            progress.messages() * 1000 / loading.toMillis(),
            toGo(progress));
    err.print(interactive ? "\r\033[K" + line : line + "\n");
    progressShowing = interactive;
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

  void error(Exception failure, boolean verbose) {
    onNotice(
        "Error "
            + (failure instanceof InletException
                ? failure.getMessage()
                : "["
                    + ErrorCode.INTERNAL_ERROR
                    + "] "
                    + Secrets.scrub(Causes.rootMessage(failure))));
    if (verbose) {
      onNotice(Secrets.scrub(ExceptionUtils.stringifyException(failure)).replace("\t", "    "));
    }
  }
}

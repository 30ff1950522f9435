package dev.inlet.app;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.inlet.app.output.Reports;
import dev.inlet.session.Progress;
import dev.inlet.session.SessionListener;
import dev.inlet.session.internal.text.TerminalText;
import java.io.BufferedWriter;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.OutputStreamWriter;
import java.io.PrintStream;
import java.io.Writer;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;

/** The standard streams: rows go to output, and everything else to error. */
final class Console implements SessionListener {
  static final Console STANDARD = new Console();

  private static final Duration PROGRESS_DELAY = Duration.ofSeconds(1);

  private final Writer out =
      new BufferedWriter(new OutputStreamWriter(new FileOutputStream(FileDescriptor.out), UTF_8));
  private final PrintStream err =
      new PrintStream(new FileOutputStream(FileDescriptor.err), true, UTF_8);

  @SuppressWarnings(
      "SystemConsoleNull") // The launcher selects the console provider that is null without a
  // terminal.
  private final boolean interactive = System.console() != null;

  private final Duration interval = Duration.ofMillis(interactive ? 200 : 2000);
  private final Map<String, Shown> shown = new HashMap<>();
  private boolean progressShowing;

  /** A table's first progress, and the time at which its last was shown. */
  private record Shown(Progress first, Duration at) {}

  private Console() {}

  Writer out() {
    return out;
  }

  boolean isInteractive() {
    return interactive;
  }

  @Override
  public synchronized void onNotice(String text) {
    if (progressShowing) {
      err.print("\r\033[K");
      progressShowing = false;
    }
    err.println(TerminalText.escapeControlsExceptNewlines(text));
  }

  @Override
  public synchronized void onProgress(Progress progress) {
    // The rate counts from the first message, not from the job's submission.
    Shown last =
        shown.compute(
            progress.table(),
            (table, old) ->
                old == null
                        || progress.messages() == 0
                        || progress.elapsed().compareTo(old.at()) < 0
                    ? new Shown(progress, progress.elapsed())
                    : old);
    Duration loading = progress.elapsed().minus(last.first().elapsed());
    if (loading.compareTo(PROGRESS_DELAY) < 0
        || (!last.at().equals(last.first().elapsed())
            && progress.elapsed().minus(last.at()).compareTo(interval) < 0)) {
      return;
    }
    shown.put(progress.table(), new Shown(last.first(), progress.elapsed()));
    String line = Reports.progress(progress, loading);
    err.print(interactive ? "\r\033[K" + line : line + "\n");
    progressShowing = interactive;
  }

  void error(Exception failure, boolean verbose) {
    onNotice("Error " + Reports.error(failure, verbose));
  }
}

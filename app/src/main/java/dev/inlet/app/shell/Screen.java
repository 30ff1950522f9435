package dev.inlet.app.shell;

import static java.util.stream.Collectors.joining;

import dev.inlet.app.output.Frame;
import dev.inlet.app.output.TextGrid;
import dev.inlet.session.Progress;
import dev.inlet.session.SessionListener;
import dev.inlet.session.internal.report.DisplayWidth;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalInt;
import java.util.function.BooleanSupplier;
import org.jline.terminal.Size;
import org.jline.terminal.Terminal;

/** The bottom of the terminal, where one statement's live table is redrawn in place. */
final class Screen implements SessionListener {
  /** The table's header and borders, its summary, and the cursor's line. */
  private static final int OTHER_LINES = 6;

  private final Terminal terminal;
  private final SessionListener console;
  private final BooleanSupplier cancelled;
  private List<String> drawn = List.of();

  Screen(Terminal terminal, SessionListener console, BooleanSupplier cancelled) {
    this.terminal = terminal;
    this.console = console;
    this.cancelled = cancelled;
  }

  synchronized void draw(Frame frame) {
    if (!terminal.getType().startsWith(Terminal.TYPE_DUMB)) {
      Frame fitting = frame.limitedTo(Math.max(1, size().getRows() - OTHER_LINES));
      replace(lines(fitting, fitting.summary(true) + ". Ctrl-C stops."));
    }
  }

  /** Leaves a finished query's rows in the scrollback, and a cancelled one's as they were shown. */
  synchronized void drawFinal(Frame frame) {
    Frame last =
        cancelled.getAsBoolean()
            ? frame.limitedTo(Math.max(1, size().getRows() - OTHER_LINES))
            : frame;
    replace(lines(last, last.summary(false)));
    drawn = List.of();
  }

  private List<String> lines(Frame frame, String summary) {
    List<String> lines = new ArrayList<>(TextGrid.lines(frame, size().getColumns()));
    lines.add(TextGrid.truncate(summary, size().getColumns()));
    return lines;
  }

  OptionalInt width() {
    return terminal.getSize().getColumns() > 0
        ? OptionalInt.of(size().getColumns())
        : OptionalInt.empty();
  }

  private Size size() {
    Size size = terminal.getSize();
    return size.getColumns() > 0 ? size : new Size(80, 24);
  }

  private void replace(List<String> lines) {
    // A terminal that has been narrowed has wrapped the old lines.
    int columns = size().getColumns();
    int height =
        drawn.stream()
            .mapToInt(line -> Math.max(1, (DisplayWidth.of(line) + columns - 1) / columns))
            .sum();
    String back = height == 0 ? "" : "\r\033[" + height + "A\033[J";
    terminal
        .writer()
        .print(lines.stream().map(line -> line + "\r\n").collect(joining("", back, "")));
    terminal.flush();
    drawn = lines;
  }

  @Override
  public synchronized void onNotice(String text) {
    replace(List.of());
    console.onNotice(text);
  }

  @Override
  public void onProgress(Progress progress) {
    console.onProgress(progress);
  }

  @Override
  public boolean isCancelled() {
    return cancelled.getAsBoolean();
  }
}

package dev.inlet.app.shell;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.inlet.app.output.CurrentRows;
import dev.inlet.app.output.LiveRedrawer;
import dev.inlet.app.output.OutputFormat;
import dev.inlet.app.output.Reports;
import dev.inlet.errors.InletException;
import dev.inlet.session.InletSession;
import dev.inlet.session.SessionListener;
import dev.inlet.session.Statement;
import dev.inlet.session.StatementResult;
import java.io.IOException;
import java.io.Writer;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.stream.Stream;
import org.apache.flink.types.Row;
import org.jline.terminal.Terminal;
import org.jline.terminal.TerminalBuilder;
import org.jline.utils.Signals;

/** Reads statements at a prompt and runs them, on one warm cluster, until the user leaves. */
public final class Shell {
  private static final int INTERRUPTED = 130;
  private static final Duration REDRAW = Duration.ofMillis(20);

  private final InletSession session;
  private final OutputFormat format;
  private final SessionListener console;
  private final boolean verbose;
  private volatile boolean running;
  private volatile boolean cancelled;
  private volatile boolean exiting;

  public Shell(
      InletSession session, OutputFormat format, SessionListener console, boolean verbose) {
    this.session = session;
    this.format = format;
    this.console = console;
    this.verbose = verbose;
  }

  public static boolean isQuit(String line) {
    return line.matches("(?i)\\s*(quit|exit)\\s*;?\\s*");
  }

  public void run() throws IOException {
    session.warmUp();
    try (Terminal terminal =
        TerminalBuilder.builder().system(true).encoding(UTF_8).graphemeCluster(false).build()) {
      terminal.handle(Terminal.Signal.INT, signal -> interrupt());
      Stream.of("TERM", "HUP").forEach(signal -> Signals.register(signal, this::terminate));
      Editor editor = new Editor(terminal, session);
      console.onNotice(
          "End a statement with a semicolon. Tab completes, Ctrl-C cancels, and quit leaves.");
      for (Optional<String> typed = editor.read();
          typed.isPresent();
          typed = exiting ? Optional.empty() : editor.read()) {
        run(typed.get(), terminal);
        // Add it to the history only after running it, which may reveal which parts are secrets.
        editor.addToHistory(typed.get());
      }
    }
  }

  private void interrupt() {
    if (running && cancelled) {
      System.exit(INTERRUPTED);
    }
    cancelled = true;
  }

  private void terminate() {
    if (!running) {
      System.exit(INTERRUPTED);
    }
    exiting = true;
    cancelled = true;
  }

  private void run(String script, Terminal terminal) throws IOException {
    cancelled = false;
    running = true;
    // Keys that are echoed would push a live table out of its place.
    boolean echo = terminal.echo(false);
    try {
      for (Statement statement : session.split(script, 1)) {
        if (!cancelled) {
          run(statement, new Screen(terminal, console, () -> cancelled), terminal.writer());
        }
      }
    } catch (InletException e) {
      console.onNotice("Error " + Reports.error(e, verbose));
    } finally {
      terminal.echo(echo);
      running = false;
    }
  }

  private void run(Statement statement, Screen screen, Writer out) throws IOException {
    try (StatementResult result = session.execute(statement, screen)) {
      OutputFormat chosen = format.unlessSetIn(session);
      if (result.isLive() && chosen == OutputFormat.TABLE) {
        follow(result, screen);
      } else if (!result.columns().isEmpty()) {
        // One column wraps without harm, and may be a plan or a definition.
        chosen.print(
            result,
            session.timeZone(),
            out,
            result.isQuery() && result.columns().size() > 1 ? screen.width() : OptionalInt.empty());
      }
    }
  }

  private void follow(StatementResult result, Screen screen) {
    CurrentRows rows = new CurrentRows(result, session.timeZone());
    try (LiveRedrawer animation = new LiveRedrawer(rows, REDRAW, screen::draw)) {
      for (List<Row> more = result.nextRows(); !more.isEmpty(); more = result.nextRows()) {
        rows.apply(more);
      }
    } finally {
      screen.drawFinal(rows.frame());
    }
  }
}

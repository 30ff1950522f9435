package dev.inlet.it.support;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.inlet.app.output.OutputFormat;
import dev.inlet.errors.ErrorCode;
import dev.inlet.errors.InletException;
import dev.inlet.session.Statement;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** One {@code ./inlet sql} process that is given statements on its standard input. */
final class LaunchedEngine implements Engine {
  /** A statement that answers on both streams, so that each shows where the one before it ends. */
  private static final String FENCE = "DESCRIBE SELECT '${fence}' AS fence;\n";

  private static final String END = "the end";
  private static final Pattern ERROR =
      Pattern.compile("(?s)Error \\[(\\w+)] (.*?)\n  (line \\d+)(: [^\n]*\n +\\^+\n)(.*)");

  private final Process process;
  private final BlockingQueue<List<String>> errors = new LinkedBlockingQueue<>();
  private volatile boolean running;
  private boolean inStatementSet;
  private long linesSent;

  LaunchedEngine(String warehouse, List<String> flags, List<String> notices) {
    ProcessBuilder builder =
        new ProcessBuilder(
            Sandbox.PROJECT.resolve("inlet").toString(),
            "sql",
            "--keep-going",
            "--output=csv",
            "--set=table.local-time-zone=UTC",
            "--warehouse=" + warehouse);
    builder.command().addAll(flags);
    builder.environment().put("INLET_LOG_DIR", Sandbox.scratch("logs").toString());
    builder.environment().put("INLET_JAVA_OPTS", "-XX:TieredStopAtLevel=1");
    try {
      process = builder.start();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    Thread listener = new Thread(() -> listen(notices));
    listener.setDaemon(true);
    listener.start();
  }

  private void listen(List<String> notices) {
    List<String> error = new ArrayList<>();
    process
        .errorReader(UTF_8)
        .lines()
        .forEach(
            line -> {
              if (line.startsWith("${fence}")) {
                errors.add(List.copyOf(error));
                error.clear();
              } else {
                (line.startsWith("Error [") || !error.isEmpty() ? error : notices).add(line);
              }
            });
    errors.add(List.of(END));
  }

  @Override
  public synchronized void run(Statement statement, OutputFormat format, Writer out)
      throws IOException {

    String text = statement.text();
    org.junit.jupiter.api.Assumptions.assumeTrue(
        Statement.split(text + "\n;", 1).get(0).terminated(),
        "an open quote would take in the fence");
    inStatementSet = inStatementSet ? !text.equals("END") : text.equals("BEGIN STATEMENT SET");
    running = true;
    String sql =
        format == OutputFormat.CSV
            ? text + "\n;\n"
            : "SET 'inlet.output' = '%s';\n%s\n;\nRESET 'inlet.output';\n".formatted(format, text);
    long linesAhead = linesSent + (format == OutputFormat.CSV ? 1 : 2) - statement.line();
    String sent = sql + (inStatementSet ? "" : FENCE);
    linesSent += sent.lines().count();
    process.outputWriter(UTF_8).append(sent).flush();
    if (!inStatementSet) {
      copyRows(out);
      running = false;
      throwError(linesAhead);
    }
  }

  private void copyRows(Writer out) throws IOException {
    // The fence's heading is known only by the row below it, and DESCRIBE has the same one.
    String held = "";
    for (String line;
        (line = process.inputReader(UTF_8).readLine()) != null && !line.startsWith("fence,"); ) {
      boolean mayBeFence = line.startsWith("name,type,");
      out.append(held).append(mayBeFence ? "" : line + "\n").flush();
      held = mayBeFence ? line + "\n" : "";
    }
  }

  /** Throws the error with the number that its line has in the test's script. */
  private void throwError(long linesAhead) throws IOException {
    String printed;
    try {
      printed = String.join("\n", errors.take());
    } catch (InterruptedException e) {
      throw new IOException(e);
    }
    Matcher parts = ERROR.matcher(printed);
    if (parts.matches()) {
      String number =
          String.format(
              "%" + parts.group(3).length() + "s",
              "line " + (Long.parseLong(parts.group(3).substring(5)) - linesAhead));
      throw new InletException(ErrorCode.valueOf(parts.group(1)), parts.group(2), parts.group(5))
          .showing(null, "  " + number + parts.group(4));
    } else if (!printed.isEmpty()) {
      throw new IOException("The command printed: " + printed);
    }
  }

  @Override
  public void cancel() {
    if (running) {
      process.toHandle().destroy();
    }
  }

  @Override
  public void close() {
    process.toHandle().destroy();
    process.onExit().join();
  }
}

package dev.inlet.app;

import dev.inlet.errors.InletException;
import dev.inlet.session.Statement;
import java.io.BufferedReader;
import java.io.IOException;
import java.util.List;
import java.util.regex.Pattern;

/** Runs each statement from a stream of lines as soon as its semicolon has been read. */
final class LineReader {
  private static final Pattern MAY_END_STATEMENT = Pattern.compile(";\\s*(--|/\\*|$)");

  private final ScriptRunner runner;
  private final boolean interactive;
  private final boolean keepGoing;
  private final boolean verbose;
  private boolean anyFailed;
  private final StringBuilder pending = new StringBuilder();
  private int pendingLine = 1;

  LineReader(ScriptRunner runner, boolean interactive, boolean keepGoing, boolean verbose) {
    this.keepGoing = keepGoing || interactive;
    this.runner = runner;
    this.interactive = interactive;
    this.verbose = verbose;
  }

  void readAll(BufferedReader in) throws IOException {
    for (int number = 1; runner.goesOn(); number++) {
      if (interactive) {
        Console.STANDARD.prompt(pending.isEmpty() ? "inlet> " : "    -> ");
      }
      String line = in.readLine();
      if (line == null || (pending.isEmpty() && line.matches("(?i)\\s*(quit|exit)\\s*;?\\s*"))) {
        Statement.split(pending.toString(), pendingLine).forEach(this::run);
        return;
      }
      pending.append(line).append('\n');
      if (MAY_END_STATEMENT.matcher(line).find() || pending.length() == line.length() + 1) {
        runComplete(number);
      }
    }
  }

  boolean anyFailed() {
    return anyFailed;
  }

  private void runComplete(int lineNumber) {
    List<Statement> statements = Statement.split(pending.toString(), pendingLine);
    if (statements.stream().allMatch(Statement::terminated)) {
      pending.setLength(0);
      pendingLine = lineNumber + 1;
      statements.forEach(this::run);
    }
  }

  void run(Statement statement) {
    try {
      runner.run(statement);
    } catch (InletException e) {
      if (!keepGoing) {
        throw e;
      }
      anyFailed = true;
      Console.STANDARD.error(e, verbose);
    }
    if (keepGoing) {
      runner.resume();
    }
  }
}

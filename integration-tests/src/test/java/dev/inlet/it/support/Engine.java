package dev.inlet.it.support;

import dev.inlet.app.output.OutputFormat;
import dev.inlet.session.Statement;
import java.io.IOException;
import java.io.Writer;

/** What runs a test's statements: a session in this process, or the {@code inlet} command. */
interface Engine extends AutoCloseable {
  /** Prints a statement's rows as they come, and throws its error. */
  void run(Statement statement, OutputFormat format, Writer out) throws IOException;

  void cancel();

  @Override
  void close();
}

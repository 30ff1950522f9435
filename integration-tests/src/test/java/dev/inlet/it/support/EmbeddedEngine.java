package dev.inlet.it.support;

import dev.inlet.app.output.OutputFormat;
import dev.inlet.session.InletSession;
import dev.inlet.session.SessionListener;
import dev.inlet.session.Statement;
import dev.inlet.session.StatementResult;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Path;
import java.util.List;

/** A session in the tests' own process. */
final class EmbeddedEngine implements Engine {
  private final InletSession session;

  EmbeddedEngine(Path warehouse, List<String> notices) {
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

  @Override
  public void run(Statement statement, OutputFormat format, Writer out) throws IOException {
    try (StatementResult result = session.execute(statement)) {
      if (!result.columns().isEmpty()) {
        format.print(result, session.timeZone(), out);
      }
    }
  }

  @Override
  public void cancel() {
    session.cancel();
  }

  @Override
  public void close() {
    session.close();
  }
}

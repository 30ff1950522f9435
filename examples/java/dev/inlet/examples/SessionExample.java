package dev.inlet.examples;

import dev.inlet.session.InletSession;
import dev.inlet.session.StatementResult;
import java.nio.file.Path;
import java.util.List;

/** Loads the sandbox's orders into a streaming table, and reads the three most ordered products. */
public final class SessionExample {
  private SessionExample() {}

  public static void main(String[] args) {
    run(Path.of("warehouse"), "pulsar://127.0.0.1:6650").forEach(System.out::println);
  }

  public static List<String> run(Path warehouse, String broker) {
    try (InletSession session = InletSession.on(warehouse).variable("broker", broker).open()) {
      session.execute(
          """
          CREATE OR REFRESH STREAMING TABLE shop.products AS
            SELECT value::string:product AS product FROM STREAM read_pulsar(
              serviceUrl => '${broker}', topic => 'orders', startingOffsets => 'earliest')
          """);
      try (StatementResult top =
          session.execute(
              "SELECT product, count(*) AS n FROM shop.products GROUP BY product ORDER BY n DESC LIMIT 3")) {
        return top.rows().map(row -> row.getField("product") + ": " + row.getField("n")).toList();
      }
    }
  }
}

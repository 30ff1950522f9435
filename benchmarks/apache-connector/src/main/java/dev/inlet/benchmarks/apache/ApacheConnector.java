package dev.inlet.benchmarks.apache;

import java.util.Map;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.table.api.TableEnvironment;

/** Runs the statements that are its arguments, and prints the rows of the last one. */
public final class ApacheConnector {
  /** Inlet's defaults for a query, which takes no checkpoints. */
  private static final Map<String, String> SETTINGS =
      Map.of(
          "parallelism.default", "1",
          "pipeline.object-reuse", "true",
          "restart-strategy.type", "none",
          "rest.bind-address", "127.0.0.1",
          "jobmanager.bind-host", "127.0.0.1",
          "taskmanager.bind-host", "127.0.0.1");

  private ApacheConnector() {}

  public static void main(String[] statements) {
    TableEnvironment tables = TableEnvironment.create(Configuration.fromMap(SETTINGS));
    for (int i = 0; i < statements.length - 1; i++) {
      tables.executeSql(statements[i]);
    }
    tables
        .executeSql(statements[statements.length - 1])
        .collect()
        .forEachRemaining(System.out::println);
  }
}

package dev.inlet.benchmarks;

import java.io.IOException;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;

/**
 * The floor: DuckDB copies a file of orders to Parquet. Arguments: its format, the file, a folder.
 */
final class DuckDbLoad {
  private DuckDbLoad() {}

  public static void main(String[] arguments) throws SQLException, IOException {
    String columns = Order.NULLABLE_SCHEMA.replaceAll("(\\w+) (\\w+)", "$1: '$2'");
    try (Connection duck = DriverManager.getConnection("jdbc:duckdb:");
        Statement statement = duck.createStatement()) {
      statement.execute(
          "SET threads = 1; COPY (FROM read_%s('%s', columns = {%s})) TO '%s/orders.parquet' (COMPRESSION zstd, COMPRESSION_LEVEL 1)"
              .formatted(arguments[0], arguments[1], columns, arguments[2]));
    }
    System.out.println(Peers.LOADED);
    // The runner reads this process's CPU time before it ends it.
    int unused = System.in.read();
  }
}

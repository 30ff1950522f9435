package dev.inlet.session;

import static org.assertj.core.api.Assertions.assertThat;

import dev.inlet.errors.ErrorCode;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Rows get out, as DuckDB sees them. */
class ExportTest extends SessionCase {
  @TempDir Path folder;

  private static List<String> duckDb(String script) throws Exception {
    List<String> rows = new ArrayList<>();
    try (Connection duck = DriverManager.getConnection("jdbc:duckdb:");
        ResultSet result = duck.createStatement().executeQuery(script)) {
      while (result.next()) {
        rows.add(result.getString(1));
      }
    }
    return rows;
  }

  @ParameterizedTest
  @ValueSource(strings = {"parquet", "csv", "json"})
  void aFileHasTheRowsInTheirOrder(String format) throws Exception {
    Path file = folder.resolve("new/out." + format);
    run(
        "COPY (SELECT * FROM (VALUES (1, 'a,\"é\n"
            + "', 1.25, DATE '2026-01-31'), (2, CAST(NULL AS STRING), -0.75, CAST(NULL AS DATE)))"
            + " AS v(id, s, d, born) ORDER BY id DESC) TO '"
            + file
            + "'");
    assertThat(duckDb("SELECT concat_ws('|', id, s, d, born) FROM '" + file + "'"))
        .containsExactly("2|-0.75", "1|a,\"é\n|1.25|2026-01-31");
  }

  @Test
  void aFailureLeavesTheOldFile() throws Exception {
    Path file = Files.writeString(folder.resolve("out.csv"), "old");
    String copy = "COPY (SELECT 1 / n AS q FROM (VALUES (1), (%d)) AS v(n)) TO '" + file + "'";
    assertRefused(copy.formatted(1), ErrorCode.INVALID_ARGUMENT, "'", "OVERWRITE");
    assertThat(failure(copy.formatted(0) + " (OVERWRITE)")).hasMessageContaining("zero");
    assertThat(folder.toFile().list()).containsExactly("out.csv");
    assertThat(file).hasContent("old");
    run("SET 'inlet.dialect' = 'databricks';" + copy.formatted(2) + " (FORMAT json, OVERWRITE)");
    assertThat(file).hasContent("{\"q\":1.0}\n{\"q\":0.5}");
    assertThat(failure("COPY (SELECT * FROM " + read("n INT") + ") TO '" + folder + "/s.csv'"))
        .hasMessageContaining("needs a query that ends");
  }

  /** The manual's way. */
  @ParameterizedTest
  @ValueSource(strings = {"", "(PRIMARY KEY (id))"})
  void duckDbReadsATablesOwnFiles(String key) throws Exception {
    publish("{'id': 1, 'v': 'old'}", "{'id': 2, 'v': 'gone'}");
    run("CREATE STREAMING TABLE t " + key + " AS SELECT * FROM " + read("id INT, v STRING"));
    publish("{'id': 1, 'v': 'new'}");
    run(
        "REFRESH STREAMING TABLE t; DELETE FROM t WHERE id = 2;"
            + (key.isEmpty() ? "" : "OPTIMIZE t;")
            + "COPY (SELECT file_path FROM `t$files`) TO '"
            + folder
            + "/files.csv'");
    assertThat(
            duckDb(
                "SET VARIABLE files = (SELECT list(file_path) FROM '"
                    + folder
                    + "/files.csv'); SELECT id || v FROM read_parquet(getvariable('files'),"
                    + " union_by_name = true)"))
        .containsExactlyInAnyOrderElementsOf(run("SELECT CAST(id AS STRING) || v FROM t"))
        .contains("1new");
    assertThat(duckDb("SELECT v FROM '" + warehouse + "/" + name + ".db/t/**/*.parquet'"))
        .contains("gone");
  }
}

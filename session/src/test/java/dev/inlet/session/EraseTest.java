package dev.inlet.session;

import static org.assertj.core.api.Assertions.assertThat;

import dev.inlet.errors.ErrorCode;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.apache.avro.file.DataFileReader;
import org.apache.avro.generic.GenericDatumReader;
import org.apache.avro.generic.GenericRecord;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** DELETE, UPDATE, VACUUM and OPTIMIZE. */
class EraseTest extends SessionCase {
  private String orders() {
    return read("id INT, who STRING", "on_error => 'quarantine'");
  }

  /**
   * Returns the files of a table and its quarantine that hold a text, once DuckDB or Avro has
   * decoded them.
   */
  private List<Path> filesWith(String table, String text) throws Exception {
    List<Path> found = new ArrayList<>();
    try (Stream<Path> all = Files.walk(warehouse.resolve(name + ".db"));
        Connection duck = DriverManager.getConnection("jdbc:duckdb:")) {
      for (Path file :
          all.filter(Files::isRegularFile)
              .filter(each -> each.toString().matches(".*\\.db/" + table + "(_quarantine)?/.*"))
              .toList()) {
        StringBuilder content =
            new StringBuilder(file + Files.readString(file, StandardCharsets.ISO_8859_1));
        if (file.toString().endsWith(".parquet")) {
          try (ResultSet rows =
              duck.createStatement()
                  .executeQuery("SELECT f::VARCHAR FROM read_parquet('" + file + "') f")) {
            while (rows.next()) {
              content.append(rows.getString(1));
            }
          }
        } else if (file.getParent().endsWith("manifest")) {
          try (DataFileReader<GenericRecord> entries =
              new DataFileReader<>(file.toFile(), new GenericDatumReader<>())) {
            entries.forEach(content::append);
          }
        }
        if (content.indexOf(text) >= 0) {
          found.add(file);
        }
      }
    }
    return found;
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "(PRIMARY KEY (id))"})
  void aCustomerLeavesNoTrace(String key) throws Exception {
    publish(
        "{'id': 1, 'who': 'c-zz9'}",
        "{'id': 2, 'who': 'c-aa1'}",
        "{'id': 3}",
        "{'id': 'x', 'who': 'c-zz9'}",
        "bad");
    run("CREATE STREAMING TABLE t " + key + " AS SELECT * FROM " + orders());
    run("CREATE STREAMING TABLE f " + key + " AS SELECT * FROM STREAM t WITH (SKIPCHANGECOMMITS)");
    publish("{'id': 1, 'who': 'c-zz9'}");
    run(
        "REFRESH STREAMING TABLE t; DELETE FROM t WHERE who = 'c-zz9'; DELETE FROM t_quarantine"
            + " WHERE CAST(payload AS STRING) LIKE '%c-zz9%'");
    Path orphan = warehouse.resolve(name + ".db/t/bucket-0/data-orphan-0.parquet");
    Files.copy(
        filesWith("t", "c-zz9").stream()
            .filter(file -> file.toString().endsWith(".parquet"))
            .findAny()
            .orElseThrow(),
        orphan);
    assertThat(filesWith("t", "c-zz9")).anyMatch(file -> file.getParent().endsWith("manifest"));
    run("VACUUM t");
    assertThat(NOTICES).anyMatch(notice -> notice.contains(".f has not read all"));
    run("REFRESH STREAMING TABLE f; VACUUM t");
    assertThat(filesWith("t", "c-zz9")).isEmpty();
    publish("{'id': 4, 'who': 'c-bb2'}");
    assertThat(run("REFRESH STREAMING TABLE t CASCADE; SELECT * FROM t"))
        .containsExactlyInAnyOrder("2,c-aa1", "3,", "4,c-bb2");
    assertThat(run("SELECT sum(id) FROM f")).containsExactly(key.isEmpty() ? "11" : "10");
    assertThat(run("SELECT CAST(payload AS STRING) FROM t_quarantine")).containsExactly("bad");
  }

  @Test
  void aFollowerTakesAChangeByKeyOrStops() {
    publish("{'id': 1, 'who': 'a'}", "{'id': 2, 'who': 'b'}");
    run(
        "CREATE STREAMING TABLE k (PRIMARY KEY (id)) AS SELECT * FROM "
            + orders()
            + "; CREATE STREAMING TABLE fk (PRIMARY KEY (id)) AS SELECT * FROM STREAM k;"
            + "CREATE STREAMING TABLE t AS SELECT * FROM "
            + orders()
            + "; CREATE STREAMING TABLE f AS SELECT * FROM STREAM t");
    assertThat(
            run(
                "DELETE FROM k WHERE id = 1; UPDATE k SET who = NULL; REFRESH STREAMING TABLE fk;"
                    + " SELECT * FROM fk"))
        .containsExactly("2,");
    run("DELETE FROM t WHERE id = 9; REFRESH STREAMING TABLE f; DELETE FROM t");
    assertThat(failure("REFRESH STREAMING TABLE f"))
        .hasMessageContainingAll("UPSTREAM_CHANGED", "SKIPCHANGECOMMITS");
    publish("{'id': 3}");
    assertThat(
            run(
                "SET 'inlet.dialect' = 'databricks'; REFRESH STREAMING TABLE t; CREATE OR REFRESH"
                    + " STREAMING TABLE f AS SELECT * FROM STREAM(t) WITH (skipChangeCommits ="
                    + " true); SELECT id FROM f"))
        .containsExactlyInAnyOrder("1", "2", "3");
  }

  @Test
  void rowsForWhichTheConditionIsNullStay() {
    publish(
        "{'id': 1, 'who': 'a long name'}", "{'id': 2, 'who': 'b'}", "{'id': 0}", "{'who': 'c'}");
    run("CREATE STREAMING TABLE t PARTITIONED BY (who) AS SELECT * FROM " + orders());
    assertThat(run("UPDATE t SET who = 'x', id = 10 / id WHERE id > 1; SELECT * FROM t"))
        .containsExactlyInAnyOrder("1,a long name", "5,x", "0,", ",c");
    assertThat(failure("UPDATE t SET id = CAST(id AS BIGINT) * 1000000000"))
        .hasMessageContaining("too large for its column in 1 row");
    assertThat(
            run(
                "DELETE FROM t WHERE id IN (SELECT * FROM (VALUES (5), (CAST(NULL AS INT))));"
                    + " SELECT id FROM t"))
        .containsExactlyInAnyOrder("1", "0", "");
    assertRefused("UPDATE t SET id = 'x'", ErrorCode.INVALID_QUERY, "'x'", "id is INT");
    assertRefused("DELETE FROM t WHERE whom = 'a'", ErrorCode.INVALID_QUERY, "whom", "mean who?");
  }

  @Test
  void anEarlierVersionCanBeReadUntilItIsVacuumed() {
    publish("{'id': 1, 'who': 'a'}");
    run("CREATE STREAMING TABLE t AS SELECT * FROM " + orders());
    String[] detail = run("DESCRIBE DETAIL t").get(0).split(",", -1);
    String version = "SELECT t.* FROM t VERSION AS OF " + detail[10];
    publish("{'id': 2, 'who': 'b'}");
    run("REFRESH STREAMING TABLE t; ALTER TABLE t DROP COLUMN id; OPTIMIZE t");
    assertThat(NOTICES).anyMatch(notice -> notice.endsWith(".t: 1 file, from 2."));
    for (String dialect : List.of("flink", "databricks")) {
      assertThat(run("SET 'inlet.dialect' = '" + dialect + "';" + version)).containsExactly("1,a");
      assertThat(run("SELECT o.who FROM t TIMESTAMP AS OF '" + detail[5] + "' o"))
          .containsExactly("a");
      assertThat(failure("SELECT * FROM t TIMESTAMP AS OF current_timestamp() - INTERVAL '1' HOUR"))
          .hasMessageContaining("no such version");
    }
    assertThat(run("VACUUM t RETAIN 1 HOURS;" + version)).hasSize(1);
    assertThat(failure("VACUUM t;" + version)).hasMessageContaining("no such version");
  }
}

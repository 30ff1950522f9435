package dev.inlet.session;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What reaches a quarantine, and how it leaves it. */
class ReplayTest extends SessionCase {
  private static final String QUARANTINE = "on_error => 'quarantine'";

  @Test
  void aMendedMessageReachesTheStateOnce() {
    publish("{'k': 'a', 'n': '1'}", "{'k': 'a', 'n': 'two'}", "{'k': 'b', 'n': 'two'}", "bad");
    run(
        "CREATE STREAMING TABLE t AS SELECT k, sum(CAST(n AS INT)) AS total FROM "
            + read("k STRING, n STRING", QUARANTINE)
            + " GROUP BY k");
    assertThat(
            run("SELECT message_position FROM t_quarantine WHERE reason LIKE 'the query fails%'"))
        .containsExactlyInAnyOrder("1", "2");
    run(
        "UPDATE t_quarantine SET payload = CAST(replace(CAST(payload AS STRING), 'two', '2') AS"
            + " BYTES)");
    publish("{'k': 'a', 'n': '10'}");
    assertThat(run("REPLAY QUARANTINE t WHERE message_position <> '2'; SELECT * FROM t"))
        .containsExactly("a,3");
    assertThat(
            run(
                "SET 'inlet.dialect' = 'databricks'; REPLAY QUARANTINE t WHERE Flow == 'default';"
                    + " REFRESH STREAMING TABLE t; SELECT * FROM t"))
        .containsExactlyInAnyOrder("a,13", "b,2");
    assertThat(run("SELECT message_position FROM t_quarantine")).containsExactly("3");
  }

  @Test
  void aMessageGivesAllItsRowsOrNone() {
    publish("{'ns': [1, 2]}", "{'ns': [4, 0, 5]}");
    String table =
        "SET 'inlet.dialect' = 'databricks'; CREATE OR REFRESH STREAMING TABLE t AS SELECT %s AS q"
            + " FROM "
            + read("ns ARRAY<INT>", QUARANTINE)
            + " LATERAL VIEW explode(ns) AS n;";
    assertThat(run(table.formatted("20 / n") + "SELECT * FROM t"))
        .containsExactlyInAnyOrder("20.0", "10.0");
    assertThat(run(table.formatted("try_divide(20, n)") + "REPLAY QUARANTINE t; SELECT * FROM t"))
        .containsExactlyInAnyOrder("20.0", "10.0", "5.0", "", "4.0");
    assertThat(run("SELECT count(*) FROM t_quarantine")).containsExactly("0");
  }

  @Test
  void rowsMeetTheExpectationsAgain() {
    publish("{'n': 1, 'at': '2026-01-01T10:00:00.123Z'}", "{'n': -5}", "{'n': 20}");
    String table =
        "CREATE OR REFRESH STREAMING TABLE t (CONSTRAINT %s ON VIOLATION QUARANTINE) AS SELECT *"
            + " FROM "
            + read("n INT, at TIMESTAMP_LTZ(3)")
            + ";";
    run(
        table.formatted("large EXPECT (n > 10)")
            + "ALTER TABLE t RENAME `at` TO seen;"
            + table
                .formatted("positive EXPECT (n > 0)")
                .replace("SELECT *", "SELECT n, `at` AS seen"));
    assertThat(run("REPLAY QUARANTINE t; REFRESH STREAMING TABLE t; SELECT * FROM t"))
        .containsExactlyInAnyOrder("1,2026-01-01T10:00:00.123Z", "20,");
    assertThat(run("SELECT origin FROM t_quarantine")).containsExactly("positive");
  }

  @Test
  void aRowMayHaveAMapOfNumbers() {
    publish("{'n': 1}");
    assertThat(
            run(
                "CREATE STREAMING TABLE t (CONSTRAINT c EXPECT (n > 1) ON VIOLATION QUARANTINE) AS"
                    + " SELECT n, MAP[n, 'x'] AS m FROM "
                    + read("n INT")
                    + "; SELECT CAST(payload AS STRING) FROM t_quarantine"))
        .containsExactly("{\"n\":1,\"m\":{\"1\":\"x\"}}");
  }

  @Test
  void onlyTheRowsThatAWindowDropsAreLate() {
    publish("{'t': '2026-01-01 10:00:10'}", "{'t': '2026-01-01 10:01:30'}");
    run(
        "CREATE STREAMING TABLE w ON LATE ROW QUARANTINE AS SELECT count(*) AS n FROM TUMBLE(TABLE "
            + read("t TIMESTAMP(3)", "watermark => ('t', 't')")
            + ", DESCRIPTOR(t), INTERVAL '1' MINUTE) GROUP BY window_start, window_end");
    publish(
        "{'t': '2026-01-01 10:00:20'}",
        "{'t': '2026-01-01 10:01:10'}",
        "{'t': '2026-01-01 10:03:00'}");
    assertThat(run("REFRESH STREAMING TABLE w; SELECT * FROM w"))
        .containsExactlyInAnyOrder("1", "2");
    assertThat(run("REPLAY QUARANTINE w; SELECT CAST(payload AS STRING) FROM w_quarantine"))
        .singleElement()
        .asString()
        .contains("10:00:20");
  }

  @Test
  void aCsvRecordIsReadByItsOwnHeaderAfterItsFileIsGone(@TempDir Path folder) throws IOException {
    Path file =
        Files.writeString(
            Files.createDirectory(folder.resolve("day=7")).resolve("a.csv"),
            "note;n\nx;1\n\"a;b\";3000000000\n");
    String table =
        "CREATE OR REFRESH STREAMING TABLE t AS SELECT *, _metadata.file_name AS f FROM STREAM"
            + " read_files('"
            + folder
            + "', format => 'csv', schema => 'n %s, note STRING, day INT', "
            + QUARANTINE
            + ");";
    run(table.formatted("INT"));
    Files.delete(file);
    assertThat(run(table.formatted("BIGINT") + "REPLAY QUARANTINE t; SELECT * FROM t"))
        .containsExactlyInAnyOrder("1,x,7,a.csv", "3000000000,a;b,7,a.csv");
    Files.writeString(file.resolveSibling("b.csv"), "note;n\ny;bad\n");
    assertThat(
            run(
                "REFRESH STREAMING TABLE t; UPDATE t_quarantine SET payload = CAST('y;2\n"
                    + "z;bad' AS BYTES); REPLAY QUARANTINE t; SELECT count(*) FROM t"))
        .containsExactly("2");
  }
}

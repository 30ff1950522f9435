package dev.inlet.session;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

/** ALTER TABLE on streaming tables. */
class AlterTest extends SessionCase {
  @Test
  void columnsChangeUnderAQueryThatStaysOrCatchesUp() {
    publish("{'k': 1, 'n': 10, 'a': 'x', 'b': 'y'}");
    run(
        "CREATE STREAMING TABLE t (PRIMARY KEY (k), CONSTRAINT c EXPECT (n > 0)) AS SELECT * FROM "
            + read("k INT, n INT, a STRING, b STRING"));
    run(
        "ALTER STREAMING TABLE t DROP COLUMN a; ALTER TABLE t RENAME COLUMN b TO a; ALTER TABLE t"
            + " RENAME k TO id; ALTER TABLE t ALTER COLUMN n TYPE STRING");
    publish("{'k': 2, 'n': 9, 'a': 'v', 'b': 'w'}");
    assertThat(run("REFRESH STREAMING TABLE t; SELECT id, n || '!', a FROM t"))
        .containsExactlyInAnyOrder("1,10!,y", "2,9!,w");
    assertThat(run("SELECT id FROM t WHERE n < '2'")).containsExactly("1");
    assertThat(run("REFRESH STREAMING TABLE t FULL; SELECT * FROM t WHERE id = 2 AND n = '9'"))
        .containsExactly("2,9,w");
    publish("{'k': 3, 'n': 'many', 'b': 'z'}");
    assertThat(
            run(
                "CREATE OR REFRESH STREAMING TABLE t (PRIMARY KEY (id)) AS SELECT k AS id, n, b AS"
                    + " a FROM "
                    + read("k INT, n STRING, b STRING")
                    + "; SELECT * FROM t"))
        .containsExactlyInAnyOrder("1,10,y", "2,9,w", "3,many,z");
    assertThat(failure("ALTER TABLE t ALTER COLUMN n TYPE INT"))
        .hasMessageContaining("can only be widened");
  }

  @Test
  void changeEventsKeepTheirState() {
    publish("{'k': 1, 's': 1, 'a': 'x', 'n': 1.5}");
    run(
        "CREATE STREAMING TABLE t FLOW AUTO CDC FROM "
            + read("k INT, s INT, a STRING, n DECIMAL(4, 2)")
            + " KEYS (k) SEQUENCE BY s COLUMNS k, a, n STORED AS SCD TYPE 2");
    publish("{'k': 1, 's': 2, 'a': 'x', 'n': 2}");
    assertThat(
            run(
                "SET 'inlet.dialect' = 'databricks'; ALTER TABLE t DROP COLUMN a; ALTER TABLE t"
                    + " ALTER COLUMN n TYPE string; REFRESH STREAMING TABLE t; SELECT * FROM t"))
        .containsExactlyInAnyOrder("1,1.50,1,2", "1,2.00,2,");
  }

  @Test
  void aRenamedTableAndItsFollowerKeepTheirPositions() {
    publish("{'n': 1}", "bad");
    run(
        "CREATE STREAMING TABLE t SCHEDULE EVERY 1 HOUR AS SELECT * FROM "
            + read("n INT", "on_error => 'quarantine'")
            + "; CREATE STREAMING TABLE f AS SELECT * FROM STREAM t");
    run("ALTER TABLE t RENAME TO u");
    assertThat(NOTICES).anyMatch(notice -> notice.contains("Define it again with the new name"));
    publish("{'n': 2}");
    assertThat(
            run(
                "CREATE TABLE t (n INT); REFRESH STREAMING TABLE u; CREATE OR REFRESH STREAMING"
                    + " TABLE f AS SELECT * FROM STREAM u; SELECT * FROM f"))
        .containsExactlyInAnyOrder("1", "2");
    assertThat(
            run(
                "SELECT s.name, schedule, s.quarantined, count(*) FROM sys.status s JOIN"
                    + " sys.lineage l ON l.input = s.name JOIN sys.history h ON h.name = s.name"
                    + " WHERE l.name = '"
                    + name
                    + ".f' GROUP BY s.name, schedule, s.quarantined"))
        .containsExactly(name + ".u,EVERY 1 HOUR,1,2");
  }

  @Test
  void anInferredFieldDoesNotTakeARenamedColumn() {
    publish("{'a': 1}");
    run(
        "CREATE STREAMING TABLE t AS SELECT * FROM "
            + read("auto")
            + "; ALTER TABLE t RENAME a TO b");
    publish("{'a': 2, 'b': 7}");
    assertThat(run("REFRESH STREAMING TABLE t; SELECT * FROM t"))
        .containsExactlyInAnyOrder("1,", "2,{\"b\":7}");
    assertThat(
            run(
                "SET 'inlet.dialect' = 'databricks'; SELECT state FROM sys.Status WHERE name = '"
                    + name
                    + ".t'"))
        .containsExactly("idle");
  }
}

package dev.inlet.session;

import static org.assertj.core.api.Assertions.assertThat;

import dev.inlet.errors.ErrorCode;
import org.junit.jupiter.api.Test;

/** What surrounds the queries of the dialect databricks: tables, views, names and errors. */
class DialectTest extends SessionCase {
  private static final String DATABRICKS = "SET 'inlet.dialect' = 'databricks';";
  private static final String FLINK = "SET 'inlet.dialect' = 'flink';";

  @Test
  void aTableAndAViewKeepTheirDialect() {
    publish("{'N': 7, 's': 'a;b'}");
    run(
        DATABRICKS
            + "CREATE STREAMING TABLE t (CONSTRAINT c EXPECT (HALF > '1') ON VIOLATION DROP ROW) AS"
            + " SELECT n / 2 AS half, split(S, ';')[0] || '\\';' AS word FROM "
            + read("N INT, s STRING"));
    run("CREATE VIEW spark AS SELECT half / 2 AS q FROM T");
    publish("{'N': 3, 's': 'c'}", "{'N': 1, 's': 'dropped'}");
    assertThat(run(FLINK + "REFRESH STREAMING TABLE t; SELECT * FROM t"))
        .containsExactlyInAnyOrder("3.5,a';", "1.5,c';");
    assertThat(run("SELECT * FROM spark")).containsExactlyInAnyOrder("1.75", "0.75");
    run("CREATE VIEW Plain AS SELECT 7 / 2 AS Q");
    assertThat(run(DATABRICKS + "SELECT q, q / 2 FROM plain")).containsExactly("3,1.5");
  }

  @Test
  void aKeyIsALabelUnlessTheQueryUpdates() {
    publish("{'id': 1}", "{'id': 1}");
    assertThat(
            run(
                DATABRICKS
                    + "CREATE STREAMING TABLE t (id INT, PRIMARY KEY (id)) AS SELECT * FROM "
                    + read("id INT")
                    + "; SELECT * FROM t"))
        .containsExactly("1", "1");
    assertThat(
            run(
                "CREATE STREAMING TABLE n (PRIMARY KEY (id)) AS SELECT id, count(*) AS n, avg(id)"
                    + " AS a, max_by(id, id) AS m FROM STREAM t GROUP BY ALL; SELECT * FROM n"))
        .containsExactly("1,2,1.0,1");
    assertThat(
            run(
                "CREATE TABLE p (id INT PRIMARY KEY, s STRING); INSERT INTO p VALUES (1, 'a'), (1,"
                    + " 'b'); SELECT count(*) FROM p"))
        .containsExactly("2");
  }

  @Test
  void aStreamsWindowsClose() {
    publish(
        "{'t': '2026-01-01T00:01:00Z'}",
        "{'t': '2026-01-01T00:02:00Z'}",
        "{'t': '2026-01-01T00:20:00Z'}");
    run(
        DATABRICKS
            + "CREATE STREAMING TABLE w AS SELECT window.start, count(*) AS n FROM "
            + read("t TIMESTAMP")
            + " WATERMARK t DELAY OF INTERVAL 1 MINUTE GROUP BY window(t, '10 minutes')");
    assertThat(run("SELECT string(start), n FROM w")).containsExactly("2026-01-01 00:00:00,2");
  }

  @Test
  void eachCatalogIsANamespace() {
    run(
        DATABRICKS
            + "CREATE SCHEMA dev.sales; CREATE TABLE dev.sales.t AS SELECT 1 AS n; CREATE SCHEMA"
            + " prod.sales; CREATE TABLE Prod.Sales.t AS SELECT 2 AS n");
    assertThat(run("USE CATALOG prod; SELECT * FROM sales.t UNION ALL SELECT * FROM DEV.sales.T"))
        .containsExactlyInAnyOrder("1", "2");
    assertThat(
            run(
                "USE CATALOG main; CREATE TEMP VIEW 01_v AS SELECT 'x'?::int AS n; SELECT n IS NULL"
                    + " FROM 01_v"))
        .containsExactly("true");
  }

  @Test
  void qualifyAndOrderWorkAtTheTop() {
    assertThat(
            run(
                DATABRICKS
                    + "SELECT k, v FROM VALUES (1, 1), (1, 5), (2, 3), (NULL, 0) AS t(k, v) QUALIFY"
                    + " row_number() OVER (PARTITION BY k ORDER BY v DESC) = 1 ORDER BY -k"))
        .containsExactly(",0", "2,3", "1,5");
  }

  @Test
  void aTablesRowsAreSortedAndStoredByName() {
    run(
        DATABRICKS
            + "CREATE TABLE t (i INT, s ARRAY<STRUCT<a: INT, b: INT>>); INSERT INTO t BY NAME"
            + " SELECT array(named_struct('B', 10, 'a', i)) AS s, i FROM VALUES 2, 3, 1 AS v(i)");
    assertThat(run("SELECT i, s[0].a FROM t ORDER BY i")).containsExactly("1,1", "2,2", "3,3");
    assertThat(run("SELECT i, i AS j FROM t ORDER BY j DESC")).containsExactly("3,3", "2,2", "1,1");
    assertThat(run("SELECT i FROM (SELECT i, i AS j FROM t) ORDER BY j"))
        .containsExactly("1", "2", "3");
    assertThat(run("SELECT rank() OVER (ORDER BY i DESC) AS r FROM t ORDER BY r DESC"))
        .containsExactly("3", "2", "1");
    assertThat(run(FLINK + "SELECT CAST(i AS INT) AS j FROM t ORDER BY i"))
        .containsExactly("1", "2", "3");
    assertThat(
            run(
                DATABRICKS
                    + "ALTER TABLE t RENAME COLUMN i TO k; ALTER TABLE t DROP COLUMN s; SELECT *"
                    + " FROM t WHERE k = 1"))
        .containsExactly("1");
  }

  @Test
  void aTemporaryViewHidesATableOnlyFromItsBareName() {
    run(
        DATABRICKS
            + "CREATE TABLE t AS SELECT 1 AS n; CREATE VIEW v AS SELECT * FROM t; CREATE TEMP VIEW"
            + " t AS SELECT 2 AS n");
    assertThat(run("SELECT * FROM t, v, " + name + ".t q")).containsExactly("2,1,1");
    assertThat(run("DROP VIEW t; SELECT * FROM t")).containsExactly("1");
  }

  @Test
  void sparksSettingsTakeEffectOrAreRefused() {
    assertThat(
            run(
                DATABRICKS
                    + "SET spark.sql.session.timeZone = Asia/Tokyo; SELECT"
                    + " string(timestamp_seconds(0))"))
        .containsExactly("1970-01-01 09:00:00");
    assertThat(failure("SET spark.sql.ansi.enabled = false").code())
        .isEqualTo(ErrorCode.UNSUPPORTED);
  }

  @Test
  void errorsPointIntoTheUsersText() {
    run(DATABRICKS);
    assertRefused(
        "SELECT 1 +\n  uper('a')", ErrorCode.INVALID_QUERY, "uper", "Did you mean upper?");
    assertRefused(
        "CREATE STREAMING TABLE t AS SELECT 1 / 2, nme FROM " + read("name STRING"),
        ErrorCode.INVALID_QUERY,
        "nme",
        "Did you mean name?");

    assertThat(failure("SELECT x + 1 FROM VALUES 2147483647, 1 AS t(x)"))
        .hasMessageContaining("INVALID_VALUE")
        .hasMessageContaining("try_add");
  }

  @Test
  void theDialectFlinkNamesTheSwitch() {
    assertThat(failure("SELECT nvl(1, 2)").remedy()).contains("'inlet.dialect' = 'databricks'");
    assertThat(run("SELECT x / 2 FROM (VALUES (7)) AS t(x)")).containsExactly("3");
    assertThat(NOTICES).singleElement().asString().contains("drops the fraction");
    run("SELECT x / 2 FROM (VALUES (7)) AS t(x)");
    assertThat(NOTICES).isEmpty();
  }

  @Test
  void helpComesFromTheDeclarations() {
    assertThat(run(DATABRICKS + "SHOW FUNCTIONS LIKE 'nvl%'")).containsExactly("nvl", "nvl2");
    assertThat(run("DESCRIBE FUNCTION split"))
        .containsExactly("string, string, int? -> array<string>");
    assertThat(session.complete("SELECT zeroif", 13).candidates()).containsExactly("zeroifnull(");
  }
}

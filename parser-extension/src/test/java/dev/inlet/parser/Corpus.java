package dev.inlet.parser;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;

/** Statements for the differential, round-trip and fuzz tests, made from a seed. */
final class Corpus {
  /**
   * Statements of Flink's own, chosen for the words and symbols that the dialect gives a meaning.
   */
  static final List<String> FLINK =
      """
      SELECT JSON_OBJECT(KEY 'a' VALUE b, 'c' VALUE d NULL ON NULL), JSON_OBJECT('k' : v, 'l' : w) FROM t
      SELECT JSON_OBJECTAGG(KEY a VALUE b), x IS JSON VALUE, x IS NOT JSON VALUE FROM t
      SELECT NEXT VALUE FOR s, CURRENT_TIMESTAMP, CURRENT_DATE, CURRENT_TIMESTAMP(3), USER FROM t
      SELECT TIMESTAMP '2026-01-01 00:00:00', DATE '2026-01-01', INTERVAL '1' DAY, EXTRACT(YEAR FROM d) FROM t
      SELECT TIMESTAMPADD(DAY, 1, d), POSITION('a' IN b), FLOOR(d TO HOUR), TRIM(BOTH 'a' FROM b) FROM t
      SELECT * FROM t ORDER BY a LIMIT 3 OFFSET 2
      SELECT * FROM t ORDER BY a OFFSET 2 ROWS FETCH NEXT 1 ROW ONLY
      SELECT * FROM a EXCEPT (SELECT * FROM b)
      SELECT count(*) EXCEPT (SELECT 1)
      SELECT long, struct, short, streaming, expect, force FROM t WHERE struct < long AND long > 1
      SELECT CAST(a AS ROW<b INT NOT NULL 'note', `c` ARRAY<MAP<STRING, TIMESTAMP(3) WITH LOCAL TIME ZONE>>>) FROM t
      SELECT CAST(a AS BINARY), CAST(a AS ROW(b INT, c INT ARRAY)), CAST(a AS DOUBLE PRECISION), CAST(a AS MULTISET<INT>) FROM t
      SELECT sum(a) OVER (PARTITION BY b ORDER BY c ROWS BETWEEN 1 PRECEDING AND CURRENT ROW) FROM t
      SELECT * FROM TUMBLE(TABLE t, DESCRIPTOR(ts), INTERVAL '1' MINUTE)
      SELECT * FROM TABLE(SESSION(DATA => TABLE t PARTITION BY k, TIMECOL => DESCRIPTOR(ts), GAP => INTERVAL '1' MINUTE))
      SELECT /*+ LOOKUP('table' = 'b') */ * FROM a JOIN b /*+ OPTIONS('k' = 'v:"') */ FOR SYSTEM_TIME AS OF a.p ON a.k = b.k
      SELECT * FROM t, LATERAL TABLE(f(t.a)) AS u (b), UNNEST(t.c) AS v (d)
      SELECT * FROM t MATCH_RECOGNIZE (PARTITION BY k ORDER BY ts MEASURES A.x AS x PATTERN (A B* C{1,2}) DEFINE A AS A.x > 1) m
      SELECT 'a::b', '${x}', `a:b`, `"`, 'it''s "so"', x'AB', U&'\\00e9' FROM t -- "comment
      CREATE TABLE t (long BIGINT, b BINARY, c ROW<d INT>, e AS long + 1, m STRING METADATA FROM 'k', WATERMARK FOR ts AS ts, PRIMARY KEY (long) NOT ENFORCED) PARTITIONED BY (b) WITH ('k' = 'v')
      CREATE VIEW v (a, long) AS SELECT 1, 2
      CREATE MATERIALIZED TABLE m FRESHNESS = INTERVAL '1' DAY AS SELECT * FROM t
      ALTER MATERIALIZED TABLE m REFRESH PARTITION (a = 1)
      INSERT INTO t PARTITION (a = 1) VALUES (1, 'a')
      EXECUTE STATEMENT SET BEGIN INSERT INTO a SELECT * FROM b; END
      EXPLAIN CHANGELOG_MODE SELECT * FROM t
      DROP TABLE force
      DROP TABLE IF EXISTS db.force
      DESCRIBE query
      DESCRIBE history
      DESCRIBE EXTENDED t
      SHOW CREATE TABLE t
      STOP JOB 'id' WITH SAVEPOINT
      SET 'a' = 'b'
      """
          .lines()
          .toList();

  static final List<String> DIALECT =
      """
      CREATE OR REFRESH STREAMING TABLE a.b (id LONG NOT NULL COMMENT 'c', timestamp STRUCT<a: INT>, PRIMARY KEY (id), CONSTRAINT c EXPECT (id > 0 AND offset < 2) ON VIOLATION DROP ROW) PARTITIONED BY (id) COMMENT "x" TBLPROPERTIES (a.b = 1, "c" = 'd') FULL FORCE AS SELECT * FROM STREAM t
      CREATE STREAMING TABLE IF NOT EXISTS t AS SELECT * EXCEPT (value), t.* EXCEPT (a, b) FROM STREAM read_pulsar(topic => "t", schema => 'a INT') t
      SELECT * FROM TUMBLE(TABLE STREAM read_pulsar(topic => secret('a', 'b') || 'c'), DESCRIPTOR(ts), INTERVAL '1' MINUTE)
      SELECT * FROM STREAM(db.t) WATERMARK ts DELAY OF INTERVAL 10 SECONDS x LEFT JOIN read_generic('datagen') y ON x.a = y.a
      REFRESH STREAMING TABLE t FULL
      DROP TABLE IF EXISTS t FORCE
      DESCRIBE SELECT value::string:a.b[0]['C'][*]::long FROM t
      """
          .lines()
          .toList();

  private final Random random;
  private final boolean idioms;

  /** With {@code idioms}, the queries use the dialect; without, only what Flink has. */
  Corpus(long seed, boolean idioms) {
    random = new Random(seed);
    this.idioms = idioms;
  }

  String query() {
    return "SELECT "
        + expression(3)
        + pick("", " AS a", " b")
        + ", "
        + expression(2)
        + " FROM t"
        + pick("", " WHERE " + expression(2) + " = " + expression(1))
        + pick("", " ORDER BY " + expression(1), " LIMIT 1 OFFSET 1");
  }

  /** Returns a statement with a few of its pieces dropped, doubled or replaced. */
  String damaged(String statement) {
    List<String> pieces = new ArrayList<>(List.of(statement.split("(?<=\\W)|(?=\\W)", -1)));
    for (int i = random.nextInt(3); i >= 0 && !pieces.isEmpty(); i--) {
      int at = random.nextInt(pieces.size());
      switch (random.nextInt(4)) {
        case 0 -> pieces.remove(at);
        case 1 -> pieces.add(at, pieces.get(random.nextInt(pieces.size())));
        case 2 -> pieces.subList(at, pieces.size()).clear();
        default ->
            pieces.set(
                at,
                pick(
                    "::",
                    ":",
                    "(",
                    ")",
                    "[",
                    "]",
                    "<",
                    ">",
                    "\"",
                    "'",
                    "`",
                    ",",
                    ".",
                    "*",
                    "\\",
                    "#",
                    " STREAM ",
                    " END ",
                    "\u00a0",
                    ";"));
      }
    }
    return String.join("", pieces);
  }

  private String expression(int depth) {
    if (depth == 0) {
      return idioms
          ? pick(
              "a",
              "value",
              "t.timestamp",
              "offset",
              "partition",
              "\"s\"",
              "current_timestamp()",
              "1")
          : pick(
              "a",
              "t.b",
              "`value`",
              "long",
              "1.5",
              "'s:t'",
              "CURRENT_TIMESTAMP",
              "DATE '2026-01-01'");
    }
    String inner = expression(depth - 1);
    return switch (random.nextInt(idioms ? 10 : 7)) {
      case 0 ->
          "(" + inner + pick(" + ", " || ", " * ", " < ", " AND ") + expression(depth - 1) + ")";
      case 1 -> "f(" + inner + ", " + expression(0) + ")";
      case 2 ->
          "CAST("
              + inner
              + " AS "
              + pick("INT", "ARRAY<STRING>", "ROW<a INT, b DATE>", "DECIMAL(3, 1)")
              + ")";
      case 3 -> "CASE WHEN " + inner + " THEN " + expression(0) + " END";
      case 4 -> "JSON_OBJECT('k' " + pick("VALUE ", ": ") + inner + ")";
      case 5 -> "ARRAY[" + inner + "][1]";
      case 7, 8 ->
          "("
              + inner
              + ")::"
              + pick(
                  "string",
                  "long",
                  "timestamp",
                  "array<struct<a: int, date: binary>>",
                  "decimal(3, 1)");
      case 9 -> inner + pick(":a", ":a.select[0]", ":['B'][*]", "::string:value::int");
      default -> inner;
    };
  }

  private String pick(String... choices) {
    return choices[random.nextInt(choices.length)];
  }
}

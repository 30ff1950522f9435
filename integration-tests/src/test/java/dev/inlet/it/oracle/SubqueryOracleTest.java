package dev.inlet.it.oracle;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.inlet.errors.InletException;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Holds generated correlated subqueries and window functions against DuckDB, in both dialects. */
class SubqueryOracleTest {
  /** Flink alone gets each of these wrong, or can't plan it. */
  private static final List<String> KNOWN =
      List.of(
          "SELECT id FROM a WHERE EXISTS (SELECT 1 FROM b WHERE b.k = a.k LIMIT 1)",
          "SELECT id FROM a WHERE 0 IN (SELECT count(*) FROM b WHERE b.k = a.k)",
          "SELECT id, (SELECT count(*) FROM b WHERE b.k IS NOT DISTINCT FROM a.k) FROM a",
          "SELECT a.id, n FROM a, LATERAL (SELECT row_number() OVER (ORDER BY b.id) AS n FROM b"
              + " WHERE b.k = a.k)",
          "SELECT k FROM a GROUP BY k HAVING count(*) >= (SELECT count(*) FROM b WHERE b.k = a.k)",
          "SELECT v AS k, max(k) AS v FROM a GROUP BY a.v HAVING EXISTS (SELECT 1 FROM b WHERE b.k"
              + " = a.v)",
          "SELECT k, (SELECT count(*) FROM b WHERE b.k = s.v) FROM (SELECT v, max(k) FROM (SELECT"
              + " k, v FROM a) GROUP BY v) s (k, v)",
          "SELECT (SELECT coalesce(max(b.v), 2) FROM b WHERE b.k = a.k AND a.k = a.v) FROM a GROUP"
              + " BY a.v, a.k HAVING a.v <> ANY (SELECT count(*) + 1 FROM b WHERE b.k = a.k AND a.k"
              + " = a.v)",
          "SELECT id FROM a WHERE NOT EXISTS (SELECT 1 FROM b WHERE b.k = a.k AND NOT EXISTS"
              + " (SELECT count(*) FROM b c WHERE c.k = a.k))",
          "SELECT a.id, b.id FROM a JOIN b ON b.v = (SELECT max(c.v) FROM b c WHERE c.k = a.k)",
          "SELECT id FROM a WHERE EXISTS (SELECT 1 FROM b WHERE b.k = a.k AND EXISTS (SELECT 1 FROM"
              + " b c WHERE c.id = a.v * 3))",
          "SELECT id, v = ALL (SELECT v FROM b WHERE b.k = a.k), v <> ANY (SELECT v FROM b WHERE k"
              + " = 9) FROM a",
          "SELECT rank() OVER (ORDER BY v NULLS FIRST), cume_dist() OVER (ORDER BY v NULLS FIRST),"
              + " lag(v, 2, 7) OVER (ORDER BY id), lag(v, 3) OVER (ORDER BY id DESC) FROM a");

  private Oracle oracle;

  /** Whether the query may use what Spark lacks. */
  private boolean inFlink;

  @Test
  void knownFaults() throws SQLException {
    check(1, KNOWN, 0);
  }

  @Test
  void refusesAGroupedColumnThatItCannotTellFromAnother() {
    try (Oracle opened = new Oracle(1)) {
      opened.run("CREATE TABLE t (k INT, v INT)");

      assertThatThrownBy(
              () ->
                  opened.run(
                      "SELECT (SELECT count(*) FROM t b WHERE b.k = t.v) FROM t GROUP BY v, k"))
          .hasMessageContainingAll("[UNSUPPORTED]", "can't pass the grouped column v");
    }
  }

  @Test
  void anExistsWithALimitIsASemiJoin() {
    try (Oracle opened = new Oracle(1)) {
      opened.run("CREATE TABLE t (k INT, v INT)");

      assertThat(
              opened
                  .run(
                      "EXPLAIN SELECT k FROM t WHERE EXISTS (SELECT 1 FROM t b WHERE b.k = t.v"
                          + " LIMIT 1)")
                  .toString())
          .contains("LeftSemiJoin");
    }
  }

  @Tag("heavy")
  @ParameterizedTest
  @MethodSource("dev.inlet.it.oracle.Oracle#seeds")
  void manyQueries(long seed) throws SQLException {
    check(seed, List.of(), 30);
  }

  private void check(long seed, List<String> known, int count) throws SQLException {
    try (Oracle opened = new Oracle(seed);
        Connection connection = Oracle.duckDb();
        Statement duck = connection.createStatement()) {
      oracle = opened;
      for (String table : List.of("a", "b")) {
        for (String sql :
            List.of(
                "CREATE TABLE " + table + " (id INT, k INT, v INT)",
                "INSERT INTO " + table + " VALUES " + rows())) {
          oracle.run(sql);
          duck.execute(sql);
        }
      }
      for (String query : known) {
        compare(duck, "flink", query);
      }
      for (int i = 0; i < count; i++) {
        inFlink = oracle.oneIn(2);
        compare(duck, inFlink ? "flink" : "databricks", oracle.oneIn(6) ? windows() : query());
      }
    }
  }

  private void compare(Statement duck, String dialect, String query) throws SQLException {
    oracle.run("SET 'inlet.dialect' = '" + dialect + "'");
    try {
      oracle.expect(
          dialect + ": " + query,
          rowsOf(duck, query),
          oracle.run(query).stream()
              .map(row -> text(row.getArity(), row::getField))
              .sorted()
              .toList());
    } catch (InletException e) {
      oracle.disagree(dialect + ": " + query + "\n  " + e.problem());
    } catch (SQLException e) {
      throw new SQLException("DuckDB on " + query, e);
    }
  }

  private static List<String> rowsOf(Statement duck, String query) throws SQLException {
    List<String> rows = new ArrayList<>();
    try (ResultSet result = duck.executeQuery(query)) {
      while (result.next()) {
        List<Object> values = new ArrayList<>();
        for (int i = 1; i <= result.getMetaData().getColumnCount(); i++) {
          values.add(result.getObject(i));
        }
        rows.add(text(values.size(), values::get));
      }
    }
    return rows.stream().sorted().toList();
  }

  private static String text(int count, IntFunction<Object> value) {
    return IntStream.range(0, count).mapToObj(value).toList().toString();
  }

  private String rows() {
    return IntStream.range(0, 9)
        .mapToObj(id -> "(" + id + ", " + number() + ", " + number() + ")")
        .collect(joining(", "));
  }

  private String number() {
    return oracle.oneIn(4) ? "CAST(NULL AS INT)" : "" + oracle.random.nextInt(5);
  }

  private String query() {
    String from = oracle.oneIn(8) ? "(VALUES " + rows() + ") AS a (id, k, v)" : "a";
    if (inFlink && oracle.oneIn(6)) {
      return "SELECT a.v AS w, "
          + scalar("a", "b")
          + " FROM a GROUP BY a.v, a.id, a.k, -a.id HAVING "
          + test("a", "b");
    }
    return switch (oracle.random.nextInt(inFlink ? 6 : 5)) {
      case 0 -> "SELECT a.id, " + scalar("a", "b") + ", " + scalar("a", "b") + " FROM " + from;
      case 1 -> "SELECT a.id, " + test("a", "b") + " FROM " + from;
      case 2, 3 ->
          "SELECT a.id FROM "
              + from
              + " WHERE "
              + test("a", "b")
              + (oracle.oneIn(3) ? oracle.pick(" AND ", " OR ") + test("a", "b") : "");
      case 4 ->
          "SELECT a.id, j.id FROM b j JOIN "
              + from
              + " ON j.k = a.v AND "
              + test(oracle.pick("a", "j"), "b");
      default ->
          "SELECT a.id, s.x FROM "
              + from
              + oracle
                  .pick(", LATERAL (%s) s", " LEFT JOIN LATERAL (%s) s ON TRUE")
                  .formatted(subquery("a", "b"));
    };
  }

  /** These return SQL that reads a table as {@code inner}, for each row of {@code outer}. */
  private String test(String outer, String inner) {
    return switch (oracle.random.nextInt(inFlink ? 4 : 3)) {
      case 0 -> oracle.pick("", "NOT ") + "EXISTS (" + subquery(outer, inner) + ")";
      case 1 -> outer + ".v" + oracle.pick(" IN (", " NOT IN (") + subquery(outer, inner) + ")";
      case 2 -> outer + ".v" + oracle.pick(" = ", " >= ") + scalar(outer, inner);
      default ->
          outer
              + ".v"
              + oracle.pick(" = ALL (", " <> ANY (", " < ANY (", " >= ALL (")
              + subquery(outer, inner)
              + ")";
    };
  }

  private String scalar(String outer, String inner) {
    String rest = " AS x" + matches(outer, inner);
    return switch (oracle.random.nextInt(5)) {
      case 0 -> "(SELECT " + inner + ".v" + rest + " ORDER BY " + inner + ".id DESC LIMIT 1)";
      case 1 -> "(SELECT " + aggregate(inner) + rest + " HAVING count(*) < 2)";
      default -> "(SELECT " + aggregate(inner) + rest + ")";
    };
  }

  private String subquery(String outer, String inner) {
    String rest = " AS x" + matches(outer, inner);
    String plain = "SELECT " + inner + ".v" + rest;
    return switch (oracle.random.nextInt(10)) {
      case 0 -> plain + " ORDER BY " + inner + ".id LIMIT 2" + oracle.pick("", " OFFSET 1");
      case 1 -> "SELECT " + aggregate(inner) + rest;
      case 2 -> "SELECT " + aggregate(inner) + rest + " GROUP BY " + inner + ".v";
      case 3 -> "SELECT row_number() OVER (ORDER BY " + inner + ".id)" + rest;
      case 4 ->
          plain
              + oracle.pick(" UNION ", " UNION ALL ", " EXCEPT ")
              + "SELECT "
              + inner
              + ".k"
              + matches(outer, inner);
      case 5 -> "SELECT " + inner + ".v - " + outer + ".id" + rest;
      case 6 -> "SELECT DISTINCT " + inner + ".v" + rest;
      default -> plain;
    };
  }

  private String aggregate(String inner) {
    return oracle
        .pick(
            "count(*)",
            "count(*) + 1",
            "count(DISTINCT %s.v)",
            "sum(%s.v)",
            "coalesce(max(%s.v), 2)",
            "min(%s.v) + count(*)",
            "count(*) FILTER (WHERE %s.v > 1)")
        .formatted(inner);
  }

  private String matches(String outer, String inner) {
    String join =
        oracle.oneIn(6)
            ? oracle.pick(
                " LEFT JOIN a %1$s2 ON %1$s2.k = %1$s.v",
                " JOIN a %1$s2 ON %1$s2.k = %1$s.v", " JOIN a %1$s2 ON %1$s2.id > %2$s.id")
            : "";
    String condition =
        oracle.pick(
            "%1$s.k = %2$s.k",
            "%1$s.k = %2$s.k",
            "%1$s.k = %2$s.k AND %1$s.id > %2$s.id",
            "%1$s.k = %2$s.k AND %2$s.k = %2$s.v",
            "%1$s.k = %2$s.k + 1",
            "%1$s.k > %2$s.k",
            "(%1$s.k = %2$s.k OR %1$s.v = 1)",
            "(%1$s.k = %2$s.k OR %2$s.k IS NULL)",
            "%1$s.k IS NOT DISTINCT FROM %2$s.k",
            "%1$s.k = coalesce(%2$s.k, 1)");
    String nested =
        inner.equals("b") && oracle.oneIn(6) ? " AND " + test(oracle.pick("a", "b"), "c") : "";
    return (" FROM b %1$s" + join + " WHERE " + condition).formatted(inner, outer) + nested;
  }

  private String windows() {
    return Stream.generate(
            () ->
                oracle
                    .pick(
                        "lag(v, 2) OVER (%s, id)",
                        "lead(v, 3, 7) OVER (%s, id)",
                        "lag(v) OVER (%s, id)",
                        "ntile(4) OVER (%s, id)",
                        "rank() OVER (%s)",
                        "cume_dist() OVER (%s)",
                        "percent_rank() OVER (%s)",
                        "sum(v) OVER (%s, id ROWS BETWEEN 1 PRECEDING AND 2 FOLLOWING)")
                    .formatted(
                        oracle.pick("", "", "PARTITION BY k ")
                            + "ORDER BY v"
                            + oracle.pick(" NULLS FIRST", " DESC NULLS LAST")))
        .limit(5)
        .collect(joining(", ", "SELECT id, ", " FROM a"));
  }
}

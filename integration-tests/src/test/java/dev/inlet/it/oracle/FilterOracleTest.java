package dev.inlet.it.oracle;

import static java.util.stream.Collectors.joining;

import dev.inlet.it.oracle.GeneratedTable.Condition;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.flink.types.Row;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Holds what is handed to a table's source against the same work done above it: a condition against
 * its value in the select list, and that against DuckDB.
 */
class FilterOracleTest {
  private Oracle oracle;
  private GeneratedTable table;
  private String from;

  @Test
  void aFewConditions() throws SQLException {
    check(1, 8);
  }

  @Tag("heavy")
  @ParameterizedTest
  @MethodSource("dev.inlet.it.oracle.Oracle#seeds")
  void manyConditions(long seed) throws SQLException {
    check(seed, 32);
  }

  private void check(long seed, int count) throws SQLException {

    try (Oracle opened = new Oracle(seed);
        Connection connection = Oracle.duckDb();
        Statement duck = connection.createStatement()) {
      oracle = opened;
      table = new GeneratedTable(oracle);
      from = GeneratedTable.quoted(table.name);
      table.load(duck);
      Map<Condition, List<Integer>> matches =
          evaluate(Stream.generate(table::condition).distinct().limit(count).toList());
      compareWithDuckDb(matches, duck);
      filter(from + " t", matches, count);
      filter(
          "(SELECT id AS probe, PROCTIME() AS now FROM "
              + from
              + ") p JOIN "
              + from
              + " FOR SYSTEM_TIME AS OF p.now t ON t.id = p.probe",
          matches,
          count / 8);
      // The function has no way to name a table's partitions.
      if (!table.partitioned) {
        filter(generic(), matches, count / 8);
      }
      projectAndAggregate();
      if (table.keyed) {
        updateAndDelete();
      }
    }
  }

  /** Returns the ids for which each condition is true in the select list. */
  private Map<Condition, List<Integer>> evaluate(List<Condition> conditions) {
    Map<Condition, List<Integer>> matches = new LinkedHashMap<>();
    List<Row> rows =
        oracle.run(
            "SELECT id, "
                + conditions.stream().map(Condition::sql).collect(joining(", "))
                + " FROM "
                + from
                + " t");
    for (Condition condition : conditions) {
      int at = conditions.indexOf(condition) + 1;
      matches.put(
          condition, ids(rows.stream().filter(row -> Boolean.TRUE.equals(row.getField(at)))));
    }
    return matches;
  }

  private void compareWithDuckDb(Map<Condition, List<Integer>> matches, Statement duck)
      throws SQLException {
    for (Condition condition : matches.keySet()) {
      if (condition.duck() != null) {
        List<Integer> ids = new ArrayList<>();
        try (ResultSet rows =
            duck.executeQuery("SELECT id FROM t WHERE " + condition.duck() + " ORDER BY id")) {
          while (rows.next()) {
            ids.add(rows.getInt(1));
          }
        }
        expect("DuckDB on " + condition.sql(), ids, matches.get(condition));
      }
    }
  }

  /** One query holds all the conditions, since a job costs far more than a scan. */
  private void filter(String relation, Map<Condition, List<Integer>> matches, int count) {
    List<Condition> conditions = matches.keySet().stream().limit(count).toList();
    List<Row> rows =
        oracle.run(
            IntStream.range(0, count)
                .mapToObj(
                    i ->
                        "SELECT t.id, "
                            + i
                            + " FROM "
                            + relation
                            + " WHERE "
                            + conditions.get(i).sql())
                .collect(joining("\nUNION ALL ")));
    for (Condition condition : conditions) {
      Integer number = conditions.indexOf(condition);
      expect(
          relation + " WHERE " + condition.sql(),
          matches.get(condition),
          ids(rows.stream().filter(row -> number.equals(row.getField(1)))));
    }
  }

  private String generic() {
    return "read_generic('paimon', schema => '%s', %soptions => map('path', '%s', 'scan.bounded', 'true')) t"
        .formatted(
            table.columns(),
            table.keyed ? "primary_key => 'id', " : "",
            oracle.warehouse.resolve("default_database.db").resolve(table.name));
  }

  private void projectAndAggregate() {
    List<String> values = new ArrayList<>();
    List<String> extremes = new ArrayList<>(List.of("count(*)"));
    for (int i = 0; i < table.names.size(); i++) {
      String value = "t." + table.names.get(i) + table.kinds.get(i).step();
      if (oracle.oneIn(2)) {
        values.add(oracle.random.nextInt(values.size() + 1), value);
      }
      // With NaN, Flink's own answer depends on the order of the rows.
      if (table.kinds.get(i).duckType() != null && oracle.oneIn(2)) {
        extremes.add(oracle.pick("min(", "max(") + value + ")");
      }
    }
    values.add("t.id");
    // Nothing is pushed through a ranking whose order needs every column.
    String whole =
        "(SELECT * FROM "
            + from
            + " u ORDER BY to_json(ROW(id, "
            + String.join(", ", table.names)
            + ")) LIMIT 1000) t";
    for (List<String> items : List.of(values, extremes)) {
      String select = "SELECT " + String.join(", ", items) + " FROM ";
      expect(select, oracle.rows(select + whole), oracle.rows(select + from + " t"));
    }
    int limit = 1 + oracle.random.nextInt(GeneratedTable.ROWS);
    expect(
        "LIMIT " + limit,
        limit,
        Set.copyOf(oracle.rows("SELECT id FROM " + from + " LIMIT " + limit)).size());
  }

  private void updateAndDelete() {
    Condition deleted = oracle.oneIn(2) ? table.equality() : table.condition();
    Condition updated = table.condition();
    String column = table.names.get(1);
    String type = table.kinds.get(1).type();
    List<String> expected =
        oracle.rows(
            "SELECT id, (%s) IS TRUE OR %s IS NULL FROM %s t WHERE id NOT IN (-1%s)"
                .formatted(
                    updated.sql(),
                    column,
                    from,
                    evaluate(List.of(deleted)).get(deleted).stream()
                        .map(id -> ", " + id)
                        .collect(joining())));
    oracle.run("DELETE FROM " + from + " t WHERE " + deleted.sql());
    oracle.run(
        "UPDATE %s t SET %s = CAST(NULL AS %s) WHERE %s"
            .formatted(from, column, type, updated.sql()));
    expect(
        "DELETE WHERE " + deleted.sql() + ", UPDATE WHERE " + updated.sql(),
        expected,
        oracle.rows("SELECT id, " + column + " IS NULL FROM " + from));
  }

  private void expect(String what, Object expected, Object actual) {
    oracle.expect(table.definition() + "\n  " + what, expected, actual);
  }

  private static List<Integer> ids(Stream<Row> rows) {
    return rows.map(row -> row.<Integer>getFieldAs(0)).sorted().toList();
  }
}

package dev.inlet.it.oracle;

import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A column type with its edge values.
 *
 * @param duckType its name in DuckDB, or null where the two compare differently
 * @param values literals that it holds exactly
 * @param nearby literals to compare with, which it may not hold
 */
record ColumnKind(
    String type, @Nullable String duckType, List<String> values, List<String> nearby) {
  private static final String TEXTS =
      "''|' '|'a'|'a '|'A'|'ab'|'a%b'|'a_b'|'it''s'|'a/b=c'|'null'|'__DEFAULT_PARTITION__'|'é'|'订单'"
          + "|'abcdefghijklmnopqrstuvwxyz1'|'abcdefghijklmnopqrstuvwxyz2'";
  private static final String MILLIS =
      "2024-01-31 10:00:00.123|2024-01-31 10:00:00.124|2024-01-31 10:00:00|1969-12-31 23:59:59.5"
          + "|1970-01-01 00:00:00|9999-12-30 23:59:59.999|1500-03-01 00:00:00";
  private static final String MICROS =
      "2024-01-31 10:00:00.1235|2024-01-31 10:00:00.123001|1969-12-31 23:59:59.499999";
  private static final String NANOS = "2024-01-31 10:00:00.123000001|1969-12-31 23:59:59.500000001";
  private static final String INSTANT = "CAST(TIMESTAMP '%s' AS TIMESTAMP_LTZ(9))";

  static final List<ColumnKind> ALL =
      List.of(
          of("TINYINT", "TINYINT", "%s", "-128|-1|0|1|127", "128|257|-129|0.5|1.0"),
          of("SMALLINT", "SMALLINT", "%s", "-32768|0|1|300|32767", "65537|32768|299.5"),
          of("INT", "INT", "%s", "-2147483648|-1|0|1|2|2147483647", "4294967297|1.5|2.0|-0.5"),
          of(
              "BIGINT",
              "BIGINT",
              "%s",
              "-9223372036854775807|0|1|9007199254740993|9223372036854775807",
              "9007199254740992|0.5"),
          of(
              "DECIMAL(10, 2)",
              "DECIMAL(10, 2)",
              "%s",
              "1.25|-1.25|0.00|1.00|99999999.99",
              "1.245|1.254|1.250|1|-1.251|100000000"),
          of(
              "DECIMAL(30, 10)",
              "DECIMAL(30, 10)",
              "%s",
              "0.0000000001|-1.5|CAST('12345678901234567890.5' AS DECIMAL(30, 10))|0.0",
              "0.00000000005|0|-1.50000000001"),
          of("DOUBLE", "DOUBLE", "%s", "1.5E0|-1.5E0|1E300|0.1E0", "0.1|1|1.5"),
          of("DOUBLE", null, "CAST('%s' AS DOUBLE)", "NaN|Infinity|-Infinity|0.0|-0.0|1.5", "2"),
          of("FLOAT", null, "CAST('%s' AS FLOAT)", "0.1|-0.0|0.0|16777216", "16777217"),
          of("BOOLEAN", "BOOLEAN", "%s", "TRUE|FALSE", "TRUE"),
          of("STRING", "VARCHAR", "%s", TEXTS, "'b'|'abcdefghijklmnop'|'abcdefghijklmnopq'"),
          of("STRING", null, "%s", "'😀'|'～'|'z'|'😀😀😀😀😀😀😀😀😀😀😀😀😀😀😀😀😀'", "'é'"),
          of("VARCHAR(3)", "VARCHAR", "%s", "'a'|'abc'|'ab '|''", "'abcd'|'ab'"),
          of("CHAR(3)", null, "%s", "'a'|'abc'|'ab '", "'abcd'|'a  '"),
          of("BYTES", null, "x'%s'", "00|7f|80|ff|ff00", "0000"),
          of(
              "DATE",
              "DATE",
              "DATE '%s'",
              "2024-01-31|1970-01-01|1969-12-31|0001-01-01|9999-12-31",
              "2024-02-01"),
          of(
              "TIME(3)",
              "TIME",
              "TIME '%s'",
              "10:11:12.345|10:11:12|00:00:00|23:59:59.999",
              "10:11:12.346"),
          of(
              "TIMESTAMP(0)",
              "TIMESTAMP",
              "TIMESTAMP '%s'",
              "2024-01-31 10:00:00|1969-12-31 23:59:59",
              MILLIS),
          of("TIMESTAMP(3)", "TIMESTAMP", "TIMESTAMP '%s'", MILLIS, MICROS),
          of("TIMESTAMP(6)", "TIMESTAMP", "TIMESTAMP '%s'", MILLIS + "|" + MICROS, MICROS),
          of("TIMESTAMP(9)", null, "TIMESTAMP '%s'", MICROS + "|" + NANOS, MILLIS),
          of("TIMESTAMP_LTZ(3)", null, INSTANT, MILLIS, MICROS),
          of("TIMESTAMP_LTZ(6)", null, INSTANT, MICROS, NANOS),
          of(
              "ROW<b INT, c STRING>",
              null,
              "%s",
              "ROW(1, 'a')|ROW(2, CAST(NULL AS STRING))|ROW(CAST(NULL AS INT), 'b')",
              "1|2"),
          of("ARRAY<INT>", null, "%s", "ARRAY[1]|ARRAY[2, CAST(NULL AS INT)]", "1|2"),
          of("MAP<STRING, INT>", null, "%s", "MAP['b', 1]|MAP['c', 2]", "1|2"));

  private static ColumnKind of(
      String type, @Nullable String duckType, String format, String values, String nearby) {
    return new ColumnKind(type, duckType, literals(format, values), literals(format, nearby));
  }

  private static List<String> literals(String format, String values) {
    return Stream.of(values.split("\\|", -1)).map(value -> format.replace("%s", value)).toList();
  }

  boolean isNested() {
    return type.contains("<");
  }

  /** Returns what follows the column's name to reach a value that can be compared. */
  String step() {
    return type.startsWith("ROW")
        ? ".b"
        : type.startsWith("ARRAY") ? "[1]" : type.startsWith("MAP") ? "['b']" : "";
  }
}

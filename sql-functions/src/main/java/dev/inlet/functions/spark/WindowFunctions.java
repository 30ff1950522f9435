package dev.inlet.functions.spark;

import dev.inlet.sources.spark.function.Calls;
import dev.inlet.sources.spark.function.Expression;
import dev.inlet.sources.spark.function.Expression.Literal;
import dev.inlet.sources.spark.udf.SparkPick;
import dev.inlet.sources.spark.value.SparkTypes;
import java.util.List;
import java.util.Locale;
import java.util.Set;

/** The functions that exist only with OVER. */
final class WindowFunctions {
  static final Set<String> NAMES =
      Set.of(
          "row_number", "rank", "dense_rank", "percent_rank", "cume_dist", "ntile", "lag", "lead");

  private WindowFunctions() {}

  static Expression call(String name, List<Expression> x, Aggregates modifiers) {
    Over over = modifiers.over();
    Analysis analysis = modifiers.analysis();
    Calls calls = analysis.calls;
    boolean shifts = name.equals("lag") || name.equals("lead");
    if (over == null || !over.ordered() || over.framed()) {
      throw Analysis.invalid(
          name + " needs a window with an order, and without a frame.",
          "Write OVER (ORDER BY ...).");
    } else if (modifiers.distinct()
        || modifiers.ignoresNulls()
        || !modifiers.filter().equals(Literal.TRUE)) {
      throw Analysis.unsupported(
          "DISTINCT, FILTER or IGNORE NULLS with " + name,
          "last(x) IGNORE NULLS over a frame finds an earlier value.");
    } else if (shifts ? x.isEmpty() || x.size() > 3 : x.size() != (name.equals("ntile") ? 1 : 0)) {
      throw Analysis.invalid(
          name + " does not take " + x.size() + " arguments.",
          "DESCRIBE FUNCTION " + name + " shows its forms.");
    } else if (name.equals("ntile")) {
      return over.apply(analysis, "NTILE(" + integer(x.get(0), calls) + ")", SparkTypes.INT);
    } else if (name.equals("cume_dist")) {
      // Beside other rankings, Flink's own leaves out a row's peers.
      return calls.call(
          "divide",
          over.apply(analysis, "COUNT(*)", SparkTypes.BIGINT),
          over.wholePartition(analysis).apply(analysis, "COUNT(*)", SparkTypes.BIGINT));
    } else if (!shifts) {
      return over.apply(
          analysis,
          name.toUpperCase(Locale.ROOT) + "()",
          name.equals("percent_rank") ? SparkTypes.DOUBLE : SparkTypes.INT);
    }
    long offset = x.size() == 1 ? 1 : integer(x.get(1), calls);
    if (offset == 0) {
      return x.get(0);
    }
    long back = name.equals("lag") ? offset : -offset;
    Expression value = shifted(x.get(0), back, over, analysis);
    return x.size() < 3
        ? value
        : calls.call(
            "if",
            calls.call("isnull", shifted(calls.call("isnull", x.get(0)), back, over, analysis)),
            calls.cast(x.get(2), value.type()),
            value);
  }

  /** Returns the value of the row that is {@code back} rows earlier. */
  static Expression shifted(Expression value, long back, Over over, Analysis analysis) {
    Calls calls = analysis.calls;
    if (value.type().equals(SparkTypes.TIMESTAMP)) {
      return calls.call(
          "timestamp_micros", shifted(calls.call("unix_micros", value), back, over, analysis));
    }
    if (Math.abs(back) == 1
        && !value.isConstant()
        && (FlinkSql.comparesAlike(value.type()) || SparkTypes.isFloating(value.type()))) {
      return over.apply(analysis, back > 0 ? "LAG(?)" : "LEAD(?)", value.type(), value);
    }
    // Flink's own take no other types, take a constant for every row's value, and may confuse an
    // offset with another window's constant.
    String row = Math.abs(back) + (back > 0 ? " PRECEDING" : " FOLLOWING");
    return over.framedBy("ROWS BETWEEN " + row + " AND " + row)
        .apply(
            analysis,
            SparkPick.Choice.LAST.function() + "(?, ?)",
            value.type(),
            value,
            Literal.TRUE);
  }

  static long integer(Expression constant, Calls calls) {
    if (!SparkTypes.isIntegral(constant.type())
        || !(calls.value(constant) instanceof Long number)) {
      throw Analysis.invalid("This needs a whole number.", "Write one, such as 1.");
    }
    return number;
  }
}

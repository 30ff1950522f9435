package dev.inlet.functions.spark;

import static java.util.stream.Collectors.joining;

import dev.inlet.parser.spark.SparkText;
import dev.inlet.parser.spark.Term;
import dev.inlet.sources.payload.infer.TypeWidening;
import dev.inlet.sources.spark.function.Calls;
import dev.inlet.sources.spark.function.Expression;
import dev.inlet.sources.spark.function.Expression.Literal;
import dev.inlet.sources.spark.function.Expression.Native;
import dev.inlet.sources.spark.function.StoredExpression;
import dev.inlet.sources.spark.udf.SparkEval;
import dev.inlet.sources.spark.udf.SparkNumbers;
import dev.inlet.sources.spark.value.Intervals;
import dev.inlet.sources.spark.value.SparkTypes;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.flink.table.types.logical.DayTimeIntervalType;
import org.apache.flink.table.types.logical.DoubleType;
import org.apache.flink.table.types.logical.IntType;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.LogicalTypeFamily;
import org.apache.flink.table.types.logical.LogicalTypeRoot;
import org.apache.flink.table.types.logical.VarBinaryType;
import org.apache.flink.table.types.logical.VarCharType;

/**
 * Writes expressions as Flink SQL. What the planner must see in order to join, rank or skip files
 * is written with Flink's own operators, for the types where those agree with Spark's. All else is
 * one call of {@link SparkEval}.
 */
record FlinkSql(Calls calls, Map<Expression, Expression> eventTimes, Set<Expression> wideIntegers) {
  private static final Set<String> COMPARISONS = Set.of("=", "<>", "<", "<=", ">", ">=");

  static boolean comparesAlike(LogicalType type) {
    return !SparkTypes.isComplex(type)
        && !SparkTypes.isFloating(type)
        && !(type instanceof VarBinaryType);
  }

  static String type(LogicalType type) {
    return SparkTypes.carrier(type).asSerializableString().replace("VARCHAR(2147483647)", "STRING");
  }

  String value(Expression expression) {
    if (expression instanceof Native own) {
      StringBuilder sql = new StringBuilder(own.sql().get(0));
      for (int i = 0; i < own.arguments().size(); i++) {
        sql.append(value(own.arguments().get(i))).append(own.sql().get(i + 1));
      }
      return sql.toString();
    } else if (expression instanceof Literal literal) {
      return literal(literal).orElseGet(() -> evaluated(literal));
    } else if (isWidening(expression)) {
      return typed(expression.arguments().get(0), expression.type());
    } else if (isArithmetic(expression)) {
      return numbers(nameOf(expression), expression.arguments());
    } else if (isChoice(expression)) {
      List<Expression> x = expression.arguments();
      return "(CASE WHEN "
          + condition(x.get(0))
          + " THEN "
          + typed(x.get(1), expression.type())
          + " ELSE "
          + typed(x.get(2), expression.type())
          + " END)";
    }
    return evaluated(expression);
  }

  private static String nameOf(Expression expression) {
    return expression instanceof Expression.Call call ? call.function().name() : "";
  }

  private String typed(Expression value, LogicalType type) {
    return "CAST(" + value(value) + " AS " + type(type) + ")";
  }

  private static boolean isWidening(Expression expression) {
    return nameOf(expression).equals("cast")
        && expression.arguments().get(0) instanceof Native own
        && own.type().is(LogicalTypeFamily.EXACT_NUMERIC)
        && (TypeWidening.isLossless(own.type(), expression.type())
            || (own.type() instanceof IntType && expression.type() instanceof DoubleType));
  }

  /** Whether it can't fail, so that it may be computed where Spark would not compute it. */
  private static boolean isPlain(Expression expression) {
    return expression instanceof Literal
        || isWidening(expression)
        || (expression instanceof Native && expression.arguments().isEmpty());
  }

  private static boolean isArithmetic(Expression expression) {
    return SparkNumbers.OPERATORS.contains(nameOf(expression))
        && expression
            .type()
            .isAnyOf(LogicalTypeRoot.INTEGER, LogicalTypeRoot.BIGINT, LogicalTypeRoot.DOUBLE)
        && areNumbers(expression.arguments(), expression.type());
  }

  private static boolean areNumbers(List<Expression> x, LogicalType type) {
    return x.stream().allMatch(each -> each.type().getTypeRoot() == type.getTypeRoot())
        && isPlain(x.get(1));
  }

  private String numbers(String operator, List<Expression> x) {
    LogicalType type = x.get(0).type();
    return SparkNumbers.NAME
        + "("
        + SparkNumbers.OPERATORS.indexOf(operator)
        + ", "
        + typed(x.get(0), type)
        + ", "
        + typed(x.get(1), type)
        + ")";
  }

  /** Whether it picks one of two plain numbers or strings by a comparison of plain values. */
  private static boolean isChoice(Expression expression) {
    List<Expression> x = expression.arguments();
    return nameOf(expression).matches("if|case")
        && x.size() == 3
        && (SparkTypes.isNumeric(expression.type()) || expression.type() instanceof VarCharType)
        && COMPARISONS.contains(nameOf(x.get(0)))
        && Stream.concat(x.get(0).arguments().stream(), x.stream().skip(1))
            .allMatch(FlinkSql::isPlain);
  }

  /** Writes a column of a result, with exactly its type. */
  String result(Expression expression) {
    Expression shown = calls.cast(expression, SparkTypes.shown(expression.type()));
    // Flink's literals are NOT NULL.
    return shown instanceof Literal
        ? evaluated(shown)
        : wideIntegers.contains(shown) ? "CAST(" + value(shown) + " AS INT)" : value(shown);
  }

  private static Optional<String> literal(Literal literal) {
    Object value = literal.value();
    if (value instanceof Double number
        && literal.type() instanceof DoubleType
        && number.equals((double) number.intValue())) {
      return Optional.of("CAST(" + number.intValue() + " AS DOUBLE)");
    }
    if (value instanceof Boolean
        || (value instanceof Long whole && literal.type() instanceof IntType && whole >= 0)) {
      return Optional.of(value.toString());
    }
    String text =
        value == null
            ? "NULL"
            : value instanceof String string
                    && string.codePoints().allMatch(c -> c >= ' ' && Character.isBmpCodePoint(c))
                ? SparkText.flinkString(string)
                : value instanceof Long whole && whole != Long.MIN_VALUE
                    ? whole.toString()
                    : value instanceof BigDecimal exact && exact.precision() < 19
                        ? exact.toPlainString()
                        : value instanceof LocalDate date
                                && date.getYear() > 1582
                                && date.getYear() < 10_000
                            ? "DATE '" + date + "'"
                            : null;
    return Optional.ofNullable(text)
        .map(written -> "CAST(" + written + " AS " + type(literal.type()) + ")");
  }

  private String evaluated(Expression expression) {
    StoredExpression stored = StoredExpression.of(expression, calls.zone());
    return Stream.concat(
            Stream.of(SparkText.flinkString(stored.text())),
            stored.natives().stream().map(this::value))
        .collect(
            joining(
                ", ", (expression.isRandom() ? SparkEval.RANDOM_NAME : SparkEval.NAME) + "(", ")"));
  }

  String condition(Expression expression) {
    if (!(expression instanceof Expression.Call call) || call.arguments().isEmpty()) {
      return value(expression);
    }
    String name = call.function().name();
    List<Expression> x = call.arguments();
    if (name.equals("and") || name.equals("or")) {
      return "("
          + condition(x.get(0))
          + " "
          + name.toUpperCase(Locale.ROOT)
          + " "
          + condition(x.get(1))
          + ")";
    } else if (name.equals("not")) {
      return "(NOT " + condition(x.get(0)) + ")";
    } else if (COMPARISONS.contains(name) && areNumbers(x, new DoubleType())) {
      return "(" + numbers("compare", x) + " " + name + " 0)";
    } else if (!comparesAlike(x.get(0).type())
        || x.stream()
            .anyMatch(each -> each instanceof Literal literal && literal.value() == null)) {
      return value(expression);
    } else if (COMPARISONS.contains(name) || name.equals("equal_null")) {
      return "("
          + operand(x.get(0))
          + (name.equals("equal_null") ? " IS NOT DISTINCT FROM " : " " + name + " ")
          + operand(x.get(1))
          + ")";
    }
    return switch (name) {
      case "isnull", "isnotnull" ->
          "(" + value(x.get(0)) + (name.equals("isnull") ? " IS NULL)" : " IS NOT NULL)");
      case "in" ->
          x.stream()
                  .skip(1)
                  .allMatch(each -> each instanceof Literal literal && literal(literal).isPresent())
              ? x.stream()
                  .skip(1)
                  .map(this::value)
                  .collect(joining(", ", "(" + value(x.get(0)) + " IN (", "))"))
              : value(expression);
      default -> value(expression);
    };
  }

  /** A join forgets old rows only if it sees its bounds of time. */
  private String operand(Expression value) {
    if (value instanceof Expression.Call call
        && call.function().name().equals("plus_interval")
        && call.arguments().get(0).equals(eventTimes.get(call.arguments().get(0)))
        && call.arguments().get(1) instanceof Literal amount
        && amount.type() instanceof DayTimeIntervalType
        && amount.value() instanceof Long micros
        && micros % 1000 == 0
        && Math.abs(micros) < Intervals.MICROS_PER_DAY) {
      return value(call.arguments().get(0))
          + (micros < 0 ? " - " : " + ")
          + interval(Math.abs(micros));
    }
    return value(value);
  }

  static String interval(long micros) {
    return "INTERVAL '" + BigDecimal.valueOf(micros / 1000, 3).toPlainString() + "' SECOND(9, 3)";
  }

  /** Returns what to group, partition or sort by in a value's place. */
  Expression key(Expression value, boolean sorts) {
    if (!SparkTypes.isOrderable(value.type())) {
      throw Analysis.invalid(
          SparkTypes.name(value.type()) + " can't be compared.",
          "Use a part of it, or to_json of it.");
    } else if (!SparkTypes.contains(value.type(), SparkTypes::isFloating)) {
      return value;
    } else if (sorts && SparkTypes.isComplex(value.type())) {
      throw Analysis.unsupported(
          "Sorting by a struct or an array of floating numbers", "Sort by its parts.");
    }
    return calls.call(sorts ? "sort_key" : "normalize", value);
  }

  /** Flink's default is Spark's: NULL is the least value. */
  static String direction(Term.Order order) {
    return (order.descending() ? " DESC" : "")
        + (order.nullsFirst() != order.descending()
            ? ""
            : order.nullsFirst() ? " NULLS FIRST" : " NULLS LAST");
  }
}

package dev.inlet.functions.spark;

import static java.util.Objects.requireNonNull;

import dev.inlet.sources.spark.function.Calls;
import dev.inlet.sources.spark.function.Expression;
import dev.inlet.sources.spark.function.Expression.Literal;
import dev.inlet.sources.spark.function.Expression.Native;
import dev.inlet.sources.spark.udf.SparkMoments;
import dev.inlet.sources.spark.udf.SparkPick;
import dev.inlet.sources.spark.value.SparkTypes;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.BiFunction;
import java.util.stream.Stream;
import org.apache.flink.table.types.logical.ArrayType;
import org.apache.flink.table.types.logical.BigIntType;
import org.apache.flink.table.types.logical.DecimalType;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.TinyIntType;
import org.apache.flink.util.function.TriConsumer;
import org.jspecify.annotations.Nullable;

/** Spark's aggregates, each as a few of Flink's or Inlet's and an expression over their results. */
record Aggregates(
    Analysis analysis,
    boolean distinct,
    boolean ignoresNulls,
    Expression filter,
    @Nullable Over over) {
  private record Declared(
      String usage, BiFunction<Aggregates, List<Expression>, Expression> definition) {}

  /** Flink's SUM of decimals has 38 digits, and would pass over an overflow. */
  private static final int MAX_SUMMED_PRECISION = 28;

  private static final Map<String, Declared> ALL = declare();
  static final Set<String> NAMES = ALL.keySet();

  private static Map<String, Declared> declare() {
    Map<String, Declared> all = new TreeMap<>();
    TriConsumer<String, String, BiFunction<Aggregates, List<Expression>, Expression>> add =
        (names, usage, definition) ->
            Stream.of(names.split(" ", -1))
                .forEach(name -> all.put(name, new Declared(usage, definition)));
    add.accept(
        "count",
        "any...",
        (a, x) ->
            a.count(
                x.size() == 1
                    ? x.get(0)
                    : a.calls()
                        .onlyIf(
                            x.stream()
                                .map(each -> a.calls().call("isnotnull", each))
                                .reduce((p, q) -> a.calls().call("and", p, q))
                                .orElseThrow(),
                            a.calls().call("struct", x))));
    add.accept("count_if", "boolean", (a, x) -> a.count(a.calls().onlyIf(x.get(0), Literal.TRUE)));
    add.accept(
        "approx_count_distinct",
        "any, double?",
        (a, x) -> new Aggregates(a.analysis, true, false, a.filter, a.over).count(x.get(0)));
    add.accept("sum", "N", (a, x) -> a.sum(x.get(0), false));
    add.accept("try_sum", "N", (a, x) -> a.sum(x.get(0), true));
    add.accept("avg mean try_avg", "N", (a, x) -> a.average(x.get(0)));
    add.accept("min", "O", (a, x) -> a.extreme("MIN", SparkPick.Choice.MIN_BY, x.get(0)));
    add.accept("max", "O", (a, x) -> a.extreme("MAX", SparkPick.Choice.MAX_BY, x.get(0)));
    add.accept("bool_and every", "boolean", (a, x) -> a.of("MIN", SparkTypes.BOOLEAN, x.get(0)));
    add.accept("bool_or any some", "boolean", (a, x) -> a.of("MAX", SparkTypes.BOOLEAN, x.get(0)));
    add.accept("min_by", "any, O", (a, x) -> a.pick(SparkPick.Choice.MIN_BY, x.get(0), x.get(1)));
    add.accept("max_by", "any, O", (a, x) -> a.pick(SparkPick.Choice.MAX_BY, x.get(0), x.get(1)));
    add.accept(
        "first first_value any_value", "any, boolean?", (a, x) -> a.end(SparkPick.Choice.FIRST, x));
    add.accept("last last_value", "any, boolean?", (a, x) -> a.end(SparkPick.Choice.LAST, x));
    add.accept("collect_list array_agg", "any", (a, x) -> a.collect(x.get(0)));
    add.accept(
        "collect_set",
        "O",
        (a, x) ->
            a.over == null
                ? new Aggregates(a.analysis, true, false, a.filter, null).collect(x.get(0))
                : a.calls().call("array_distinct", a.collect(x.get(0))));
    add.accept(
        "median",
        "double",
        (a, x) ->
            a.calls()
                .call("percentile_of", a.collect(x.get(0)), new Literal(0.5, SparkTypes.DOUBLE)));
    add.accept(
        "percentile percentile_cont", "double, any", (a, x) -> a.percentiles("percentile_of", x));
    add.accept("percentile_disc", "double, double", (a, x) -> a.percentiles("nearest_rank_of", x));
    add.accept(
        "percentile_approx approx_percentile",
        "N, any, int?",
        (a, x) -> a.percentiles("nearest_rank_of", x));
    add.accept("variance var_samp", "double", (a, x) -> a.covariance(x, SparkMoments.XX, 1));
    add.accept("var_pop", "double", (a, x) -> a.covariance(x, SparkMoments.XX, 0));
    add.accept(
        "stddev stddev_samp std",
        "double",
        (a, x) -> a.calls().call("sqrt", a.covariance(x, SparkMoments.XX, 1)));
    add.accept(
        "stddev_pop",
        "double",
        (a, x) -> a.calls().call("sqrt", a.covariance(x, SparkMoments.XX, 0)));
    add.accept("covar_samp", "double, double", (a, x) -> a.covariance(x, SparkMoments.XY, 1));
    add.accept("covar_pop", "double, double", (a, x) -> a.covariance(x, SparkMoments.XY, 0));
    add.accept("corr", "double, double", Aggregates::correlation);
    add.accept(
        "grouping",
        "any",
        (a, x) ->
            a.calls()
                .cast(
                    a.of("GROUPING", SparkTypes.BIGINT, a.analysis.flink().key(x.get(0), false)),
                    new TinyIntType()));
    return Collections.unmodifiableMap(all);
  }

  static String usage(String name) {
    return requireNonNull(ALL.get(name)).usage();
  }

  private Calls calls() {
    return analysis.calls;
  }

  Expression call(String name, List<Expression> arguments) {
    if ((ignoresNulls && !name.matches("(first|last|any).*")) || (distinct && over != null)) {
      throw Analysis.invalid(
          name + " takes no IGNORE NULLS, or no DISTINCT over a window.",
          "Most aggregates pass over NULL anyway, and size(collect_set(x) OVER ...) counts distinct"
              + " values.");
    }
    boolean ofIntervals =
        name.matches("sum|avg")
            && arguments.size() == 1
            && SparkTypes.isInterval(arguments.get(0).type());
    return requireNonNull(ALL.get(name))
        .definition()
        .apply(this, ofIntervals ? arguments : calls().converted(name, usage(name), arguments));
  }

  /** Calls a function that passes over the rows where its last argument is NULL. */
  private Expression of(String function, LogicalType type, Expression... given) {
    Expression[] x = given.clone();
    int last = x.length - 1;
    x[last] = filter.equals(Literal.TRUE) ? x[last] : calls().onlyIf(filter, x[last]);
    x[last] = distinct ? analysis.flink().key(x[last], false) : x[last];
    String template =
        function
            + (distinct ? "(DISTINCT " : "(")
            + String.join(", ", Collections.nCopies(x.length, "?"))
            + (function.equals("ARRAY_AGG") ? " IGNORE NULLS)" : ")");
    if (over != null) {
      return over.apply(analysis, template, type, x);
    }
    Expression call = Native.of(template, type, x);
    analysis.aggregates.add(call);
    return call;
  }

  private Expression count(Expression value) {
    return of("COUNT", SparkTypes.BIGINT, value);
  }

  private Expression sum(Expression value, boolean tries) {
    LogicalType type = value.type();
    if (SparkTypes.isInterval(type)) {
      return of("SUM", type, value);
    } else if (SparkTypes.isFloating(type)) {
      return of("SUM", SparkTypes.DOUBLE, calls().cast(value, SparkTypes.DOUBLE));
    } else if (SparkTypes.isIntegral(type) && !(type instanceof BigIntType)) {
      return of("SUM", SparkTypes.BIGINT, calls().cast(value, SparkTypes.BIGINT));
    }
    DecimalType exact = SparkTypes.asDecimal(type);
    // With room for ten more digits in each value, the sum can't overflow unseen.
    DecimalType summed =
        new DecimalType(
            Math.max(exact.getScale(), Math.min(exact.getPrecision(), MAX_SUMMED_PRECISION)),
            exact.getScale());
    Expression sum =
        of(
            "SUM",
            new DecimalType(DecimalType.MAX_PRECISION, exact.getScale()),
            calls().cast(value, summed));
    return calls()
        .cast(
            sum,
            type instanceof BigIntType
                ? type
                : SparkTypes.boundedDecimal(exact.getPrecision() + 10, exact.getScale()),
            tries);
  }

  private Expression average(Expression value) {
    if (value.type() instanceof DecimalType exact) {
      return calls()
          .resolved(
              "divide",
              SparkTypes.boundedDecimal(exact.getPrecision() + 4, exact.getScale() + 4),
              sum(value, false),
              count(value));
    }
    return calls()
        .call(
            "divide",
            sum(
                SparkTypes.isInterval(value.type())
                    ? value
                    : calls().cast(value, SparkTypes.DOUBLE),
                false),
            count(value));
  }

  private Expression extreme(String function, SparkPick.Choice choice, Expression value) {
    return FlinkSql.comparesAlike(value.type())
        ? of(function, value.type(), value)
        : pick(choice, value, value);
  }

  private Expression pick(SparkPick.Choice choice, Expression value, Expression key) {
    return of(choice.function(), value.type(), value, key);
  }

  private Expression end(SparkPick.Choice choice, List<Expression> x) {
    boolean skipsNulls =
        ignoresNulls || (x.size() > 1 && Objects.equals(calls().value(x.get(1)), true));
    return pick(
        choice,
        x.get(0),
        skipsNulls
            ? calls().onlyIf(calls().call("isnotnull", x.get(0)), Literal.TRUE)
            : Literal.TRUE);
  }

  private Expression collect(Expression value) { // Some of Flink's rules lose IGNORE NULLS.
    return calls()
        .call(
            "coalesce",
            calls().call("array_compact", of("ARRAY_AGG", new ArrayType(value.type()), value)),
            calls().call("array"));
  }

  /**
   * Beside a DISTINCT aggregate, Flink passes the others through MIN, which takes no complex value.
   * Returns what computes {@code aggregate} without DISTINCT.
   */
  static Optional<Expression> withoutDistinct(Expression aggregate, Analysis analysis) {
    String function =
        analysis.aggregates.contains(aggregate) ? ((Native) aggregate).sql().get(0) : "";
    if (!function.matches("(COUNT|ARRAY_AGG)\\(DISTINCT ")) {
      return Optional.empty();
    }
    Expression values =
        analysis.calls.call(
            "array_distinct",
            new Aggregates(analysis, false, false, Literal.TRUE, null)
                .collect(aggregate.arguments().get(0)));
    return Optional.of(
        function.startsWith("COUNT")
            ? analysis.calls.cast(analysis.calls.call("size", values), SparkTypes.BIGINT)
            : values);
  }

  private Expression percentiles(String function, List<Expression> x) {
    Expression values = collect(x.get(0));
    Object unused = calls().value(x.get(1));
    if (!(x.get(1).type() instanceof ArrayType array)) {
      return calls().call(function, values, x.get(1));
    }
    Expression fraction = new Expression.Variable(0, array.getElementType());
    Expression each = calls().call(function, values, fraction);
    return calls()
        .onlyIf(
            calls().call(">", calls().call("size", values), Literal.of(0)),
            calls()
                .call(
                    "transform",
                    x.get(1),
                    new Expression.Lambda(each.type(), List.of(each, fraction))));
  }

  private Expression moment(List<Expression> x, int index) {
    return calls()
        .call(
            "get",
            of(SparkMoments.NAME, new ArrayType(SparkTypes.DOUBLE), x.get(0), x.get(x.size() - 1)),
            Literal.of(index));
  }

  private Expression covariance(List<Expression> x, int index, int lostDegrees) {
    Expression degrees =
        calls().call("subtract", moment(x, SparkMoments.COUNT), Literal.of(lostDegrees));
    return calls()
        .onlyIf(
            calls().call(">", degrees, Literal.of(0)),
            calls().call("divide", moment(x, index), degrees));
  }

  private Expression correlation(List<Expression> x) {
    return calls()
        .onlyIf(
            calls().call(">", moment(x, SparkMoments.COUNT), Literal.of(1)),
            calls()
                .call(
                    "divide",
                    moment(x, SparkMoments.XY),
                    calls()
                        .call(
                            "sqrt",
                            calls()
                                .call(
                                    "multiply",
                                    moment(x, SparkMoments.XX),
                                    moment(x, SparkMoments.YY)))));
  }
}

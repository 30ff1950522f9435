package dev.inlet.functions.spark;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.inlet.errors.ErrorCode;
import dev.inlet.errors.InletException;
import dev.inlet.parser.rewrite.RewrittenFunctions;
import dev.inlet.parser.spark.Query;
import dev.inlet.parser.spark.Term;
import dev.inlet.sources.spark.function.Calls;
import dev.inlet.sources.spark.function.Expression;
import dev.inlet.sources.spark.function.Expression.Literal;
import dev.inlet.sources.spark.function.Expression.Native;
import dev.inlet.sources.spark.value.Intervals;
import dev.inlet.sources.spark.value.SparkTypes;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.zone.ZoneOffsetTransitionRule;
import java.time.zone.ZoneRules;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.flink.table.types.logical.DayTimeIntervalType;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.LogicalTypeFamily;
import org.apache.flink.table.types.logical.TimestampType;

/**
 * Lowers WATERMARK, {@code window} and {@code session_window}. Over an event time they are Flink's
 * window functions, which close. Those count in local time, and Spark's in UTC, so they are used
 * only where the two agree.
 */
record TimeWindows(QueryAnalyzer queries) {
  private static final int MAX_OVERLAP = 10_000;

  /** The relation with a hidden column for the window, and what to group by in its place. */
  record Windowed(Relation relation, List<Expression> keys) {}

  private Analysis analysis() {
    return queries.analysis();
  }

  private Calls calls() {
    return analysis().calls;
  }

  Relation watermarked(Query.Watermark clause) {
    Relation input = queries.relation(clause.relation());
    Column time = queries.terms(input).columns(clause.time()).get(0);
    if (!time.value().type().is(LogicalTypeFamily.TIMESTAMP)
        || !(clause.time() instanceof Term.Alias || clause.time() instanceof Term.Name)) {
      throw new InletException(
          ErrorCode.INVALID_WATERMARK,
          "WATERMARK takes a TIMESTAMP column, or such an expression with a name.",
          "Write WATERMARK expression::timestamp AS name DELAY OF INTERVAL ...");
    }
    Relation named = clause.time() instanceof Term.Alias ? input.plus(List.of(time)) : input;
    // Flink's event times have milliseconds. The column itself keeps its digits.
    Expression attribute =
        analysis().coarseTimes.contains(time.value())
            ? time.value()
            : Native.of(
                "CAST(? AS "
                    + (time.value().type() instanceof TimestampType
                        ? "TIMESTAMP(3))"
                        : "TIMESTAMP_LTZ(3))"),
                time.value().type(),
                time.value());
    Projection projection = new Projection(analysis());
    List<Column> columns =
        named.columns().stream()
            .map(column -> column.with(projection.add(column.value(), column.name())))
            .toList();
    Expression marked = projection.add(attribute, time.name());
    analysis().eventTimes.put(marked, marked);
    analysis().eventTimes.put(projection.add(time.value()), marked);
    long delay = Math.max(1, micros(queries.terms(input).perRow(clause.delay())) / 1000);
    String name = projection.nameOf(attribute).replace("`", "'");
    return new Relation(
        "(SELECT * FROM TABLE("
            + RewrittenFunctions.WATERMARK
            + "("
            + projection.query(named)
            + ", "
            + name
            + ", "
            + delay
            + "))) AS "
            + projection.alias,
        columns);
  }

  private long micros(Expression constant) {
    Object value = calls().value(constant);
    Intervals.Interval interval =
        value instanceof String text
            ? Intervals.parse(text)
            : new Intervals.Interval(constant.type(), value instanceof Long amount ? amount : 0);
    if (!(interval.type() instanceof DayTimeIntervalType)) {
      throw Analysis.invalid(
          "This needs a duration of days or less.", "Write one such as '10 minutes'.");
    }
    return interval.amount();
  }

  Windowed assign(Relation input, Term.Call call, List<Term> otherKeys) {
    List<Expression> x = call.arguments().stream().map(queries.terms(input)::perRow).toList();
    boolean sessions = call.name().equals("session_window");
    if (x.size() < 2 || x.size() > (sessions ? 2 : 4)) {
      throw Analysis.invalid(
          call.name() + " takes a time and a duration.",
          "Write " + call.name() + "(time, '10 minutes').");
    }
    Expression time =
        x.get(0).type() instanceof TimestampType
            ? x.get(0)
            : calls().converted(call.name(), "timestamp", x.subList(0, 1)).get(0);
    long size = micros(x.get(1));
    long slide = x.size() > 2 ? micros(x.get(2)) : size;
    long offset = x.size() > 3 ? micros(x.get(3)) : 0;
    if (slide <= 0 || slide > size || Math.abs(offset) >= slide || size / slide > MAX_OVERLAP) {
      throw Analysis.invalid(
          "The durations don't fit together.",
          "The slide is positive, at most the size and over a 10,000th of it, and the start is less"
              + " than the slide.");
    }
    Relation timed = input.plus(List.of(new Column("time", time).as(Column.Visibility.QUALIFIED)));
    ZoneRules rules =
        (time.type() instanceof TimestampType ? ZoneOffset.UTC : calls().zone()).getRules();
    boolean closes =
        analysis().eventTimes.containsKey(time)
            && size % 1000 == 0
            && slide % 1000 == 0
            && size < 1e15;
    if (sessions) {
      return closes && rules.nextTransition(Instant.now()) == null
          ? closing(timed, call, size, size, otherKeys, true)
          : sessions(timed, size, otherKeys);
    }
    boolean fixed = rules.nextTransition(Instant.now()) == null;
    boolean aligned =
        Stream.concat(
                Stream.of(rules.getOffset(Instant.now())),
                rules.getTransitionRules().stream().map(ZoneOffsetTransitionRule::getOffsetAfter))
            .allMatch(
                shift ->
                    (shift.getTotalSeconds() * Intervals.MICROS_PER_SECOND + offset) % slide == 0);
    if (closes && aligned && offset == 0 && size % slide == 0 && (fixed || size == slide)) {
      return closing(timed, call, size, slide, List.of(), fixed);
    }
    Expression start = new Expression.Variable(0, time.type());
    Expression row = calls().call("struct", start);
    Relation spread =
        Generators.apply(
            input,
            calls()
                .call(
                    "transform",
                    starts(time, size, slide, offset),
                    new Expression.Lambda(row.type(), List.of(row, start))),
            List.of(),
            List.of(),
            analysis());
    Expression first = last(spread);
    return windowed(
        spread.with(spread.columns().subList(0, input.columns().size())),
        call.name(),
        first,
        plus(first, size),
        List.of(first));
  }

  private static Expression last(Relation relation) {
    return relation.columns().get(relation.columns().size() - 1).value();
  }

  private static Expression number(long value) {
    return new Literal(value, SparkTypes.BIGINT);
  }

  private Expression plus(Expression time, long micros) {
    return calls().call("plus_micros", time, number(micros));
  }

  private Expression starts(Expression time, long size, long slide, long offset) {
    return calls().call("time_windows", time, number(size), number(slide), number(offset));
  }

  private Windowed windowed(
      Relation relation, String name, Expression start, Expression end, List<Expression> keys) {
    List<Column> others =
        relation.columns().stream()
            .map(
                column ->
                    column.name().equalsIgnoreCase(name)
                        ? column.as(Column.Visibility.QUALIFIED)
                        : column)
            .toList();
    return new Windowed(
        relation
            .with(others)
            .plus(
                List.of(
                    new Column(name, calls().struct(List.of("start", "end"), List.of(start, end)))
                        .as(Column.Visibility.HIDDEN))),
        keys);
  }

  private Windowed closing(
      Relation timed,
      Term.Call call,
      long size,
      long slide,
      List<Term> partitions,
      boolean fixedZone) {
    Projection projection = new Projection(analysis());
    List<Column> columns =
        timed.columns().stream()
            .map(column -> column.with(projection.add(column.value(), column.name())))
            .toList();
    List<Expression> keys = partitions.stream().map(queries.terms(timed)::perRow).toList();
    if (!timed.columns().stream().map(Column::value).toList().containsAll(keys)) {
      throw Analysis.unsupported(
          "Grouping a stream's sessions by an expression", "Compute it in a subquery.");
    }
    String function =
        call.name().equals("session_window") ? "SESSION" : size == slide ? "TUMBLE" : "HOP";
    String from =
        "TABLE("
            + function
            + "("
            + projection.query(timed)
            + (keys.isEmpty()
                ? ""
                : keys.stream()
                    .map(projection::nameOf)
                    .collect(joining(", ", " PARTITION BY (", ")")))
            + ", DESCRIPTOR("
            + projection.nameOf(requireNonNull(analysis().eventTimes.get(last(timed))))
            + "), "
            + (size == slide ? "" : FlinkSql.interval(slide) + ", ")
            + FlinkSql.interval(size)
            + ")) AS "
            + projection.alias;
    Relation relation = new Relation(from, columns);
    LogicalType type = last(timed).type();
    Expression localStart =
        new Native(projection.alias + ".window_start", SparkTypes.TIMESTAMP_NTZ);
    Expression localEnd = new Native(projection.alias + ".window_end", SparkTypes.TIMESTAMP_NTZ);
    if (fixedZone) {
      return windowed(
          relation,
          call.name(),
          calls().cast(localStart, type),
          calls().cast(localEnd, type),
          List.of(localStart, localEnd));
    }
    // When the clocks go back, one local window holds two of Spark's.
    Expression start = calls().call("get", starts(last(relation), size, slide, 0), Literal.of(0));
    return windowed(
        relation, call.name(), start, plus(start, size), List.of(localStart, localEnd, start));
  }

  /** Numbers the sessions by counting the gaps before each row. */
  private Windowed sessions(Relation timed, long gap, List<Term> otherKeys) {
    int time = timed.columns().size() - 1;
    Function<Relation, List<Expression>> keys =
        relation -> otherKeys.stream().map(queries.terms(relation)::perRow).toList();
    Function<Relation, Expression> timeIn = relation -> relation.columns().get(time).value();
    Function<Relation, Over> inOrder =
        relation ->
            Over.of(
                analysis(), keys.apply(relation), List.of(timeIn.apply(relation)), List.of(""), "");
    Relation rows = timed.nested(analysis());
    rows = rows.where(calls().call("isnotnull", last(rows)), analysis());
    rows = extended(rows, WindowFunctions.shifted(last(rows), 1, inOrder.apply(rows), analysis()));
    rows =
        extended(
            rows,
            inOrder
                .apply(rows)
                .apply(
                    analysis(),
                    "COUNT(?)",
                    SparkTypes.BIGINT,
                    calls()
                        .onlyIf(
                            calls().call(">", timeIn.apply(rows), plus(last(rows), gap)),
                            Literal.TRUE)));
    List<Expression> session =
        Stream.concat(keys.apply(rows).stream(), Stream.of(last(rows))).toList();
    Over whole = Over.of(analysis(), session, List.of(), List.of(), "");
    Expression moment = timeIn.apply(rows);
    rows =
        extended(
            rows.plus(
                List.of(
                    new Column("first", whole.apply(analysis(), "MIN(?)", moment.type(), moment))
                        .as(Column.Visibility.QUALIFIED))),
            whole.apply(analysis(), "MAX(?)", moment.type(), moment));
    Expression start = rows.columns().get(rows.columns().size() - 2).value();
    return windowed(
        rows, "session_window", start, plus(last(rows), gap), List.of(start, last(rows)));
  }

  private Relation extended(Relation relation, Expression value) {
    return relation
        .plus(List.of(new Column("c", value).as(Column.Visibility.QUALIFIED)))
        .nested(analysis());
  }
}

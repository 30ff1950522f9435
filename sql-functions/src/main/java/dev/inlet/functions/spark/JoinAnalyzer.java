package dev.inlet.functions.spark;

import dev.inlet.parser.spark.Query;
import dev.inlet.sources.spark.function.Expression;
import dev.inlet.sources.spark.function.Expression.Literal;
import dev.inlet.sources.spark.function.Expression.Native;
import dev.inlet.sources.spark.value.SparkTypes;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;

/** Lowers a join. */
record JoinAnalyzer(QueryAnalyzer queries, Query.Join join) {
  Relation lower() {
    Analysis analysis = queries.analysis();
    Relation left = queries.relation(join.left());
    if (join.right() instanceof Query.Generate generate
        && generate.input() == null
        && join.kind() == Query.JoinKind.INNER
        && join.on() == null
        && join.using().isEmpty()
        && !join.natural()) {
      return queries.generated(left, generate);
    }
    Relation written = queries.relation(join.right());
    Relation right =
        written.from().matches("(?s)[^(]*|.* AS t\\d+") && !(join.right() instanceof Query.Join)
            ? written
            : written.nested(analysis);
    Relation both = left.plus(right.columns());
    List<String> shared =
        join.natural()
            ? left.visible().stream()
                .map(Column::name)
                .filter(
                    name ->
                        right.visible().stream()
                            .anyMatch(column -> column.name().equalsIgnoreCase(name)))
                .toList()
            : join.using();
    Expression on =
        join.on() == null
            ? shared.stream()
                .map(
                    name ->
                        analysis.calls.call(
                            "=", column(left, name).value(), column(right, name).value()))
                .reduce((a, b) -> analysis.calls.call("and", a, b))
                .orElse(Literal.TRUE)
            : queries.terms(both).condition(join.on());
    String condition = analysis.flink().condition(on);
    if (join.kind() == Query.JoinKind.SEMI || join.kind() == Query.JoinKind.ANTI) {
      Expression exists =
          new Native(
              (join.kind() == Query.JoinKind.ANTI ? "NOT " : "")
                  + "EXISTS (SELECT 0 FROM "
                  + right.from()
                  + " WHERE "
                  + condition
                  + ")",
              SparkTypes.BOOLEAN);
      return left.with(withShared(left.columns(), shared, name -> column(left, name).value()))
          .where(exists, analysis)
          .nested(analysis);
    }
    String from = left.from() + " " + join.kind() + " JOIN " + right.from() + " ON " + condition;
    Relation joined =
        new Relation(
            from,
            withShared(
                both.columns(),
                shared,
                name ->
                    join.kind() == Query.JoinKind.FULL
                        ? analysis.calls.call(
                            "coalesce", column(left, name).value(), column(right, name).value())
                        : column(join.kind() == Query.JoinKind.RIGHT ? right : left, name)
                            .value()));
    // A computed column would not be NULL on the outer side of a later join.
    return join.kind() == Query.JoinKind.FULL && !shared.isEmpty()
        ? joined.nested(analysis)
        : joined;
  }

  private static Column column(Relation side, String name) {
    return Scope.EMPTY
        .under(side.visible())
        .find(List.of(name))
        .orElseThrow(
            () ->
                Analysis.invalid(
                    "One side of the join has no column " + name + ".",
                    "Write the condition with ON."))
        .column();
  }

  /** The columns of USING come first, and once. */
  private static List<Column> withShared(
      List<Column> columns, List<String> shared, Function<String, Expression> value) {
    return Stream.concat(
            shared.stream().map(name -> new Column(name, value.apply(name))),
            columns.stream()
                .map(
                    column ->
                        shared.stream().anyMatch(column.name()::equalsIgnoreCase)
                            ? column.as(Column.Visibility.QUALIFIED)
                            : column))
        .toList();
  }
}

package dev.inlet.functions.spark;

import dev.inlet.sources.spark.function.Expression;
import java.util.List;
import java.util.stream.Stream;

/**
 * Rows, as the rest of a Flink query after its select list, and the columns that such a list could
 * have.
 *
 * @param from the text of the FROM clause
 * @param clauses WHERE, ORDER BY and the like
 */
record Relation(String from, String clauses, List<Column> columns) {
  static final Relation ONE_ROW = new Relation("(VALUES (0))", List.of());

  Relation(String from, List<Column> columns) {
    this(from, "", columns);
  }

  Relation with(List<Column> changed) {
    return new Relation(from, clauses, changed);
  }

  Relation plus(List<Column> more) {
    return with(Stream.concat(columns.stream(), more.stream()).toList());
  }

  List<Column> visible() {
    return columns.stream().filter(Column::isVisible).toList();
  }

  String select(List<String> items) {
    return "SELECT "
        + (items.isEmpty() ? "0" : String.join(", ", items))
        + " FROM "
        + from
        + clauses;
  }

  /** Returns it as one subquery, whose columns are all plain. */
  Relation nested(Analysis analysis) {
    Projection projection = new Projection(analysis);
    List<Column> plain =
        columns.stream()
            .map(column -> column.with(projection.add(column.value(), column.name())))
            .toList();
    return new Relation(projection.over(this), plain);
  }

  /** Returns it in a form that more clauses may follow. */
  Relation open(Analysis analysis) {
    return clauses.isEmpty() ? this : nested(analysis);
  }

  Relation where(Expression condition, Analysis analysis) {
    return new Relation(from, " WHERE " + analysis.flink().condition(condition), columns);
  }
}

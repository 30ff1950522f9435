package dev.inlet.functions.spark;

import static java.util.stream.Collectors.joining;

import dev.inlet.parser.spark.Term;
import dev.inlet.sources.spark.function.Calls;
import dev.inlet.sources.spark.function.Expression;
import dev.inlet.sources.spark.function.Expression.Literal;
import dev.inlet.sources.spark.function.Expression.Native;
import dev.inlet.sources.spark.value.Casts;
import dev.inlet.sources.spark.value.Coercion;
import dev.inlet.sources.spark.value.Intervals;
import dev.inlet.sources.spark.value.SparkTypes;
import dev.inlet.sources.spark.value.Values;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.apache.flink.table.types.logical.ArrayType;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.MapType;
import org.apache.flink.table.types.logical.RowType;
import org.apache.flink.table.types.logical.VariantType;

/** Resolves an expression's names and functions. */
record TermAnalyzer(Analysis analysis, Scope scope) {
  private static final int MAX_NAME_LENGTH = 200;

  Expression analyze(Term term) {
    return analysis.at(term.at(), () -> resolve(term));
  }

  /** Analyzes a term that may have neither aggregates nor window functions. */
  Expression perRow(Term term) {
    Expression value = analyze(term);
    if (value.contains(
        part -> analysis.aggregates.contains(part) || analysis.windows.contains(part))) {
      throw term.at()
          .locate(
              Analysis.invalid(
                  "An aggregate or a window function can't be used here.",
                  "Compute it in a subquery, or filter with HAVING or QUALIFY."),
              analysis.sql);
    }
    return value;
  }

  Expression asCondition(Term term, Expression value) {
    return analysis.at(
        term.at(),
        () -> {
          if (!Coercion.isAssignable(value.type(), SparkTypes.BOOLEAN)) {
            throw Analysis.invalid(
                "A condition must be BOOLEAN, not " + SparkTypes.name(value.type()) + ".",
                "Compare the value with something.");
          }
          return calls().cast(value, SparkTypes.BOOLEAN);
        });
  }

  Expression condition(Term term) {
    return asCondition(term, perRow(term));
  }

  private Calls calls() {
    return analysis.calls;
  }

  private Expression resolve(Term term) {
    if (term instanceof Term.Name name) {
      return column(name.parts());
    } else if (term instanceof Term.Literal literal) {
      return literal(literal);
    } else if (term instanceof Term.Cast cast) {
      return calls().cast(analyze(cast.value()), SparkTypes.parse(cast.type()), cast.tries());
    } else if (term instanceof Term.Field field) {
      return field(analyze(field.value()), field.name());
    } else if (term instanceof Term.JsonPath path) {
      return path(analyze(path.value()), path.path());
    } else if (term instanceof Term.Subquery subquery) {
      return subquery(subquery);
    } else if (term instanceof Term.Call call) {
      return new CallAnalyzer(this, call).analyze();
    }
    throw Analysis.invalid("A star, an alias or a lambda can't stand here.", "Write a value.");
  }

  private Expression column(List<String> name) {
    Scope.Match match =
        scope
            .find(name)
            .orElseThrow(
                () ->
                    Analysis.invalid(
                        "There is no column " + String.join(".", name) + ".",
                        analysis.suggestion(
                            name.get(name.size() - 1),
                            scope.names(),
                            scope.names().isEmpty()
                                ? "A string goes in quotes."
                                : scope.names().stream()
                                    .limit(30)
                                    .collect(joining(", ", "The columns are ", ".")))));
    Expression value = match.column().value();
    if (value.isRandom()) {
      throw Analysis.unsupported("Using the alias of a random value", "Compute it in a subquery.");
    }
    for (String field : match.fields()) {
      value = field(value, field);
    }
    return value;
  }

  private Expression literal(Term.Literal literal) {
    String text = literal.text();
    if (text == null) {
      return Literal.NULL;
    } else if (literal.type().equals("INTERVAL")) {
      Intervals.Interval interval = Intervals.parse(text);
      return new Literal(Values.fit(interval.amount(), interval.type()), interval.type());
    }
    LogicalType type = SparkTypes.parse(literal.type());
    return new Literal(Casts.cast(text, SparkTypes.STRING, type, calls().zone()), type, true);
  }

  Expression field(Expression value, String name) {
    if (value.type() instanceof MapType) {
      return calls().call("subscript", value, Literal.of(name));
    } else if (value.type() instanceof ArrayType array
        && array.getElementType() instanceof RowType) {
      Expression element = new Expression.Variable(scope.variables(), array.getElementType());
      Expression part = field(element, name);
      return calls()
          .call("transform", value, new Expression.Lambda(part.type(), List.of(part, element)));
    }
    List<String> names = value.type() instanceof RowType row ? row.getFieldNames() : List.of();
    List<String> found = names.stream().filter(name::equalsIgnoreCase).toList();
    if (found.size() != 1) {
      throw Analysis.invalid(
          SparkTypes.name(value.type())
              + (found.isEmpty() ? " has no field " : " has several fields named ")
              + name
              + ".",
          analysis.suggestion(
              name, names, "A path into JSON begins with a colon, as in body:" + name + "."));
    }
    int index = names.indexOf(found.get(0));
    // So that window.start, and the like, are the columns that they were made of.
    return value instanceof Expression.Call call && call.function().name().equals("struct")
        ? call.arguments().get(index)
        : calls().field(value, index);
  }

  private Expression path(Expression json, String path) {
    if (json.type() instanceof VariantType) {
      return calls()
          .call("variant_path", json, Literal.of(path.replaceAll("\\.`([^`']*)`", "['$1']")));
    }
    return calls().call("json_path", json, Literal.of(path));
  }

  private Expression subquery(Term.Subquery subquery) {
    Relation rows = new QueryAnalyzer(analysis, scope).query(subquery.query());
    List<Expression> columns = rows.visible().stream().map(Column::value).toList();
    if (subquery.exists()) {
      return new Native("(EXISTS (" + rows.select(List.of()) + "))", SparkTypes.BOOLEAN);
    } else if (columns.size() != Math.max(1, subquery.sought().size())) {
      throw Analysis.invalid(
          "The subquery has " + columns.size() + " columns.",
          "Select " + Math.max(1, subquery.sought().size()) + ".");
    } else if (subquery.sought().isEmpty()) {
      return new Native(
          "(" + rows.select(List.of(analysis.flink().value(columns.get(0)))) + ")",
          columns.get(0).type());
    }
    List<List<Expression>> pairs =
        IntStream.range(0, columns.size())
            .mapToObj(
                i ->
                    calls()
                        .unified(List.of(analyze(subquery.sought().get(i)), columns.get(i)))
                        .stream()
                        .map(each -> analysis.flink().key(each, !SparkTypes.isComplex(each.type())))
                        .toList())
            .toList();
    List<String> text = new ArrayList<>(List.of("(("));
    text.addAll(Collections.nCopies(pairs.size() - 1, ", "));
    text.add(
        ") IN ("
            + rows.select(pairs.stream().map(pair -> analysis.flink().value(pair.get(1))).toList())
            + "))");
    return new Native(text, SparkTypes.BOOLEAN, pairs.stream().map(pair -> pair.get(0)).toList());
  }

  /**
   * Returns the columns of a select item or a struct's argument: many for a star, and otherwise
   * one.
   */
  List<Column> columns(Term item) {
    if (item instanceof Term.Star star) {
      return analysis.at(star.at(), () -> expand(star));
    } else if (item instanceof Term.Alias alias && alias.names().size() == 1) {
      return List.of(new Column(alias.names().get(0), analyze(alias.value())));
    }
    String text = item.at().in(analysis.sql).replaceAll("\\s+", " ");
    return List.of(
        new Column(
            nameOf(item).orElse(text.substring(0, Math.min(text.length(), MAX_NAME_LENGTH))),
            analyze(item)));
  }

  static Optional<String> nameOf(Term term) {
    return term instanceof Term.Name name
        ? Optional.of(name.parts().get(name.parts().size() - 1))
        : term instanceof Term.Field field
            ? Optional.of(field.name())
            : term instanceof Term.JsonPath path && !path.name().isEmpty()
                ? Optional.of(path.name())
                : term instanceof Term.Cast cast
                    ? nameOf(cast.value())
                    : term instanceof Term.Call call && call.name().matches("window|session_window")
                        ? Optional.of(call.name())
                        : Optional.empty();
  }

  private List<Column> expand(Term.Star star) {
    List<Column> columns =
        scope.columns().stream()
            .filter(
                column ->
                    star.qualifier().isEmpty()
                        ? column.isVisible()
                        : column.isIn(star.qualifier())
                            && column.visibility() != Column.Visibility.HIDDEN)
            .toList();
    if (columns.isEmpty()) {
      columns = star.qualifier().isEmpty() ? columns : fields(column(star.qualifier()));
    }
    for (Term.Name name : star.except()) {
      List<Column> before = columns;
      columns = analysis.at(name.at(), () -> without(before, name.parts()));
    }
    if (columns.isEmpty()) {
      throw Analysis.invalid(
          "The star has no columns.",
          "Put it after a table or a struct, and keep one of its columns.");
    }
    return columns.stream().map(column -> new Column(column.name(), column.value())).toList();
  }

  List<Column> fields(Expression struct) {
    return struct.type() instanceof RowType row
        ? IntStream.range(0, row.getFieldCount())
            .mapToObj(i -> new Column(row.getFieldNames().get(i), calls().field(struct, i)))
            .toList()
        : List.of();
  }

  private List<Column> without(List<Column> columns, List<String> name) {
    Scope.Match match =
        Scope.EMPTY
            .under(columns.stream().map(column -> column.as(Column.Visibility.VISIBLE)).toList())
            .find(name)
            .orElseThrow(
                () ->
                    Analysis.invalid(
                        "The star has no column " + String.join(".", name) + ".",
                        "Name one of its columns, or a field of one, once."));
    List<Column> rest = new ArrayList<>();
    for (Column column : columns) {
      if (!column.name().equals(match.column().name())
          || !column.value().equals(match.column().value())) {
        rest.add(column);
      } else if (!match.fields().isEmpty()) {
        List<Column> kept = without(fields(column.value()), match.fields());
        rest.add(
            column.with(
                calls()
                    .struct(
                        kept.stream().map(Column::name).toList(),
                        kept.stream().map(Column::value).toList())));
      }
    }
    return rest;
  }
}

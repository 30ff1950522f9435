package dev.inlet.functions.spark;

import static java.util.Objects.requireNonNullElse;

import dev.inlet.parser.spark.Term;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The names that an expression can see, in any letter case.
 *
 * @param fallback is asked for a name that no column has: the select list's aliases, or an
 *     enclosing query
 * @param queries the queries that WITH has named, in lower case
 * @param windows those of the WINDOW clause
 * @param variables how many lambda parameters are in use
 */
record Scope(
    List<Column> columns,
    @Nullable Scope fallback,
    Map<String, Supplier<Relation>> queries,
    Map<String, Term.Window> windows,
    int variables) {
  static final Scope EMPTY = new Scope(List.of(), null, Map.of(), Map.of(), 0);

  /** A column, and the fields that the rest of a name selects in it. */
  record Match(Column column, List<String> fields) {}

  /** Returns a scope in which these columns come before this one's. */
  Scope under(List<Column> nearer) {
    return new Scope(nearer, this, queries, windows, variables);
  }

  /** Returns a scope in which these columns come just after this one's own. */
  Scope then(List<Column> next) {
    return new Scope(
        columns, requireNonNullElse(fallback, EMPTY).under(next), queries, windows, variables);
  }

  /** The longest qualifier wins. */
  Optional<Match> find(List<String> name) {
    for (int length = name.size() - 1; length >= 0; length--) {
      List<String> relation = name.subList(0, length);
      String wanted = name.get(length);
      List<Column> found =
          columns.stream()
              .filter(
                  column ->
                      column.name().equalsIgnoreCase(wanted)
                          && column.isIn(relation)
                          && !(relation.isEmpty()
                              && column.visibility() == Column.Visibility.QUALIFIED))
              .toList();
      if (found.stream().map(Column::value).distinct().count() > 1) {
        throw Analysis.invalid(
            "Several columns are named " + wanted + ".",
            "Put its table's name or alias before it, or rename one.");
      } else if (!found.isEmpty()) {
        return Optional.of(new Match(found.get(0), name.subList(length + 1, name.size())));
      }
    }
    return fallback == null ? Optional.empty() : fallback.find(name);
  }

  List<String> names() {
    return Stream.concat(
            columns.stream().map(Column::name),
            fallback == null ? Stream.empty() : fallback.names().stream())
        .distinct()
        .toList();
  }
}

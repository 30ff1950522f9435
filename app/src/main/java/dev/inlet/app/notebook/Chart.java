package dev.inlet.app.notebook;

import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;
import org.apache.flink.table.catalog.Column;
import org.apache.flink.table.types.logical.LogicalTypeFamily;
import org.apache.flink.table.types.logical.LogicalTypeRoot;

/**
 * A parsed {@code %chart} directive.
 *
 * @param columns the names of the x column and then of the numbers and the category, as far as they
 *     were given
 */
record Chart(boolean bars, List<String> columns) {
  private static final String USAGE =
      "Write %chart line or %chart bar, and then perhaps the x column and the columns to plot.";

  static Chart of(List<String> arguments) {
    String kind = arguments.isEmpty() ? "line" : arguments.get(0).toLowerCase(Locale.ROOT);
    if (!kind.equals("line") && !kind.equals("bar")) {
      throw Cell.misuse("There is no chart of the kind " + kind + ".", USAGE);
    }
    return new Chart(
        kind.equals("bar"), arguments.stream().skip(1).map(name -> name.replace("`", "")).toList());
  }

  /**
   * Picks the columns: by default the first, against all other numbers, apart for each value of the
   * first other text.
   */
  Plot over(List<Column> result) {
    List<Integer> named = columns.stream().map(name -> indexOf(name, result)).toList();
    int x = named.isEmpty() ? 0 : named.get(0);
    List<Integer> others =
        named.size() > 1
            ? named.subList(1, named.size())
            : IntStream.range(0, result.size()).filter(i -> i != x).boxed().toList();
    List<Integer> numbers = others.stream().filter(i -> isNumber(result.get(i))).toList();
    List<Integer> categories =
        others.stream()
            .filter(
                i ->
                    result
                        .get(i)
                        .getDataType()
                        .getLogicalType()
                        .isAnyOf(
                            LogicalTypeRoot.CHAR, LogicalTypeRoot.VARCHAR, LogicalTypeRoot.BOOLEAN))
            .limit(1)
            .toList();
    if (numbers.isEmpty()
        || (named.size() > 1 && numbers.size() + categories.size() < others.size())) {
      throw Cell.misuse(
          "A chart needs an x column, and can plot only numbers against it, for at most one"
              + " category.",
          USAGE);
    }
    return new Plot(
        bars,
        x,
        result.get(x).getDataType().getLogicalType(),
        numbers,
        categories.isEmpty() ? null : categories.get(0));
  }

  private static int indexOf(String name, List<Column> result) {
    List<String> names = result.stream().map(Column::getName).toList();
    return IntStream.range(0, names.size())
        .filter(
            i ->
                names.contains(name)
                    ? names.get(i).equals(name)
                    : names.get(i).equalsIgnoreCase(name))
        .findFirst()
        .orElseThrow(
            () ->
                Cell.misuse(
                    "The query has no column " + name + " to chart.",
                    "It has " + String.join(", ", names) + "."));
  }

  private static boolean isNumber(Column column) {
    return column.getDataType().getLogicalType().is(LogicalTypeFamily.NUMERIC);
  }
}

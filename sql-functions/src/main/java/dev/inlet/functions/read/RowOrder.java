package dev.inlet.functions.read;

import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.calcite.rel.RelFieldCollation;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.core.Sort;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexOver;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.apache.calcite.util.ImmutableIntList;
import org.apache.flink.types.Row;

/** Builds a comparator of result rows from a query's ORDER BY. */
final class RowOrder {
  private RowOrder() {}

  /**
   * Returns the comparator, unless a sort key is missing from the result or has a composite type.
   *
   * @param columns for each result column, its field index in the sort's rows
   */
  static Optional<Comparator<Row>> of(Sort sort, List<Integer> columns) {
    return of(sort.getCollation().getFieldCollations(), sort.getRowType(), columns);
  }

  private static Optional<Comparator<Row>> of(
      List<RelFieldCollation> keys, RelDataType type, List<Integer> columns) {
    Comparator<Row> order = Comparator.comparingInt(unused -> 0);
    for (RelFieldCollation key : keys) {
      int column = columns.indexOf(key.getFieldIndex());
      if (column < 0
          || !SqlTypeUtil.isAtomic(type.getFieldList().get(key.getFieldIndex()).getType())) {
        return Optional.empty();
      }
      Comparator<Object> ascending = RowOrder::compare;
      Comparator<Object> values = key.direction.isDescending() ? ascending.reversed() : ascending;
      order =
          order.thenComparing(
              row -> row.getField(column),
              key.nullDirection == RelFieldCollation.NullDirection.LAST
                  ? Comparator.nullsLast(values)
                  : Comparator.nullsFirst(values));
    }
    return Optional.of(order);
  }

  @SuppressWarnings("unchecked") // Both are values of one column.
  private static int compare(Object a, Object b) {
    return a instanceof byte[] bytes
        ? Arrays.compareUnsigned(bytes, (byte[]) b)
        : ((Comparable<Object>) a).compareTo(b);
  }

  /**
   * Orders the rows of a query that selects a ROW_NUMBER by its partition, and then by that number.
   */
  static Optional<Comparator<Row>> ofRanking(RelNode query) {
    List<Integer> columns = ImmutableIntList.identity(query.getRowType().getFieldCount());
    for (RelNode node = query;
        node instanceof Project || node instanceof Filter;
        node = node.getInput(0)) {
      if (node instanceof Project project) {
        List<RexNode> values = project.getProjects();
        for (int column : columns) {
          if (column >= 0
              && values.get(column) instanceof RexOver rank
              && rank.getKind() == SqlKind.ROW_NUMBER) {
            List<Integer> selected = columns;
            return of(
                Stream.concat(
                        rank.getWindow().partitionKeys.stream()
                            .map(values::indexOf)
                            .filter(key -> key >= 0 && selected.contains(key)),
                        Stream.of(column))
                    .map(RelFieldCollation::new)
                    .toList(),
                project.getRowType(),
                columns);
          }
        }
        columns = inputsOf(project, columns);
      }
    }
    return Optional.empty();
  }

  /**
   * Returns the input's field for each of these fields of a projection, or -1 where it is computed.
   */
  static List<Integer> inputsOf(Project project, List<Integer> columns) {
    return columns.stream()
        .map(
            at ->
                at >= 0 && project.getProjects().get(at) instanceof RexInputRef field
                    ? field.getIndex()
                    : -1)
        .toList();
  }
}

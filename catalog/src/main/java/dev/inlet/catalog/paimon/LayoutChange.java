package dev.inlet.catalog.paimon;

import dev.inlet.errors.ErrorCode;
import dev.inlet.errors.InletException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.flink.table.types.logical.ArrayType;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.LogicalTypeFamily;
import org.apache.flink.table.types.logical.MapType;
import org.apache.flink.table.types.logical.RowType;
import org.apache.flink.table.types.logical.RowType.RowField;
import org.apache.paimon.flink.LogicalTypeConversion;
import org.apache.paimon.schema.SchemaChange;

/**
 * Evolves the schema of a table with rows to fit a changed query. Columns are only added or
 * widened.
 */
public final class LayoutChange {
  private final List<SchemaChange> steps = new ArrayList<>();
  private final TableLayout result;

  /** Computes the change, or throws if it needs a full refresh. */
  public LayoutChange(TableLayout current, TableLayout wanted) {
    if (!current.primaryKey().equals(wanted.primaryKey())
        || (wanted.hasNullableKey() && !current.hasNullableKey())
        || !current.partitionKeys().equals(wanted.partitionKeys())) {
      throw fullRefreshRequired("Its primary key or its partitioning would change");
    }
    result =
        new TableLayout(
            mergeColumns(current.columns(), wanted.columns()),
            wanted.primaryKey(),
            wanted.partitionKeys(),
            wanted.comment(),
            wanted.properties());
    for (RowField column : current.columns().getFields()) {
      LogicalType merged =
          result.columns().getTypeAt(result.columns().getFieldIndex(column.getName()));
      if (PaimonOptions.isBucketKey(current.properties(), column.getName())
          && !merged.copy(true).equals(column.getType().copy(true))) {
        throw fullRefreshRequired(
            "The type of its bucket key " + column.getName() + " would change");
      }
    }
    if (!current.comment().equals(wanted.comment())) {
      steps.add(SchemaChange.updateComment(wanted.comment().isEmpty() ? null : wanted.comment()));
    }
    Map<String, String> before = current.options();
    Map<String, String> after = result.options();
    PaimonOptions.checkChange(
            withoutInletOptions(before),
            withoutInletOptions(after),
            !wanted.primaryKey().isEmpty(),
            true)
        .ifPresent(
            key -> {
              throw fullRefreshRequired("Its property '" + key + "' would change");
            });
    before.keySet().stream()
        .filter(key -> !after.containsKey(key))
        .forEach(key -> steps.add(SchemaChange.removeOption(key)));
    after.forEach(
        (key, value) -> {
          if (!value.equals(before.get(key))) {
            steps.add(SchemaChange.setOption(key, value));
          }
        });
  }

  private static Map<String, String> withoutInletOptions(Map<String, String> options) {
    Map<String, String> paimonOptions = new HashMap<>(options);
    paimonOptions.keySet().removeIf(key -> key.startsWith("inlet."));
    return paimonOptions;
  }

  /** Returns the error for a change that the table's rows or state are incompatible with. */
  public static InletException fullRefreshRequired(String why) {
    return new InletException(
        ErrorCode.FULL_REFRESH_REQUIRED,
        "The table can't go on from where it is. " + why + ". Nothing was changed.",
        "To load it again from its start, run REFRESH STREAMING TABLE name FULL or, with a new"
            + " definition, CREATE OR REFRESH STREAMING TABLE name ... FULL AS query.");
  }

  public TableLayout result() {
    return result;
  }

  public boolean isEmpty() {
    return steps.isEmpty();
  }

  public List<SchemaChange> steps() {
    return steps;
  }

  private RowType mergeColumns(RowType current, RowType wanted) {
    List<RowField> merged = new ArrayList<>();
    for (RowField column : current.getFields()) {
      int index = wanted.getFieldIndex(column.getName());
      // A column that the query no longer produces stays, and is NULL in new rows.
      RowField next =
          index >= 0
              ? wanted.getFields().get(index)
              : new RowField(
                  column.getName(),
                  column.getType().copy(true),
                  column.getDescription().orElse(null));
      merged.add(
          new RowField(
              column.getName(),
              merge(List.of(column.getName()), column.getType(), next.getType()),
              next.getDescription().orElse(null)));
      if (!column.getDescription().orElse("").equals(next.getDescription().orElse(""))) {
        steps.add(
            SchemaChange.updateColumnComment(column.getName(), next.getDescription().orElse("")));
      }
    }
    wanted.getFields().stream()
        .filter(column -> current.getFieldIndex(column.getName()) < 0)
        .forEach(column -> merged.add(add(List.of(), column)));
    return new RowType(merged);
  }

  private RowField add(List<String> parent, RowField field) {
    LogicalType type = field.getType().copy(true);
    String comment = field.getDescription().orElse(null);
    steps.add(
        SchemaChange.addColumn(
            array(child(parent, field.getName())),
            LogicalTypeConversion.toDataType(type),
            comment,
            null));
    return new RowField(field.getName(), type, comment);
  }

  private LogicalType merge(List<String> path, LogicalType current, LogicalType wanted) {
    if (wanted.isNullable() && !current.isNullable()) {
      steps.add(SchemaChange.updateColumnNullability(array(path), true));
    }
    return mergeValues(path, current, wanted).copy(current.isNullable() || wanted.isNullable());
  }

  private LogicalType mergeValues(List<String> path, LogicalType current, LogicalType wanted) {
    if (current instanceof RowType old && wanted instanceof RowType next && beginsWith(next, old)) {
      List<RowField> fields = new ArrayList<>();
      for (RowField field : next.getFields()) {
        fields.add(
            fields.size() < old.getFieldCount()
                ? new RowField(
                    field.getName(),
                    merge(
                        child(path, field.getName()),
                        old.getTypeAt(fields.size()),
                        field.getType()))
                : add(path, field));
      }
      return new RowType(fields);
    } else if (current instanceof ArrayType old && wanted instanceof ArrayType next) {
      return new ArrayType(
          merge(child(path, "element"), old.getElementType(), next.getElementType()));
    } else if (current instanceof MapType old
        && wanted instanceof MapType next
        && LosslessCasts.exists(next.getKeyType(), old.getKeyType())) {
      return new MapType(
          old.getKeyType(), merge(child(path, "value"), old.getValueType(), next.getValueType()));
    } else if (LosslessCasts.exists(wanted, current)) {
      return current;
    } else if (current.getChildren().isEmpty() && LosslessCasts.exists(current, wanted)) {
      steps.add(
          SchemaChange.updateColumnType(
              array(path), LogicalTypeConversion.toDataType(wanted), true));
      return wanted;
    }
    throw fullRefreshRequired(
        "The column "
            + String.join(".", path)
            + " would change from "
            + current.copy(true)
            + " to "
            + wanted.copy(true)
            + (path.size() == 1
                    && current.is(LogicalTypeFamily.NUMERIC)
                    && wanted.is(LogicalTypeFamily.CHARACTER_STRING)
                ? ", which first needs ALTER TABLE ... ALTER COLUMN " + path.get(0) + " TYPE STRING"
                : ""));
  }

  private static boolean beginsWith(RowType row, RowType prefix) {
    return Collections.indexOfSubList(row.getFieldNames(), prefix.getFieldNames()) == 0;
  }

  private static List<String> child(List<String> parent, String name) {
    return Stream.concat(parent.stream(), Stream.of(name)).toList();
  }

  private static String[] array(List<String> path) {
    return path.toArray(String[]::new);
  }
}

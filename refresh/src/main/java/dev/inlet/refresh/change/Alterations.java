package dev.inlet.refresh.change;

import static java.util.Objects.requireNonNull;

import dev.inlet.catalog.lease.Lease;
import dev.inlet.catalog.paimon.LosslessCasts;
import dev.inlet.catalog.paimon.TableLayout;
import dev.inlet.catalog.paimon.TableName;
import dev.inlet.catalog.table.StreamingTable;
import dev.inlet.catalog.table.Warehouse;
import dev.inlet.errors.ErrorCode;
import dev.inlet.errors.InletException;
import dev.inlet.refresh.define.DroppedUpstreams;
import dev.inlet.refresh.define.LifecycleContext;
import dev.inlet.refresh.define.TableLifecycle;
import dev.inlet.refresh.plan.TableSources;
import java.util.List;
import java.util.regex.Pattern;
import org.apache.flink.table.catalog.TableChange;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.LogicalTypeFamily;
import org.apache.flink.table.types.logical.VarCharType;
import org.apache.paimon.flink.LogicalTypeConversion;
import org.apache.paimon.schema.SchemaChange;
import org.jspecify.annotations.Nullable;

/** ALTER TABLE on a streaming table, which keeps its rows and its position. */
public record Alterations(LifecycleContext context) {
  public void rename(TableName name, TableName newName) {
    Warehouse warehouse = context.warehouse();
    new TableLifecycle(context)
        .betweenRuns(
            name,
            table -> {
              try (Lease lease = warehouse.lease(newName)) {
                if (warehouse.exists(newName)
                    || (table.quarantineCommits().isPresent()
                        && warehouse.exists(newName.quarantine()))) {
                  throw new InletException(
                      ErrorCode.TABLE_EXISTS,
                      newName + " or " + newName.quarantine() + " exists already.",
                      "Choose another name.");
                }
                TableSources.refuseCopy(table);
                warehouse.rename(table, newName);
              }
            });
    context.caller().notice("Renamed " + name + " to " + newName + ".");
    tellOfReaders(name, "Define it again with the new name; it keeps its position.");
  }

  private void tellOfReaders(TableName name, String advice) {
    context.warehouse().streamingTables().stream()
        .filter(other -> DroppedUpstreams.upstreamsOf(other.definition()).contains(name))
        .forEach(other -> context.caller().notice(other.name() + " reads " + name + ". " + advice));
  }

  public void alter(TableName name, List<TableChange> changes) {
    new TableLifecycle(context)
        .betweenRuns(
            name,
            table -> {
              List<TableChange> ofColumns =
                  changes.stream()
                      .filter(change -> !(change instanceof TableChange.ModifyColumnComment))
                      .toList();
              if (table.definition().text().isMaterialized()
                  || ofColumns.isEmpty()
                  || !ofColumns.stream().allMatch(change -> columnOf(change) != null)) {
                throw new InletException(
                    ErrorCode.TABLE_READ_ONLY,
                    "This is a part of the definition of " + name + ".",
                    "Change it with CREATE OR REFRESH. ALTER TABLE can rename, drop or widen a"
                        + " streaming table's columns.");
              } else if (table.definition().version1() != null) {
                throw new InletException(
                    ErrorCode.UNSUPPORTED,
                    name + " still has the definition of an earlier release.",
                    "Refresh it once, and then run this statement again.");
              }
              ofColumns.forEach(change -> check(table, change));
              ofColumns.forEach(change -> table.alter(stepsOf(table, change)));
            });
    tellOfReaders(
        name,
        "It takes the columns by their new names, and needs FULL if its state holds the old ones,"
            + " as when it follows a table with a key.");
  }

  private static @Nullable String columnOf(TableChange change) {
    return change instanceof TableChange.DropColumn drop
        ? drop.getColumnName()
        : change instanceof TableChange.ModifyColumnName
                || change instanceof TableChange.ModifyPhysicalColumnType
            ? ((TableChange.ModifyColumn) change).getOldColumn().getName()
            : null;
  }

  private static void check(StreamingTable table, TableChange change) {
    String column = requireNonNull(columnOf(change));
    TableLayout layout = table.layout();
    Pattern named = Pattern.compile("(?s)(.*[.,=\\s])?" + Pattern.quote(column) + "([.,].*)?");
    boolean inOption =
        layout.properties().entrySet().stream()
            .anyMatch(
                option ->
                    option.getKey().matches("(?i).*(field|key|column).*")
                        && named.matcher(option.toString()).matches());
    if (inOption
        || layout.partitionKeys().contains(column)
        || (layout.primaryKey().contains(column)
            && !(change instanceof TableChange.ModifyColumnName))) {
      throw refusal(
          table.name()
              + " is stored by "
              + column
              + ": its key, its partitioning or a property names it.");
    }
    if (change instanceof TableChange.ModifyPhysicalColumnType retyped) {
      LogicalType from = retyped.getOldColumn().getDataType().getLogicalType();
      LogicalType to = retyped.getNewType().getLogicalType();
      if (!(from.getChildren().isEmpty() && LosslessCasts.exists(from, to))
          && !(becomesText(retyped) && (layout.primaryKey().isEmpty() || layout.replacesByKey()))) {
        throw refusal(
            column
                + " is "
                + from.copy(true)
                + ", whose values may not fit "
                + to.copy(true)
                + ". A column can only be widened, or a number made a STRING.");
      }
    }
  }

  private static InletException refusal(String problem) {
    return new InletException(
        ErrorCode.FULL_REFRESH_REQUIRED,
        problem,
        "To load the table again with other columns, run CREATE OR REFRESH STREAMING TABLE name"
            + " FULL AS query.");
  }

  private static boolean becomesText(TableChange.ModifyPhysicalColumnType change) {
    return change.getOldColumn().getDataType().getLogicalType().is(LogicalTypeFamily.NUMERIC)
        && change.getNewType().getLogicalType().copy(true).equals(VarCharType.STRING_TYPE);
  }

  private static List<SchemaChange> stepsOf(StreamingTable table, TableChange change) {
    String column = requireNonNull(columnOf(change));
    SchemaChange record =
        table
            .altered()
            .recording(
                table.layout().columns(),
                column,
                change instanceof TableChange.DropColumn,
                change instanceof TableChange.ModifyPhysicalColumnType retyped
                    && becomesText(retyped));
    return List.of(
        record,
        change instanceof TableChange.ModifyColumnName renamed
            ? SchemaChange.renameColumn(column, renamed.getNewColumnName())
            : change instanceof TableChange.ModifyPhysicalColumnType retyped
                ? SchemaChange.updateColumnType(
                    column,
                    LogicalTypeConversion.toDataType(retyped.getNewType().getLogicalType()),
                    true)
                : SchemaChange.dropColumn(column));
  }
}

package dev.inlet.catalog;

import dev.inlet.catalog.control.RunCounts;
import dev.inlet.catalog.control.RunLog;
import dev.inlet.catalog.control.RunRecord;
import dev.inlet.catalog.paimon.TableName;
import dev.inlet.catalog.table.Warehouse;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import org.apache.flink.table.api.DataTypes;
import org.apache.flink.table.catalog.Column;
import org.apache.flink.table.catalog.ObjectPath;
import org.apache.flink.types.Row;

/** A table's history as SQL sees it, under the name {@code table$history}. */
public final class HistoryTable {
  private static final String SUFFIX = "$history";

  public static final List<Column> COLUMNS =
      List.of(
          Column.physical("started_at", DataTypes.TIMESTAMP_LTZ(3)),
          Column.physical("ended_at", DataTypes.TIMESTAMP_LTZ(3)),
          Column.physical("kind", DataTypes.STRING()),
          Column.physical("started_by", DataTypes.STRING()),
          Column.physical("outcome", DataTypes.STRING()),
          Column.physical("row_count", DataTypes.BIGINT()),
          Column.physical("quarantined", DataTypes.BIGINT()),
          Column.physical("skipped", DataTypes.BIGINT()),
          Column.physical("late", DataTypes.BIGINT()),
          Column.physical("violations", DataTypes.MAP(DataTypes.STRING(), DataTypes.BIGINT())),
          Column.physical("error_message", DataTypes.STRING()));

  private HistoryTable() {}

  public static List<Row> rows(RunLog log) {
    return log.all().stream().map(HistoryTable::row).toList();
  }

  private static Row row(RunRecord run) {
    Long end = run.endedAt();
    RunCounts counts = run.counts();
    return Row.of(
        Instant.ofEpochMilli(run.startedAt()),
        end == null ? null : Instant.ofEpochMilli(end),
        displayName(run.kind()),
        displayName(run.startedBy()),
        displayName(run.outcome()),
        counts.rows(),
        counts.quarantined(),
        counts.skipped(),
        counts.late(),
        counts.violations(),
        run.trouble());
  }

  private static String displayName(Enum<?> value) {
    return value.name().toLowerCase(Locale.ROOT).replace('_', ' ');
  }

  /** Returns the table that a name stands for, if it is that of a streaming table's history. */
  static Optional<ComputedTable> find(Warehouse warehouse, ObjectPath path) {
    String name = path.getObjectName();
    if (!name.endsWith(SUFFIX)) {
      return Optional.empty();
    }
    return warehouse
        .streamingTable(
            new TableName(
                path.getDatabaseName(), name.substring(0, name.length() - SUFFIX.length())))
        .map(
            table ->
                new ComputedTable(
                    COLUMNS, () -> rows(warehouse.controls().of(table.name()).runs())));
  }
}

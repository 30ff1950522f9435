package dev.inlet.catalog.paimon;

import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.apache.flink.table.api.DataTypes;
import org.apache.flink.table.catalog.Column;
import org.apache.flink.types.Row;
import org.apache.paimon.Snapshot;
import org.apache.paimon.manifest.PartitionEntry;
import org.apache.paimon.table.FileStoreTable;

/** DESCRIBE DETAIL. */
public final class TableDetail {
  public static final List<Column> COLUMNS =
      List.of(
          Column.physical("format", DataTypes.STRING()),
          Column.physical("name", DataTypes.STRING()),
          Column.physical("description", DataTypes.STRING()),
          Column.physical("location", DataTypes.STRING()),
          Column.physical("createdAt", DataTypes.TIMESTAMP_LTZ(3)),
          Column.physical("lastModified", DataTypes.TIMESTAMP_LTZ(3)),
          Column.physical("partitionColumns", DataTypes.ARRAY(DataTypes.STRING())),
          Column.physical("primaryKey", DataTypes.ARRAY(DataTypes.STRING())),
          Column.physical("numFiles", DataTypes.BIGINT()),
          Column.physical("sizeInBytes", DataTypes.BIGINT()),
          Column.physical("version", DataTypes.BIGINT()),
          Column.physical("earliestVersion", DataTypes.BIGINT()),
          Column.physical("properties", DataTypes.MAP(DataTypes.STRING(), DataTypes.STRING())));

  private TableDetail() {}

  public static Row of(TableName name, FileStoreTable table) {
    List<PartitionEntry> partitions = table.newSnapshotReader().partitionEntries();
    Optional<Snapshot> latest = table.latestSnapshot();
    Map<String, String> properties = new TreeMap<>(table.schema().options());
    properties
        .keySet()
        .removeIf(key -> key.matches("(?i)inlet\\..*|path|.*(secret|password|token).*"));
    return Row.of(
        "paimon",
        name.toString(),
        table.schema().comment(),
        table.location().toString(),
        Instant.ofEpochMilli(table.schemaManager().schema(0).timeMillis()),
        latest.map(each -> Instant.ofEpochMilli(each.timeMillis())).orElse(null),
        table.partitionKeys().toArray(String[]::new),
        table.primaryKeys().toArray(String[]::new),
        partitions.stream().mapToLong(PartitionEntry::fileCount).sum(),
        partitions.stream().mapToLong(PartitionEntry::fileSizeInBytes).sum(),
        latest.map(Snapshot::id).orElse(null),
        table.snapshotManager().earliestSnapshotId(),
        properties);
  }
}

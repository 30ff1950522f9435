package dev.inlet.refresh.change;

import org.apache.flink.table.connector.ChangelogMode;
import org.apache.flink.table.connector.sink.DataStreamSinkProvider;
import org.apache.flink.table.connector.sink.DynamicTableSink;
import org.apache.flink.types.RowKind;
import org.apache.paimon.CoreOptions;
import org.apache.paimon.flink.sink.FlinkSinkBuilder;
import org.apache.paimon.table.FileStoreTable;

/** Where a DELETE or an UPDATE of a streaming table writes. */
public record ChangeSink(FileStoreTable table, Mode mode) implements DynamicTableSink {
  /** What the rows are. */
  public enum Mode {
    ALL_THAT_REMAIN,
    DELETED,
    UPDATED
  }

  /**
   * Whether a key's row can be replaced or deleted by writing another. If not, the table is written
   * anew.
   */
  public static boolean changesByKey(FileStoreTable table) {
    CoreOptions options = table.coreOptions();
    return !table.primaryKeys().isEmpty()
        && options.mergeEngine() == CoreOptions.MergeEngine.DEDUPLICATE
        && options.sequenceField().isEmpty()
        && options.rowkindField().isEmpty()
        && !options.ignoreDelete();
  }

  @Override
  public ChangelogMode getChangelogMode(ChangelogMode requested) {
    return ChangelogMode.insertOnly();
  }

  @Override
  public SinkRuntimeProvider getSinkRuntimeProvider(Context context) {
    RowKind kind = mode == Mode.DELETED ? RowKind.DELETE : RowKind.INSERT;
    return (DataStreamSinkProvider)
        (provider, rows) -> {
          FlinkSinkBuilder sink =
              new FlinkSinkBuilder(table)
                  .forRowData(
                      rows.map(
                              row -> {
                                row.setRowKind(kind);
                                return row;
                              },
                              rows.getType())
                          .setParallelism(rows.getParallelism()));
          return (mode == Mode.ALL_THAT_REMAIN ? sink.overwrite() : sink).build();
        };
  }

  @Override
  public DynamicTableSink copy() {
    return this;
  }

  @Override
  public String asSummaryString() {
    return "Change of a streaming table";
  }
}

package dev.inlet.sources.pulsar;

import dev.inlet.sources.SourceOptions;
import dev.inlet.sources.StatusBoard;
import dev.inlet.sources.TableRun;
import java.io.Serializable;
import java.util.List;
import java.util.Map;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.types.logical.RowType;
import org.jspecify.annotations.Nullable;

/**
 * Everything that a job's enumerator and readers are told.
 *
 * @param board where the readers report, if anyone listens
 * @param run the table that is fed, if any
 */
record PulsarPlan(
    SourceOptions options,
    Rows rows,
    Scope scope,
    @Nullable StatusBoard board,
    @Nullable TableRun run)
    implements Serializable {

  /**
   * What the planner asked of the rows.
   *
   * @param produced the columns to compute
   * @param payloads how the payload's columns are read
   * @param watermarks the declared watermark, if any
   */
  record Rows(RowType produced, Payloads payloads, @Nullable WatermarkStrategy<RowData> watermarks)
      implements Serializable {}

  /**
   * What one job reads.
   *
   * @param start the start point that a table pinned, if any
   * @param ends where a bounded job stops in each partition
   * @param losses the partitions found replaced before the job began
   * @param subscription the durable subscription to advance, if any
   */
  record Scope(
      @Nullable List<PartitionSplit> start,
      @Nullable Map<String, Position> ends,
      Map<String, Recreation> losses,
      @Nullable String subscription)
      implements Serializable {}

  boolean bounded() {
    return scope.ends() != null;
  }

  /** Whether the source ends by itself. A table's never does, or its windows would all close. */
  boolean finishes() {
    return bounded() && run == null;
  }
}

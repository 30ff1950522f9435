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
 * @param options the source's options
 * @param produced the columns to compute
 * @param watermarks the declared watermark, if any
 * @param board where the readers report, if anyone listens
 * @param run the table that is fed, if any
 * @param start the start point that the table pinned, if any
 * @param ends where a bounded run stops in each partition
 */
record PulsarPlan(
    SourceOptions options,
    RowType produced,
    @Nullable WatermarkStrategy<RowData> watermarks,
    @Nullable StatusBoard board,
    @Nullable TableRun run,
    @Nullable List<PartitionSplit> start,
    Map<String, Position> ends)
    implements Serializable {

  boolean bounded() {
    return run != null && run.bounded();
  }
}

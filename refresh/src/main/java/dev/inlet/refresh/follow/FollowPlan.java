package dev.inlet.refresh.follow;

import dev.inlet.sources.TableRun;
import java.io.Serializable;
import java.util.List;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.table.data.RowData;
import org.jspecify.annotations.Nullable;

/**
 * What one source reads of a table, and for whom.
 *
 * @param run the refresh that it feeds, if any
 * @param lastSnapshot where a bounded run stops
 */
record FollowPlan(
    Upstream upstream,
    List<String> columns,
    @Nullable WatermarkStrategy<RowData> watermarks,
    @Nullable TableRun run,
    @Nullable Long lastSnapshot)
    implements Serializable {}

package dev.inlet.sources.reader;

import dev.inlet.sources.status.StatusReporter;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BooleanSupplier;
import org.apache.flink.api.common.eventtime.TimestampAssigner;
import org.apache.flink.api.common.eventtime.Watermark;
import org.apache.flink.api.common.eventtime.WatermarkGenerator;
import org.apache.flink.api.common.eventtime.WatermarkGeneratorSupplier;
import org.apache.flink.api.common.eventtime.WatermarkOutput;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.api.connector.source.SourceOutput;
import org.apache.flink.metrics.MetricGroup;
import org.apache.flink.table.data.RowData;
import org.apache.flink.util.clock.RelativeClock;
import org.apache.flink.util.clock.SystemClock;
import org.jspecify.annotations.Nullable;

/**
 * A reader's watermark, kept by the reader itself because only it knows which partitions have a
 * backlog. Flink's own idleness is a timeout, and its periodic watermark can be lost at a stop.
 */
public final class WatermarkTracker {
  private final @Nullable WatermarkStrategy<RowData> strategy;
  private final MetricGroup metrics;
  private final EventTimeLimit.Check limit;
  private final List<PartitionWatermark> partitions = new ArrayList<>();
  private long emitted = Long.MIN_VALUE;
  private boolean idle;

  public WatermarkTracker(@Nullable WatermarkStrategy<RowData> strategy, MetricGroup metrics) {
    this(strategy, metrics, new StatusReporter(null, 0));
  }

  /** Rows beyond the {@link EventTimeLimit} are reported, and do not advance the watermark. */
  public WatermarkTracker(
      @Nullable WatermarkStrategy<RowData> strategy, MetricGroup metrics, StatusReporter reporter) {
    this.strategy = strategy == null ? null : EventTimeLimit.withoutLimit(strategy);
    this.metrics = metrics;
    limit = new EventTimeLimit.Check(EventTimeLimit.of(strategy), reporter, false);
  }

  /** Adds an input that is in event-time order. It holds the watermark back while active. */
  public PartitionWatermark addPartition(BooleanSupplier active) {
    PartitionWatermark partition = new PartitionWatermark(active);
    partitions.add(partition);
    return partition;
  }

  /**
   * Emits the lowest active partition's watermark; with none active, the highest, then idles.
   * Returns whether it told {@code output} anything.
   */
  @SuppressWarnings("CanIgnoreReturnValueSuggester")
  public boolean advance(WatermarkOutput output) {
    if (strategy == null) {
      return false;
    }
    long emittedBefore = emitted;
    boolean idleBefore = idle;
    long slowestActive = Long.MAX_VALUE;
    long latest = Long.MIN_VALUE;
    boolean anyActive = false;
    for (PartitionWatermark partition : partitions) {
      long watermark = partition.watermark();
      latest = Math.max(latest, watermark);
      if (partition.active.getAsBoolean()) {
        anyActive = true;
        slowestActive = Math.min(slowestActive, watermark);
      }
    }
    if (anyActive && idle) {
      output.markActive();
      idle = false;
    }
    long watermark = anyActive ? slowestActive : latest;
    if (watermark > emitted) {
      output.emitWatermark(new Watermark(watermark));
      emitted = watermark;
      idle = false;
    }
    if (!anyActive && !idle) {
      output.markIdle();
      idle = true;
    }
    return emitted != emittedBefore || idle != idleBefore;
  }

  /** One partition's watermark. */
  public final class PartitionWatermark implements WatermarkOutput {
    private final BooleanSupplier active;
    private final @Nullable WatermarkGenerator<RowData> generator;
    private final @Nullable TimestampAssigner<RowData> timestamps;
    private final TimestampAssigner<RowData> eventTimes;
    private long watermark = Long.MIN_VALUE;

    private PartitionWatermark(BooleanSupplier active) {
      this.active = active;
      generator = strategy == null ? null : strategy.createWatermarkGenerator(new Context(metrics));
      timestamps = strategy == null ? null : strategy.createTimestampAssigner(() -> metrics);
      eventTimes = EventTimeLimit.eventTimes(generator);
    }

    /** Emits a row. Its event time is {@code queueTime} unless a watermark declares another. */
    public void emit(RowData row, long queueTime, SourceOutput<RowData> output) {
      long time = timeOf(row, queueTime);
      observe(row, time, queueTime);
      output.collect(row, time);
    }

    /** Whether the declared event time is NULL, on which operators downstream would fail. */
    boolean lacksTime(RowData row) {
      return eventTimes.extractTimestamp(row, 0) == TimestampAssigner.NO_TIMESTAMP;
    }

    long timeOf(RowData row, long queueTime) {
      return timestamps == null ? queueTime : timestamps.extractTimestamp(row, queueTime);
    }

    /** Takes a row's event time into the watermark. */
    void observe(RowData row, long time, long queueTime) {
      if (generator != null && limit.admits(eventTimes.extractTimestamp(row, time), queueTime)) {
        generator.onEvent(row, time, this);
      }
    }

    private long watermark() {
      if (generator != null) {
        generator.onPeriodicEmit(this);
      }
      return watermark;
    }

    @Override
    public void emitWatermark(Watermark mark) {
      watermark = Math.max(watermark, mark.getTimestamp());
    }

    @Override
    public void markIdle() {
      // The reader says which partitions are active.
    }

    @Override
    public void markActive() {
      // The reader says which partitions are active.
    }
  }

  private record Context(MetricGroup metrics) implements WatermarkGeneratorSupplier.Context {
    @Override
    public MetricGroup getMetricGroup() {
      return metrics;
    }

    @Override
    public RelativeClock getInputActivityClock() {
      return SystemClock.getInstance();
    }
  }
}

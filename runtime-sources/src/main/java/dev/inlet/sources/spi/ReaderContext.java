package dev.inlet.sources.spi;

import static java.util.Objects.requireNonNull;

import dev.inlet.sources.payload.value.KeyMatchListener;
import dev.inlet.sources.reader.Availability;
import dev.inlet.sources.reader.BadMessages;
import dev.inlet.sources.reader.CheckpointRequest;
import dev.inlet.sources.reader.MessageMatches;
import dev.inlet.sources.reader.QuarantinedMessage;
import dev.inlet.sources.reader.WatermarkTracker;
import dev.inlet.sources.status.StatusReporter;
import java.time.Duration;
import java.util.function.BooleanSupplier;
import org.apache.flink.api.connector.source.ReaderOutput;
import org.apache.flink.api.connector.source.SourceReaderContext;
import org.apache.flink.table.data.RowData;
import org.jspecify.annotations.Nullable;

/** What the shared reader offers to a source's {@link MessageReader}. */
public final class ReaderContext {
  private static final long CHECKPOINT_REQUEST_NANOS = Duration.ofSeconds(1).toNanos();

  final StatusReporter reporter;
  final MessageMatches matches;
  final WatermarkTracker watermarks;
  final BadMessages badMessages;
  private final SourceReaderContext flink;
  private final RowShape shape;
  private final Availability availability = new Availability();
  private long nextCheckpointRequestAt = System.nanoTime();
  private final boolean bounded;
  private boolean idle;

  /** Where rows go during a poll. */
  @Nullable ReaderOutput<RowData> output;

  /** The message that is being replayed. If it fails again, it is stored as it was. */
  @Nullable QuarantinedMessage replaying;

  long messages;
  boolean assigned;

  /** Whether a poll has done anything that a checkpoint should keep, beside emitting messages. */
  boolean progressed;

  ReaderContext(QueueSource<?> source, SourceReaderContext flink) {
    this.flink = flink;
    shape = source.shape();
    SourceHandle<?> handle = source.handle();
    bounded = handle.isBounded();
    reporter = new StatusReporter(source.channel(), flink.getIndexOfSubtask());
    matches =
        new MessageMatches(handle.displayName(), handle.options(), source.run(), reporter, flink);
    watermarks = new WatermarkTracker(shape.watermarks(), flink.metricGroup(), reporter);
    badMessages = new BadMessages(handle.options(), source.run(), reporter, flink);
  }

  public SourceReaderContext flink() {
    return flink;
  }

  /** Returns the way to wake the task thread, or to fail it, from another thread. */
  public Availability availability() {
    return availability;
  }

  /** Returns the listener that every decoder must be opened with. */
  public KeyMatchListener matches() {
    return matches;
  }

  /** Sends a warning to the user. Any thread may call it. */
  public void warn(String notice) {
    reporter.warn(notice);
  }

  /** Returns a notice for something that may happen to any number of messages. */
  public StatusReporter.CountedNotice counting(String what) {
    return reporter.counting(what);
  }

  /**
   * Adds an input whose messages are in event-time order. It holds the watermark back while {@code
   * active}.
   */
  public PartitionOutput addPartition(String name, BooleanSupplier active) {
    return new PartitionOutput(this, name, watermarks.addPartition(active));
  }

  /** Adds an input whose event times never move the watermark. */
  public PartitionOutput addUntimedPartition(String name) {
    return new PartitionOutput(
        this,
        name,
        new WatermarkTracker(shape.watermarks(), flink.metricGroup()).addPartition(() -> false));
  }

  /**
   * Says during a poll whether the reader has nothing to read. A watermark further downstream waits
   * for this.
   */
  public void setIdle(boolean nowIdle) {
    // A bounded reader ends instead, and a batch job fails on an idle input.
    if (assigned && !bounded && nowIdle != idle) {
      idle = nowIdle;
      progressed = true;
      if (idle) {
        requireNonNull(output).markIdle();
      } else {
        requireNonNull(output).markActive();
      }
    }
  }

  /** Says during a poll that something other than a message awaits a checkpoint. */
  public void markProgress() {
    progressed = true;
  }

  /**
   * Asks for a checkpoint, for a reader that can't go on without one. At most one request a second
   * is sent.
   */
  public void requestCheckpoint() {
    if (System.nanoTime() - nextCheckpointRequestAt >= 0) {
      nextCheckpointRequestAt = System.nanoTime() + CHECKPOINT_REQUEST_NANOS;
      flink.sendSourceEventToCoordinator(new CheckpointRequest(false));
    }
  }

  void checkpointTaken() {
    nextCheckpointRequestAt = System.nanoTime();
  }
}

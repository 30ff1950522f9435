package dev.inlet.sources.spi;

import dev.inlet.errors.Causes;
import dev.inlet.sources.payload.infer.SchemaEvolution;
import dev.inlet.sources.reader.Acknowledgements;
import dev.inlet.sources.reader.AssignmentComplete;
import dev.inlet.sources.reader.Availability;
import dev.inlet.sources.reader.BackgroundTasks;
import dev.inlet.sources.reader.CheckpointDemand;
import dev.inlet.sources.reader.CheckpointRequest;
import dev.inlet.sources.reader.TableRun;
import dev.inlet.sources.status.ReaderStatus;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.apache.flink.api.connector.source.ReaderOutput;
import org.apache.flink.api.connector.source.SourceEvent;
import org.apache.flink.api.connector.source.SourceReader;
import org.apache.flink.api.connector.source.SourceSplit;
import org.apache.flink.core.io.InputStatus;
import org.apache.flink.table.data.RowData;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The Flink reader of every {@link QueueConnector}. It polls the source's own {@link
 * MessageReader}, moves the watermark, reports status, and acknowledges once the table has
 * committed.
 */
final class QueueReader<S extends SourceSplit, A> implements SourceReader<RowData, S> {
  private static final Logger LOG = LoggerFactory.getLogger(QueueReader.class);
  private static final Duration PERIOD = Duration.ofMillis(20);

  /**
   * Nobody waits for a continuous table's background work, and each round costs CPU while it is
   * idle.
   */
  private static final Duration CONTINUOUS_PERIOD = Duration.ofMillis(200);

  private static final Duration QUIET_PERIOD = Duration.ofSeconds(5);

  private final QueueSource<S> source;
  private final ReaderContext context;
  private final MessageReader<S, A> reader;
  private final Availability availability;
  private final BackgroundTasks background;
  private final Acknowledgements<A> acknowledgements;
  private final SchemaEvolution evolution = new SchemaEvolution();
  private final boolean continuous;
  private final @Nullable Replay replay;
  private final @Nullable CheckpointDemand demand;
  private final Duration period;
  private volatile long messages;
  private volatile boolean caughtUp;
  private volatile boolean summarized;
  private volatile Map<String, String> positions = Map.of();

  QueueReader(QueueSource<S> source, ReaderContext context, MessageReader<S, A> reader) {
    this.source = source;
    this.context = context;
    this.reader = reader;
    availability = context.availability();
    background = new BackgroundTasks(availability::fail);
    TableRun run = source.run();
    acknowledgements = new Acknowledgements<>(run);
    continuous = run != null && !run.bounded();
    replay = run == null || run.replay() == null ? null : new Replay(run.replay(), context, reader);
    Duration interval = run == null ? null : run.checkpointInterval();
    demand = interval == null ? null : new CheckpointDemand(interval, System::nanoTime);
    // A destructive queue can't be read further until its messages are acknowledged.
    period =
        continuous
                && !source.isDestructive()
                && (interval == null || interval.compareTo(CONTINUOUS_PERIOD) > 0)
            ? CONTINUOUS_PERIOD
            : PERIOD;
  }

  private Duration currentPeriod() {
    if (demand == null
        || !demand.isQuiet()
        || acknowledgements.isPending()
        || !reader.stall().isEmpty()) {
      return period;
    }
    // A destructive queue's messages must be kept invisible from the moment they arrive.
    return source.isDestructive() ? CONTINUOUS_PERIOD : QUIET_PERIOD;
  }

  private void requestCheckpointIfDue() {
    if (demand != null && demand.takeRequest()) {
      context.flink().sendSourceEventToCoordinator(new CheckpointRequest(true));
    }
  }

  @Override
  public void start() {
    background.repeat(
        this::currentPeriod,
        () -> {
          reader.checkConnections();
          // Partitions go idle, and checkpoints are asked for again, as time passes.
          availability.wake();
          requestCheckpointIfDue();
          report();
        });
    background.repeat(
        this::currentPeriod,
        () -> {
          reader.maintain();
          acknowledge();
          if (!summarized && acknowledgements.settled()) {
            if (replay == null) {
              reader.summarize();
            }
            summarized = true;
          }
        });
  }

  private void acknowledge() {
    acknowledgements.flush(this::acknowledgeCommitted);
  }

  private void acknowledgeCommitted(List<A> committed) {
    positions = reader.acknowledge(committed);
  }

  private void report() throws IOException {
    // Read first: the counts and notices must be final when these are true.
    boolean settled = summarized && acknowledgements.settled();
    boolean done = caughtUp;
    context.reporter.report(
        new ReaderStatus(
            messages,
            reader.remaining(),
            !done && reader.remainingIsLowerBound(),
            done,
            done && settled,
            List.of(),
            reader.stall(),
            acknowledgements.acknowledged(),
            positions));
  }

  @Override
  public InputStatus pollNext(ReaderOutput<RowData> output) throws Exception {
    context.output = output;
    return replay != null ? poll(output) : context.matches.poll(() -> poll(output), availability);
  }

  private InputStatus poll(ReaderOutput<RowData> output) throws Exception {
    availability.reset();
    boolean more = evolution.poll(replay == null ? reader::poll : replay::poll);
    context
        .flink()
        .metricGroup()
        .getIOMetricGroup()
        .getNumRecordsInCounter()
        .inc(context.messages - messages);
    boolean progressed = context.progressed || messages != context.messages;
    context.progressed = false;
    messages = context.messages;
    boolean done = replay == null ? context.assigned && reader.caughtUp() : replay.isDone();
    // A loss that was found meanwhile must fail the task before a checkpoint can move past it.
    availability.throwIfFailed();
    if (replay == null && context.assigned && !reader.holdsWatermark()) {
      progressed |= context.watermarks.advance(output);
    }
    if (progressed && demand != null) {
      demand.progressed();
      requestCheckpointIfDue();
    }
    caughtUp = done;
    if (more) {
      return InputStatus.MORE_AVAILABLE;
    } else if (done && source.handle().endsWhenCaughtUp()) {
      // Flink drops an idle source's final watermark, which would leave the last windows unemitted.
      output.markActive();
      return InputStatus.END_OF_INPUT;
    }
    return InputStatus.NOTHING_AVAILABLE;
  }

  @Override
  public CompletableFuture<@Nullable Void> isAvailable() {
    return availability.future();
  }

  @Override
  public void addSplits(List<S> splits) {
    reader.addSplits(splits);
    context.markProgress();
    availability.wake();
  }

  @Override
  public void handleSourceEvents(SourceEvent event) {
    context.assigned |= event instanceof AssignmentComplete;
    reader.handleEvent(event);
    availability.wake();
  }

  @Override
  public void notifyNoMoreSplits() {
    // Enumerators send AssignmentComplete instead, which does not end the input.
  }

  @Override
  public List<S> snapshotState(long checkpointId) {
    availability.throwIfFailed();
    if (replay != null && !replay.isDone()) {
      throw new IllegalStateException("A checkpoint must hold all of a replay or none of it");
    }
    MessageReader.Snapshot<S, A> snapshot = reader.snapshot();
    acknowledgements.checkpointTaken(
        checkpointId, snapshot.acknowledgement(), caughtUp && source.run() != null && !continuous);
    context.checkpointTaken();
    if (demand != null) {
      demand.checkpointTaken();
    }
    availability.wake();
    return snapshot.splits();
  }

  @Override
  public void notifyCheckpointComplete(long checkpointId) {
    acknowledgements.checkpointCompleted(checkpointId);
  }

  @Override
  public void close() throws Exception {
    try (reader) {
      try (background) {
        reader.stopFetching();
      }
      try {
        if (source.isDestructive()) {
          // Otherwise the queue would deliver committed messages again.
          acknowledge();
        }
        if (source.run() == null) {
          // A short query may end before its last notices have been reported.
          caughtUp = true;
          report();
        }
      } catch (IOException | RuntimeException e) {
        LOG.warn("Could not finish a reader's work while closing: {}", Causes.rootMessage(e));
      }
    }
  }
}

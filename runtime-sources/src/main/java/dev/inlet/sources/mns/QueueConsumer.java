package dev.inlet.sources.mns;

import static java.util.Objects.requireNonNullElse;

import dev.inlet.sources.mns.client.MnsClient;
import dev.inlet.sources.mns.client.MnsMessage;
import dev.inlet.sources.spi.MessageReader;
import dev.inlet.sources.spi.PartitionOutput;
import dev.inlet.sources.spi.ReaderContext;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;

/** Consumes the queue for one run: receives messages, emits their rows, and deletes them. */
final class QueueConsumer implements AutoCloseable {

  private static final long IDLE_NANOS = Duration.ofSeconds(5).toNanos();

  private static final int MESSAGES_PER_POLL = 256;
  private static final Duration CLOSING_TIMEOUT = Duration.ofSeconds(45);

  /** Whether all messages from before the refresh have arrived, so the watermark may advance. */
  private enum Completeness {
    UNKNOWN,
    /** The queue has no reliable count, so it is read again when any hidden ones have come back. */
    WAITING,
    COMPLETE,
    SOME_HIDDEN
  }

  private final MnsHandle handle;
  private final ReaderContext context;
  private final MnsMetrics metrics;
  private final MnsRowDecoder rows;
  private final PartitionOutput output;

  /**
   * For messages enqueued after the refresh began. They must not advance the watermark, since older
   * ones may stay unread.
   */
  private final PartitionOutput untimedOutput;

  private final MnsClient client;
  private final InFlightMessages inFlight;
  private final ReceiptManager receipts;
  private final Pollers pollers;
  private final InvisibleMessages hidden;

  private final long startTime;
  private final int cap;
  private final AtomicLong messages = new AtomicLong();

  /** The ids of the messages processed since the last checkpoint. */
  private List<String> sinceCheckpoint;

  private long rowCount;
  private long lastMessageAt = System.nanoTime();

  private boolean warnedOfCap;
  private long failedDeletesReported;
  private volatile long drainBeganAt = System.nanoTime();
  private volatile long drainAgainAt;
  private volatile long rowsWanted;
  private volatile boolean backlogRead;
  private volatile Completeness completeness;
  private boolean drained;

  QueueConsumer(MnsHandle handle, QueueSplit split, ReaderContext context) {
    this.handle = handle;
    this.context = context;

    startTime = handle.settings().startTime();
    cap = handle.cap();
    rowCount = split.rows();
    metrics = MnsMetrics.in(context.flink().metricGroup());
    rows = new MnsRowDecoder(handle, context, metrics);
    output = context.addPartition(handle.displayName(), this::isActive);
    untimedOutput = context.addUntimedPartition(handle.displayName());
    completeness =
        handle.hasEnd() && handle.shape().watermarks() != null
            ? Completeness.UNKNOWN
            : Completeness.COMPLETE;
    client = new MnsClient(handle.settings());
    inFlight = new InFlightMessages(split);
    sinceCheckpoint = new ArrayList<>(inFlight.held().keySet());
    receipts = new ReceiptManager(handle.settings(), client, inFlight, metrics);
    hidden = new InvisibleMessages(handle.settings(), client, inFlight, context::warn);
    pollers =
        new Pollers(handle, client, inFlight, metrics, context.availability(), () -> rowsWanted);

    rowsWanted = handle.shape().limit() - rowCount;
  }

  void start() {
    pollers.start();
  }

  /** Emits what has arrived, and returns whether there may be more at once. */
  boolean emit() {
    int count = 0;
    for (MnsMessage message;
        count < MESSAGES_PER_POLL
            && rowCount < handle.shape().limit()
            && (message = pollers.next()) != null;
        count++) {
      emit(message);
    }
    rowsWanted = handle.shape().limit() - rowCount;

    backlogRead = backlogRead || pollers.backlogDrained() || rowsWanted <= 0;
    Completeness known = completeness;
    if (known == Completeness.WAITING) {
      drainAgainIfDue();
    } else if (backlogRead && known != Completeness.UNKNOWN) {

      drained = true;
    }
    checkCapacity();
    return count == MESSAGES_PER_POLL;
  }

  boolean drained() {
    return drained;
  }

  /** A backlog is unordered, so the watermark must wait until all of it has been read. */
  boolean mayMissOlderMessages() {
    return !backlogRead || completeness != Completeness.COMPLETE;
  }

  String stall() {
    return pollers.stall();
  }

  private void drainAgainIfDue() {
    if (System.nanoTime() - drainAgainAt >= 0) {
      drainBeganAt = System.nanoTime();
      pollers.restart();
      backlogRead = false;
      completeness = Completeness.UNKNOWN;
    }
  }

  private void emit(MnsMessage message) {
    if (message.enqueueTime() >= startTime) {
      if (inFlight.markEmitted(message)) {
        boolean newer = message.enqueueTime() > requireNonNullElse(handle.end(), Long.MAX_VALUE);
        rowCount += rows.emit(message, newer ? untimedOutput : output);
        messages.incrementAndGet();
        lastMessageAt = System.nanoTime();
      } else {
        metrics.duplicates().inc();
      }
    }
    if (handle.consumes()) {
      sinceCheckpoint.add(message.id());
      context.markProgress();
    }
  }

  private boolean isActive() {
    return !handle.hasEnd() && System.nanoTime() - lastMessageAt < IDLE_NANOS;
  }

  /** Only a checkpoint frees room under the cap, so asks for one well before that is reached. */
  private void checkCapacity() {
    boolean needsAllDeleted = backlogRead && completeness == Completeness.UNKNOWN;
    if (sinceCheckpoint.size() >= cap / 2
        || (!sinceCheckpoint.isEmpty() && (needsAllDeleted || inFlight.heldCount() >= cap))) {
      context.requestCheckpoint();
    } else if (!handle.consumes()
        && !warnedOfCap
        && rowsWanted > 0
        && inFlight.heldCount() + inFlight.asideCount() >= cap) {
      warnedOfCap = true;
      context.warn(
          "The query has borrowed "
              + cap
              + " messages, and takes no more. Raise maxBorrowedMessages in extra_options to see"
              + " more.");
    }
  }

  MessageReader.Snapshot<QueueSplit, List<String>> snapshot() {
    List<String> covered = sinceCheckpoint;
    sinceCheckpoint = new ArrayList<>();
    return new MessageReader.Snapshot<>(List.of(inFlight.snapshot(rowCount)), covered);
  }

  void maintain() {
    receipts.renewDue();
    if (!handle.hasEnd()) {
      reportFailedDeletes();
    } else if (completeness == Completeness.UNKNOWN && backlogRead && inFlight.heldCount() == 0) {
      // This reader has deleted all of its messages, so any invisible ones are unread.
      completeness =
          switch (hidden.report()) {
            case NONE -> Completeness.COMPLETE;
            case SOME -> Completeness.SOME_HIDDEN;
            case UNKNOWN -> waitForHidden();
          };
    }
  }

  private Completeness waitForHidden() {
    Duration wait = hidden.longestHidden();
    drainAgainAt = pollers.lastFailureAt() + wait.toNanos();
    // With no message read, the watermark stays where it is anyway.
    if (messages.get() == 0 || wait.isZero() || drainBeganAt - drainAgainAt >= 0) {
      return Completeness.COMPLETE;
    }
    context.warn(
        handle.settings().queueName()
            + " does not tell how many messages are invisible. Before it closes any window, the"
            + " refresh waits up to "
            + wait.toSeconds()
            + " s for them to come back; invisibleWait in extra_options changes that.");
    return Completeness.WAITING;
  }

  void delete(List<String> ids) {
    if (completeness == Completeness.UNKNOWN) {
      hidden.verifyCount();
    }
    receipts.delete(ids);
  }

  private void reportFailedDeletes() {
    long failed = metrics.failedDeletes().getCount();
    if (failed > 2 * failedDeletesReported) {
      failedDeletesReported = failed;
      context.warn(
          failed
              + " messages could not be deleted. If they come again they make no row, and are"
              + " deleted then.");
    }
  }

  void summarize() {
    reportFailedDeletes();
    long skipped = metrics.skipped().getCount();
    if (skipped > 0) {
      context.warn(
          skipped
              + " messages enqueued before the start time were skipped, and "
              + (handle.settings().discardsEarlier() ? "deleted." : "left in the queue."));
    }
    if (completeness != Completeness.SOME_HIDDEN) {
      hidden.report();
    }
  }

  void stopFetching() {
    receipts.giveUpAfter(CLOSING_TIMEOUT);
    pollers.stop();
  }

  @Override
  public void close() {
    try (client;
        receipts) {
      receipts.releaseAll();
    }
  }
}

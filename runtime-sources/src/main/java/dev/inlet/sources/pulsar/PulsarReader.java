package dev.inlet.sources.pulsar;

import dev.inlet.errors.InletException;
import dev.inlet.sources.option.SourceOptions;
import dev.inlet.sources.pulsar.client.Entry;
import dev.inlet.sources.pulsar.client.MessageCursor;
import dev.inlet.sources.pulsar.client.Position;
import dev.inlet.sources.pulsar.client.PulsarConnection;
import dev.inlet.sources.pulsar.client.PulsarOptions;
import dev.inlet.sources.pulsar.fetch.PartitionFeed;
import dev.inlet.sources.pulsar.position.BacklogSubscription;
import dev.inlet.sources.pulsar.position.PartitionSplit;
import dev.inlet.sources.pulsar.position.TopicRecreation;
import dev.inlet.sources.reader.ReplayFiles;
import dev.inlet.sources.spi.MessageReader;
import dev.inlet.sources.spi.PartitionOutput;
import dev.inlet.sources.spi.ReaderContext;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import org.apache.flink.metrics.Counter;
import org.apache.flink.metrics.ThreadSafeSimpleCounter;
import org.apache.flink.metrics.groups.SourceReaderMetricGroup;
import org.apache.flink.runtime.metrics.MetricNames;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Reads the partitions that one subtask was given. */
final class PulsarReader implements MessageReader<PartitionSplit, List<PartitionSplit>> {
  private static final Logger LOG = LoggerFactory.getLogger(PulsarReader.class);
  private static final long BUFFER_BYTES = 16 << 20;
  private static final long MIN_BYTES_PER_PARTITION = 128 << 10;

  /** The readers of a process share this much heap for what they fetch ahead. */
  private static final long SHARED_BYTES = Runtime.getRuntime().maxMemory() / 8;

  private static final AtomicInteger OPEN_READERS = new AtomicInteger();

  /** Enough to make a call worth its overhead, and few enough to let checkpoints through. */
  private static final int MESSAGES_PER_POLL = 1000;

  private final PulsarHandle handle;
  private final ReaderContext context;
  private final List<PartitionReader> partitions = new CopyOnWriteArrayList<>();
  private final Set<String> subscriptionAttempted = new HashSet<>();
  private final PartitionFeed.Shared shared;
  private final @Nullable BacklogSubscription backlogSubscription;
  private final PulsarRowDecoder rows;
  private final TriggerBudget budget;
  private final Counter losses;
  private final Counter bytesIn;
  private volatile long fetchLag = -1;
  private int nextPartition;

  PulsarReader(PulsarHandle handle, ReaderContext context) {
    this.handle = handle;
    this.context = context;
    SourceOptions options = handle.options();
    String subscription = handle.scope().subscription();
    PulsarConnection connection =
        new PulsarConnection(options, context.flink().getIndexOfSubtask());
    shared =
        new PartitionFeed.Shared(
            connection,
            context.availability(),
            Duration.ofMillis(options.get(PulsarOptions.POLL_TIMEOUT_MS)),
            options.get(PulsarOptions.READ_COMPACTED),
            subscription != null && !options.get(PulsarOptions.HOLD_LAST_MESSAGE),
            this::bytesPerPartition,
            options.get(PulsarOptions.FAIL_ON_DATA_LOSS)
                ? context.availability()::fail
                : this::acceptLoss);
    backlogSubscription =
        subscription == null
            ? null
            : new BacklogSubscription(connection, subscription, context::warn);
    rows = new PulsarRowDecoder(handle, connection, context);
    budget = new TriggerBudget(options, context);
    SourceReaderMetricGroup metrics = context.flink().metricGroup();
    losses = metrics.counter("dataLossEvents", new ThreadSafeSimpleCounter());
    bytesIn = metrics.getIOMetricGroup().getNumBytesInCounter();
    metrics.setPendingRecordsGauge(this::remaining);
    metrics.gauge(MetricNames.CURRENT_FETCH_EVENT_TIME_LAG, () -> fetchLag);
    OPEN_READERS.incrementAndGet();
  }

  private long bytesPerPartition() {
    long share = Math.min(BUFFER_BYTES, SHARED_BYTES / Math.max(1, OPEN_READERS.get()));
    return Math.max(MIN_BYTES_PER_PARTITION, share / Math.max(1, partitions.size()));
  }

  private void acceptLoss(InletException loss) {
    losses.inc();
    context.warn("Warning: " + loss.problem() + " Going on, since failOnDataLoss is false.");
  }

  @Override
  public void addSplits(List<PartitionSplit> splits) {
    Map<String, Position> ends = handle.scope().ends();
    for (PartitionSplit split : splits) {
      PartitionFeed feed =
          new PartitionFeed(
              split,
              ends == null ? null : ends.getOrDefault(split.partition(), Position.BEGINNING),
              shared);
      if (ends != null && !ends.containsKey(split.partition())) {
        feed.reportLoss("the topic no longer exists", true);
      }
      TopicRecreation recreation = handle.scope().losses().get(split.partition());
      if (recreation != null && recreation.isUnhandledBy(split.anchor())) {
        feed.reportLoss(recreation.evidence(), recreation.equals(TopicRecreation.EMPTY_AND_UNHELD));
      }
      partitions.add(new PartitionReader(split, feed, rows, context, handle.hasEnds()));
    }
    LOG.info("Reading {}", splits);
  }

  @Override
  public boolean poll() {
    budget.divideAmong(partitions);
    int emitted = 0;
    int emptyInARow = 0;
    while (emitted < MESSAGES_PER_POLL && emptyInARow < partitions.size()) {
      nextPartition = (nextPartition + 1) % partitions.size();
      PartitionReader partition = partitions.get(nextPartition);
      Entry entry = budget.allows(partition) ? partition.emitNext() : null;
      emptyInARow = entry == null ? emptyInARow + 1 : 0;
      if (entry != null && entry.metadata().hasPublishTime()) {
        emitted += entry.messageCount();
        budget.spend(partition, entry.data().length);
        fetchLag = entry.fetchedAt() - entry.metadata().getPublishTime();
        bytesIn.inc(entry.data().length);
      }
    }
    budget.divideAmong(partitions);
    return emitted >= MESSAGES_PER_POLL;
  }

  @Override
  public boolean replay(ReplayFiles.Item stored, PartitionOutput output) {
    // Without details, the version of its schema is unknown, and it may be a whole entry or a part
    // of a message.
    if (stored.message().detail("id") == null
        && (handle.payloads() instanceof PayloadMapping.BySchema
            || stored.reason().matches("(?s).*(is encrypted|well-formed batch|chunk).*"))) {
      return false;
    }
    output.emit(MessageCursor.of(stored.message()), rows);
    return true;
  }

  @Override
  public boolean caughtUp() {
    return handle.hasEnds()
        && partitions.stream().noneMatch(partition -> partition.feed().hasBacklog());
  }

  @Override
  public Snapshot<PartitionSplit, List<PartitionSplit>> snapshot() {
    budget.checkpointTaken();
    List<PartitionSplit> splits =
        partitions.stream()
            .map(PartitionReader::split)
            .map(split -> shared.releasesAnchors() ? split.release() : split)
            .toList();
    return new Snapshot<>(splits, splits);
  }

  @Override
  public Map<String, String> acknowledge(List<List<PartitionSplit>> committed) {
    List<PartitionSplit> latest = committed.get(committed.size() - 1);
    if (backlogSubscription != null) {
      Set<String> checked = checkedPartitions();
      List<PartitionSplit> due =
          latest.stream().filter(split -> checked.contains(split.partition())).toList();
      warnOnFailure(() -> backlogSubscription.holdFrom(due));
    }
    return BacklogEstimate.positionsOf(latest);
  }

  /**
   * Uses the subscription here, since it takes one consumer at a time and acknowledging needs it
   * too.
   */
  @Override
  public void maintain() {
    if (backlogSubscription == null) {
      return;
    }
    try {
      for (PartitionReader partition : partitions) {
        if (partition.feed().awaitsCursor()) {
          partition
              .feed()
              .resolveGap(backlogSubscription.cursor(partition.split().partition()), context::warn);
        }
      }
    } catch (InletException e) {
      // It is asked again until pollTimeoutMs ends the wait.
      LOG.warn("Could not read the subscription's cursor: {}", e.problem());
    }
    if (handle.feedsTable() && subscriptionAttempted.size() < partitions.size()) {
      List<String> fresh = checkedPartitions().stream().filter(subscriptionAttempted::add).toList();
      warnOnFailure(() -> backlogSubscription.create(fresh));
    }
  }

  /** Returns the partitions in which the subscription is no longer needed as evidence of a loss. */
  private Set<String> checkedPartitions() {
    Set<String> checked =
        partitions.stream()
            .filter(partition -> partition.feed().isChecked())
            .map(partition -> partition.split().partition())
            .collect(Collectors.toSet());
    // A check may have ended in a loss.
    context.availability().throwIfFailed();
    return checked;
  }

  private void warnOnFailure(Runnable request) {
    try {
      request.run();
    } catch (InletException e) {
      // Retaining too many messages does no harm to the table, and the next commit tries again.
      context.warn("The table's subscription was not advanced: " + e.problem());
    }
  }

  @Override
  public void checkConnections() {
    partitions.forEach(partition -> partition.feed().maintain());
  }

  @Override
  public long remaining() {
    return partitions.stream().mapToLong(PartitionReader::remaining).sum();
  }

  @Override
  public boolean remainingIsLowerBound() {
    return !partitions.stream().allMatch(PartitionReader::inLastLedger);
  }

  @Override
  public String stall() {
    return partitions.stream()
        .flatMap(partition -> partition.feed().stall().stream())
        .findFirst()
        .orElse("");
  }

  @Override
  public void close() {
    OPEN_READERS.decrementAndGet();
    partitions.forEach(partition -> partition.feed().close());
    shared.connection().close();
  }
}

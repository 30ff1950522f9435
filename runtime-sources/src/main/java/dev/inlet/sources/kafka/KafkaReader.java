package dev.inlet.sources.kafka;

import static java.util.Objects.requireNonNull;

import dev.inlet.errors.ErrorCode;
import dev.inlet.errors.InletException;
import dev.inlet.sources.kafka.client.ClientSettings;
import dev.inlet.sources.kafka.client.KafkaConnection;
import dev.inlet.sources.kafka.client.KafkaErrors;
import dev.inlet.sources.kafka.client.KafkaOptions;
import dev.inlet.sources.option.SourceOptions;
import dev.inlet.sources.reader.ReplayFiles;
import dev.inlet.sources.spi.MessageReader;
import dev.inlet.sources.spi.PartitionOutput;
import dev.inlet.sources.spi.ReaderContext;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import org.apache.flink.metrics.Counter;
import org.apache.flink.runtime.execution.SuppressRestartsException;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.consumer.LogTruncationException;
import org.apache.kafka.clients.consumer.OffsetOutOfRangeException;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.InterruptException;
import org.jspecify.annotations.Nullable;

/**
 * Reads the partitions that one subtask was given. The consumer runs on the task thread, and the
 * questions to the cluster in the background.
 */
final class KafkaReader implements MessageReader<OffsetSplit, List<OffsetSplit>> {
  private static final Duration FETCH_WAIT = Duration.ofMillis(10);
  private static final Duration CHECK_INTERVAL = Duration.ofSeconds(1);
  private static final Duration STALL = Duration.ofSeconds(5);

  private final KafkaHandle handle;
  private final ReaderContext context;
  private final Map<TopicPartition, PartitionProgress> partitions = new ConcurrentHashMap<>();
  private final KafkaRowDecoder rows;
  private final OffsetBudget budget;
  private final Duration timeout;
  private final boolean bounded;
  private final Counter losses;
  private @Nullable KafkaConsumer<byte[], byte[]> consumer;
  private volatile @Nullable KafkaConnection kafka;
  private Set<TopicPartition> fetching = Set.of();
  private long nextCheckAt = System.nanoTime();
  private volatile long answeredAt = System.nanoTime();
  private volatile long progressAt = System.nanoTime();

  KafkaReader(KafkaHandle handle, ReaderContext context) {
    this.handle = handle;
    this.context = context;
    SourceOptions options = handle.options();
    bounded = handle.hasEnds();
    rows = new KafkaRowDecoder(handle.layout(), context);
    budget =
        new OffsetBudget(
            options
                .find(KafkaOptions.MAX_OFFSETS_PER_TRIGGER)
                .filter(max -> !handle.isBounded())
                .orElse(Long.MAX_VALUE),
            context.flink().currentParallelism());
    timeout = Duration.ofMillis(options.get(KafkaOptions.POLL_TIMEOUT_MS));
    losses = context.flink().metricGroup().counter("dataLossEvents");
    context.flink().metricGroup().setPendingRecordsGauge(this::remaining);
  }

  @Override
  public void addSplits(List<OffsetSplit> splits) {
    Map<TopicPartition, Long> ends = handle.ends();
    for (OffsetSplit split : splits) {
      partitions.put(
          split.topicPartition(),
          new PartitionProgress(
              split,
              ends == null ? split.end() : ends.getOrDefault(split.topicPartition(), 0L),
              context));
    }
  }

  @Override
  public boolean poll() {
    try {
      return fetch();
    } catch (OffsetOutOfRangeException e) {
      e.offsetOutOfRangePartitions()
          .keySet()
          .forEach(partition -> checkAgain(requireNonNull(partitions.get(partition)), e));
      return false;
    } catch (InterruptException e) {
      throw e;
    } catch (KafkaException e) {
      throw new SuppressRestartsException(KafkaErrors.explain(handle.options(), e));
    } catch (InletException e) {
      throw new SuppressRestartsException(e);
    }
  }

  private void checkAgain(PartitionProgress progress, OffsetOutOfRangeException failure) {
    long offset = progress.next();
    if (failure instanceof LogTruncationException truncation
        && truncation.divergentOffsets().containsKey(progress.partition)) {
      offset = Math.min(offset, truncation.divergentOffsets().get(progress.partition).offset());
      onLoss(
          KafkaErrors.dataLoss(
              progress.partition, "a new leader has cut its log at offset " + offset));
    }
    progress.checkAgain(offset);
  }

  private void onLoss(InletException loss) {
    if (handle.options().get(KafkaOptions.FAIL_ON_DATA_LOSS)) {
      throw new SuppressRestartsException(loss);
    }
    losses.inc();
    context.warn("Warning: " + loss.problem() + " Going on, since failOnDataLoss is false.");
  }

  private boolean fetch() {
    Set<TopicPartition> moved = new HashSet<>();
    for (PartitionProgress each : partitions.values()) {
      if (each.check(this::onLoss)) {
        moved.add(each.partition);
      }
    }
    budget.divideAmong(partitions.values());
    Set<TopicPartition> wanted = new HashSet<>();
    boolean backlog = false;
    boolean held = false;
    for (PartitionProgress each : partitions.values()) {
      if (each.isWanted() && budget.allowance(each) > 0) {
        wanted.add(each.partition);
        backlog |= each.hasBacklog();
      } else {
        held |= each.remaining() > 0;
      }
    }
    if (held && !backlog) {
      context.requestCheckpoint();
    }
    ConsumerRecords<byte[], byte[]> records =
        receive(wanted, moved, backlog ? FETCH_WAIT : Duration.ZERO);
    if (!backlog || !records.isEmpty() || !records.nextOffsets().isEmpty()) {
      progressAt = System.nanoTime();
    } else if (isOlderThan(progressAt, timeout)) {
      throw KafkaErrors.unreachable(
          handle.options(), "records that exist did not come within pollTimeoutMs");
    }
    Set<TopicPartition> answered = new HashSet<>(records.partitions());
    answered.addAll(records.nextOffsets().keySet());
    answered.forEach(partition -> emit(requireNonNull(partitions.get(partition)), records));
    return backlog || !records.isEmpty();
  }

  private ConsumerRecords<byte[], byte[]> receive(
      Set<TopicPartition> wanted, Set<TopicPartition> moved, Duration wait) {
    if (consumer == null) {
      if (wanted.isEmpty()) {
        return ConsumerRecords.empty();
      }
      consumer = new ClientSettings(handle.options()).openConsumer();
    }
    if (!wanted.equals(fetching)) {
      consumer.assign(wanted);
    }
    for (TopicPartition partition : wanted) {
      if (moved.contains(partition) || !fetching.contains(partition)) {
        consumer.seek(partition, requireNonNull(partitions.get(partition)).next());
      }
    }
    fetching = wanted;
    return wanted.isEmpty() ? ConsumerRecords.empty() : consumer.poll(wait);
  }

  private void emit(PartitionProgress progress, ConsumerRecords<byte[], byte[]> records) {
    long allowance = budget.allowance(progress);
    long emitted = 0;
    // Transaction markers, aborted records and compacted ones move the offset too.
    var after = records.nextOffsets().get(progress.partition);
    long next = after == null ? progress.next() : after.offset();
    for (ConsumerRecord<byte[], byte[]> record : records.records(progress.partition)) {
      if (emitted == allowance || !progress.isBeforeEnd(record.offset())) {
        next = record.offset();
        requireNonNull(consumer).seek(progress.partition, next);
        break;
      }
      progress.output.emit(new KafkaMessage(record), rows);
      next = Math.max(next, record.offset() + 1);
      emitted++;
    }
    progress.moveTo(next);
    budget.spend(progress, emitted);
  }

  @Override
  public boolean replay(ReplayFiles.Item stored, PartitionOutput output) {
    output.emit(KafkaMessage.of(stored.message()), rows);
    return true;
  }

  @Override
  public boolean caughtUp() {
    return bounded && partitions.values().stream().noneMatch(PartitionProgress::hasBacklog);
  }

  @Override
  public Snapshot<OffsetSplit, List<OffsetSplit>> snapshot() {
    budget.checkpointTaken();
    List<OffsetSplit> splits = partitions.values().stream().map(PartitionProgress::split).toList();
    return new Snapshot<>(splits, splits);
  }

  @Override
  public Map<String, String> acknowledge(List<List<OffsetSplit>> committed) {
    return committed.get(committed.size() - 1).stream()
        .collect(
            Collectors.toMap(
                split -> positionKey(split.topicPartition()),
                split -> String.valueOf(split.next())));
  }

  static String positionKey(TopicPartition partition) {
    return "kafka " + partition;
  }

  @Override
  public void maintain() {
    if (partitions.isEmpty() || caughtUp()) {
      answeredAt = System.nanoTime();
      return;
    }
    if (System.nanoTime() - nextCheckAt < 0
        && partitions.values().stream().noneMatch(PartitionProgress::awaitsReport)) {
      return;
    }
    nextCheckAt = System.nanoTime() + CHECK_INTERVAL.toNanos();
    try {
      KafkaConnection connection = kafka != null ? kafka : new KafkaConnection(handle.options());
      kafka = connection;
      Map<TopicPartition, PartitionProgress> asked = Map.copyOf(partitions);
      Map<TopicPartition, KafkaConnection.Offsets> offsets = connection.offsets(asked.keySet());
      asked.forEach((partition, progress) -> progress.report(offsets.get(partition)));
      answeredAt = System.nanoTime();
      context.availability().wake();
    } catch (InletException e) {
      if (e.code() != ErrorCode.SOURCE_UNREACHABLE || isOlderThan(answeredAt, timeout)) {
        throw e;
      }
    }
  }

  @Override
  public long remaining() {
    return partitions.values().stream().mapToLong(PartitionProgress::remaining).sum();
  }

  @Override
  public boolean remainingIsLowerBound() {
    return !bounded;
  }

  @Override
  public String stall() {
    if (isOlderThan(answeredAt, STALL)) {
      return "Kafka does not answer about " + handle.displayName() + ".";
    }
    return remaining() > 0 && isOlderThan(progressAt, STALL)
        ? "Kafka is not sending the next records of " + handle.displayName() + "."
        : "";
  }

  private static boolean isOlderThan(long nanoTime, Duration age) {
    return System.nanoTime() - nanoTime > age.toNanos();
  }

  @Override
  public void close() {
    try (KafkaConnection unused = kafka) {
      if (consumer != null) {
        consumer.close(CloseOptions.timeout(Duration.ZERO));
      }
    }
  }
}

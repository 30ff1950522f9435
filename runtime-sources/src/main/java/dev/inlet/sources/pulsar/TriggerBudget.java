package dev.inlet.sources.pulsar;

import dev.inlet.sources.CheckpointRequest;
import dev.inlet.sources.SourceOptions;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.flink.api.connector.source.SourceReaderContext;

/**
 * {@code maxBytesPerTrigger}: how much each of a reader's partitions may emit before a checkpoint.
 */
final class TriggerBudget {
  private static final long REQUEST_NANOS = Duration.ofSeconds(1).toNanos();

  private final long bytesPerReader;
  private final SourceReaderContext context;
  private final Map<PartitionReader, Long> spent = new HashMap<>();
  private long share = Long.MAX_VALUE;
  private long total;
  private long nextRequestAt = System.nanoTime();

  TriggerBudget(SourceOptions options, SourceReaderContext context) {
    this.context = context;
    long max = options.find(PulsarOptions.MAX_BYTES_PER_TRIGGER).orElse(0L);
    bytesPerReader = max == 0 ? 0 : Math.max(1, max / context.currentParallelism());
  }

  boolean isCapped() {
    return bytesPerReader > 0;
  }

  /**
   * Divides the budget among the partitions that want it, and asks for a checkpoint once it is
   * used.
   */
  void divideAmong(List<PartitionReader> partitions) {
    if (!isCapped()) {
      return;
    }
    List<PartitionReader> waiting =
        partitions.stream().filter(partition -> partition.feed().hasBacklog()).toList();
    share = Math.max(1, bytesPerReader / Math.max(1, waiting.size()));
    if (!waiting.isEmpty()
        && waiting.stream().noneMatch(this::allows)
        && System.nanoTime() - nextRequestAt >= 0) {
      nextRequestAt = System.nanoTime() + REQUEST_NANOS;
      context.sendSourceEventToCoordinator(new CheckpointRequest());
    }
  }

  /** Every partition gets one entry however large, so that each makes progress. */
  boolean allows(PartitionReader partition) {
    long used = spent.getOrDefault(partition, 0L);
    return used == 0 || (used < share && total < bytesPerReader);
  }

  void spend(PartitionReader partition, long bytes) {
    if (isCapped()) {
      spent.merge(partition, bytes, Long::sum);
      total += bytes;
    }
  }

  void checkpointTaken() {
    spent.clear();
    total = 0;
    nextRequestAt = System.nanoTime();
  }
}

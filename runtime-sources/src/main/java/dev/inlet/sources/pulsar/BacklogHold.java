package dev.inlet.sources.pulsar;

import static java.util.Objects.requireNonNull;

import dev.inlet.sources.SourceOptions;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import org.apache.pulsar.client.impl.MessageIdImpl;
import org.apache.pulsar.common.naming.TopicName;

/**
 * The durable subscription that keeps a table's unread messages from being deleted. Nothing is read
 * through it, and it is not the table's position: that is in the checkpoint.
 */
final class BacklogHold {
  private final PulsarConnection connection;
  private final String subscription;
  private final Map<String, Position> released = new HashMap<>();

  BacklogHold(PulsarConnection connection, String subscription) {
    this.connection = connection;
    this.subscription = subscription;
  }

  /** Returns the subscription with which a table holds its backlog, unless it does without. */
  static Optional<String> nameFor(SourceOptions options, String tableId) {
    return options.get(PulsarOptions.HOLD_BACKLOG)
        ? options
            .find(PulsarOptions.PREDEFINED_SUBSCRIPTION)
            .or(() -> Optional.of(options.get(PulsarOptions.SUBSCRIPTION_PREFIX) + "-" + tableId))
        : Optional.empty();
  }

  static String removal(String subscription) {
    return "`pulsar-admin topics unsubscribe -s " + subscription + " TOPIC`";
  }

  /** Makes sure that each partition is held, and lets go of what lies before its anchor. */
  void holdFrom(Collection<PartitionSplit> splits) {
    Map<String, Position> moved = new LinkedHashMap<>();
    for (PartitionSplit split : splits) {
      if (!split.anchor().position().equals(released.get(split.partition()))) {
        moved.put(split.partition(), split.anchor().position());
      }
    }
    connection.forEach(
        moved.keySet(),
        partition ->
            attached(
                partition,
                consumer -> releaseBefore(consumer, requireNonNull(moved.get(partition)))));
    released.putAll(moved);
  }

  void remove(Collection<String> partitions) {
    connection.forEach(
        partitions, partition -> attached(partition, EntryConsumer::unsubscribeAsync));
  }

  private CompletableFuture<Void> attached(
      String partition, Function<EntryConsumer, CompletableFuture<Void>> request) {
    return PulsarConnection.orIfMissing(
        PulsarConnection.once(connection.hold(partition, subscription), request), null);
  }

  /** The anchor itself stays held, so that the next run can find it again. */
  private static CompletableFuture<Void> releaseBefore(EntryConsumer consumer, Position anchor) {
    return anchor.entry() < 0
        ? CompletableFuture.completedFuture(null)
        : consumer.acknowledgeCumulativeAsync(
            new MessageIdImpl(
                anchor.ledger(),
                anchor.entry() - 1,
                TopicName.getPartitionIndex(consumer.getTopic())));
  }
}

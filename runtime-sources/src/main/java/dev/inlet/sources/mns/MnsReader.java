package dev.inlet.sources.mns;

import dev.inlet.sources.mns.client.MnsMessage;
import dev.inlet.sources.reader.ReplayFiles;
import dev.inlet.sources.spi.MessageReader;
import dev.inlet.sources.spi.PartitionOutput;
import dev.inlet.sources.spi.ReaderContext;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.flink.metrics.groups.UnregisteredMetricsGroup;
import org.jspecify.annotations.Nullable;

/**
 * A subtask of the MNS source. The one that is given the queue consumes it, and the others idle.
 */
final class MnsReader implements MessageReader<QueueSplit, List<String>> {
  private final MnsHandle handle;
  private final ReaderContext context;
  private volatile Optional<QueueConsumer> consumer = Optional.empty();

  private @Nullable MnsRowDecoder replayed;

  MnsReader(MnsHandle handle, ReaderContext context) {
    this.handle = handle;
    this.context = context;
  }

  @Override
  public void addSplits(List<QueueSplit> splits) {
    consumer = Optional.of(new QueueConsumer(handle, splits.get(0), context));
    consumer.ifPresent(QueueConsumer::start);
  }

  @Override
  public boolean poll() {
    context.setIdle(consumer.isEmpty());
    return consumer.map(QueueConsumer::emit).orElse(false);
  }

  @Override
  public boolean replay(ReplayFiles.Item stored, PartitionOutput output) {
    if (replayed == null) {
      replayed = new MnsRowDecoder(handle, context, MnsMetrics.in(new UnregisteredMetricsGroup()));
    }
    replayed.emit(MnsMessage.of(stored.message()), output);
    return true;
  }

  @Override
  public boolean caughtUp() {
    return consumer.map(QueueConsumer::drained).orElse(true);
  }

  @Override
  public boolean holdsWatermark() {
    return consumer.map(QueueConsumer::mayMissOlderMessages).orElse(true);
  }

  @Override
  public Snapshot<QueueSplit, List<String>> snapshot() {
    return consumer.map(QueueConsumer::snapshot).orElse(new Snapshot<>(List.of(), List.of()));
  }

  @Override
  public Map<String, String> acknowledge(List<List<String>> committed) {
    consumer.ifPresent(own -> own.delete(committed.stream().flatMap(List::stream).toList()));
    return Map.of();
  }

  @Override
  public void maintain() {
    consumer.ifPresent(QueueConsumer::maintain);
  }

  @Override
  public void summarize() {
    consumer.ifPresent(QueueConsumer::summarize);
  }

  @Override
  public String stall() {
    return consumer.map(QueueConsumer::stall).orElse("");
  }

  @Override
  public void stopFetching() {
    consumer.ifPresent(QueueConsumer::stopFetching);
  }

  @Override
  public void close() {
    consumer.ifPresent(QueueConsumer::close);
  }
}

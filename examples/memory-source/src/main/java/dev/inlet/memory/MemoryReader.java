package dev.inlet.memory;

import static java.util.Objects.requireNonNull;

import dev.inlet.sources.payload.value.PayloadDecoder;
import dev.inlet.sources.reader.QuarantinedMessage;
import dev.inlet.sources.reader.ReplayFiles;
import dev.inlet.sources.spi.MessageReader;
import dev.inlet.sources.spi.PartitionOutput;
import dev.inlet.sources.spi.ReaderContext;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.apache.flink.table.data.RowData;

/** Reads the topic, if its subtask was given the split. */
final class MemoryReader implements MessageReader<MemoryHandle.Offset, List<MemoryHandle.Offset>> {
  private static final int MESSAGES_PER_POLL = 1000;

  private final MemoryHandle handle;
  private final MemoryTopic topic;
  private final PayloadDecoder decoder;
  private final PartitionOutput output;
  private boolean hasSplit;
  private int next;

  MemoryReader(MemoryHandle handle, ReaderContext context) {
    this.handle = handle;
    topic = MemoryTopic.named(handle.topic());
    decoder = handle.decoder().open(context.flink(), context.matches());
    output = context.addPartition(handle.topic(), this::hasUnread);
  }

  @Override
  public void addSplits(List<MemoryHandle.Offset> splits) {
    hasSplit = true;
    next = splits.get(0).next();
  }

  @Override
  public boolean poll() {
    for (int i = 0; i < MESSAGES_PER_POLL && hasUnread(); i++) {
      output.emit(topic.get(next++), this::decode);
    }
    return hasUnread();
  }

  private boolean hasUnread() {
    return hasSplit && next < Math.min(handle.end(), topic.size());
  }

  @Override
  public boolean caughtUp() {
    return !hasSplit || next >= handle.end();
  }

  @Override
  public Snapshot<MemoryHandle.Offset, List<MemoryHandle.Offset>> snapshot() {
    List<MemoryHandle.Offset> splits =
        hasSplit ? List.of(new MemoryHandle.Offset(next)) : List.of();
    return new Snapshot<>(splits, splits);
  }

  @Override
  public Map<String, String> acknowledge(List<List<MemoryHandle.Offset>> committed) {
    List<MemoryHandle.Offset> latest = committed.get(committed.size() - 1);
    if (latest.isEmpty() || handle.tableId() == null) {
      return Map.of();
    }
    topic.acknowledged().put(handle.tableId(), latest.get(0).next());
    return Map.of(handle.topic(), String.valueOf(latest.get(0).next()));
  }

  @Override
  public void close() {}

  @Override
  public boolean replay(ReplayFiles.Item stored, PartitionOutput replayed) {
    QuarantinedMessage message = stored.message();
    replayed.emit(
        new MemoryTopic.Entry(
            Integer.parseInt(requireNonNull(message.position())),
            message.payload(),
            requireNonNull(message.publishTime())),
        this::decode);
    return true;
  }

  private void decode(MemoryTopic.Entry entry, List<RowData> rows) throws IOException {
    decoder.decode(entry.payload(), 0, entry.payload().length, rows);
  }
}

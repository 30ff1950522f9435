package dev.inlet.sources.spi;

import dev.inlet.sources.payload.value.BadValueException;
import dev.inlet.sources.reader.ReplayFiles;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;

/**
 * Feeds quarantined messages to a reader's own decoder. Only the first subtask does so, to keep
 * their order.
 */
final class Replay {
  private final ReplayFiles files;
  private final ReaderContext context;
  private final MessageReader<?, ?> reader;
  private final PartitionOutput output;
  private final Deque<String> unread;

  Replay(ReplayFiles files, ReaderContext context, MessageReader<?, ?> reader) {
    this.files = files;
    this.context = context;
    this.reader = reader;
    output = context.addUntimedPartition("the quarantine");
    unread = new ArrayDeque<>(context.flink().getIndexOfSubtask() == 0 ? files.names() : List.of());
  }

  /** Emits one file's messages, and returns whether there are more. */
  boolean poll() throws IOException {
    for (ReplayFiles.Item item :
        unread.isEmpty() ? List.<ReplayFiles.Item>of() : files.read(unread.remove())) {
      context.replaying = item.message();
      if (!reader.replay(item, output)) {
        output.reject(item.message(), new BadValueException(item.reason()));
      }
    }
    return !isDone();
  }

  boolean isDone() {
    return unread.isEmpty();
  }
}

package dev.inlet.sources;

import java.util.Map;
import java.util.OptionalLong;
import java.util.function.Consumer;
import org.apache.flink.table.factories.DynamicTableSourceFactory;

/** The factory of a {@link QueueSource}, for the work that needs no job. */
public interface QueueFactory extends DynamicTableSourceFactory {
  /** Removes what a table keeps at the queue, saying so if it can't. */
  void release(SourceOptions options, String tableId, Consumer<String> notices);

  /**
   * Connects, and estimates the messages still to load by a table whose readers last reported these
   * positions. Returns nothing if that can't be told.
   */
  default OptionalLong backlog(SourceOptions options, Map<String, String> positions) {
    return OptionalLong.empty();
  }
}

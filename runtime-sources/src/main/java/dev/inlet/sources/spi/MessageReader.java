package dev.inlet.sources.spi;

import dev.inlet.sources.reader.ReplayFiles;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.apache.flink.api.connector.source.SourceEvent;

/**
 * The part of a subtask's reader that is particular to one source: it fetches messages, hands them
 * to a {@link PartitionOutput}, and acknowledges them when told to. Methods run on the task thread
 * unless they say otherwise.
 *
 * @param <S> the split
 * @param <A> what it needs to acknowledge the messages of one checkpoint
 */
public interface MessageReader<S, A> extends AutoCloseable {
  /** A checkpoint's state, and what may be acknowledged once that checkpoint is committed. */
  record Snapshot<S, A>(List<S> splits, A acknowledgement) {}

  void addSplits(List<S> splits);

  /** Takes an event from the source's enumerator. */
  default void handleEvent(SourceEvent event) {}

  /** Emits about a thousand messages at most, without waiting. Returns whether more are ready. */
  boolean poll() throws Exception;

  /**
   * Makes a quarantined message into one of its own again, and emits it. Returns false if it can't.
   * In such a run, {@link #poll} is never called.
   */
  default boolean replay(ReplayFiles.Item stored, PartitionOutput output) throws IOException {
    return false;
  }

  /** Whether it has emitted all that the source held when the run began. */
  boolean caughtUp();

  /** Whether the watermark must not advance, since older rows may yet come. */
  default boolean holdsWatermark() {
    return false;
  }

  Snapshot<S, A> snapshot();

  /**
   * Acknowledges committed checkpoints, oldest first, on a background thread. Returns how far they
   * had read, for {@link QueueConnector#backlog}.
   */
  Map<String, String> acknowledge(List<A> committed);

  /** Does periodic work that may block. It never overlaps with {@link #acknowledge}. */
  default void maintain() {}

  /** Reports a bounded run's last notices, after its last {@link #acknowledge}. */
  default void summarize() {}

  /** Does periodic work that never blocks, on a second background thread. */
  default void checkConnections() {}

  /** Estimates the messages left to read. Any thread may ask this and the next two. */
  default long remaining() {
    return 0;
  }

  default boolean remainingIsLowerBound() {
    return true;
  }

  /** Returns why it can't read at present, or an empty text. */
  default String stall() {
    return "";
  }

  /** Stops fetching. The background work ends next, and then {@link #close} is called. */
  default void stopFetching() {}
}

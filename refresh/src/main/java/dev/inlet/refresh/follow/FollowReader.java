package dev.inlet.refresh.follow;

import dev.inlet.errors.InletException;
import dev.inlet.sources.spi.MessageReader;
import dev.inlet.sources.spi.PartitionOutput;
import dev.inlet.sources.spi.ReaderContext;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.apache.flink.runtime.execution.SuppressRestartsException;
import org.apache.paimon.Snapshot;
import org.jspecify.annotations.Nullable;

/** Follows a table, if its subtask was given the cursor. */
final class FollowReader implements MessageReader<Cursor, List<Cursor>> {
  private static final int ROWS_PER_POLL = 1000;
  private static final long DISCOVERY_INTERVAL_NANOS = Duration.ofMillis(200).toNanos();

  private final FollowHandle handle;
  private final ReaderContext context;
  private final PartitionOutput output;
  private volatile @Nullable TableFeed feed;
  private boolean hasMore;
  private long nextDiscoveryAt = System.nanoTime();

  FollowReader(FollowHandle handle, ReaderContext context) {
    this.handle = handle;
    this.context = context;
    output = context.addPartition(handle.upstream().name(), () -> hasMore);
  }

  @Override
  public void addSplits(List<Cursor> cursors) {
    for (Cursor cursor : cursors) {
      feed = new TableFeed(handle, cursor);
      hasMore = true;
    }
  }

  @Override
  public boolean poll() throws Exception {
    TableFeed current = feed;
    try {
      if (current != null && (hasMore || isDiscoveryDue())) {
        hasMore = current.inSnapshot() || current.openNextSnapshot();
        nextDiscoveryAt = System.nanoTime() + DISCOVERY_INTERVAL_NANOS;
      }
      context.setIdle(!hasMore);
      if (current != null && current.inSnapshot()) {
        current.emit(ROWS_PER_POLL, output::emit);
      }
      return hasMore;
    } catch (InletException permanent) {
      throw new SuppressRestartsException(permanent);
    }
  }

  private boolean isDiscoveryDue() {
    return handle.lastSnapshot() == null && System.nanoTime() - nextDiscoveryAt >= 0;
  }

  @Override
  public boolean caughtUp() {
    return !hasMore && handle.lastSnapshot() != null;
  }

  /** A snapshot's files are not ordered by event time. */
  @Override
  public boolean holdsWatermark() {
    return cursors().stream().anyMatch(cursor -> !cursor.splits().isEmpty());
  }

  @Override
  public Snapshot<Cursor, List<Cursor>> snapshot() {
    return new Snapshot<>(cursors(), cursors());
  }

  @Override
  public Map<String, String> acknowledge(List<List<Cursor>> committed) {
    String follower = handle.followerId();
    for (Cursor cursor : committed.get(committed.size() - 1)) {
      if (follower != null && cursor.nextSnapshot() > 0) {
        handle.upstream().advanceConsumer(follower, cursor);
        return Map.of(
            handle.upstream().incarnation(), cursor.nextSnapshot() + ":" + cursor.rowsLeft());
      }
    }
    return Map.of();
  }

  @Override
  public long remaining() {
    return cursors().stream().mapToLong(Cursor::rowsLeft).sum();
  }

  private List<Cursor> cursors() {
    TableFeed current = feed;
    return current == null ? List.of() : List.of(current.cursor());
  }

  @Override
  public void close() throws Exception {
    TableFeed current = feed;
    if (current != null) {
      current.close();
    }
  }
}

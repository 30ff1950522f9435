package dev.inlet.sources.reader;

import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Tracks what a reader may acknowledge: the messages of a checkpoint, once the table has committed
 * it or, without a table, once it is complete.
 *
 * <p>The task thread records checkpoints; one other thread acknowledges.
 *
 * @param <T> what one checkpoint covers
 */
public final class Acknowledgements<T> {
  private record Covered<T>(T what, boolean caughtUp) {}

  private final @Nullable TableRun run;
  private final NavigableMap<Long, Covered<T>> pending = new ConcurrentSkipListMap<>();
  private volatile long completed;
  private volatile long acknowledged;
  private volatile boolean settled;

  public Acknowledgements(@Nullable TableRun run) {
    this.run = run;
  }

  public void checkpointTaken(long id, T what, boolean caughtUp) {
    pending.put(id, new Covered<>(what, caughtUp));
  }

  public void checkpointCompleted(long id) {
    completed = id;
  }

  /** Hands what is now safe to {@code queue}, oldest first. If that throws, it stays pending. */
  public void flush(Consumer<List<T>> queue) {
    long safe = completed;
    if (pending.headMap(safe, true).isEmpty()) {
      return;
    }
    safe = run == null ? safe : Math.min(safe, run.commits().lastCommitted());
    Map<Long, Covered<T>> due = pending.headMap(safe, true);
    List<Covered<T>> covered = List.copyOf(due.values());
    if (!covered.isEmpty()) {
      queue.accept(covered.stream().map(Covered::what).toList());
      due.clear();
      acknowledged = safe;
      settled = covered.get(covered.size() - 1).caughtUp();
    }
  }

  public boolean isPending() {
    return !pending.isEmpty();
  }

  /** Returns the last checkpoint that has been acknowledged, or 0. */
  public long acknowledged() {
    return acknowledged;
  }

  /** Whether a checkpoint that was taken after catching up has been acknowledged. */
  public boolean settled() {
    return settled;
  }
}

package dev.inlet.sources.reader;

import java.time.Duration;
import java.util.function.LongSupplier;

/**
 * Tells when a continuous table's reader should ask for a checkpoint: at the interval, but only if
 * it has done something since the last one. Any thread may use it.
 */
public final class CheckpointDemand {
  private static final long QUIET_NANOS = Duration.ofSeconds(10).toNanos();

  private final long intervalNanos;
  private final LongSupplier nanoTime;
  private long dueAt;
  private long progressedAt;

  /** The first checkpoint shows that the job works. */
  private boolean wanted = true;

  public CheckpointDemand(Duration interval, LongSupplier nanoTime) {
    this.nanoTime = nanoTime;
    intervalNanos = interval.toNanos();
    progressedAt = nanoTime.getAsLong();
    dueAt = progressedAt + intervalNanos;
  }

  public synchronized void progressed() {
    wanted = true;
    progressedAt = nanoTime.getAsLong();
  }

  public synchronized void checkpointTaken() {
    wanted = false;
    dueAt = nanoTime.getAsLong() + intervalNanos;
  }

  /** Returns whether to ask now. Flink may refuse, so it says so again after each interval. */
  public synchronized boolean takeRequest() {
    long now = nanoTime.getAsLong();
    boolean due = wanted && now - dueAt >= 0;
    dueAt = due ? now + intervalNanos : dueAt;
    return due;
  }

  public synchronized boolean isQuiet() {
    return !wanted && nanoTime.getAsLong() - progressedAt > QUIET_NANOS;
  }
}

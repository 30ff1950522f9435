package dev.inlet.sources;

import java.time.Duration;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.apache.flink.util.ExecutorUtils;
import org.apache.flink.util.concurrent.ExecutorThreadFactory;
import org.apache.flink.util.function.ThrowingRunnable;

/** A reader's one background thread, for all work that may block. */
public final class Housekeeper implements AutoCloseable {
  public static final Duration TICK = Duration.ofMillis(20);

  private final ScheduledExecutorService thread;
  private final Availability availability;

  public Housekeeper(String name, Availability availability) {
    this.availability = availability;
    thread = Executors.newSingleThreadScheduledExecutor(new ExecutorThreadFactory(name));
  }

  /** Runs a chore again and again. If it throws, the reader fails. */
  public void repeat(ThrowingRunnable<Exception> chore) {
    repeat(TICK, chore);
  }

  public void repeat(Duration tick, ThrowingRunnable<Exception> chore) {
    Runnable guarded =
        () -> {
          try {
            chore.run();
          } catch (Throwable t) {
            availability.fail(t);
          }
        };
    Future<?> unused =
        thread.scheduleWithFixedDelay(guarded, 0, tick.toMillis(), TimeUnit.MILLISECONDS);
  }

  @Override
  public void close() {
    thread.shutdownNow();
    ExecutorUtils.gracefulShutdown(5, TimeUnit.SECONDS, thread);
  }
}

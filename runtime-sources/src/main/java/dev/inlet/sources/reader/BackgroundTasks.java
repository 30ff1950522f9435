package dev.inlet.sources.reader;

import java.time.Duration;
import java.util.HashSet;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.apache.flink.api.common.time.Deadline;
import org.apache.flink.util.TemporaryClassLoaderContext;
import org.apache.flink.util.concurrent.ExecutorThreadFactory;
import org.apache.flink.util.function.ThrowingRunnable;

/**
 * A reader's periodic work. All readers share one pool, so a task holds a thread only while it
 * runs.
 */
public final class BackgroundTasks implements AutoCloseable {
  private static final Duration CLOSING_TIMEOUT = Duration.ofSeconds(5);
  private static final ExecutorService THREADS =
      Executors.newCachedThreadPool(new ExecutorThreadFactory("inlet-reader"));

  private final ClassLoader classLoader = Thread.currentThread().getContextClassLoader();
  private final Consumer<Throwable> onFailure;
  private final Set<Thread> running = new HashSet<>();
  private boolean closed;

  public BackgroundTasks(Consumer<Throwable> onFailure) {
    this.onFailure = onFailure;
  }

  /** Runs a task now, and again {@code period} after each time that it ends. */
  public void repeat(Supplier<Duration> period, ThrowingRunnable<Exception> task) {
    THREADS.execute(() -> run(task, period));
  }

  private void run(ThrowingRunnable<Exception> task, Supplier<Duration> period) {
    synchronized (this) {
      if (closed) {
        return;
      }
      running.add(Thread.currentThread());
    }
    try (TemporaryClassLoaderContext unused = TemporaryClassLoaderContext.of(classLoader)) {
      task.run();
    } catch (Throwable t) {
      onFailure.accept(t);
    }
    synchronized (this) {
      running.remove(Thread.currentThread());
      notifyAll();
    }
    CompletableFuture.delayedExecutor(period.get().toMillis(), TimeUnit.MILLISECONDS, THREADS)
        .execute(() -> run(task, period));
  }

  /** Interrupts the running tasks, and waits a few seconds for them to end. */
  @Override
  public synchronized void close() {
    closed = true;
    running.forEach(Thread::interrupt);
    Deadline deadline = Deadline.fromNow(CLOSING_TIMEOUT);
    try {
      while (!running.isEmpty() && deadline.hasTimeLeft()) {
        TimeUnit.NANOSECONDS.timedWait(this, deadline.timeLeft().toNanos());
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }
}

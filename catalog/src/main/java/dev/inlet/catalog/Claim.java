package dev.inlet.catalog;

import static java.util.Objects.requireNonNull;

import java.io.Closeable;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Collectors;
import org.apache.flink.core.fs.FileStatus;
import org.apache.flink.util.concurrent.ExecutorThreadFactory;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A lock in an object store. A contender writes an object of its own into the lock's folder and
 * then lists that: of two, at least one sees the other, and does not take the lock. The holder
 * keeps rewriting its object, and one that is no longer rewritten ceases to count.
 */
final class Claim implements Closeable {
  private static final Logger LOG = LoggerFactory.getLogger(Claim.class);
  private static final Duration RENEWAL = Duration.ofSeconds(4);
  private static final Duration EXPIRY = Duration.ofSeconds(30);

  /** The holder gives up before any other would take over. */
  private static final Duration LAPSE = Duration.ofSeconds(24);

  private static final int TRIES = 2;
  private static final Duration PATIENCE = Duration.ofSeconds(2);

  private final StoreLocation own;
  private final ScheduledExecutorService renewer =
      Executors.newSingleThreadScheduledExecutor(new ExecutorThreadFactory("inlet-claim"));
  private volatile long renewedAt;
  private boolean closed;

  private Claim(StoreLocation own, long writtenAt) {
    this.own = own;
    renewedAt = writtenAt;
    Future<?> unused =
        renewer.scheduleWithFixedDelay(
            this::renew, RENEWAL.toMillis(), RENEWAL.toMillis(), TimeUnit.MILLISECONDS);
  }

  /** Returns nothing if someone else holds the lock. */
  static Optional<Closeable> take(StoreLocation folder) throws IOException {
    for (int tries = 0; tries < TRIES; tries++) {
      long writtenAt = System.currentTimeMillis();
      StoreLocation own = folder.resolve(writtenAt + "-" + UUID.randomUUID());
      own.write(new byte[0]);
      if (outlastsRivals(own, folder)) {
        return Optional.of(new Claim(own, writtenAt));
      }
      own.delete();
      LockSupport.parkNanos(
          Duration.ofMillis(ThreadLocalRandom.current().nextLong(200, 800)).toNanos());
    }
    return Optional.empty();
  }

  /** The earliest contender waits for the others to withdraw, or else all might, every time. */
  private static boolean outlastsRivals(StoreLocation own, StoreLocation folder)
      throws IOException {
    long giveUpAt = System.nanoTime() + PATIENCE.toNanos();
    while (true) {
      List<String> rivals = rivals(own, folder.entries());
      if (rivals.isEmpty()) {
        return true;
      } else if (System.nanoTime() - giveUpAt > 0
          || rivals.stream().anyMatch(rival -> rival.compareTo(own.name()) < 0)) {
        return false;
      }
      LockSupport.parkNanos(PATIENCE.dividedBy(100).toNanos());
    }
  }

  /** Goes by the store's clock, which the contender's own object has just read. */
  private static List<String> rivals(StoreLocation own, List<FileStatus> all) throws IOException {
    long now =
        all.stream()
            .filter(entry -> entry.getPath().getName().equals(own.name()))
            .findFirst()
            .orElseThrow(() -> new IOException("the store does not list what was just written"))
            .getModificationTime();
    Map<Boolean, List<FileStatus>> byLife =
        all.stream().collect(Collectors.partitioningBy(entry -> isLive(entry, now)));
    requireNonNull(byLife.get(false)).forEach(dead -> new StoreLocation(dead.getPath()).discard());
    return requireNonNull(byLife.get(true)).stream()
        .map(entry -> entry.getPath().getName())
        .filter(name -> !name.equals(own.name()))
        .toList();
  }

  /** For onlookers only, since it goes by this machine's clock. */
  static boolean isTaken(StoreLocation folder) {
    return folder.entries().stream().anyMatch(entry -> isLive(entry, System.currentTimeMillis()));
  }

  private static boolean isLive(FileStatus claim, long now) {
    return now - claim.getModificationTime() < EXPIRY.toMillis();
  }

  /**
   * Whether the lock may be another's. It goes by the wall clock, which runs on while a machine
   * sleeps.
   */
  boolean hasLapsed() {
    return System.currentTimeMillis() - renewedAt > LAPSE.toMillis();
  }

  private synchronized void renew() {
    long now = System.currentTimeMillis();
    if (!closed && !hasLapsed()) {
      try {
        own.write(new byte[0]);
        renewedAt = hasLapsed() ? renewedAt : now;
      } catch (IOException e) {
        LOG.warn("Could not renew {}", own, e);
      }
    }
  }

  @Override
  public synchronized void close() throws IOException {
    closed = true;
    renewer.shutdown();
    own.delete();
  }
}

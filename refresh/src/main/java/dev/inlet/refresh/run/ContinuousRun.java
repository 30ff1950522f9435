package dev.inlet.refresh.run;

import dev.inlet.catalog.paimon.Commits;
import dev.inlet.catalog.storage.Location;
import dev.inlet.catalog.table.StreamingTable;
import dev.inlet.refresh.cluster.Jobs;
import dev.inlet.sources.reader.TableRun;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.function.BooleanSupplier;
import org.apache.flink.api.common.time.Deadline;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Supervises a job that runs until it is told to stop. */
final class ContinuousRun {
  private static final Logger LOG = LoggerFactory.getLogger(ContinuousRun.class);
  private static final Duration POLL = Duration.ofMillis(50);
  private static final Duration RUNNING_POLL = Duration.ofMillis(200);
  private static final Duration QUIET_POLL = Duration.ofSeconds(2);
  private static final Duration CLEANUP_INTERVAL = Duration.ofSeconds(1);
  private static final Duration COMMIT_TIMEOUT = Duration.ofMinutes(1);

  /** An unreachable queue must not delay the stop. The next run acknowledges instead. */
  private static final Duration ACKNOWLEDGEMENT_TIMEOUT = Duration.ofSeconds(5);

  private final StreamingTable table;
  private final TableRun.CommitLog commits;
  private final SourceMonitor monitor;
  private final Runnable onPoll;
  private final TableJob job;
  private final CompletableFuture<?> ended;

  ContinuousRun(StreamingTable table, TableJob job, SourceMonitor monitor, Runnable onPoll) {
    this.table = table;
    this.monitor = monitor;
    this.onPoll = onPoll;
    this.job = job;
    commits = TableJob.commitLog(table);
    ended = job.ended();
  }

  /** Returns when the run is to stop. {@code resumedFrom} is the checkpoint it began with, or 0. */
  void runUntilStopped(long resumedFrom, BooleanSupplier cancelled) {
    long confirmed = resumedFrom;
    while (!await(cancelled, monitor.isQuiet() ? QUIET_POLL : RUNNING_POLL, CLEANUP_INTERVAL)) {
      if (monitor.isQuiet() && monitor.acknowledged() == confirmed) {
        continue;
      }
      long committed = commits.lastCommitted();
      if (committed > confirmed && committed != Commits.END_OF_INPUT) {
        confirmed = committed;
        table.confirmCheckpoint(committed);
        discardEarlierRuns();
      }
    }
  }

  /** Takes a checkpoint, and waits until it is committed and acknowledged. */
  void commitAndAcknowledge() {
    checkpoint(Deadline.fromNow(COMMIT_TIMEOUT)::isOverdue);
    long last = ResumePoint.newest(table).map(ResumePoint::checkpointId).orElse(0L);
    if (!await(() -> commits.lastCommitted() >= last, POLL, COMMIT_TIMEOUT)
        || !await(() -> monitor.acknowledged() >= last, POLL, ACKNOWLEDGEMENT_TIMEOUT)) {
      LOG.warn("{} stops before checkpoint {} is acknowledged", table.name(), last);
    }
  }

  /**
   * Returns when a checkpoint is complete. One is refused until all the job's tasks are running.
   */
  void checkpoint(BooleanSupplier giveUp) {
    for (boolean taken = false; !taken && !ended.isDone() && !giveUp.getAsBoolean(); ) {
      CompletableFuture<?> checkpoint = job.checkpoint();
      taken =
          await(checkpoint::isDone, POLL, COMMIT_TIMEOUT) && !checkpoint.isCompletedExceptionally();
      Jobs.await(ended, POLL);
    }
  }

  /** Returns whether the condition came true, or the job finished, in time. Throws if it failed. */
  private boolean await(BooleanSupplier condition, Duration poll, Duration timeout) {
    Deadline deadline = Deadline.fromNow(timeout);
    while (!condition.getAsBoolean()) {
      monitor.awaitPost(table.stateFolder().pollInterval(poll));
      if (Jobs.await(ended, Duration.ZERO)) {
        return true;
      }
      table.checkLease();
      if (!monitor.isQuiet()) {
        onPoll.run();
      }
      if (deadline.isOverdue()) {
        return false;
      }
    }
    return true;
  }

  /** This job's checkpoints need no earlier job's state, and Flink removes its own older ones. */
  private void discardEarlierRuns() {
    table.stateFolder().folders().stream()
        .filter(folder -> !folder.name().equals(job.id().toString()))
        .forEach(Location::deleteQuietly);
  }
}

package dev.inlet.refresh.run;

import dev.inlet.catalog.control.ClusterJob;
import dev.inlet.catalog.control.RunCounts;
import dev.inlet.catalog.control.RunLog;
import dev.inlet.catalog.control.RunRecord;
import dev.inlet.catalog.paimon.TableName;
import dev.inlet.catalog.table.StreamingTable;
import dev.inlet.errors.Causes;
import dev.inlet.errors.ErrorCode;
import dev.inlet.errors.InletException;
import dev.inlet.refresh.cluster.Jobs;
import dev.inlet.refresh.cluster.RemoteCluster;
import dev.inlet.sources.option.Secrets;
import dev.inlet.sources.status.ReaderStatus;
import dev.inlet.sources.status.StatusChannel;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletionException;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.apache.flink.api.common.JobID;
import org.apache.flink.api.common.JobStatus;
import org.apache.flink.api.common.time.Deadline;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.core.execution.JobClient;
import org.apache.flink.util.SerializedThrowable;
import org.jspecify.annotations.Nullable;

/** A table's job that runs on a cluster without a client, which has detached or died. */
public final class DetachedJob implements AutoCloseable {
  /** How long a cluster may take to list a job whose client died while submitting it. */
  private static final Duration SUBMISSION_TIMEOUT = Duration.ofSeconds(20);

  private final TableName name;
  private final RunLog log;
  private final ClusterJob recorded;
  private final JobID id;
  private final RemoteCluster cluster;

  private DetachedJob(TableName name, RunLog log, ClusterJob recorded, Configuration settings) {
    this.name = name;
    this.log = log;
    this.recorded = recorded;
    id = JobID.fromHexString(recorded.id());
    cluster = new RemoteCluster(recorded.cluster(), settings);
  }

  /** Returns the job, on whichever cluster it was submitted to. The table must have no live run. */
  public static Optional<DetachedJob> of(TableName name, RunLog log, Configuration settings) {
    return log.clusterJob().map(recorded -> new DetachedJob(name, log, recorded, settings));
  }

  public boolean runsContinuously() {
    return recorded.continuous()
        && status().filter(status -> !status.isGloballyTerminalState()).isPresent();
  }

  public InletException busy() {
    return new InletException(
        ErrorCode.TABLE_BUSY,
        name
            + " is running continuously on the cluster at "
            + recorded.cluster()
            + ", as job "
            + id
            + ".",
        "End it with STOP STREAMING TABLE " + name + ".");
  }

  private Optional<JobStatus> status() {
    try {
      return cluster.status(id);
    } catch (InletException e) {
      throw e.reworded(
          name + " may still be running as job " + id + ". " + e.problem(),
          "Try again when it answers. If that cluster is gone for good, delete "
              + log.clusterJobFile()
              + ".");
    }
  }

  /**
   * Ends the job, a continuous one cleanly, and closes its entry in the history. The caller holds
   * the lease.
   */
  public void end(StreamingTable table, Consumer<String> notices) {
    Optional<JobStatus> status = status();
    for (Deadline deadline = Deadline.fromNow(SUBMISSION_TIMEOUT);
        status.isEmpty() && !recorded.submitted() && deadline.hasTimeLeft();
        status = status()) {
      LockSupport.parkNanos(Duration.ofMillis(500).toNanos());
    }
    JobClient client = cluster.job(id, DetachedJob.class.getClassLoader());
    if (!recorded.continuous()) {
      // As after any crash, the next refresh goes on from its last checkpoint.
      cluster.end(client);
      log.clearClusterJob();
      return;
    }
    Optional<RunRecord> run =
        log.all().stream().findFirst().filter(last -> last.outcome() == RunRecord.Outcome.RUNNING);
    TableJob job = new TableJob(table, cluster, client);
    try (JobStatistics statistics =
        new JobStatistics(table, cluster.counters(id), recorded.baseline())) {
      String error =
          status.isPresent()
              ? stop(table, job, statistics)
              : "The cluster at " + recorded.cluster() + " no longer knows its job.";
      job.end(log);
      RunRecord.Outcome outcome =
          error == null ? RunRecord.Outcome.STOPPED : RunRecord.Outcome.FAILED;
      run.ifPresent(
          last ->
              log.end(
                  last.withProgress(statistics.currentOutcome().counts(), null)
                      .ended(outcome, error)));
    }
    job.mergeSmallFiles(notices);
  }

  /** Returns why the job failed, if it did. */
  private @Nullable String stop(StreamingTable table, TableJob job, JobStatistics statistics) {
    try {
      new ContinuousRun(table, job, new SourceMonitor(table.stateFolder(), cluster), () -> {})
          .commitAndAcknowledge();
      statistics.fetchFinalCounters();
      if (!job.stop()) {
        // This throws if the job has failed. Otherwise it is about to be cancelled.
        Jobs.await(job.ended(), Duration.ofSeconds(3));
      }
      return null;
    } catch (CompletionException e) {
      return Secrets.scrub(
          Causes.of(e).stream()
              .map(cause -> SerializedThrowable.get(cause, DetachedJob.class.getClassLoader()))
              .flatMap(cause -> InletException.findIn(cause).stream())
              .findFirst()
              .map(own -> "[" + own.code() + "] " + own.problem())
              .orElseGet(() -> "[" + ErrorCode.JOB_FAILED + "] " + Causes.rootMessage(e)));
    }
  }

  @Override
  public void close() {
    cluster.close();
  }

  /**
   * Returns what its client would have recorded: its counts, its positions, and why it is stalled.
   * It can take seconds.
   */
  public Observed observe(StreamingTable table) {
    List<ReaderStatus> readers =
        table.runsFolder().folders().stream()
            .flatMap(run -> run.folders().stream())
            .flatMap(
                source ->
                    IntStream.range(0, source.files().size())
                        .mapToObj(new StatusChannel(source.url(), false)::read)
                        .flatMap(Optional::stream))
            .toList();
    Map<String, String> positions = new HashMap<>();
    readers.forEach(reader -> positions.putAll(reader.positions()));
    try (JobStatistics statistics =
        new JobStatistics(table, cluster.counters(id), recorded.baseline())) {
      Optional<String> stall =
          status()
              .filter(status -> status != JobStatus.RUNNING)
              .map(status -> "Its job on the cluster is " + status + ".")
              .or(
                  () ->
                      readers.stream()
                          .map(ReaderStatus::stall)
                          .filter(cause -> !cause.isEmpty())
                          .findFirst());
      if (stall.isEmpty()) {
        statistics.fetchFinalCounters();
      }
      return new Observed(
          stall.isEmpty() ? statistics.currentOutcome().counts() : null,
          positions,
          stall.map(Secrets::scrub).orElse(null));
    } catch (InletException unreachable) {
      return new Observed(null, positions, unreachable.problem());
    }
  }

  /** What {@link #observe} has seen. */
  public record Observed(
      @Nullable RunCounts counts, Map<String, String> positions, @Nullable String stall) {}
}

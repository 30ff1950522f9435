package dev.inlet.refresh.run;

import static java.util.Objects.requireNonNull;

import dev.inlet.catalog.control.ClusterJob;
import dev.inlet.catalog.control.RunLog;
import dev.inlet.catalog.paimon.Commits;
import dev.inlet.catalog.paimon.TableName;
import dev.inlet.catalog.storage.DiskLocation;
import dev.inlet.catalog.table.Flow;
import dev.inlet.catalog.table.StoredOperator;
import dev.inlet.catalog.table.StoredSource;
import dev.inlet.catalog.table.StreamingTable;
import dev.inlet.catalog.table.TableDefinition;
import dev.inlet.errors.ErrorCode;
import dev.inlet.errors.InletException;
import dev.inlet.refresh.cluster.Cluster;
import dev.inlet.refresh.cluster.Jobs;
import dev.inlet.refresh.cluster.StateBackends;
import dev.inlet.refresh.cluster.SyncedCheckpoints;
import dev.inlet.refresh.plan.JobOperators;
import dev.inlet.refresh.plan.LateRows;
import dev.inlet.refresh.plan.PlannedJob;
import dev.inlet.refresh.plan.QueryGuards;
import dev.inlet.refresh.plan.SourceStateFiles;
import dev.inlet.sources.reader.TableRun;
import dev.inlet.sources.spi.QueueSource;
import dev.inlet.sources.status.StatusChannel;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.apache.flink.api.common.RuntimeExecutionMode;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.api.dag.Transformation;
import org.apache.flink.configuration.CheckpointingOptions;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.ExecutionOptions;
import org.apache.flink.configuration.ExternalizedCheckpointRetention;
import org.apache.flink.configuration.PipelineOptions;
import org.apache.flink.configuration.RestartStrategyOptions;
import org.apache.flink.configuration.StateRecoveryOptions;
import org.apache.flink.core.execution.CheckpointingMode;
import org.apache.flink.core.execution.JobClient;
import org.apache.flink.core.execution.RecoveryClaimMode;
import org.apache.flink.streaming.api.graph.StreamGraph;
import org.jspecify.annotations.Nullable;

/** One run of a streaming table's job. The caller holds the table's lease. */
public final class Refresh {
  /** How long a job runs. */
  public enum Mode {
    /** Until it has loaded what its sources hold. */
    BOUNDED,
    /** Until the recorder cancels it. */
    CONTINUOUS,
    /** On a remote cluster, after this run has returned. */
    DETACHED,
    /**
     * Until it has read the messages of the table's replay, and nothing else. One checkpoint covers
     * them all.
     */
    REPLAY
  }

  private static final Duration POLL = Duration.ofMillis(20);

  /** How long after a checkpoint to wait for its acknowledgement, before taking another. */
  private static final Duration ACKNOWLEDGEMENT_TIMEOUT = Duration.ofSeconds(2);

  private final StreamingTable table;
  private final Cluster cluster;
  private final RunRecorder recorder;
  private final RunLog log;
  private final Mode mode;
  private final boolean continuous;
  private final Duration poll;

  public Refresh(StreamingTable table, Cluster cluster, RunRecorder recorder, Mode mode) {
    this.table = table;
    this.cluster = cluster;
    this.mode = mode;
    this.recorder = recorder;
    log = recorder.log();
    continuous = mode == Mode.CONTINUOUS || mode == Mode.DETACHED;
    poll = table.stateFolder().pollInterval(POLL);
  }

  /** Returns the settings that a table's job must be planned with. */
  public static Configuration planningSettings() {
    Configuration settings = new Configuration();
    settings.set(ExecutionOptions.RUNTIME_MODE, RuntimeExecutionMode.STREAMING);
    settings.set(
        CheckpointingOptions.CHECKPOINTING_CONSISTENCY_MODE, CheckpointingMode.EXACTLY_ONCE);
    settings.set(CheckpointingOptions.ENABLE_UNALIGNED, false);
    // Otherwise Paimon's committer would permanently pin its whole chain to a parallelism of 1.
    settings.set(
        PipelineOptions.OPERATOR_CHAINING_CHAIN_OPERATORS_WITH_DIFFERENT_MAX_PARALLELISM, false);
    return settings;
  }

  /** Loads the table under the expectations with these names. The recorder gets the counts. */
  public void run(PlannedJob planned, List<String> expectations) {
    ForeignSources foreign = new ForeignSources(planned.sinks());
    // If only one of its two tables has made the last commit, resuming refuses.
    if (TableJob.commitLog(table).lastCommitted() == Commits.END_OF_INPUT) {
      foreign.reportAllLoaded(recorder::notice);
      return;
    }
    Optional<ResumePoint> resumePoint = ResumePoint.find(table);
    resumePoint.ifPresent(state -> foreign.checkResume(state, recorder::notice));

    Configuration settings = jobSettings(resumePoint);
    settings.addAll(foreign.jobSettings(resumePoint.isPresent(), continuous));
    if (mode == Mode.REPLAY) {
      settings.set(CheckpointingOptions.CHECKPOINTING_INTERVAL, ForeignSources.NEVER);
      settings.set(CheckpointingOptions.MIN_PAUSE_BETWEEN_CHECKPOINTS, ForeignSources.NEVER);
      settings.set(RestartStrategyOptions.RESTART_STRATEGY, "none");
    }
    StreamGraph graph = WatermarkReset.toGraph(planned, settings, resumePoint, recorder::notice);
    Duration demandInterval =
        continuous && foreign.isEmpty() ? OnDemandCheckpoints.enable(graph) : null;
    try (SourceMonitor monitor = new SourceMonitor(table.newRunFolder(), cluster)) {
      attachSources(planned.sinks(), graph, monitor, resumePoint.isPresent(), demandInterval);
      LeadLimitedWatermarkGenerator.install(graph, monitor);
      if (continuous) {
        foreign.attachContinuous(graph);
      } else {
        foreign.attach(graph, monitor);
      }
      QueryGuards.install(planned.sinks(), graph);
      LateRows.install(planned.sinks(), graph, table.definition().operators());
      table.beginJob(graph.getJobID().toString(), resumePoint.map(ResumePoint::folder));
      ClusterJob.Baseline baseline = JobStatistics.baseline(table, expectations);
      try (JobStatistics statistics =
          new JobStatistics(table, cluster.counters(graph.getJobID()), baseline)) {
        recorder.jobBegan(statistics::currentOutcome);
        try {
          TableJob job = new TableJob(table, cluster, submit(planned, graph, baseline));
          superviseJob(
              job,
              monitor,
              foreign,
              statistics,
              resumePoint.map(ResumePoint::checkpointId).orElse(0L));
        } finally {
          recorder.jobEnded();
        }
      }
    }
  }

  /** Runs a ONCE flow's or a materialized view's job, which commits at its end. */
  public void runBatch(PlannedJob planned, List<String> expectations, boolean overwrites) {
    StreamGraph graph =
        planned.toGraph(
            new Configuration()
                .set(PipelineOptions.NAME, "refresh " + table.name())
                .set(RestartStrategyOptions.RESTART_STRATEGY, "none"));
    ClusterJob.Baseline baseline =
        overwrites
            ? new ClusterJob.Baseline(0, 0, expectations)
            : JobStatistics.baseline(table, expectations);
    try (SourceNotices notices =
            new SourceNotices(table.newRunFolder(), cluster, recorder::notice);
        JobStatistics statistics =
            new JobStatistics(table, cluster.counters(graph.getJobID()), baseline)) {
      notices.attach(planned.sinks(), graph, /* readOnly= */ false);
      table.retainingLastCommit(
          () -> {
            JobClient client = submit(planned, graph, baseline);
            try {
              awaitEnd(client.getJobExecutionResult());
            } finally {
              cluster.end(client);
              log.clearClusterJob();
            }
          });
      Stream.concat(Stream.of(table.commits()), table.quarantineCommits().stream())
          .forEach(Commits::sync);
      recorder.jobBegan(statistics::currentOutcome);
      recorder.jobEnded();
    }
  }

  private JobClient submit(PlannedJob planned, StreamGraph graph, ClusterJob.Baseline baseline) {
    Optional<ClusterJob> recorded =
        cluster
            .remoteAddress()
            .map(
                address ->
                    new ClusterJob(
                        address, graph.getJobID().toString(), continuous, false, baseline));
    recorded.ifPresent(log::saveClusterJob);
    JobClient client = planned.submit(graph);
    recorded.map(ClusterJob::confirmed).ifPresent(log::saveClusterJob);
    return client;
  }

  private void superviseJob(
      TableJob job,
      SourceMonitor monitor,
      ForeignSources foreign,
      JobStatistics statistics,
      long resumedFrom) {
    boolean detached = false;
    try {
      if (foreign.jobEnds()) {
        awaitEnd(job.ended());
      } else if (mode == Mode.DETACHED) {
        detached = detach(job, monitor);
      } else {
        if (continuous) {
          recorder.notice(table.name() + " is running continuously.");
          ContinuousRun run =
              new ContinuousRun(table, job, monitor, () -> monitor.update(recorder));
          run.runUntilStopped(resumedFrom, recorder::isCancelled);
          run.commitAndAcknowledge();
        } else {
          awaitSettled(job, monitor, new ForeignCommit(table, foreign));
        }
        statistics.fetchFinalCounters();
        job.stop();
      }
    } finally {
      // Unless the job was detached, it must end before the lease is released.
      if (!detached) {
        job.end(log);
      }
    }
    if (!detached) {
      job.mergeSmallFiles(recorder::notice);
    }
  }

  /** Waits until a checkpoint has shown that the job works, and returns whether it still runs. */
  private boolean detach(TableJob job, SourceMonitor monitor) {
    new ContinuousRun(table, job, monitor, () -> monitor.update(recorder))
        .checkpoint(recorder::isCancelled);
    checkNotCancelled();
    recorder.notice(
        table.name()
            + " is running continuously on "
            + cluster.remoteAddress().orElseThrow()
            + " as job "
            + job.id()
            + ", until STOP STREAMING TABLE "
            + table.name()
            + ".");
    return !Jobs.await(job.ended(), Duration.ZERO);
  }

  private Configuration jobSettings(Optional<ResumePoint> resumePoint) {
    Configuration settings = new Configuration();
    settings.set(PipelineOptions.NAME, "refresh " + table.name());
    settings.set(Cluster.OUTLIVES_CLIENT, continuous);
    settings.set(
        CheckpointingOptions.CHECKPOINT_STORAGE,
        table.stateFolder() instanceof DiskLocation
            ? SyncedCheckpoints.class.getName()
            : "filesystem");
    settings.addAll(StateBackends.selfContainedCheckpoints());
    settings.set(CheckpointingOptions.CHECKPOINTS_DIRECTORY, table.stateFolder().url());
    settings.set(CheckpointingOptions.CREATE_CHECKPOINT_SUB_DIR, true);
    settings.set(
        CheckpointingOptions.EXTERNALIZED_CHECKPOINT_RETENTION,
        ExternalizedCheckpointRetention.RETAIN_ON_CANCELLATION);
    settings.set(
        StateRecoveryOptions.SAVEPOINT_IGNORE_UNCLAIMED_STATE,
        !table.definition().dropped().isEmpty());
    settings.set(StateRecoveryOptions.RESTORE_MODE, RecoveryClaimMode.NO_CLAIM);
    resumePoint.ifPresent(
        point -> settings.set(StateRecoveryOptions.SAVEPOINT_PATH, point.folder().url()));
    return settings;
  }

  /** Stores what a later full refresh must find again, while the sources still hold it. */
  private Map<String, StoredSource> noteFirstMessages(List<Transformation<?>> sinks) {
    TableDefinition definition = table.definition();
    Map<String, StoredSource> recorded = new LinkedHashMap<>(definition.sources());
    JobOperators.queues(sinks)
        .forEach(
            (identity, operator) ->
                recorded.computeIfPresent(
                    identity,
                    (key, source) ->
                        source.withStart(
                            ((QueueSource<?>) operator.getSource())
                                .replay()
                                .recordFirstMessages(source.start(), !continuous))));
    if (!recorded.equals(definition.sources())) {
      table.save(definition.withSources(recorded), table.literalSecrets());
    }
    return recorded;
  }

  private void attachSources(
      List<Transformation<?>> sinks,
      StreamGraph graph,
      SourceMonitor monitor,
      boolean resuming,
      @Nullable Duration demandInterval) {
    Map<String, StoredSource> stored = noteFirstMessages(sinks);
    JobOperators.queues(sinks)
        .forEach(
            (identity, operator) -> {
              StatusChannel channel = monitor.awaitReaders(graph, operator.getId());
              TableRun run =
                  new TableRun(
                      table.id(),
                      channel,
                      TableJob.commitLog(table),
                      !continuous,
                      FirstLoad.awaitedMatch(table, identity, resuming),
                      SourceStateFiles.of(table, identity),
                      identity,
                      flowOf(identity),
                      mode == Mode.REPLAY ? SourceStateFiles.ofReplay(table, identity) : null,
                      demandInterval);
              String start = requireNonNull(stored.get(identity), identity).start();
              JobOperators.replaceSource(
                  graph,
                  operator,
                  ((QueueSource<?>) operator.getSource()).forTable(run, start, recorder::notice),
                  WatermarkStrategy.noWatermarks());
            });
  }

  /**
   * Waits until the sources have caught up, and all that they read is committed and acknowledged.
   */
  private void awaitSettled(TableJob job, SourceMonitor monitor, ForeignCommit foreign) {
    CompletableFuture<Long> checkpointedAt = null;
    while (!(monitor.settled() && foreign.isCommitted())) {
      checkNotCancelled();
      if (monitor.caughtUp() && needsCheckpoint(checkpointedAt)) {
        checkpointedAt = job.checkpoint().thenApply(done -> System.nanoTime());
      }
      monitor.awaitPost(poll);
      // This throws if the job has failed.
      Jobs.await(job.ended(), Duration.ZERO);
      monitor.update(recorder);
    }
  }

  private void awaitEnd(CompletableFuture<?> ended) {
    while (!Jobs.await(ended, POLL)) {
      checkNotCancelled();
    }
  }

  private void checkNotCancelled() {
    table.checkLease();
    if (recorder.isCancelled()) {
      throw cancelled(table.name());
    }
  }

  /** Returns the error with which a bounded refresh ends when it is cut short. */
  public static InletException cancelled(TableName table) {
    return new InletException(
        ErrorCode.CANCELLED,
        "The refresh of " + table + " was cancelled.",
        "What it committed stays, and the next refresh goes on from there.");
  }

  private static boolean needsCheckpoint(@Nullable CompletableFuture<Long> checkpointedAt) {
    // It may fail at any moment until it is done.
    return checkpointedAt == null
        || (checkpointedAt.isDone()
            && (checkpointedAt.isCompletedExceptionally()
                || System.nanoTime() - checkpointedAt.join() > ACKNOWLEDGEMENT_TIMEOUT.toNanos()));
  }

  private String flowOf(String uid) {
    return table.definition().operators().stream()
        .filter(each -> each.uid().equals(uid))
        .map(StoredOperator::flow)
        .findAny()
        .orElse(Flow.DEFAULT);
  }
}

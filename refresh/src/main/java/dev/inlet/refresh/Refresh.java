package dev.inlet.refresh;

import static java.util.Objects.requireNonNull;

import dev.inlet.catalog.Commits;
import dev.inlet.catalog.StoredSource;
import dev.inlet.catalog.StreamingTable;
import dev.inlet.catalog.TableDefinition;
import dev.inlet.catalog.TableName;
import dev.inlet.errors.ErrorCode;
import dev.inlet.errors.InletException;
import dev.inlet.sources.QueueSource;
import dev.inlet.sources.StatusBoard;
import dev.inlet.sources.TableRun;
import java.nio.file.Path;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.stream.Stream;
import org.apache.flink.api.common.RuntimeExecutionMode;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.api.connector.source.Source;
import org.apache.flink.api.dag.Transformation;
import org.apache.flink.configuration.CheckpointingOptions;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.ExecutionOptions;
import org.apache.flink.configuration.ExternalizedCheckpointRetention;
import org.apache.flink.configuration.PipelineOptions;
import org.apache.flink.configuration.StateRecoveryOptions;
import org.apache.flink.core.execution.CheckpointingMode;
import org.apache.flink.core.execution.JobClient;
import org.apache.flink.core.execution.RecoveryClaimMode;
import org.apache.flink.core.execution.SavepointFormatType;
import org.apache.flink.streaming.api.graph.StreamGraph;
import org.apache.flink.table.data.RowData;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One run of a streaming table's job. The caller holds the table's lease. */
public final class Refresh {
  private static final Logger LOG = LoggerFactory.getLogger(Refresh.class);
  private static final Duration POLL = Duration.ofMillis(20);

  /** How long after a checkpoint to wait for its acknowledgement, before taking another. */
  private static final Duration SETTLING = Duration.ofSeconds(2);

  private final StreamingTable table;
  private final Cluster cluster;
  private final RefreshObserver observer;
  private final boolean continuous;
  private final Commits commits;
  private final Optional<Commits> quarantineCommits;
  private final SourceWatch watch = new SourceWatch();

  /** A continuous run goes on past what its sources hold, until the observer cancels it. */
  public Refresh(
      StreamingTable table, Cluster cluster, RefreshObserver observer, boolean continuous) {
    this.continuous = continuous;
    this.table = table;
    this.cluster = cluster;
    this.observer = observer;
    commits = table.commits();
    quarantineCommits = table.quarantineCommits();
  }

  /** Returns the settings that a table's job must be planned with. */
  public static Configuration planningSettings() {
    Configuration settings = new Configuration();
    settings.set(ExecutionOptions.RUNTIME_MODE, RuntimeExecutionMode.STREAMING);
    settings.set(
        CheckpointingOptions.CHECKPOINTING_CONSISTENCY_MODE, CheckpointingMode.EXACTLY_ONCE);
    settings.set(CheckpointingOptions.ENABLE_UNALIGNED, false);
    // Or Paimon's committer would pin everything chained to it to a parallelism of 1 for ever.
    settings.set(
        PipelineOptions.OPERATOR_CHAINING_CHAIN_OPERATORS_WITH_DIFFERENT_MAX_PARALLELISM, false);
    return settings;
  }

  /** Loads the table under the expectations with these names. The observer gets the counts. */
  public void run(PlannedJob planned, List<String> expectations) {
    ForeignSources foreign = new ForeignSources(planned.sinks());
    // If only one of its two tables has made the last commit, resuming refuses.
    if (commitLog().lastCommitted() == Commits.END_OF_INPUT) {
      foreign.sayAllLoaded(observer::notice);
      return;
    }
    Optional<ResumePoint> resumePoint = ResumePoint.find(table);
    resumePoint.ifPresent(state -> foreign.checkResume(state, observer::notice));

    JobOperators.assignIdentities(planned.sinks());
    Configuration settings = jobSettings(resumePoint);
    settings.addAll(foreign.jobSettings(resumePoint.isPresent(), continuous));
    StreamGraph graph = planned.toGraph(settings);
    Path runFolder = table.newRunFolder();
    attachSources(planned.sinks(), graph, runFolder);
    if (continuous) {
      foreign.attachContinuous(graph);
    } else {
      foreign.attach(graph, operator -> board(runFolder, operator), watch);
    }
    try (JobTally tally = new JobTally(table, graph.getJobID(), expectations)) {
      observer.jobBegan(tally::soFar);
      try {
        runToEnd(
            planned.submit(graph), foreign, resumePoint.map(ResumePoint::checkpointId).orElse(0L));
      } finally {
        observer.jobEnded();
      }
    }
  }

  private void runToEnd(JobClient job, ForeignSources foreign, long resumedFrom) {
    CompletableFuture<?> ended = job.getJobExecutionResult();
    try {
      if (foreign.jobEnds()) {
        awaitEnd(ended);
      } else if (continuous) {
        ContinuousRun run =
            new ContinuousRun(table, commitLog(), watch, observer, job.getJobID(), ended);
        observer.notice(table.name() + " is running continuously.");
        run.follow(resumedFrom);
        run.settle(cluster);
        stop(job, ended);
      } else {
        awaitSettled(job, ended, new ForeignCommit(table, foreign));
        stop(job, ended);
      }
    } finally {
      // The lease must outlast the job, however this ends.
      Jobs.cancelAndWait(job);
      table.confirmCheckpoint(commits.lastCheckpoint());
      ResumePoint.discardOlder(table);
    }
    mergeSmallFiles();
  }

  private void mergeSmallFiles() {
    // A commit that is still to make may merge the same files, and would then fail for ever.
    long committed = commitLog().lastCommitted();
    if (ResumePoint.newest(table).filter(state -> state.checkpointId() > committed).isEmpty()) {
      try {
        table.mergeSmallFiles();
      } catch (Exception e) {
        LOG.warn("Could not merge the small files of {}", table.name(), e);
        observer.notice(
            "The small files of " + table.name() + " were not merged; the log says why.");
      }
    }
  }

  /**
   * A message may be acknowledged only when both of the tables that it could be in have committed.
   */
  private TableRun.CommitLog commitLog() {
    List<Commits> all = Stream.concat(Stream.of(commits), quarantineCommits.stream()).toList();
    return () -> all.stream().mapToLong(Commits::lastCheckpoint).min().orElseThrow();
  }

  private Configuration jobSettings(Optional<ResumePoint> resumePoint) {
    Configuration settings = new Configuration();
    settings.set(PipelineOptions.NAME, "refresh " + table.name());
    settings.set(CheckpointingOptions.CHECKPOINT_STORAGE, "filesystem");
    settings.set(CheckpointingOptions.CHECKPOINTS_DIRECTORY, uri(table.stateFolder()));
    settings.set(CheckpointingOptions.CREATE_CHECKPOINT_SUB_DIR, true);
    settings.set(
        CheckpointingOptions.EXTERNALIZED_CHECKPOINT_RETENTION,
        ExternalizedCheckpointRetention.RETAIN_ON_CANCELLATION);
    settings.set(StateRecoveryOptions.SAVEPOINT_IGNORE_UNCLAIMED_STATE, false);
    settings.set(StateRecoveryOptions.RESTORE_MODE, RecoveryClaimMode.NO_CLAIM);
    resumePoint.ifPresent(
        point -> settings.set(StateRecoveryOptions.SAVEPOINT_PATH, uri(point.folder())));
    return settings;
  }

  private static StatusBoard board(Path runFolder, Transformation<?> source) {
    return new StatusBoard(uri(runFolder.resolve("source-" + source.getId())));
  }

  /** Stores what a later full refresh must find again, while the sources still hold it. */
  private Map<String, StoredSource> noteFirstMessages(List<Transformation<?>> sinks) {
    TableDefinition definition = table.definition();
    Map<String, StoredSource> noted = new LinkedHashMap<>(definition.sources());
    JobOperators.queues(sinks)
        .forEach(
            (identity, operator) ->
                noted.computeIfPresent(
                    identity,
                    (key, source) ->
                        source.withStart(
                            ((QueueSource) operator.getSource())
                                .noteFirstMessages(source.start(), !continuous))));
    if (!noted.equals(definition.sources())) {
      table.save(definition.withSources(noted), table.literalSecrets());
    }
    return noted;
  }

  private void attachSources(List<Transformation<?>> sinks, StreamGraph graph, Path runFolder) {
    Map<String, StoredSource> stored = noteFirstMessages(sinks);
    JobOperators.queues(sinks)
        .forEach(
            (identity, operator) -> {
              StatusBoard board = board(runFolder, operator);
              TableRun run = new TableRun(table.id(), board, commitLog(), !continuous);
              String start = requireNonNull(stored.get(identity), identity).start();
              Source<RowData, ?, ?> feeding =
                  ((QueueSource) operator.getSource()).feeding(run, start, observer::notice);
              watch.add(
                  board,
                  JobOperators.replaceSource(
                      graph, operator, feeding, WatermarkStrategy.noWatermarks()));
            });
  }

  /**
   * Waits until the sources have caught up, and all that they read is committed and acknowledged.
   */
  private void awaitSettled(JobClient job, CompletableFuture<?> ended, ForeignCommit foreign) {
    CompletableFuture<Long> checkpointedAt = null;
    while (!(watch.settled() && foreign.isMade())) {
      checkNotCancelled();
      if (watch.caughtUp() && needsAnother(checkpointedAt)) {
        checkpointedAt = cluster.checkpoint(job.getJobID()).thenApply(done -> System.nanoTime());
      }
      Jobs.await(ended, POLL);
      watch.update(observer);
    }
  }

  private void awaitEnd(CompletableFuture<?> ended) {
    while (!Jobs.await(ended, POLL)) {
      checkNotCancelled();
    }
  }

  private void checkNotCancelled() {
    if (observer.isCancelled()) {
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

  private static boolean needsAnother(@Nullable CompletableFuture<Long> checkpointedAt) {
    return checkpointedAt == null
        || checkpointedAt.isCompletedExceptionally()
        || (checkpointedAt.isDone()
            && System.nanoTime() - checkpointedAt.join() > SETTLING.toNanos());
  }

  /**
   * Stops without draining, so that open windows stay open. The savepoint has no commit pending,
   * and so resumes even after the snapshot of our last commit has expired.
   */
  private void stop(JobClient job, CompletableFuture<?> ended) {
    try {
      job.stopWithSavepoint(false, uri(table.stateFolder()), SavepointFormatType.CANONICAL).join();
      ended.join();
    } catch (CompletionException e) {
      LOG.warn(
          "{} keeps its last checkpoint, which is committed, instead of a savepoint",
          table.name(),
          e);
    }
  }

  /** Flink takes what follows the scheme as it stands, and would not undo percent-encoding. */
  private static String uri(Path path) {
    return "file://" + path;
  }
}

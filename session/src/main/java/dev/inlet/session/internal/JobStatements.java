package dev.inlet.session.internal;

import dev.inlet.errors.ErrorCode;
import dev.inlet.errors.InletException;
import dev.inlet.functions.QueryShape;
import dev.inlet.refresh.Jobs;
import dev.inlet.refresh.PlannedJob;
import dev.inlet.session.StatementResult;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.apache.flink.configuration.CheckpointingOptions;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.PipelineOptions;
import org.apache.flink.configuration.RestartStrategyOptions;
import org.apache.flink.core.execution.CheckpointingMode;
import org.apache.flink.core.execution.JobClient;
import org.apache.flink.table.api.TableResult;
import org.apache.flink.table.api.internal.ResultProvider;
import org.apache.flink.table.operations.CollectModifyOperation;
import org.apache.flink.table.operations.Operation;
import org.apache.flink.table.operations.QueryOperation;

/** Runs the statements that are Flink jobs: queries and inserts. */
final class JobStatements {
  private static final Duration POLL = Duration.ofMillis(100);

  private final Workspace workspace;
  private final Execution execution;

  JobStatements(Workspace workspace, Execution execution) {
    this.workspace = workspace;
    this.execution = execution;
  }

  /**
   * Returns the settings for a plain query, which has nothing to resume and must not repeat rows.
   */
  static Configuration querySettings() {
    Configuration settings = new Configuration();
    // With exactly-once checkpoints, Flink holds rows back until the next one completes.
    settings.set(
        CheckpointingOptions.CHECKPOINTING_CONSISTENCY_MODE, CheckpointingMode.AT_LEAST_ONCE);
    settings.set(CheckpointingOptions.CHECKPOINTING_INTERVAL, Duration.ofDays(365));
    settings.set(CheckpointingOptions.MIN_PAUSE_BETWEEN_CHECKPOINTS, Duration.ofDays(365));
    settings.set(RestartStrategyOptions.RESTART_STRATEGY, "none");
    return settings;
  }

  StatementResult query(Environment environment, QueryOperation query) {
    CollectModifyOperation collect = new CollectModifyOperation(query);
    PlannedJob planned = environment.plan(collect);
    // Flink would name the job after the SQL text.
    Configuration naming = new Configuration().set(PipelineOptions.NAME, "query");
    JobClient job = planned.submit(planned.toGraph(naming));
    ResultProvider rows = collect.getSelectResultProvider();
    rows.setJobClient(job);
    QueryResult.Traits traits =
        new QueryResult.Traits(
            QueryShape.readsStream(query), environment.lastQueryUpdates(), QueryShape.limit(query));
    return new QueryResult(
        query.getResolvedSchema().getColumns(), job, rows.toExternalIterator(), traits, execution);
  }

  /** Runs any other operation, and waits for its job if it has one. */
  StatementResult toCompletion(Environment environment, Operation operation) {
    TableResult result = environment.executeInternal(operation);
    if (result.getJobClient().isEmpty()) {
      return ListedResult.of(result);
    }
    JobClient job = result.getJobClient().get();
    CompletableFuture<?> ended = job.getJobExecutionResult();
    try {
      while (!Jobs.await(ended, POLL)) {
        if (execution.isCancelled()) {
          stop(job);
          break;
        }
      }
    } finally {
      Jobs.cancelAndWait(job);
    }
    return ListedResult.none();
  }

  /** Ends a streaming insert after one last checkpoint, so that its sinks commit what it read. */
  private void stop(JobClient job) {
    try {
      workspace
          .cluster
          .checkpoint(job.getJobID())
          .thenCompose(first -> workspace.cluster.checkpoint(job.getJobID()))
          .get(30, TimeUnit.SECONDS);
    } catch (ExecutionException | TimeoutException | InterruptedException e) {
      throw new InletException(
          ErrorCode.CANCELLED,
          "The statement was cancelled before it was done.",
          "Run it again.",
          e);
    }
  }
}

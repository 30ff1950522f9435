package dev.inlet.refresh;

import java.util.concurrent.CompletableFuture;
import org.apache.flink.api.common.JobID;
import org.apache.flink.core.execution.PipelineExecutor;

/** Where jobs run. */
public interface Cluster extends PipelineExecutor, AutoCloseable {
  /** Begins getting ready, so that this overlaps with planning. */
  void warmUp();

  /** Takes a checkpoint now. It fails until all of the job's tasks are running. */
  CompletableFuture<?> checkpoint(JobID job);

  @Override
  void close();
}

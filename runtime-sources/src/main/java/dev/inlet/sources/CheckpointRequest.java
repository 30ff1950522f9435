package dev.inlet.sources;

import dev.inlet.errors.ErrorCode;
import dev.inlet.errors.InletException;
import java.time.Duration;
import java.util.concurrent.Future;
import org.apache.flink.api.common.RuntimeExecutionMode;
import org.apache.flink.api.connector.source.SourceEvent;
import org.apache.flink.api.connector.source.SplitEnumeratorContext;
import org.apache.flink.configuration.CheckpointingOptions;
import org.apache.flink.configuration.ExecutionOptions;
import org.apache.flink.configuration.ReadableConfig;
import org.apache.flink.runtime.checkpoint.CheckpointCoordinator;
import org.apache.flink.runtime.operators.coordination.OperatorCoordinator;
import org.apache.flink.runtime.source.coordinator.SourceCoordinatorContext;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A reader's request for a checkpoint now, because it can't read on until one is committed. */
public record CheckpointRequest() implements SourceEvent {
  private static final Logger LOG = LoggerFactory.getLogger(CheckpointRequest.class);

  /** Refuses to plan a source that needs checkpoints, for the given reason, without them. */
  public static void requireCheckpointing(ReadableConfig flink, String reason) {
    // Batch mode has no checkpoints either, and is refused in words of its own.
    if (flink.get(ExecutionOptions.RUNTIME_MODE) != RuntimeExecutionMode.BATCH
        && flink
            .getOptional(CheckpointingOptions.CHECKPOINTING_INTERVAL)
            .orElse(Duration.ZERO)
            .isZero()) {
      throw new InletException(
          ErrorCode.CHECKPOINTING_REQUIRED,
          reason + ", which is turned off.",
          "Run SET 'execution.checkpointing.interval' = '30s'.");
    }
  }

  /** Triggers the checkpoint. If that can't be done, the reader just waits for the next one. */
  public void grant(SplitEnumeratorContext<?> context) {
    try {
      // The Source API has no call for this, but the coordinator behind an enumerator does.
      java.lang.reflect.Method getter =
          SourceCoordinatorContext.class.getDeclaredMethod("getCoordinatorContext");
      getter.setAccessible(true);
      CheckpointCoordinator checkpoints =
          ((OperatorCoordinator.Context) getter.invoke(context)).getCheckpointCoordinator();
      if (checkpoints != null) {
        Future<?> unused = checkpoints.triggerCheckpoint(false);
      }
    } catch (ReflectiveOperationException | IllegalArgumentException e) {
      LOG.warn("Could not trigger an early checkpoint", e);
    }
  }
}

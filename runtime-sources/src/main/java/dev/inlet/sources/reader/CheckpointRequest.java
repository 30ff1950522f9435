package dev.inlet.sources.reader;

import dev.inlet.errors.ErrorCode;
import dev.inlet.errors.InletException;
import dev.inlet.sources.flink.FlinkInternals;
import java.time.Duration;
import org.apache.flink.api.common.RuntimeExecutionMode;
import org.apache.flink.api.connector.source.SourceEvent;
import org.apache.flink.api.connector.source.SplitEnumeratorContext;
import org.apache.flink.configuration.CheckpointingOptions;
import org.apache.flink.configuration.ExecutionOptions;
import org.apache.flink.configuration.ReadableConfig;

/**
 * A reader's request for a checkpoint now.
 *
 * @param periodic whether it only stands for Flink's timer, and so obeys the minimum pause and a
 *     stop; otherwise the reader can't read on until a checkpoint is committed
 */
public record CheckpointRequest(boolean periodic) implements SourceEvent {

  /** Refuses to plan a source that needs checkpoints, for the given reason, without them. */
  public static void requireCheckpointing(ReadableConfig flink, String reason) {
    // Batch mode has no checkpoints either, and is refused with its own error.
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

  public void grant(SplitEnumeratorContext<?> context) {
    FlinkInternals.triggerCheckpoint(context, periodic);
  }
}

package dev.inlet.refresh.run;

import dev.inlet.sources.flink.QuietTasks;
import java.time.Duration;
import org.apache.flink.configuration.ExecutionOptions;
import org.apache.flink.streaming.api.graph.StreamGraph;
import org.jspecify.annotations.Nullable;

/**
 * Leaves a continuous job's checkpoints to its readers, so that an idle table makes no empty
 * snapshots.
 */
final class OnDemandCheckpoints {
  /** An idle table still commits this often, which shows that it can. */
  private static final Duration WHILE_IDLE = Duration.ofMinutes(10);

  private OnDemandCheckpoints() {}

  /** Returns the interval at which the readers are to ask, or null if Flink's timer stays. */
  static @Nullable Duration enable(StreamGraph graph) {
    Duration interval = Duration.ofMillis(graph.getCheckpointConfig().getCheckpointInterval());
    if (interval.compareTo(WHILE_IDLE) >= 0 || emitsByTheClock(graph)) {
      return null;
    }
    graph.getCheckpointConfig().setCheckpointInterval(WHILE_IDLE.toMillis());
    graph.createJobCheckpointingSettings();
    if (!graph.getJobConfiguration().contains(ExecutionOptions.BUFFER_TIMEOUT)) {
      // Rows show only at a checkpoint, which flushes the buffers. Each timeout takes a thread.
      graph
          .getStreamNodes()
          .forEach(
              node ->
                  node.getOutEdges()
                      .forEach(
                          edge ->
                              edge.setBufferTimeout(
                                  ExecutionOptions.DISABLED_NETWORK_BUFFER_TIMEOUT)));
    }
    QuietTasks.install(graph);
    return interval;
  }

  /** A reader can't know of the rows that a processing-time timer emits. */
  private static boolean emitsByTheClock(StreamGraph graph) {
    return graph.getJobConfiguration().keySet().stream()
            .anyMatch(key -> key.matches("table\\.exec\\.(emit\\..*|source\\.idle-timeout)"))
        || graph.getStreamNodes().stream()
            .anyMatch(node -> String.valueOf(node.getOperatorDescription()).contains("PROCTIME("));
  }
}

package dev.inlet.sources.flink;

import java.util.Map;
import org.apache.flink.runtime.execution.Environment;
import org.apache.flink.streaming.api.graph.StreamGraph;
import org.apache.flink.streaming.api.graph.StreamNode;
import org.apache.flink.streaming.runtime.tasks.OneInputStreamTask;
import org.apache.flink.streaming.runtime.tasks.SourceOperatorStreamTask;

/**
 * Flink's tasks, but measuring their mailbox's latency each minute. Flink has no option for that,
 * and its once a second is a fifth of what an idle table costs.
 */
public final class QuietTasks {
  private static final int LATENCY_INTERVAL_MILLIS = 60_000;
  private static final Map<Class<?>, Class<?>> REPLACEMENTS =
      Map.of(
          OneInputStreamTask.class, OneInput.class, SourceOperatorStreamTask.class, Source.class);

  private QuietTasks() {}

  public static void install(StreamGraph graph) {
    for (StreamNode node : graph.getStreamNodes()) {
      Class<?> replacement =
          node.getJobVertexClass() == null ? null : REPLACEMENTS.get(node.getJobVertexClass());
      if (replacement != null) {
        FlinkInternals.setField(node, "jobVertexClass", replacement);
      }
    }
  }

  /** Flink makes it by reflection. */
  public static final class OneInput<I, O> extends OneInputStreamTask<I, O> {
    public OneInput(Environment environment) throws Exception {
      super(environment);
      mailboxProcessor
          .getMailboxMetricsControl()
          .setLatencyMeasurementInterval(LATENCY_INTERVAL_MILLIS);
    }
  }

  /** Flink makes it by reflection. */
  public static final class Source<T> extends SourceOperatorStreamTask<T> {
    public Source(Environment environment) throws Exception {
      super(environment);
      mailboxProcessor
          .getMailboxMetricsControl()
          .setLatencyMeasurementInterval(LATENCY_INTERVAL_MILLIS);
    }
  }
}

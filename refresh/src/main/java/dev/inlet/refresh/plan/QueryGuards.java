package dev.inlet.refresh.plan;

import dev.inlet.sources.flink.FlinkInternals;
import dev.inlet.sources.reader.BadMessages;
import dev.inlet.sources.reader.QueryGuard;
import java.util.List;
import java.util.regex.Pattern;
import org.apache.flink.api.dag.Transformation;
import org.apache.flink.streaming.api.graph.StreamEdge;
import org.apache.flink.streaming.api.graph.StreamGraph;
import org.apache.flink.streaming.api.graph.StreamNode;
import org.apache.flink.streaming.api.graph.StreamingJobGraphGenerator;

/**
 * Puts a {@link QueryGuard} around the stateless operators that are chained to each source that
 * quarantines.
 */
public final class QueryGuards {
  private static final Pattern STATELESS =
      Pattern.compile(
          "(Calc|Correlate|LookupJoin|WatermarkAssigner|MiniBatchAssigner)\\b.*", Pattern.DOTALL);

  private QueryGuards() {}

  public static void install(List<Transformation<?>> sinks, StreamGraph graph) {
    JobOperators.all(sinks).stream()
        .filter(BadMessages::isSplitter)
        .forEach(splitter -> guardFrom(graph.getStreamNode(splitter.getId()), false, graph));
  }

  private static void guardFrom(StreamNode node, boolean multipliedBefore, StreamGraph graph) {
    List<StreamEdge> edges =
        node.getOutEdges().stream().filter(edge -> edge.getOutputTag() == null).toList();
    boolean multiplies =
        multipliedBefore
            || edges.size() > 1
            || node.getOperatorName().matches("(?s)(Correlate|LookupJoin).*");
    if (edges.stream()
        .allMatch(
            edge ->
                StreamingJobGraphGenerator.isChainable(edge, graph)
                    && isStateless(graph.getTargetVertex(edge)))) {
      edges.forEach(edge -> guardFrom(graph.getTargetVertex(edge), multiplies, graph));
    } else {
      FlinkInternals.replaceOperator(
          node, QueryGuard.withGate(node.getOperatorFactory(), multiplies));
    }
  }

  /** An asynchronous lookup holds its rows in state. */
  private static boolean isStateless(StreamNode node) {
    return STATELESS.matcher(node.getOperatorName()).matches()
        && !node.getOperatorFactory().getClass().getSimpleName().startsWith("Async");
  }
}

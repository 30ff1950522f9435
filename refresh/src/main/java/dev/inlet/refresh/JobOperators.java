package dev.inlet.refresh;

import dev.inlet.sources.QueueSource;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.api.connector.source.Source;
import org.apache.flink.api.dag.Transformation;
import org.apache.flink.streaming.api.graph.StreamGraph;
import org.apache.flink.streaming.api.graph.StreamNode;
import org.apache.flink.streaming.api.operators.SourceOperatorFactory;
import org.apache.flink.streaming.api.transformations.PhysicalTransformation;
import org.apache.flink.streaming.api.transformations.SourceTransformation;
import org.apache.flink.table.data.RowData;

/**
 * Gives a job's operators identities that a later plan of the same query will give them again.
 * Flink's own depend on the parallelism, and on how many plans this process has made.
 */
final class JobOperators {
  private JobOperators() {}

  /** Has a planned source's operator run another source, and returns its parallelism. */
  static int replaceSource(
      StreamGraph graph,
      SourceTransformation<?, ?, ?> operator,
      Source<RowData, ?, ?> source,
      WatermarkStrategy<RowData> watermarks) {
    SourceOperatorFactory<RowData> factory = new SourceOperatorFactory<>(source, watermarks);
    factory.setChainingStrategy(operator.getChainingStrategy());
    StreamNode node = graph.getStreamNode(operator.getId());
    node.setOperatorFactory(factory);
    return node.getParallelism();
  }

  /** Returns the sources that can feed a table, by their identity. */
  static Map<String, SourceTransformation<?, ?, ?>> queues(List<Transformation<?>> sinks) {
    Map<String, SourceTransformation<?, ?, ?>> queues = new LinkedHashMap<>();
    identities(sinks)
        .forEach(
            (identity, operator) -> {
              if (operator instanceof SourceTransformation<?, ?, ?> source
                  && source.getSource() instanceof QueueSource) {
                queues.put(identity, source);
              }
            });
    return queues;
  }

  static List<Transformation<?>> limits(List<Transformation<?>> sinks) {
    return identities(sinks).values().stream()
        .filter(operator -> kind(operator).equals("Limit"))
        .toList();
  }

  static void assignIdentities(List<Transformation<?>> sinks) {
    identities(sinks).forEach((identity, operator) -> operator.setUid(identity));
  }

  static Map<String, Transformation<?>> identities(List<Transformation<?>> sinks) {
    Map<Integer, Transformation<?>> operators = new LinkedHashMap<>();
    sinks.forEach(sink -> collect(sink, operators));
    Map<String, Integer> counts = new HashMap<>();
    Map<String, Transformation<?>> identities = new LinkedHashMap<>();
    for (Transformation<?> operator : operators.values()) {
      if (operator instanceof PhysicalTransformation) {
        String kind = kind(operator);
        identities.put(kind + " #" + counts.merge(kind, 1, Integer::sum), operator);
      }
    }
    return identities;
  }

  private static void collect(Transformation<?> operator, Map<Integer, Transformation<?>> seen) {
    if (!seen.containsKey(operator.getId())) {
      operator.getInputs().forEach(input -> collect(input, seen));
      seen.put(operator.getId(), operator);
    }
  }

  private static String kind(Transformation<?> operator) {
    if (operator instanceof SourceTransformation<?, ?, ?> source
        && source.getSource() instanceof QueueSource queue) {
      return queue.identity();
    }
    Optional<ForeignSource> foreign = ForeignSource.of(operator);
    if (foreign.isPresent()) {
      return foreign.get().identity();
    }
    // "GroupAggregate[12]" and "Writer : orders" end in parts that vary.
    return operator.getName().replaceFirst("(?s)\\s*[\\[(:].*", "");
  }
}

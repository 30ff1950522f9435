package dev.inlet.refresh.plan;

import dev.inlet.catalog.table.StoredOperator;
import dev.inlet.sources.flink.FlinkInternals;
import dev.inlet.sources.flink.LateRowCatcher;
import dev.inlet.sources.reader.BadMessages;
import dev.inlet.sources.reader.QuarantinedMessage;
import java.util.List;
import java.util.Map;
import org.apache.flink.api.dag.Transformation;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.graph.StreamGraph;
import org.apache.flink.streaming.api.graph.StreamNode;
import org.apache.flink.streaming.api.transformations.SideOutputTransformation;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.runtime.typeutils.InternalTypeInfo;
import org.apache.flink.util.OutputTag;

/** Quarantines the rows that windows would drop. */
public final class LateRows {
  private static final OutputTag<RowData> LATE =
      new OutputTag<>("late", BadMessages.QUARANTINED.getTypeInfo());

  private LateRows() {}

  /** Returns the late rows of each operator that {@code rows} comes from. */
  static List<DataStream<RowData>> upstreamOf(DataStream<RowData> rows) {
    return JobOperators.all(List.of(rows.getTransformation())).stream()
        .filter(
            operator ->
                !operator.getInputs().isEmpty()
                    && JobOperators.kind(operator).matches(".*Window.*|OverAggregate|Match"))
        .map(
            operator ->
                new DataStream<>(
                    rows.getExecutionEnvironment(), new SideOutputTransformation<>(operator, LATE)))
        .toList();
  }

  /** Makes those operators emit them. */
  public static void install(
      List<Transformation<?>> sinks, StreamGraph graph, List<StoredOperator> stored) {
    for (Transformation<?> operator : JobOperators.all(sinks)) {
      StreamNode node = graph.getStreamNode(operator.getId());
      if (node != null
          && node.getOutEdges().stream().anyMatch(edge -> LATE.equals(edge.getOutputTag()))) {
        RowJson[] json =
            operator.getInputs().stream()
                .map(
                    input -> new RowJson(((InternalTypeInfo<?>) input.getOutputType()).toRowType()))
                .toArray(RowJson[]::new);
        String kind = JobOperators.kind(operator);
        String flow =
            stored.stream()
                .filter(each -> each.uid().equals(operator.getUid()))
                .map(StoredOperator::flow)
                .findAny()
                .orElse("");
        FlinkInternals.replaceOperator(
            node,
            new LateRowCatcher<>(
                node.getOperatorFactory(),
                LATE,
                (input, row) ->
                    QuarantinedMessage.ofRow(
                            json[input].of(row), kind, Map.of(QuarantinedMessage.LATE, "true"))
                        .toRow(flow, "the row is late: the watermark had passed it")));
      }
    }
  }
}

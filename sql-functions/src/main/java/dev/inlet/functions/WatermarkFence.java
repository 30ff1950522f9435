package dev.inlet.functions;

import java.util.List;
import org.apache.calcite.plan.RelTraitSet;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.SingleRel;
import org.apache.calcite.rel.core.Calc;
import org.apache.flink.table.planner.plan.nodes.calcite.WatermarkAssigner;

/**
 * Stands between a watermark and a filter below it while Flink moves watermarks into sources. In
 * the source, the rows that the filter drops would advance the watermark too.
 */
final class WatermarkFence extends SingleRel {
  private WatermarkFence(RelNode input) {
    super(input.getCluster(), input.getTraitSet(), input);
  }

  static RelNode raise(RelNode node) {
    List<RelNode> inputs = node.getInputs().stream().map(WatermarkFence::raise).toList();
    if (node instanceof WatermarkAssigner
        && inputs.get(0) instanceof Calc calc
        && calc.getProgram().getCondition() != null) {
      return withInputs(node, List.of(new WatermarkFence(calc)));
    }
    return withInputs(node, inputs);
  }

  static RelNode remove(RelNode node) {
    List<RelNode> inputs = node.getInputs().stream().map(WatermarkFence::remove).toList();
    return node instanceof WatermarkFence ? inputs.get(0) : withInputs(node, inputs);
  }

  private static RelNode withInputs(RelNode node, List<RelNode> inputs) {
    return inputs.equals(node.getInputs()) ? node : node.copy(node.getTraitSet(), inputs);
  }

  @Override
  public RelNode copy(RelTraitSet traits, List<RelNode> inputs) {
    return new WatermarkFence(sole(inputs));
  }
}

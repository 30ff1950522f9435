package dev.inlet.functions;

import java.util.function.Consumer;
import java.util.function.Function;
import org.apache.calcite.plan.hep.HepPlanner;
import org.apache.calcite.plan.hep.HepProgram;
import org.apache.calcite.rel.RelNode;
import org.apache.flink.configuration.ReadableConfig;
import org.apache.flink.table.planner.plan.optimize.program.FlinkChainedProgram;
import org.apache.flink.table.planner.plan.optimize.program.FlinkOptimizeContext;
import org.apache.flink.table.planner.plan.optimize.program.FlinkStreamProgram;

/**
 * Flink's optimizer program with {@link ReadToScanRule} in it. Flink's part depends on settings, so
 * it is built at each use.
 */
final class ReadProgram<C extends FlinkOptimizeContext> extends FlinkChainedProgram<C> {
  private final Function<ReadableConfig, FlinkChainedProgram<C>> flinkProgram;
  private final Consumer<RelNode> onOptimized;

  ReadProgram(
      Function<ReadableConfig, FlinkChainedProgram<C>> flinkProgram,
      Consumer<RelNode> onOptimized) {
    this.flinkProgram = flinkProgram;
    this.onOptimized = onOptimized;
  }

  @Override
  public RelNode optimize(RelNode root, C context) {
    FlinkChainedProgram<C> program = flinkProgram.apply(context.getTableConfig());
    program.addFirst("read_to_scan", (node, unused) -> toScans(node));
    // Calls in IN and EXISTS become visible only when those have been turned into joins.
    program.addBefore(
        FlinkStreamProgram.TEMPORAL_JOIN_REWRITE(),
        "read_to_scan_in_subqueries",
        (node, unused) -> toScans(node));
    RelNode optimized = program.optimize(root, context);
    onOptimized.accept(optimized);
    return optimized;
  }

  private static RelNode toScans(RelNode root) {
    HepPlanner planner =
        new HepPlanner(
            HepProgram.builder().addRuleInstance(new ReadToScanRule()).build(),
            root.getCluster().getPlanner().getContext());
    planner.setRoot(root);
    return planner.findBestExp();
  }
}

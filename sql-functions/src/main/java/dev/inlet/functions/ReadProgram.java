package dev.inlet.functions;

import dev.inlet.functions.read.QueryFunctionRule;
import dev.inlet.functions.read.ReadToScanRule;
import dev.inlet.functions.read.WatermarkPushDownBarrier;
import dev.inlet.functions.rule.CorrelatedSubqueries;
import dev.inlet.functions.rule.LookupRule;
import dev.inlet.functions.rule.MovedHashKeys;
import dev.inlet.functions.rule.OnePhaseWindows;
import dev.inlet.functions.rule.OrToInRewriter;
import dev.inlet.functions.rule.RankBoundCheck;
import dev.inlet.functions.rule.RankChangelogInference;
import dev.inlet.functions.rule.ScanFilters;
import dev.inlet.functions.rule.SeparateScans;
import dev.inlet.functions.rule.SeparateWindows;
import dev.inlet.functions.rule.SubqueryForms;
import dev.inlet.functions.rule.SubqueryScopes;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import org.apache.calcite.plan.RelOptRule;
import org.apache.calcite.plan.hep.HepPlanner;
import org.apache.calcite.plan.hep.HepProgram;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.core.Sort;
import org.apache.calcite.rel.rules.CoreRules;
import org.apache.calcite.tools.RuleSets;
import org.apache.flink.configuration.ConfigOption;
import org.apache.flink.configuration.ConfigOptions;
import org.apache.flink.configuration.ReadableConfig;
import org.apache.flink.table.planner.plan.optimize.program.FlinkBatchProgram;
import org.apache.flink.table.planner.plan.optimize.program.FlinkChainedProgram;
import org.apache.flink.table.planner.plan.optimize.program.FlinkOptimizeContext;
import org.apache.flink.table.planner.plan.optimize.program.FlinkOptimizeProgram;
import org.apache.flink.table.planner.plan.optimize.program.FlinkStreamProgram;
import org.apache.flink.table.planner.utils.ShortcutUtils;

/**
 * Flink's optimizer program with Inlet's rules in it. Flink's part depends on settings, so it is
 * built at each use.
 */
final class ReadProgram<C extends FlinkOptimizeContext> extends FlinkChainedProgram<C> {
  /** Stored with a table of release 0.1.0 whose state fits only Flink's plan of its subqueries. */
  private static final ConfigOption<Boolean> UNCORRECTED_SUBQUERIES =
      ConfigOptions.key("inlet.subqueries.uncorrected").booleanType().defaultValue(false);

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
    if (!context.getTableConfig().get(UNCORRECTED_SUBQUERIES)) {
      addSubquerySteps(program);
    }
    program.addFirst("value_lists", (node, unused) -> OrToInRewriter.merge(node));
    program.addFirst("read_to_scan", (node, unused) -> toScans(node));
    // Calls in IN and EXISTS become visible only when those have been turned into joins.
    program.addBefore(
        FlinkStreamProgram.TEMPORAL_JOIN_REWRITE(),
        "read_to_scan_in_subqueries",
        (node, unused) -> toScans(node));

    program.addBefore(
        FlinkStreamProgram.PREDICATE_PUSHDOWN(),
        "withhold_filters",
        (node, unused) -> ScanFilters.blockFlinkPushDown(node));
    program.addBefore(
        FlinkStreamProgram.PROJECT_REWRITE(),
        "offer_filters",
        (node, unused) -> ScanFilters.pushDown(node));
    if (ShortcutUtils.unwrapContext(root).isBatchMode()) {
      addBatchSteps(program, root);
    } else {
      addStreamSteps(program);
    }
    RelNode optimized = program.optimize(root, context);
    onOptimized.accept(optimized);
    return SeparateScans.rewrite(OnePhaseWindows.rewrite(optimized));
  }

  private void addSubquerySteps(FlinkChainedProgram<C> program) {
    program.addFirst(
        "avoid_semi_joins", (node, unused) -> apply(node, CorrelatedSubqueries.AVOID_SEMI_JOIN));
    program.addFirst(
        "subquery_scopes", (node, unused) -> SubqueryScopes.bind(SubqueryForms.rewrite(node)));
    program.addBefore(
        FlinkStreamProgram.DECORRELATE(),
        "unnest_subqueries",
        (node, unused) -> CorrelatedSubqueries.unnest(node));
  }

  private void addBatchSteps(FlinkChainedProgram<C> program, RelNode root) {
    program.addBefore(
        FlinkBatchProgram.PHYSICAL(),
        "separate_windows",
        (node, unused) -> SeparateWindows.rewrite(node));
    program.addLast("moved_hash_keys", (node, unused) -> MovedHashKeys.rewrite(node));
    if (sortsBelowProjection(root)) {
      // Where the projection then turns out to change nothing, that rule loses the order.
      program
          .getFlinkRuleSetProgram(FlinkBatchProgram.LOGICAL())
          .get()
          .remove(RuleSets.ofList(CoreRules.SORT_PROJECT_TRANSPOSE));
    }
  }

  private static boolean sortsBelowProjection(RelNode node) {
    return node.getInputs().size() == 1
        && ((node instanceof Project && node.getInput(0) instanceof Sort sort)
            ? sort.fetch == null
            : sortsBelowProjection(node.getInput(0)));
  }

  private void addStreamSteps(FlinkChainedProgram<C> program) {
    program.addBefore(
        FlinkStreamProgram.PREDICATE_PUSHDOWN(),
        "lookups",
        (node, unused) -> apply(node, new LookupRule()));
    // An equality in WHERE has become the join's own condition only by then.
    List<String> steps = program.getProgramNames();
    program.addBefore(
        steps.get(steps.indexOf(FlinkStreamProgram.PREDICATE_PUSHDOWN()) + 1),
        "lookups_by_where",
        (node, unused) -> apply(node, new LookupRule()));
    program.addBefore(
        FlinkStreamProgram.LOGICAL_REWRITE(),
        "check_rank_bounds",
        (node, unused) -> RankBoundCheck.check(node));
    program.addBefore(
        FlinkStreamProgram.LOGICAL_REWRITE(),
        "raise_watermark_fences",
        (node, unused) -> WatermarkPushDownBarrier.insert(node));
    program.addBefore(
        FlinkStreamProgram.TIME_INDICATOR(),
        "remove_watermark_fences",
        (node, unused) -> WatermarkPushDownBarrier.remove(node));
    FlinkOptimizeProgram<C> inference = program.remove(FlinkStreamProgram.PHYSICAL_REWRITE()).get();
    program.addLast(
        FlinkStreamProgram.PHYSICAL_REWRITE(),
        (node, context) ->
            RankChangelogInference.inferChangelogMode(
                node, plan -> inference.optimize(plan, context)));
  }

  private static RelNode toScans(RelNode root) {
    return apply(root, new ReadToScanRule(), new QueryFunctionRule());
  }

  private static RelNode apply(RelNode root, RelOptRule... rules) {
    HepPlanner planner =
        new HepPlanner(
            HepProgram.builder().addRuleCollection(List.of(rules)).build(),
            root.getCluster().getPlanner().getContext());
    planner.setRoot(root);
    return planner.findBestExp();
  }
}

package dev.inlet.functions.rule;

import dev.inlet.functions.read.Plans;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Window;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexShuttle;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.SqlAggFunction;
import org.apache.calcite.sql.SqlKind;
import org.apache.flink.table.planner.plan.nodes.logical.FlinkLogicalOverAggregate;

/**
 * Computes one after another the window functions that Flink's batch mode gets wrong together.
 * After another window, it takes the wrong constant for the offset of LAG and LEAD. After another
 * ranking, CUME_DIST leaves out a row's peers.
 */
public final class SeparateWindows {
  private SeparateWindows() {}

  public static RelNode rewrite(RelNode plan) {
    return Plans.rewrite(
        plan,
        node ->
            node instanceof FlinkLogicalOverAggregate window && isAffected(window)
                ? split(window)
                : node);
  }

  private static boolean isAffected(Window window) {
    return window.groups.stream()
        .anyMatch(
            group ->
                group.aggCalls.stream()
                    .anyMatch(
                        call ->
                            call.isA(Set.of(SqlKind.LAG, SqlKind.LEAD))
                                ? call.getOperands().size() > 1 && window.groups.size() > 1
                                : call.isA(SqlKind.CUME_DIST) && group.aggCalls.size() > 1));
  }

  private static RelNode split(Window window) {
    RelNode rows = window.getInput();
    for (Window.Group group : window.groups) {
      boolean singly = group.aggCalls.stream().anyMatch(call -> call.isA(SqlKind.CUME_DIST));
      int step = singly ? 1 : group.aggCalls.size();
      for (int i = 0; i < group.aggCalls.size(); i += step) {
        rows = add(rows, window, group, group.aggCalls.subList(i, i + step));
      }
    }
    return rows;
  }

  private static RelNode add(
      RelNode rows, Window window, Window.Group group, List<Window.RexWinAggCall> calls) {
    int inputs = window.getInput().getRowType().getFieldCount();
    int width = rows.getRowType().getFieldCount();
    // A window's constants are numbered after its input's columns.
    RexShuttle renumber =
        new RexShuttle() {
          @Override
          public RexNode visitInputRef(RexInputRef column) {
            return RexUtil.shift(column, inputs, width - inputs);
          }
        };
    List<Window.RexWinAggCall> renumbered = new ArrayList<>();
    for (Window.RexWinAggCall call : calls) {
      renumbered.add(
          new Window.RexWinAggCall(
              (SqlAggFunction) call.getOperator(),
              call.getType(),
              renumber.visitList(call.getOperands()),
              renumbered.size(),
              call.distinct,
              call.ignoreNulls));
    }
    return new FlinkLogicalOverAggregate(
        window.getCluster(),
        window.getTraitSet(),
        rows,
        window.constants,
        window
            .getCluster()
            .getTypeFactory()
            .createStructType(window.getRowType().getFieldList().subList(0, width + calls.size())),
        List.of(
            new Window.Group(
                group.keys,
                group.isRows,
                group.lowerBound.accept(renumber),
                group.upperBound.accept(renumber),
                group.orderKeys,
                renumbered)));
  }
}

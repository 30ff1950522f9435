package dev.inlet.functions;

import java.math.BigDecimal;
import java.util.List;
import org.apache.calcite.avatica.util.TimeUnit;
import org.apache.calcite.plan.RelOptRule;
import org.apache.calcite.plan.RelOptRuleCall;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.logical.LogicalTableFunctionScan;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlIntervalQualifier;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.flink.table.planner.plan.nodes.calcite.LogicalWatermarkAssigner;
import org.apache.flink.table.planner.utils.ShortcutUtils;

/** Turns a WATERMARK clause into Flink's assigner, which Flink moves into a source where it can. */
@SuppressWarnings("deprecation") // The newer way to state a rule needs a code generator.
final class WatermarkRule extends RelOptRule {
  WatermarkRule() {
    super(operand(LogicalTableFunctionScan.class, any()), "WatermarkRule");
  }

  @Override
  public boolean matches(RelOptRuleCall call) {
    return call.<LogicalTableFunctionScan>rel(0).getCall() instanceof RexCall function
        && function.getOperator() instanceof WatermarkOperator;
  }

  @Override
  public void onMatch(RelOptRuleCall call) {
    LogicalTableFunctionScan clause = call.rel(0);
    RelNode input = clause.getInput(0);
    if (ShortcutUtils.unwrapContext(clause).isBatchMode()) {
      call.transformTo(input);
      return;
    }
    List<RexNode> operands = ((RexCall) clause.getCall()).getOperands();
    int column =
        clause.getRowType().getFieldNames().indexOf(RexLiteral.stringValue(operands.get(1)));
    RexBuilder rex = clause.getCluster().getRexBuilder();
    RexNode delay =
        rex.makeIntervalLiteral(
            ((RexLiteral) operands.get(2)).getValueAs(BigDecimal.class),
            new SqlIntervalQualifier(TimeUnit.SECOND, null, SqlParserPos.ZERO));
    RexNode watermark =
        rex.makeCall(SqlStdOperatorTable.MINUS, rex.makeInputRef(input, column), delay);
    call.transformTo(
        LogicalWatermarkAssigner.create(clause.getCluster(), input, List.of(), column, watermark));
  }
}

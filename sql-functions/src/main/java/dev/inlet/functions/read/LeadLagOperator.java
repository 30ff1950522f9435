package dev.inlet.functions.read;

import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlOperator;
import org.apache.calcite.sql.SqlOperatorBinding;
import org.apache.calcite.sql.fun.SqlLeadLagAggFunction;

/**
 * LEAD and LAG with a result that may be NULL if their value may. Calcite's have none if their
 * default has none, so a NULL in the other row would come out as -1.
 */
final class LeadLagOperator extends SqlLeadLagAggFunction {
  private static final SqlOperator LEAD = new LeadLagOperator(SqlKind.LEAD);
  private static final SqlOperator LAG = new LeadLagOperator(SqlKind.LAG);

  private LeadLagOperator(SqlKind kind) {
    super(kind);
  }

  /** Returns the operator to use in the place of one of Flink's. */
  static SqlOperator replacing(SqlOperator found) {
    return found instanceof SqlLeadLagAggFunction
        ? (found.getKind() == SqlKind.LEAD ? LEAD : LAG)
        : found;
  }

  @Override
  public RelDataType inferReturnType(SqlOperatorBinding call) {
    RelDataType type = super.inferReturnType(call);
    return call.getTypeFactory()
        .createTypeWithNullability(type, type.isNullable() || call.getOperandType(0).isNullable());
  }
}

package dev.inlet.functions.rule;

import dev.inlet.functions.read.Plans;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexShuttle;
import org.apache.calcite.rex.RexSubQuery;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.fun.SqlQuantifyOperator;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;

/**
 * Rewrites {@code x <> ANY (q)}, and so {@code = ALL}, to {@code x < ANY (q) OR x > ANY (q)}.
 * Flink's own plan takes any columns named c and d for its counts, and misses a NULL if the
 * subquery is correlated.
 */
public final class NotEqualAny {
  private NotEqualAny() {}

  public static RelNode rewrite(RelNode plan) {
    RexShuttle shuttle =
        new RexShuttle() {
          @Override
          public RexNode visitSubQuery(RexSubQuery written) {
            RelNode rows = rewrite(written.rel);
            RexSubQuery subquery =
                (RexSubQuery)
                    super.visitSubQuery(rows == written.rel ? written : written.clone(rows));
            return subquery.getOperator() instanceof SqlQuantifyOperator any
                    && any.comparisonKind == SqlKind.NOT_EQUALS
                ? plan.getCluster()
                    .getRexBuilder()
                    .makeCall(
                        SqlStdOperatorTable.OR,
                        RexSubQuery.some(rows, subquery.operands, SqlStdOperatorTable.SOME_LT),
                        RexSubQuery.some(rows, subquery.operands, SqlStdOperatorTable.SOME_GT))
                : subquery;
          }
        };
    return Plans.rewrite(plan, node -> node.accept(shuttle));
  }
}

package dev.inlet.functions;

import java.util.List;
import java.util.Optional;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.apache.calcite.util.ImmutableBitSet;

/**
 * An equality in a join's condition by which the right side can be looked up.
 *
 * @param value an expression over the left side
 * @param column a stored column, as it stands below the right side's top projection
 */
record LookupKey(RexNode value, RexInputRef column) {
  static Optional<LookupKey> of(RexNode condition, int leftWidth, Project right) {
    if (!condition.isA(SqlKind.EQUALS)) {
      return Optional.empty();
    }
    List<RexNode> sides = ((RexCall) condition).getOperands();
    return of(sides.get(0), sides.get(1), leftWidth, right)
        .or(() -> of(sides.get(1), sides.get(0), leftWidth, right));
  }

  private static Optional<LookupKey> of(RexNode value, RexNode key, int leftWidth, Project right) {
    ImmutableBitSet valueInputs = RelOptUtil.InputFinder.bits(value);
    if (valueInputs.isEmpty()
        || valueInputs.length() > leftWidth
        || !(unwidened(key) instanceof RexInputRef joined && joined.getIndex() >= leftWidth)) {
      return Optional.empty();
    }
    return unwidened(right.getProjects().get(joined.getIndex() - leftWidth))
                instanceof RexInputRef column
            && isStored(right.getInput().stripped(), column.getIndex())
        ? Optional.of(new LookupKey(value, column)).filter(LookupKey::isComparable)
        : Optional.empty();
  }

  /** Validation casts the narrower side of a comparison. */
  private static RexNode unwidened(RexNode node) {
    return RexUtil.isLosslessCast(node) ? ((RexCall) node).getOperands().get(0) : node;
  }

  private static boolean isStored(RelNode node, int column) {
    if (node instanceof Project project) {
      return project.getProjects().get(column) instanceof RexInputRef input
          && isStored(project.getInput().stripped(), input.getIndex());
    }
    return !(node instanceof Filter filter) || isStored(filter.getInput().stripped(), column);
  }

  private boolean isComparable() {
    return !needsCast()
        || (SqlTypeUtil.isIntType(value.getType()) && SqlTypeUtil.isIntType(column.getType()));
  }

  private boolean needsCast() {
    return !(SqlTypeUtil.isCharacter(value.getType()) && SqlTypeUtil.isCharacter(column.getType()))
        && (value.getType().getSqlTypeName() != column.getType().getSqlTypeName()
            || value.getType().getPrecision() != column.getType().getPrecision()
            || value.getType().getScale() != column.getType().getScale());
  }

  /** Returns the value in the column's own type, which a lookup demands. */
  RexNode probe(RexBuilder rex) {
    return needsCast()
        ? rex.makeCast(
            rex.getTypeFactory()
                .createTypeWithNullability(column.getType(), value.getType().isNullable()),
            value)
        : value;
  }

  /** Returns what must hold, given where the probe and the column stand in the join. */
  List<RexNode> conditions(RexBuilder rex, int probeIndex, int columnIndex) {
    RexNode key = rex.makeInputRef(column.getType(), columnIndex);
    RexNode found =
        rex.makeCall(
            SqlStdOperatorTable.EQUALS, rex.makeInputRef(probe(rex).getType(), probeIndex), key);
    // A narrowing cast wraps around. An equality that checked for it would be taken for a key.
    return needsCast()
        ? List.of(
            found,
            rex.makeCall(SqlStdOperatorTable.LESS_THAN_OR_EQUAL, value, key),
            rex.makeCall(SqlStdOperatorTable.GREATER_THAN_OR_EQUAL, value, key))
        : List.of(found);
  }
}

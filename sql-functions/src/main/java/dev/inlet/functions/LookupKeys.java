package dev.inlet.functions;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.apache.calcite.tools.RelBuilder;
import org.apache.flink.table.planner.calcite.FlinkTypeFactory;
import org.apache.flink.table.runtime.types.PlannerTypeUtils;

/** Gives a join the keys that a lookup needs: stored columns, each equal to a value of its type. */
final class LookupKeys {
  private LookupKeys() {}

  /** Returns the join with its right side passed through {@code asLookup}, if it has such a key. */
  static Optional<RelNode> align(Join join, RelBuilder builder, UnaryOperator<RelNode> asLookup) {
    List<Integer> leftKeys = new ArrayList<>();
    List<Integer> rightKeys = new ArrayList<>();
    List<Boolean> dropsNulls = new ArrayList<>();
    RexNode rest =
        RelOptUtil.splitJoinCondition(
            join.getLeft(), join.getRight(), join.getCondition(), leftKeys, rightKeys, dropsNulls);
    if (dropsNulls.contains(false)
        || rightKeys.stream().noneMatch(key -> isStoredColumn(join.getRight().stripped(), key))) {
      return Optional.empty();
    }
    RexBuilder rex = builder.getRexBuilder();
    int width = join.getLeft().getRowType().getFieldCount();
    int keys = leftKeys.size();
    List<RexNode> probes = new ArrayList<>();
    List<RexNode> conditions = new ArrayList<>(List.of(RexUtil.shift(rest, width, keys)));
    for (int i = 0; i < keys; i++) {
      RexNode value = rex.makeInputRef(join.getLeft(), leftKeys.get(i));
      RelDataType keyType = rex.makeInputRef(join.getRight(), rightKeys.get(i)).getType();
      RexNode key = rex.makeInputRef(keyType, width + keys + rightKeys.get(i));
      RexNode probe = value;
      if (!PlannerTypeUtils.isInteroperable(
          FlinkTypeFactory.toLogicalType(value.getType()),
          FlinkTypeFactory.toLogicalType(keyType))) {
        if (!SqlTypeUtil.isIntType(value.getType()) || !SqlTypeUtil.isIntType(keyType)) {
          return Optional.empty();
        }
        probe =
            rex.makeCast(
                builder
                    .getTypeFactory()
                    .createTypeWithNullability(keyType, value.getType().isNullable()),
                value);
        // A narrowing cast wraps around. An equality here would be taken for another key.
        conditions.add(rex.makeCall(SqlStdOperatorTable.LESS_THAN_OR_EQUAL, value, key));
        conditions.add(rex.makeCall(SqlStdOperatorTable.GREATER_THAN_OR_EQUAL, value, key));
      }
      probes.add(probe);
      conditions.add(
          rex.makeCall(
              SqlStdOperatorTable.EQUALS, rex.makeInputRef(probe.getType(), width + i), key));
    }
    RelNode probing = builder.push(join.getLeft()).projectPlus(probes).build();
    builder.push(
        join.copy(
            join.getTraitSet(),
            RexUtil.composeConjunction(rex, conditions),
            probing,
            asLookup.apply(join.getRight()),
            join.getJoinType(),
            join.isSemiJoinDone()));
    List<RexNode> columns = new ArrayList<>(builder.fields());
    columns.subList(width, width + keys).clear();
    return Optional.of(builder.project(columns, join.getRowType().getFieldNames()).build());
  }

  private static boolean isStoredColumn(RelNode node, int column) {
    if (node instanceof Project project) {
      return project.getProjects().get(column) instanceof RexInputRef input
          && isStoredColumn(project.getInput().stripped(), input.getIndex());
    }
    return !(node instanceof Filter filter) || isStoredColumn(filter.getInput().stripped(), column);
  }
}

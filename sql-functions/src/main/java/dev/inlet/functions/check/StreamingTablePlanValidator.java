package dev.inlet.functions.check;

import static java.util.Objects.requireNonNullElse;

import dev.inlet.errors.ErrorCode;
import dev.inlet.errors.InletException;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Calc;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rel.core.TableScan;
import org.apache.calcite.rel.core.Union;
import org.apache.calcite.util.ImmutableBitSet;
import org.apache.flink.table.planner.plan.metadata.FlinkRelMetadataQuery;
import org.apache.flink.table.planner.plan.nodes.calcite.WatermarkAssigner;
import org.apache.flink.table.planner.plan.nodes.physical.stream.StreamPhysicalCalc;
import org.apache.flink.table.planner.plan.nodes.physical.stream.StreamPhysicalGroupWindowAggregateBase;
import org.apache.flink.table.planner.plan.nodes.physical.stream.StreamPhysicalJoin;
import org.apache.flink.table.planner.plan.nodes.physical.stream.StreamPhysicalLookupJoin;
import org.apache.flink.table.planner.plan.nodes.physical.stream.StreamPhysicalMiniBatchAssigner;
import org.apache.flink.table.planner.plan.nodes.physical.stream.StreamPhysicalMultiJoin;
import org.apache.flink.table.planner.plan.nodes.physical.stream.StreamPhysicalRel;
import org.apache.flink.table.planner.plan.nodes.physical.stream.StreamPhysicalTemporalSort;
import org.apache.flink.table.planner.plan.schema.TableSourceTable;
import org.apache.flink.table.planner.plan.utils.ChangelogPlanUtils;
import org.apache.flink.table.planner.plan.utils.FlinkRexUtil;

/** Refuses the plans that Flink accepts, but that would give a streaming table wrong rows. */
public final class StreamingTablePlanValidator {
  private StreamingTablePlanValidator() {}

  public static void check(RelNode sink, List<String> columns, List<String> primaryKey) {
    checkResumable(sink);
    StreamPhysicalRel query = (StreamPhysicalRel) sink.getInput(0);
    if (!ChangelogPlanUtils.isInsertOnly(query)) {
      checkKey(query, columns, primaryKey);
    }
  }

  /** Returns what the user should know of a new table whose rows are right only on a condition. */
  public static Stream<String> warnings(RelNode node) {
    Stream<String> own = Stream.empty();
    if (node instanceof StreamPhysicalLookupJoin lookup
        && !ChangelogPlanUtils.inputInsertOnly(lookup)) {
      own =
          Stream.of(
              "Warning: this query looks up rows that get updated or deleted, and looks each old"
                  + " version up again. If the looked-up row has changed by then, the table keeps a"
                  + " stale row or total. Write STREAM before that table to follow its changes.");
    } else if (node instanceof StreamPhysicalCalc calc
        && !ChangelogPlanUtils.inputInsertOnly(calc)
        && calc.getProgram().getCondition() != null
        && FlinkRexUtil.getNonDeterministicCallName(
                calc.getProgram().expandLocalRef(calc.getProgram().getCondition()))
            .isPresent()) {
      own =
          Stream.of(
              "Warning: this query filters rows that get updated or deleted by the clock or by"
                  + " chance. An old version may then be judged differently, and stay in the table."
                  + " Filter in a view over the table instead.");
    } else if (node instanceof StreamPhysicalTemporalSort) {
      own = Stream.of("Warning: ORDER BY on event time drops late rows, and can't count them.");
    }
    return Stream.concat(
        own, node.getInputs().stream().flatMap(StreamingTablePlanValidator::warnings));
  }

  /** A delete may carry only its key, as PostgreSQL's do by default, and a filter would drop it. */
  private static void checkNoFilter(RelNode node) {
    if ((node instanceof Calc calc && calc.getProgram().getCondition() != null)
        || (node instanceof StreamPhysicalLookupJoin lookup
            && lookup.joinType() == JoinRelType.INNER)) {
      throw new InletException(
          ErrorCode.UPDATING_QUERY,
          "A WHERE or an inner join would drop those deletes of this format that carry only their"
              + " key.",
          "Filter with CONSTRAINT name EXPECT (condition) ON VIOLATION DROP ROW, which lets deletes"
              + " through, and use LEFT JOIN.");
    }
    node.getInputs().forEach(StreamingTablePlanValidator::checkNoFilter);
  }

  private static void checkResumable(RelNode node) {
    if (node instanceof StreamPhysicalGroupWindowAggregateBase) {
      throw new InletException(
          ErrorCode.QUERY_NOT_RESUMABLE,
          "A window in GROUP BY forgets its watermark between refreshes, and would emit a closed"
              + " window again.",
          "Use the window table function: FROM TUMBLE(TABLE input, DESCRIPTOR(ts), INTERVAL '1'"
              + " MINUTE) GROUP BY window_start, window_end.");
    }
    if ((node instanceof StreamPhysicalJoin || node instanceof StreamPhysicalMultiJoin)
        && node.getInputs().stream().anyMatch(StreamingTablePlanValidator::readsSnapshot)) {
      throw new InletException(
          ErrorCode.QUERY_NOT_RESUMABLE,
          "This join would keep the rows that its table has now for ever, since it can't look them"
              + " up.",
          "Join the table itself, with JOIN or LEFT JOIN on an equality, and filter or aggregate"
              + " afterwards; or follow it with STREAM.");
    }
    node.getInputs().forEach(StreamingTablePlanValidator::checkResumable);
  }

  /**
   * Whether a join input reads a table's current snapshot. A table marked STREAM does not count,
   * since it is loaded once on purpose.
   */
  private static boolean readsSnapshot(RelNode side) {
    if (side instanceof TableScan scan) {
      TableSourceTable table = scan.getTable().unwrap(TableSourceTable.class);
      return table != null && !table.contextResolvedTable().isAnonymous();
    }
    return side.getInputs().stream().anyMatch(StreamingTablePlanValidator::readsSnapshot);
  }

  /** Returns the sets of columns that tell an updating query's rows apart, the smallest first. */
  public static List<List<String>> keysOf(RelNode query, List<String> columns) {
    Set<ImmutableBitSet> found =
        FlinkRelMetadataQuery.reuseOrCreate(query.getCluster().getMetadataQuery())
            .getUpsertKeys(query);
    return requireNonNullElse(found, Set.<ImmutableBitSet>of()).stream()
        .filter(key -> key.length() <= columns.size())
        .map(key -> key.asList().stream().map(columns::get).toList())
        .sorted(Comparator.comparing(List<String>::size).thenComparing(Object::toString))
        .toList();
  }

  private static void checkKey(RelNode query, List<String> columns, List<String> primaryKey) {
    List<List<String>> keys = keysOf(query, columns);
    if (!primaryKey.isEmpty() && keys.stream().anyMatch(primaryKey::containsAll)) {
      return;
    }
    if (isKeylessChangelog(query)) {
      if (!primaryKey.isEmpty()) {
        checkNoFilter(query);
        return;
      }
      throw new InletException(
          ErrorCode.UPDATING_QUERY,
          "This format gives updates and deletes, and a table without a primary key only appends.",
          "Declare the key of the changed rows after the table's name: (PRIMARY KEY (column)).");
    }
    String problem = "This query changes rows that it has already produced, and ";
    if (keys.isEmpty()) {
      throw new InletException(
          ErrorCode.UPDATING_QUERY,
          problem + "no set of its columns is known to tell its rows apart.",
          "Select its whole GROUP BY or PARTITION BY key unchanged and make that the PRIMARY KEY,"
              + " or use a window or an interval join. A materialized view can hold any query.");
    }
    throw new InletException(
        ErrorCode.UPDATING_QUERY,
        problem
            + (primaryKey.isEmpty()
                ? "a table without a primary key only appends."
                : "the primary key does not tell them apart."),
        keys.get(0).isEmpty()
            ? "Select a constant column too, and declare it after the table's name: (PRIMARY KEY"
                + " (that column))."
            : "Declare its key after the table's name: (PRIMARY KEY ("
                + String.join(", ", keys.get(0))
                + ")). A table that exists then needs a FULL refresh.");
  }

  /**
   * Whether each row is one change from a source without a primary key, as with Debezium's format.
   * The target table's primary key is then trusted to be the key of the changes.
   */
  private static boolean isKeylessChangelog(RelNode node) {
    if (node instanceof TableScan scan) {
      return scan.getTable() instanceof TableSourceTable table
          && table.contextResolvedTable().getResolvedSchema().getPrimaryKey().isEmpty()
          && !ChangelogPlanUtils.isInsertOnly((StreamPhysicalRel) scan);
    }
    boolean rowByRow =
        node instanceof Calc
            || node instanceof Union
            || node instanceof WatermarkAssigner
            || node instanceof StreamPhysicalMiniBatchAssigner
            || node instanceof StreamPhysicalLookupJoin;
    return rowByRow
        && node.getInputs().stream().allMatch(StreamingTablePlanValidator::isKeylessChangelog);
  }
}

package dev.inlet.functions;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.core.Sort;
import org.apache.calcite.rel.logical.LogicalSnapshot;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexShuttle;
import org.apache.calcite.rex.RexSubQuery;
import org.apache.flink.table.connector.source.ScanTableSource;
import org.apache.flink.table.operations.QueryOperation;
import org.apache.flink.table.planner.calcite.FlinkTypeFactory;
import org.apache.flink.table.planner.operations.PlannerQueryOperation;
import org.apache.flink.table.planner.plan.schema.TableSourceTable;

/** What a validated query's logical plan says about how it must run. */
public final class QueryShape {
  private QueryShape() {}

  /** Whether any input is endless, or is a changelog that batch mode could not read. */
  public static boolean readsStream(QueryOperation query) {
    return nodes(query).stream().anyMatch(QueryShape::isStream);
  }

  /** Whether any input has the word STREAM, which a bounded one may have too. */
  public static boolean saysStream(QueryOperation query) {
    return nodes(query).stream()
        .flatMap(node -> ReadToScanRule.readOf(node).stream())
        .anyMatch(BoundRead::saysStream);
  }

  /** Whether the query joins by event time, which Flink can do only in streaming mode. */
  public static boolean needsStreamingOperators(QueryOperation query) {
    return nodes(query).stream()
        .anyMatch(
            node ->
                node instanceof LogicalSnapshot snapshot
                    && FlinkTypeFactory.isRowtimeIndicatorType(snapshot.getPeriod().getType()));
  }

  /** Returns the row count at which the query's own LIMIT is met. */
  public static OptionalLong limit(QueryOperation query) {
    RelNode node = query instanceof PlannerQueryOperation planned ? planned.getCalciteTree() : null;
    while (node instanceof Project project) {
      node = project.getInput();
    }
    return node instanceof Sort sort && sort.fetch instanceof RexLiteral fetch
        ? OptionalLong.of(requireNonNull(fetch.getValueAs(Long.class)))
        : OptionalLong.empty();
  }

  /** As {@link #readsStream(QueryOperation)}, for a part of a plan while a rule looks at it. */
  static boolean readsStream(RelNode part) {
    RelNode node = part.stripped();
    return isStream(node) || node.getInputs().stream().anyMatch(QueryShape::readsStream);
  }

  private static boolean isStream(RelNode input) {
    Optional<BoundRead> read = ReadToScanRule.readOf(input);
    if (read.isPresent()) {
      return read.get().traits().isStream();
    }
    TableSourceTable table =
        input.getTable() == null ? null : input.getTable().unwrap(TableSourceTable.class);
    return table != null
        && table.tableSource() instanceof ScanTableSource source
        && SourceTraits.of(source).isStream();
  }

  /** Returns every node of the plan, those of its subqueries included. */
  private static List<RelNode> nodes(QueryOperation query) {
    return query instanceof PlannerQueryOperation planned
        ? nodes(planned.getCalciteTree())
        : query.getChildren().stream().flatMap(child -> nodes(child).stream()).toList();
  }

  private static List<RelNode> nodes(RelNode node) {
    List<RelNode> nodes = new ArrayList<>(List.of(node));
    node.getInputs().forEach(input -> nodes.addAll(nodes(input)));
    node.accept(
        new RexShuttle() {
          @Override
          public RexNode visitSubQuery(RexSubQuery subQuery) {
            nodes.addAll(nodes(subQuery.rel));
            return super.visitSubQuery(subQuery);
          }
        });
    return nodes;
  }
}

package dev.inlet.functions.read;

import static java.util.Objects.requireNonNull;

import dev.inlet.sources.function.StoredTables;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.RelFieldCollation;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.AggregateCall;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.core.SetOp;
import org.apache.calcite.rel.core.Sort;
import org.apache.calcite.rel.core.Union;
import org.apache.calcite.rel.logical.LogicalSnapshot;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexShuttle;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.apache.calcite.util.ImmutableIntList;
import org.apache.flink.table.connector.source.ScanTableSource;
import org.apache.flink.table.operations.QueryOperation;
import org.apache.flink.table.planner.calcite.FlinkTypeFactory;
import org.apache.flink.table.planner.operations.PlannerQueryOperation;
import org.apache.flink.table.planner.plan.schema.TableSourceTable;
import org.apache.flink.types.Row;
import org.jspecify.annotations.Nullable;

/** Inspects a validated query's logical plan to decide how it must run. */
public final class QueryProperties {
  private QueryProperties() {}

  /** Whether any input is unbounded, or is a changelog that batch mode could not read. */
  public static boolean readsStream(QueryOperation query) {
    return nodes(query).stream().anyMatch(QueryProperties::isStream);
  }

  /** Whether an input passes over the messages that were there before the query. */
  public static boolean startsAtLatest(QueryOperation query) {
    return nodes(query).stream()
        .flatMap(node -> ReadToScanRule.readOf(node).stream())
        .filter(read -> read.traits().isStream())
        .map(BoundRead::call)
        .anyMatch(
            call ->
                call.function().arguments().stream()
                        .anyMatch(argument -> argument.choices().contains("earliest"))
                    && call.values().entrySet().stream()
                        .noneMatch(
                            given ->
                                given.getKey().name().matches("starting.*|predefinedSubscription")
                                    && !given.getValue().optionText().equalsIgnoreCase("latest")));
  }

  /** Whether any input is marked STREAM. A bounded input may be marked too. */
  public static boolean hasStreamKeyword(QueryOperation query) {
    return nodes(query).stream()
        .flatMap(node -> ReadToScanRule.readOf(node).stream())
        .anyMatch(BoundRead::hasStreamKeyword);
  }

  /**
   * Returns the result's columns that were numbered because an earlier one has their name, each
   * with that name.
   */
  public static Map<String, String> numberedDuplicates(QueryOperation query) {
    Set<String> read = new HashSet<>();
    for (RelNode node : nodes(query)) {
      if (node.getInputs().isEmpty()) {
        read.addAll(node.getRowType().getFieldNames());
      }
      node.getRowType().getFieldList().forEach(field -> addFieldNames(field.getType(), read));
    }
    List<String> names = query.getResolvedSchema().getColumnNames();
    Map<String, String> numbered = new LinkedHashMap<>();
    for (String name : names) {
      if (!read.contains(name) && Character.isDigit(name.charAt(name.length() - 1))) {
        names.stream()
            .filter(
                other -> name.startsWith(other) && name.substring(other.length()).matches("\\d+"))
            .findFirst()
            .ifPresent(other -> numbered.put(name, other));
      }
    }
    return numbered;
  }

  /** Returns two names that a union pairs, though each is a source's column and they differ. */
  public static Optional<String> mismatchedUnionColumns(QueryOperation query) {
    Set<String> read =
        nodes(query).stream()
            .filter(node -> node.getInputs().isEmpty())
            .flatMap(node -> node.getRowType().getFieldNames().stream())
            .collect(Collectors.toSet());
    return nodes(query).stream()
        .filter(Union.class::isInstance)
        .flatMap(
            union ->
                IntStream.range(0, union.getRowType().getFieldCount())
                    .mapToObj(
                        i ->
                            union.getInputs().stream()
                                .map(side -> side.getRowType().getFieldNames().get(i))
                                .filter(read::contains)
                                .distinct()
                                .toList()))
        .filter(names -> names.size() > 1)
        .findFirst()
        .map(names -> String.join(" and ", names));
  }

  /** Says what in the query Spark would compute in another way. */
  public static Stream<String> differencesFromSpark(QueryOperation query) {
    List<String> found = new ArrayList<>();
    for (RelNode node : nodes(query)) {
      for (AggregateCall call :
          node instanceof Aggregate aggregate
              ? aggregate.getAggCallList()
              : List.<AggregateCall>of()) {
        SqlKind kind = call.getAggregation().getKind();
        if (SqlTypeUtil.isIntType(call.getType())
            && (kind == SqlKind.AVG
                || (kind == SqlKind.SUM && !SqlTypeUtil.isBigint(call.getType())))) {
          found.add(
              kind == SqlKind.AVG
                  ? "avg of integers drops the fraction"
                  : "sum keeps its argument's type, and wraps on overflow");
        }
      }
      node.accept(
          new RexShuttle() {
            @Override
            public RexNode visitCall(RexCall call) {
              if (call.getKind() == SqlKind.DIVIDE && SqlTypeUtil.isIntType(call.getType())) {
                found.add("/ of integers drops the fraction");
              } else if (call.getKind() == SqlKind.ITEM
                  && SqlTypeUtil.isArray(call.getOperands().get(0).getType())) {
                found.add("arrays count from 1");
              }
              return super.visitCall(call);
            }
          });
    }
    return found.stream();
  }

  private static void addFieldNames(RelDataType type, Set<String> names) {
    if (type.isStruct()) {
      names.addAll(type.getFieldNames());
      type.getFieldList().forEach(field -> addFieldNames(field.getType(), names));
    } else if (type.getComponentType() != null) {
      addFieldNames(type.getComponentType(), names);
    }
  }

  /** Whether it might change rows that it has produced. Only its plan can tell for sure. */
  public static boolean mayUpdate(QueryOperation query) {
    return nodes(query).stream()
        .anyMatch(
            node ->
                node instanceof Aggregate
                    || node instanceof Join
                    || node instanceof Sort
                    || (node instanceof SetOp set && !(set instanceof Union && set.all))
                    || (node instanceof Project project && project.containsOver())
                    || ReadToScanRule.readOf(node)
                        .filter(read -> !read.traits().insertOnly())
                        .isPresent());
  }

  /**
   * Describes a query whose rows depend on nothing but stored tables: not on files, the clock or
   * chance.
   */
  public static Optional<String> repeatableForm(QueryOperation query) {
    List<RexCall> calls = new ArrayList<>();
    nodes(query)
        .forEach(
            node ->
                node.accept(
                    new RexShuttle() {
                      @Override
                      public RexNode visitCall(RexCall call) {
                        calls.add(call);
                        return super.visitCall(call);
                      }
                    }));
    boolean repeatable =
        calls.stream()
                .allMatch(
                    call ->
                        call.getOperator().isDeterministic()
                            && !call.getOperator().isDynamicFunction())
            && nodes(query).stream()
                .filter(node -> node.getInputs().isEmpty())
                .allMatch(
                    leaf ->
                        leaf instanceof org.apache.calcite.rel.core.Values
                            || (leaf.getTable() instanceof TableSourceTable table
                                && StoredTables.isStored(table.contextResolvedTable())));
    return repeatable && query instanceof PlannerQueryOperation planned
        ? Optional.of(RelOptUtil.toString(planned.getCalciteTree()))
        : Optional.empty();
  }

  /** Whether the query joins by event time, which Flink can do only in streaming mode. */
  public static boolean needsStreamingOperators(QueryOperation query) {
    return nodes(query).stream()
        .anyMatch(
            node ->
                node instanceof LogicalSnapshot snapshot
                    && FlinkTypeFactory.isRowtimeIndicatorType(snapshot.getPeriod().getType()));
  }

  /** Returns the LIMIT at which the query is complete. Empty for a Top-N query, which never is. */
  public static OptionalLong limit(QueryOperation query) {
    return !isTopN(query)
            && belowProjections(query) instanceof Sort sort
            && sort.fetch instanceof RexLiteral fetch
        ? OptionalLong.of(requireNonNull(fetch.getValueAs(Long.class)))
        : OptionalLong.empty();
  }

  /** Whether it is a Top-N query (ORDER BY with LIMIT), whose result any later row may enter. */
  public static boolean isTopN(QueryOperation query) {
    if (!(belowProjections(query) instanceof Sort sort) || sort.fetch == null) {
      return false;
    }
    List<RelFieldCollation> keys = sort.getCollation().getFieldCollations();
    return !keys.isEmpty()
        && (keys.get(0).direction.isDescending()
            || !FlinkTypeFactory.isProctimeIndicatorType(
                sort.getRowType().getFieldList().get(keys.get(0).getFieldIndex()).getType()));
  }

  /** Returns the order of a ranking's rows, if they contain the sort keys or the rank. */
  public static Optional<Comparator<Row>> order(QueryOperation query) {
    if (!isTopN(query)) {
      return query instanceof PlannerQueryOperation planned
          ? RowOrder.ofRanking(planned.getCalciteTree())
          : Optional.empty();
    }
    RelNode node = ((PlannerQueryOperation) query).getCalciteTree();
    List<Integer> columns = ImmutableIntList.identity(node.getRowType().getFieldCount());
    while (node instanceof Project project) {
      columns = RowOrder.inputsOf(project, columns);
      node = project.getInput();
    }
    return RowOrder.of((Sort) node, columns);
  }

  private static @Nullable RelNode belowProjections(QueryOperation query) {
    RelNode node = query instanceof PlannerQueryOperation planned ? planned.getCalciteTree() : null;
    while (node instanceof Project project) {
      node = project.getInput();
    }
    return node;
  }

  /** Like {@link #readsStream(QueryOperation)}, for a subtree that a planner rule has matched. */
  public static boolean readsStream(RelNode part) {
    RelNode node = part.stripped();
    return isStream(node) || node.getInputs().stream().anyMatch(QueryProperties::readsStream);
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
    Plans.subqueries(node).forEach(subquery -> nodes.addAll(nodes(subquery.rel)));
    return nodes;
  }
}

package dev.inlet.session.internal.workspace;

import static java.util.stream.Collectors.joining;

import dev.inlet.catalog.paimon.LosslessCasts;
import dev.inlet.catalog.paimon.TableLayout;
import dev.inlet.catalog.table.Flow;
import dev.inlet.catalog.table.StoredOperator;
import dev.inlet.catalog.table.StreamingTable;
import dev.inlet.errors.ErrorCode;
import dev.inlet.errors.TextRange;
import dev.inlet.functions.check.OperatorFingerprint;
import dev.inlet.functions.check.TranslatedPlan;
import dev.inlet.parser.dataset.CdcClauses.Clause;
import dev.inlet.parser.lexer.Lexeme;
import dev.inlet.parser.tree.TableElement;
import dev.inlet.refresh.cdc.ChangeSpec;
import dev.inlet.refresh.plan.Expectation;
import dev.inlet.refresh.plan.IdentityColumn;
import dev.inlet.refresh.plan.TableOperators;
import dev.inlet.refresh.plan.TableWriter;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.BiPredicate;
import java.util.stream.Stream;
import org.apache.flink.api.dag.Transformation;
import org.apache.flink.table.api.ApiExpression;
import org.apache.flink.table.api.DataTypes;
import org.apache.flink.table.api.Expressions;
import org.apache.flink.table.api.Table;
import org.apache.flink.table.catalog.ResolvedSchema;
import org.apache.flink.table.types.logical.BooleanType;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.utils.DataTypeUtils;
import org.jspecify.annotations.Nullable;

/**
 * Plans flows into one job. Each is optimized by itself, so that no two share a source and its
 * position.
 */
final class FlowTranslation {
  private final Outline header;
  private final BiPredicate<String, String> sameName;
  private final TableLayout target;
  private final @Nullable ChangeSpec changes;
  final TableWriter writer;
  final Map<Transformation<?>, StoredOperator> operators = new HashMap<>();
  final Set<String> tableFolders = new TreeSet<>();

  FlowTranslation(
      DatasetSql sql,
      @Nullable ChangeRules cdc,
      TableLayout target,
      @Nullable StreamingTable table,
      boolean quarantinedBefore,
      boolean keepsLateRows) {
    header = sql.header();
    sameName = sql.sameName();
    this.target = target;
    changes = cdc == null ? null : cdc.spec(target);
    writer =
        new TableWriter(
            new TableWriter.Rules(
                target,
                header.clauses().elements(TableElement.Expect.class).stream()
                    .map(
                        each ->
                            new Expectation(
                                each.name().getSimple(),
                                Expectation.Action.valueOf(each.action().name())))
                    .toList(),
                changes,
                cdc == null ? "" : cdc.description(),
                identitiesOf(header),
                keepsLateRows),
            table,
            quarantinedBefore);
  }

  static List<IdentityColumn.Spec> identitiesOf(Outline header) {
    return header.clauses().elements(TableElement.Column.class).stream()
        .flatMap(
            column ->
                Stream.ofNullable(column.generation())
                    .filter(each -> each.expression() == null)
                    .map(
                        each ->
                            new IdentityColumn.Spec(
                                column.name().getSimple(), each.start(), each.step())))
        .toList();
  }

  void add(FlowQuery flow) {
    Table rows =
        withExpectations(
            flow,
            withGeneratedColumns(
                flow, flow.as(changes == null ? target.columns() : changes.eventType(), sameName)));
    // Every column may be NULL on the way in, so that an expectation can deal with that first.
    ResolvedSchema schema =
        ResolvedSchema.physical(
            rows.getResolvedSchema().getColumnNames(),
            rows.getResolvedSchema().getColumnDataTypes().stream()
                .map(type -> DataTypeUtils.removeTimeAttribute(type).nullable())
                .toList());

    TranslatedPlan plan =
        flow.text()
            .check(
                () ->
                    flow.planner()
                        .environment
                        .translateTable(
                            Environment.insert(
                                rows.getQueryOperation(),
                                schema,
                                writer.sinkOf(
                                    flow.flow(),
                                    flow.cdc() == null
                                        ? ""
                                        : flow.cdc().text(Clause.SEQUENCE_BY)))));
    tableFolders.addAll(plan.tableFolders());
    if (!flow.flow().kind().isBatch()) {
      describe(flow.flow(), plan);
    }
  }

  private Table withGeneratedColumns(FlowQuery flow, Table given) {
    Table rows = given;
    for (TableElement.Column column : header.clauses().elements(TableElement.Column.class)) {
      String name = column.name().getSimple();
      TextRange range = column.generation() == null ? null : column.generation().expression();
      if (range != null && flow.columns().stream().noneMatch(each -> sameName.test(each, name))) {
        LogicalType type =
            target.columns().getTypeAt(target.columns().getFieldIndex(name)).copy(true);
        SqlFragment text = header.part(range);
        ApiExpression value = Expressions.callSql(flow.planner().expression(text, rows, type));
        LogicalType computed =
            FlowPlanner.with(rows, name, value, text, "The value of " + name)
                .getResolvedSchema()
                .getColumn(name)
                .orElseThrow()
                .getDataType()
                .getLogicalType();
        if (!LosslessCasts.exists(computed, type)) {
          throw text.error(
              ErrorCode.INVALID_QUERY,
              "This gives " + computed.copy(true) + ", whose values may not fit " + type + ".",
              "CAST it.");
        }
        rows = rows.addOrReplaceColumns(value.cast(DataTypes.of(type)).as(name));
      }
    }
    return rows;
  }

  /**
   * Adds a column for each expectation that is true if the row meets it; NULL does not. A delete
   * meets all.
   */
  private Table withExpectations(FlowQuery flow, Table given) {
    Table rows = given;
    for (TableElement.Expect expect : header.clauses().elements(TableElement.Expect.class)) {
      SqlFragment text = header.part(expect.text());
      String what = "The condition of " + expect.name();
      if (Lexeme.scan(text.sql()).stream().anyMatch(token -> token.is("SELECT"))) {
        throw text.error(
            ErrorCode.INVALID_QUERY,
            what + " is not valid: it holds a subquery",
            "Write a boolean expression over the table's columns.");
      }
      String exempt =
          changes == null
              ? ""
              : ChangeSpec.EVENT_FIELDS.stream()
                  .skip(1)
                  .map(name -> name + " OR ")
                  .collect(joining());
      rows =
          FlowPlanner.with(
              rows,
              "$expectation"
                  + (rows.getResolvedSchema().getColumnCount()
                      - given.getResolvedSchema().getColumnCount()),
              Expressions.callSql(
                  exempt + flow.planner().expression(text, given, new BooleanType()) + " IS TRUE"),
              text,
              what);
    }
    return rows;
  }

  private void describe(Flow flow, TranslatedPlan plan) {
    List<Integer> key =
        changes == null
            ? target.primaryKey().stream().map(target.columns()::getFieldIndex).toList()
            : List.of();
    for (OperatorFingerprint each : plan.operators(key, TableOperators::locationOf)) {
      StoredOperator.Role role =
          each.operator().getInputs().isEmpty()
              ? StoredOperator.Role.SOURCE
              : each.stateful() ? StoredOperator.Role.STATEFUL : StoredOperator.Role.STATELESS;
      operators.put(
          each.operator(),
          new StoredOperator(
              flow.name(),
              "",
              role,
              TableOperators.nameOf(each.operator()),
              each.kind(),
              each.traits(),
              each.inputs(),
              each.lineages(),
              each.consumers()));
    }
  }
}

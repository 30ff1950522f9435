package dev.inlet.session.internal.workspace;

import static java.util.stream.Collectors.joining;

import dev.inlet.catalog.paimon.TableLayout;
import dev.inlet.catalog.paimon.TableName;
import dev.inlet.catalog.table.Flow;
import dev.inlet.catalog.table.StoredOperator;
import dev.inlet.catalog.table.StreamingTable;
import dev.inlet.catalog.table.TableDefinition;
import dev.inlet.errors.ErrorCode;
import dev.inlet.errors.InletException;
import dev.inlet.functions.read.QueryProperties;
import dev.inlet.functions.read.ReadFunctions;
import dev.inlet.parser.spark.SparkText;
import dev.inlet.parser.tree.TableElement;
import dev.inlet.refresh.define.KnownSources;
import dev.inlet.refresh.define.TableDraft;
import dev.inlet.refresh.plan.PlannedJob;
import dev.inlet.refresh.plan.TableOperators;
import dev.inlet.refresh.plan.TableSources;
import dev.inlet.sources.function.InferredSchemas;
import dev.inlet.sources.reader.CheckpointRequest;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import org.apache.flink.api.common.RuntimeExecutionMode;
import org.apache.flink.api.dag.Transformation;
import org.apache.flink.table.operations.QueryOperation;
import org.apache.flink.table.types.logical.RowType;
import org.apache.flink.table.utils.EncodingUtils;
import org.jspecify.annotations.Nullable;

/** A dataset's SQL, validated. */
final class SqlTableDraft implements TableDraft {
  private final Workspace session;
  private final DatasetSql sql;
  private final KnownSources known;
  private final InferredSchemas inferred;
  private final FlowPlanner main;
  private final List<FlowQuery> flows = new ArrayList<>();
  private final @Nullable ChangeRules cdc;
  private final TableLayout declared;
  private @Nullable TableLayout layout;
  private boolean keepsLateRows;

  SqlTableDraft(Workspace session, DatasetSql sql, KnownSources known) {
    this.sql = sql;
    this.session = session;
    keepsLateRows = sql.header().clauses().keepsLateRows();
    this.known = known;
    boolean materialized = sql.text().isMaterialized();
    boolean inBatchMode = session.settings.mode().equals(Optional.of(RuntimeExecutionMode.BATCH));
    inferred =
        materialized
            ? InferredSchemas.forQuery()
            : InferredSchemas.forTable(known.inferred(), known.startsAgain());
    if (!materialized) {
      CheckpointRequest.requireCheckpointing(
          session.settings.effective(), "A streaming table needs checkpointing");
    }
    main =
        new FlowPlanner(
            session,
            sql,
            known,
            materialized || inBatchMode
                ? RuntimeExecutionMode.BATCH
                : RuntimeExecutionMode.STREAMING,
            inferred);
    List<RowType.RowField> columns =
        DeclaredLayout.declared(sql.header(), main.environment::typeOf);
    for (int i = 0; i < sql.flows().size(); i++) {
      Flow flow = sql.text().flows().get(i);
      SqlFragment text = sql.flows().get(i).query();
      if (!known.hasFinished(flow)) {
        flows.add(
            FlowQuery.of(
                flow,
                text,
                flow.kind() == Flow.Kind.ONCE
                    ? new FlowPlanner(session, sql, known, RuntimeExecutionMode.BATCH, inferred)
                    : main,
                columns));
      }
      if (inBatchMode && !flow.kind().isBatch()) {
        throw text.error(
            ErrorCode.STREAM_IN_BATCH_MODE,
            "A streaming table can't be loaded in batch mode.",
            "Run RESET 'execution.runtime-mode'.");
      }
    }
    cdc = ChangeRules.of(flows).orElse(null);
    declared =
        DeclaredLayout.of(
            sql.header(),
            columns,
            flows,
            cdc == null ? Map.of() : cdc.ownColumns(),
            sql.sameName());
  }

  /** Returns its columns, without planning its queries. */
  RowType columns() {
    return declared.columns();
  }

  @Override
  public TableDefinition.Text text() {
    return sql.text();
  }

  @Override
  public TableLayout layout() {
    if (layout == null) {
      flows.forEach(FlowQuery::checkInputs);
      layout = keyed();
    }
    return layout;
  }

  /**
   * On Databricks, and in a materialized view, a declared key is only a label: rows that share one
   * all stay.
   */
  private TableLayout keyed() {
    if (cdc != null) {
      return DeclaredLayout.requiring(declared, cdc.primaryKey(declared.columns()))
          .withKey(cdc.primaryKey(declared.columns()));
    }
    TableLayout keyless = declared.withKey(List.of());
    if (text().isMaterialized()) {
      return keyless;
    } else if (!sql.isDatabricks() && !declared.primaryKey().isEmpty()) {
      return declared;
    } else if (flows.size() != 1
        || flows.get(0).flow().kind().isBatch()
        || !QueryProperties.mayUpdate(flows.get(0).query())) {
      return keyless;
    }
    new FlowTranslation(sql, null, keyless, null, false, false).add(flows.get(0));
    return !main.environment.lastQueryUpdates()
        ? keyless
        : declared.withKey(
            declared.primaryKey().isEmpty()
                ? main.environment.upsertKey(declared.columns().getFieldNames())
                : declared.primaryKey());
  }

  @Override
  public boolean hasFlows() {
    return !flows.isEmpty();
  }

  @Override
  public Optional<String> repeatableQuery() {
    return QueryProperties.repeatableForm(flows.get(0).query());
  }

  @Override
  public void checkNewColumnsOf(StreamingTable table) {
    if (table.definition().text().equals(text()) && !text().isMaterialized()) {
      flows.forEach(
          flow ->
              QueryProperties.numberedDuplicates(flow.query())
                  .forEach(
                      (numbered, name) -> {
                        if (table.layoutFor(columns()).columns().getFieldIndex(numbered) < 0
                            && columns().getFieldIndex(numbered) >= 0) {
                          throw new InletException(
                              ErrorCode.INVALID_QUERY,
                              "The query of "
                                  + table.name()
                                  + " would have two columns named "
                                  + name
                                  + ".",
                              "Define it again, with * EXCEPT ("
                                  + name
                                  + ") or another name for its own column.");
                        }
                      }));
    }
  }

  private List<String> warningsOf(FlowQuery flow) {
    List<String> warnings = new ArrayList<>(main.environment.tablePlanWarnings());
    if (!inferred().isEmpty()) {
      QueryProperties.numberedDuplicates(flow.query())
          .forEach(
              (numbered, name) -> {
                if (!text().toString().contains(numbered)) {
                  warnings.add(
                      "Warning: the query has two columns named "
                          + name
                          + ". The later one is "
                          + numbered
                          + ".");
                }
              });
      QueryProperties.mismatchedUnionColumns(flow.query())
          .ifPresent(
              names ->
                  warnings.add(
                      "Warning: UNION goes by position, and puts "
                          + names
                          + " in one column. Name the columns of each side."));
    }
    return warnings;
  }

  private List<String> labels() {
    List<String> labels = new ArrayList<>(sql.header().clauses().labels());
    declared.properties().keySet().stream()
        .filter(
            key ->
                key.matches(
                    "(?i)(delta|pipelines)\\.(?!appendOnly$|reset\\.allowed$|cdc\\.tombstone).*"))
        .forEach(labels::add);
    if (!layout().partitionKeys().equals(declared.partitionKeys())) {
      labels.add("PARTITIONED BY a column outside the key");
    }
    return labels.isEmpty()
        ? List.of()
        : List.of(
            "These are only labels here, and have no effect: " + String.join(", ", labels) + ".");
  }

  @Override
  public Map<String, String> inferred() {
    return text().isMaterialized() ? Map.of() : inferred.toStore();
  }

  @Override
  public List<String> expectationNames() {
    return sql.header().clauses().elements(TableElement.Expect.class).stream()
        .map(each -> each.name().getSimple())
        .toList();
  }

  @Override
  public Plan dryRun(List<StoredOperator> stored) {
    Plan plan = plan(layout(), null, false, stored);
    if (layout().properties().containsKey("sequence.field")
        && (cdc != null
            || (plan.operators().toStore().stream()
                    .anyMatch(each -> each.role() == StoredOperator.Role.STATEFUL)
                && main.environment.lastQueryUpdates()))) {
      throw flows
          .get(0)
          .text()
          .error(
              ErrorCode.UPDATING_QUERY,
              "This query updates its rows in order, and 'sequence.field' would let an older"
                  + " version win.",
              "Leave the property out.");
    }
    return plan;
  }

  @Override
  public PlannedJob planOnce(Flow flow, StreamingTable table) {
    return planBatch(
        flows.stream().filter(each -> each.flow().equals(flow)).findFirst().orElseThrow(), table);
  }

  @Override
  public PlannedJob planRows(Flow flow, String folder, StreamingTable table) {
    FlowPlanner planner =
        new FlowPlanner(
            session, sql, known, RuntimeExecutionMode.BATCH, InferredSchemas.forQuery());
    String schema =
        table.layoutFor(columns()).columns().getFields().stream()
            .map(
                field ->
                    EncodingUtils.escapeIdentifier(field.getName())
                        + " "
                        + field.getType().copy(true).asSerializableString())
            .collect(joining(", "));
    QueryOperation rows =
        (QueryOperation)
            planner.environment.operation(
                ReadFunctions.DIALECT.parse(
                    "SELECT * FROM read_files("
                        + SparkText.flinkString(folder.replaceAll("[*?\\[\\]{}\\\\]", "\\\\$0"))
                        + ", format => 'json', mode => 'FAILFAST', partitionColumns => '',"
                        + " format_options => MAP['fail-on-missing-field', 'false'], schema => "
                        + SparkText.flinkString(schema)
                        + ")"));
    return planBatch(
        new FlowQuery(
            flow,
            sql.header().source(),
            planner,
            rows,
            planner.environment.createTable(rows),
            rows.getResolvedSchema().getColumnNames().stream()
                .filter(name -> !isAlwaysGenerated(name))
                .toList(),
            null),
        table);
  }

  @Override
  public boolean takesRowsLater() {
    return layout().primaryKey().isEmpty() && FlowTranslation.identitiesOf(sql.header()).isEmpty();
  }

  @Override
  public void keepLateRows() {
    keepsLateRows = true;
  }

  private PlannedJob planBatch(FlowQuery query, StreamingTable table) {
    FlowTranslation job =
        new FlowTranslation(
            sql, null, table.layoutFor(columns()), table, table.definition().quarantines(), false);
    job.add(query);
    return query.planner().environment.jobOf(job.writer.finish());
  }

  @Override
  public Plan plan(
      TableLayout target,
      @Nullable StreamingTable table,
      boolean quarantinedBefore,
      List<StoredOperator> stored) {
    FlowTranslation job =
        new FlowTranslation(sql, cdc, target, table, quarantinedBefore, keepsLateRows);
    List<String> warnings = new ArrayList<>(labels());
    Supplier<List<String>> version1State = List::of;
    for (FlowQuery flow :
        flows.stream().filter(each -> each.flow().kind() != Flow.Kind.ONCE).toList()) {
      job.add(flow);
      if (!text().isMaterialized()) {
        version1State = checkLastPlan(flow, target);
        warnings.addAll(warningsOf(flow));
      }
    }
    List<Transformation<?>> sinks = job.writer.finish();
    job.operators.putAll(job.writer.operators());
    List<Transformation<?>> resumed = text().isMaterialized() ? List.of() : sinks;
    TableOperators operators =
        new TableOperators(
            resumed,
            job.operators,
            text().isMaterialized() ? List.of() : stored,
            known.reservedUids());
    return new Plan(
        main.environment.jobOf(sinks),
        new TableSources(resumed),
        operators,
        job.tableFolders.stream().map(TableName::ofFolder).distinct().toList(),
        version1State,
        job.writer.quarantines(),
        warnings);
  }

  private Supplier<List<String>> checkLastPlan(FlowQuery flow, TableLayout target) {
    boolean updates = main.environment.lastQueryUpdates();
    if (updates && (cdc != null || text().flows().size() > 1)) {
      throw flow.text()
          .error(
              ErrorCode.UPDATING_QUERY,
              "The flow "
                  + flow.flow().name()
                  + " changes rows that it has already produced, and "
                  + (cdc == null
                      ? "a table's several flows only append."
                      : "AUTO CDC takes a stream that only appends events."),
              "Read the events themselves, or give this query a table of its own.");
    } else if ((updates || cdc != null)
        && (!FlowTranslation.identitiesOf(sql.header()).isEmpty()
            || target.property("delta.appendOnly").filter("true"::equalsIgnoreCase).isPresent())) {
      throw flow.text()
          .error(
              ErrorCode.UPDATING_QUERY,
              "This changes rows, and a table with an identity column or 'delta.appendOnly' only"
                  + " appends.",
              "Take that out of the table's definition.");
    }
    try {
      return main.environment.checkTablePlan(target.columns().getFieldNames(), target.primaryKey());
    } catch (InletException e) {
      throw flow.text().placed(e);
    }
  }

  private boolean isAlwaysGenerated(String name) {
    return sql.header().clauses().elements(TableElement.Column.class).stream()
        .anyMatch(
            column ->
                sql.sameName().test(column.name().getSimple(), name)
                    && column.generation() != null
                    && column.generation().always());
  }
}

package dev.inlet.session.internal.statement;

import dev.inlet.catalog.HistoryTable;
import dev.inlet.catalog.control.Schedule;
import dev.inlet.catalog.paimon.TableDetail;
import dev.inlet.catalog.paimon.TableName;
import dev.inlet.catalog.table.Flow;
import dev.inlet.catalog.table.StreamingTable;
import dev.inlet.catalog.table.TableDefinition;
import dev.inlet.catalog.table.Warehouse;
import dev.inlet.errors.ErrorCode;
import dev.inlet.parser.lexer.Positions;
import dev.inlet.parser.tree.RefreshScope;
import dev.inlet.parser.tree.SqlAlterSchedule;
import dev.inlet.parser.tree.SqlCreateFlow;
import dev.inlet.parser.tree.SqlCreateStreamingTable;
import dev.inlet.parser.tree.SqlCreateStreamingTable.IfExists;
import dev.inlet.parser.tree.SqlDescribeHistory;
import dev.inlet.parser.tree.SqlDropFlow;
import dev.inlet.parser.tree.SqlDropStreamingTable;
import dev.inlet.parser.tree.SqlRefreshStreamingTable;
import dev.inlet.parser.tree.SqlShowStreamingTables;
import dev.inlet.parser.tree.SqlStopStreamingTable;
import dev.inlet.parser.tree.SqlUpkeep;
import dev.inlet.refresh.change.Upkeep;
import dev.inlet.refresh.define.DroppedUpstreams;
import dev.inlet.refresh.define.RefreshMessages;
import dev.inlet.refresh.define.RefreshType;
import dev.inlet.refresh.define.TableLifecycle;
import dev.inlet.refresh.define.TablePlanner;
import dev.inlet.refresh.status.StatusTables;
import dev.inlet.session.StatementResult;
import dev.inlet.session.internal.report.Execution;
import dev.inlet.session.internal.result.InMemoryResult;
import dev.inlet.session.internal.workspace.Outline;
import dev.inlet.session.internal.workspace.SessionTablePlanner;
import dev.inlet.session.internal.workspace.SqlFragment;
import dev.inlet.session.internal.workspace.StoredSql;
import dev.inlet.session.internal.workspace.Workspace;
import dev.inlet.session.internal.workspace.WrittenDataset;
import dev.inlet.sources.option.LiteralSecrets;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlNode;
import org.apache.flink.table.api.DataTypes;
import org.apache.flink.table.catalog.Column;
import org.apache.flink.table.catalog.ObjectIdentifier;
import org.apache.flink.table.catalog.UnresolvedIdentifier;
import org.apache.flink.types.Row;
import org.jspecify.annotations.Nullable;

/**
 * Resolves the names and clauses of a streaming table's statement, and hands it to the table's
 * lifecycle.
 */
final class TableStatements {
  private final Workspace workspace;
  private final Execution execution;
  private final Warehouse warehouse;
  private final TableLifecycle lifecycle;

  TableStatements(Workspace workspace, Execution execution) {
    this.workspace = workspace;
    this.execution = execution;
    warehouse = workspace.warehouse;
    lifecycle = workspace.lifecycle(execution);
  }

  void create(SqlCreateStreamingTable create) {
    TableName name = resolve(create.name());
    Schedule schedule =
        Schedules.of(create.clauses().schedule(), create.materialized(), workspace.timeZone());
    Outline outline = outline(create);
    boolean replaces = create.ifExists() == IfExists.REPLACE;
    // Its query takes the place of the last one, and the named flows stay.
    TablePlanner.Statement statement =
        statement(
            outline,
            outline,
            flow ->
                !replaces
                    && !create.materialized()
                    && flow.kind() != Flow.Kind.MATERIALIZED
                    && (create.body() == null || !flow.name().equals(Flow.DEFAULT)));
    if (!isTaken(create, name)) {
      lifecycle.create(
          name,
          statement,
          schedule,
          () -> {
            if (isTaken(create, name)) {
              throw Positions.error(
                  create.name(),
                  ErrorCode.TABLE_BUSY,
                  name + " was created by someone else just now.",
                  "Run the statement again.");
            }
          });
    } else if (create.ifExists() == IfExists.IGNORE) {
      execution.notice(name + " exists already.");
    } else {
      lifecycle.redefine(
          existing(create.name()),
          statement,
          replaces && create.scope() == RefreshScope.INCREMENTAL
              ? RefreshType.FULL
              : RefreshType.valueOf(create.scope().name()),
          schedule);
    }
  }

  private Outline outline(SqlNode statement) {
    return new Outline(SqlFragment.of(execution), execution.lowered(), statement);
  }

  private TablePlanner.Statement statement(
      @Nullable Outline header, @Nullable Outline flow, Predicate<Flow> keepsFlow) {
    return new SessionTablePlanner(workspace, execution)
        .statement(
            new WrittenDataset(
                header,
                flow == null
                    ? List.of()
                    : flow.flow(workspace.catalogs.getCurrentDatabase()).stream().toList(),
                keepsFlow,
                workspace::temporaryView));
  }

  void createFlow(SqlCreateFlow create) {
    TableName name = existing(create.name());
    if (isMaterialized(name)) {
      throw Positions.error(
          create.name(),
          ErrorCode.NOT_A_STREAMING_TABLE,
          name + " is a materialized view, which has only its own query.",
          "Give the flow a streaming table.");
    }
    changeFlows(name, statement(null, outline(create), flow -> true));
  }

  void dropFlow(SqlDropFlow drop) {
    String flow = drop.name().getSimple();
    Function<TableName, String> storedName =
        table -> table.table().equalsIgnoreCase(flow) ? Flow.DEFAULT : flow;
    SqlIdentifier written = drop.table();
    List<TableName> owners =
        (written == null ? warehouse.streamingTables() : List.of(lifecycle.find(existing(written))))
            .stream()
                .filter(
                    table ->
                        table
                            .definition()
                            .text()
                            .flow(storedName.apply(table.name()))
                            .filter(each -> each.kind() != Flow.Kind.MATERIALIZED)
                            .isPresent())
                .map(StreamingTable::name)
                .toList();
    if (owners.size() == 1) {
      changeFlows(
          owners.get(0),
          statement(
              null, null, each -> !each.name().equalsIgnoreCase(storedName.apply(owners.get(0)))));
    } else if (!owners.isEmpty() || !drop.ifExists()) {
      throw Positions.error(
          drop.name(),
          ErrorCode.INVALID_QUERY,
          owners.isEmpty()
              ? "There is no flow " + flow + "."
              : "The tables " + owners + " each have a flow " + flow + ".",
          owners.isEmpty()
              ? "SHOW CREATE TABLE lists a table's flows."
              : "Write DROP FLOW " + flow + " ON table.");
    }
  }

  private void changeFlows(TableName name, TablePlanner.Statement statement) {
    lifecycle.redefine(
        name,
        statement,
        RefreshType.INCREMENTAL,
        warehouse.controls().of(name).desiredState().schedule());
  }

  private boolean isMaterialized(TableName name) {
    return lifecycle.find(name).definition().text().isMaterialized();
  }

  void refresh(SqlRefreshStreamingTable refresh) {
    RefreshType type = RefreshType.valueOf(refresh.scope().name());
    if (refresh.mode() == SqlRefreshStreamingTable.Mode.CASCADE) {
      lifecycle.refreshWithDependents(existing(refresh.name()), type);
    } else if (refresh.mode() == SqlRefreshStreamingTable.Mode.CONTINUOUS
        && isMaterialized(existing(refresh.name()))) {
      throw Positions.error(
          refresh.name(),
          ErrorCode.UNSUPPORTED,
          "A materialized view does not run continuously.",
          "To keep it current, give it TRIGGER ON UPDATE.");
    } else if (refresh.mode() == SqlRefreshStreamingTable.Mode.ASYNC) {
      lifecycle.refreshAsync(existing(refresh.name()), type);
    } else {
      lifecycle.refresh(
          existing(refresh.name()),
          type,
          refresh.mode() == SqlRefreshStreamingTable.Mode.CONTINUOUS);
    }
  }

  void alter(SqlAlterSchedule alter) {
    TableName name = existing(alter.name());
    Schedule schedule = Schedules.of(alter.schedule(), isMaterialized(name), workspace.timeZone());
    Positions.blame(
        alter.name(),
        () -> {
          lifecycle.setSchedule(name, schedule, alter.action() == SqlAlterSchedule.Action.ADD);
          return name;
        });
  }

  void stop(SqlStopStreamingTable stop) {
    lifecycle.stop(existing(stop.name()));
  }

  void drop(SqlDropStreamingTable drop) {
    TableName name = resolve(drop.name());
    if (drop.force() && warehouse.hasDamagedSchema(name)) {
      lifecycle.drop(name, true);
    } else if (!drop.ifExists() || warehouse.exists(name)) {
      lifecycle.drop(existing(drop.name()), drop.force());
    }
    new DroppedUpstreams(warehouse, execution::notice).warn(name);
  }

  StatementResult show(SqlShowStreamingTables show) {
    SqlIdentifier written = show.database();
    String database = written == null ? null : database(written);
    lifecycle.checkDetachedJobs();
    return new InMemoryResult(
        StatusTables.OVERVIEW_COLUMNS, StatusTables.overview(warehouse, database));
  }

  StatementResult history(SqlDescribeHistory describe) {
    return new InMemoryResult(HistoryTable.COLUMNS, lifecycle.history(existing(describe.name())));
  }

  /** Returns the statement that makes a streaming table, or nothing for any other name. */
  Optional<StatementResult> showCreate(SqlIdentifier written) {
    return stored(written).flatMap(warehouse::streamingTable).map(this::statementOf);
  }

  private StatementResult statementOf(StreamingTable table) {
    LiteralSecrets.restore(table.literalSecrets());
    TableDefinition.Text text = table.definition().text();
    if (!text.settings().isEmpty()) {
      execution.notice(
          "It was defined with " + RefreshMessages.settings(text.settings(), Map.of()) + ".");
    }
    Schedule schedule = warehouse.controls().of(table.name()).desiredState().schedule();
    return new InMemoryResult(
        List.of(Column.physical("result", DataTypes.STRING())),
        List.of(Row.of(StoredSql.statements(table.name(), text, schedule))));
  }

  private String database(SqlIdentifier written) {
    String database = written.names.get(written.names.size() - 1);
    if (!(written.isSimple() || written.names.equals(List.of(TableName.CATALOG, database)))
        || !workspace.catalogs.schemaExists(TableName.CATALOG, database)) {
      throw Positions.error(
          written,
          ErrorCode.INVALID_QUERY,
          "The warehouse has no database " + written + ".",
          "Check the name with SHOW DATABASES.");
    }
    return database;
  }

  private boolean isTaken(SqlCreateStreamingTable create, TableName name) {
    ObjectIdentifier id = ObjectIdentifier.of(TableName.CATALOG, name.database(), name.table());
    // Not getTable, which fails until the session has had a planner.
    boolean taken =
        workspace.catalogs.isTemporaryTable(id)
            || workspace
                .catalogs
                .getCatalogOrThrowException(TableName.CATALOG)
                .tableExists(id.toObjectPath());
    if (taken && create.ifExists() == IfExists.FAIL) {
      throw Positions.error(
          create.name(),
          ErrorCode.TABLE_EXISTS,
          name + " exists already.",
          "REFRESH it to load what is new, or change it with CREATE OR REFRESH.");
    }
    return taken;
  }

  private TableName existing(SqlIdentifier written) {
    TableName name = resolve(written);
    return Positions.blame(written, () -> lifecycle.find(name)).name();
  }

  TableName resolve(SqlIdentifier written) {
    ObjectIdentifier id = qualify(written);
    if (!id.getCatalogName().equals(TableName.CATALOG)) {
      throw Positions.error(
          written,
          ErrorCode.UNSUPPORTED,
          "Streaming tables live in the warehouse, not in the catalog " + id.getCatalogName() + ".",
          "Name it as " + TableName.CATALOG + ".database.table.");
    }
    TableName name = new TableName(id.getDatabaseName(), id.getObjectName());
    return Positions.blame(
        written,
        () -> {
          name.checkStorable();
          return name;
        });
  }

  /** Returns the warehouse's table that a name means, unless a temporary one hides it. */
  Optional<TableName> stored(SqlIdentifier written) {
    return Optional.of(qualify(written))
        .filter(
            id ->
                id.getCatalogName().equals(TableName.CATALOG)
                    && !workspace.catalogs.isTemporaryTable(id))
        .map(id -> TableName.of(id.toObjectPath()));
  }

  private ObjectIdentifier qualify(SqlIdentifier written) {
    return workspace.catalogs.qualifyIdentifier(UnresolvedIdentifier.of(written.names));
  }

  StatementResult upkeep(SqlUpkeep upkeep) {
    TableName name =
        stored(upkeep.name())
            .filter(each -> !each.table().contains("$") && warehouse.live().find(each).isPresent())
            .orElseThrow(
                () ->
                    Positions.error(
                        upkeep.name(),
                        ErrorCode.TABLE_NOT_FOUND,
                        "The warehouse stores no table " + upkeep.name() + ".",
                        "Check the name with SHOW TABLES. A view has no files."));
    switch (upkeep.action()) {
      case OPTIMIZE -> new Upkeep(workspace.context(execution)).optimize(name);
      case VACUUM -> new Upkeep(workspace.context(execution)).vacuum(name, upkeep.retained());
      case DESCRIBE_DETAIL -> {
        return new InMemoryResult(
            TableDetail.COLUMNS,
            List.of(TableDetail.of(name, warehouse.live().find(name).orElseThrow())));
      }
    }
    return InMemoryResult.none();
  }
}

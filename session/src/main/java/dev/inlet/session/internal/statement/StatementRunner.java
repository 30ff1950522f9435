package dev.inlet.session.internal.statement;

import dev.inlet.catalog.paimon.TableName;
import dev.inlet.errors.ErrorCode;
import dev.inlet.errors.InletException;
import dev.inlet.functions.read.QueryProperties;
import dev.inlet.functions.read.ReadFunctions;
import dev.inlet.functions.spark.SparkDialect;
import dev.inlet.parser.tree.SqlAlterSchedule;
import dev.inlet.parser.tree.SqlCopy;
import dev.inlet.parser.tree.SqlCreateFlow;
import dev.inlet.parser.tree.SqlCreateStreamingTable;
import dev.inlet.parser.tree.SqlDescribeHistory;
import dev.inlet.parser.tree.SqlDescribeQuery;
import dev.inlet.parser.tree.SqlDropFlow;
import dev.inlet.parser.tree.SqlDropStreamingTable;
import dev.inlet.parser.tree.SqlRefreshStreamingTable;
import dev.inlet.parser.tree.SqlReplay;
import dev.inlet.parser.tree.SqlShowStreamingTables;
import dev.inlet.parser.tree.SqlStopStreamingTable;
import dev.inlet.parser.tree.SqlUpkeep;
import dev.inlet.session.StatementResult;
import dev.inlet.session.internal.report.Execution;
import dev.inlet.session.internal.result.InMemoryResult;
import dev.inlet.session.internal.workspace.Environment;
import dev.inlet.session.internal.workspace.Outline;
import dev.inlet.session.internal.workspace.SqlFragment;
import dev.inlet.session.internal.workspace.Workspace;
import dev.inlet.session.internal.workspace.WrittenDataset;
import dev.inlet.sources.function.InferredSchemas;
import dev.inlet.sources.option.Secrets;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.flink.api.common.RuntimeExecutionMode;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.sql.parser.ddl.SqlAnalyzeTable;
import org.apache.flink.sql.parser.ddl.SqlCreateView;
import org.apache.flink.sql.parser.ddl.SqlReset;
import org.apache.flink.sql.parser.ddl.SqlSet;
import org.apache.flink.sql.parser.dml.SqlBeginStatementSet;
import org.apache.flink.sql.parser.dml.SqlEndStatementSet;
import org.apache.flink.sql.parser.dml.SqlTruncateTable;
import org.apache.flink.sql.parser.dql.SqlRichDescribeFunction;
import org.apache.flink.sql.parser.dql.SqlShowCreateTable;
import org.apache.flink.sql.parser.dql.SqlShowFunctions;
import org.apache.flink.table.catalog.ObjectIdentifier;
import org.apache.flink.table.catalog.UnresolvedIdentifier;
import org.apache.flink.table.operations.DeleteFromFilterOperation;
import org.apache.flink.table.operations.ExplainOperation;
import org.apache.flink.table.operations.ModifyOperation;
import org.apache.flink.table.operations.Operation;
import org.apache.flink.table.operations.QueryOperation;
import org.apache.flink.table.operations.StatementSetOperation;
import org.jspecify.annotations.Nullable;

/** Parses a statement, chooses batch or streaming for it, and hands it to what runs its kind. */
public final class StatementRunner {
  private final Workspace workspace;
  private final DialectHints hints = new DialectHints();

  /** The inserts since BEGIN STATEMENT SET, if one is open. */
  private @Nullable List<String> statementSet;

  public StatementRunner(Workspace workspace) {
    this.workspace = workspace;
  }

  public StatementResult run(Execution execution) {
    workspace.running = execution;
    boolean databricks = workspace.settings.isDatabricks();
    execution.substituteVariables(workspace.settings::variable, databricks);
    rememberSecrets(execution);
    Optional<Operation> command = SettingStatements.parseBare(execution.sql());
    if (command.isPresent()) {
      return new SettingStatements(workspace.settings, execution::notice).run(command.get());
    }
    InferredSchemas inferred = InferredSchemas.forQuery();
    if (databricks) {
      RuntimeExecutionMode mode = workspace.settings.mode().orElse(RuntimeExecutionMode.STREAMING);
      execution.setLowered(
          SparkDialect.lowerStatement(
              execution.sql(),
              workspace.timeZone(),
              workspace.catalogs,
              Environment.planner(
                  workspace,
                  () -> Environment.create(workspace, mode, new Configuration(), inferred))));
      rememberSecrets(execution);
    }
    return dispatch(execution, inferred);
  }

  private static void rememberSecrets(Execution execution) {
    ReadFunctions.secretsIn(execution.sql()).forEach(literal -> Secrets.remember(literal.value()));
  }

  private StatementResult dispatch(Execution execution, InferredSchemas inferred) {
    String sql = execution.sql();
    SqlNode statement = ReadFunctions.DIALECT.parse(sql);
    if (statementSet != null || statement instanceof SqlBeginStatementSet) {
      return collectStatementSet(statement, execution);
    }
    TableStatements tables = new TableStatements(workspace, execution);
    if (statement instanceof SqlCreateStreamingTable create) {
      tables.create(create);
    } else if (statement instanceof SqlCreateFlow flow) {
      tables.createFlow(flow);
    } else if (statement instanceof SqlDropFlow drop) {
      tables.dropFlow(drop);
    } else if (statement instanceof SqlRefreshStreamingTable refresh) {
      tables.refresh(refresh);
    } else if (statement instanceof SqlDropStreamingTable drop) {
      tables.drop(drop);
    } else if (statement instanceof SqlAlterSchedule alter) {
      tables.alter(alter);
    } else if (statement instanceof SqlStopStreamingTable stop) {
      tables.stop(stop);
    } else if (statement instanceof SqlUpkeep upkeep) {
      return tables.upkeep(upkeep);
    } else if (statement instanceof SqlReplay replay) {
      new RowStatements(workspace, execution).replay(replay);
    } else if (new RowStatements(workspace, execution).changesDataset(statement)) {
      new RowStatements(workspace, execution).change(statement);
    } else if (statement instanceof SqlCopy copy) {
      new Export(workspace, execution, copy)
          .write(() -> ((SqlCopy) ReadFunctions.DIALECT.parse(sql)).query(), inferred);
    } else if (statement instanceof SqlShowStreamingTables show) {
      return tables.show(show);
    } else if (statement instanceof SqlDescribeHistory describe) {
      return tables.history(describe);
    } else if (statement instanceof SqlShowCreateTable show) {
      return tables
          .showCreate(show.getTableName())
          .orElseGet(() -> runFlinkStatement(sql, statement, execution));
    } else if (statement instanceof SqlShowFunctions show) {
      return Descriptions.functions(
          show,
          runFlinkStatement(sql, statement, execution),
          workspace.settings.isDatabricks()
              ? Optional.of(List.of(workspace.functions.getUserDefinedFunctions()))
              : Optional.empty());
    } else if (statement instanceof SqlRichDescribeFunction describe) {
      return describeFunction(describe, execution);
    } else if (statement instanceof SqlDescribeQuery describe) {
      return describeQuery(describe, sql);
    } else if (statement instanceof SqlSet || statement instanceof SqlReset) {
      return new SettingStatements(workspace.settings, execution::notice).run(statement);
    } else if (statement instanceof SqlCreateView view && view.isTemporary()) {
      createTemporaryView(view, execution, inferred);
    } else {
      return runFlinkStatement(sql, statement, execution, inferred);
    }
    return InMemoryResult.none();
  }

  private void createTemporaryView(
      SqlCreateView view, Execution execution, InferredSchemas inferred) {
    ObjectIdentifier id =
        workspace.catalogs.qualifyIdentifier(UnresolvedIdentifier.of(view.fullViewName()));
    boolean ignored = view.isIfNotExists() && workspace.catalogs.isTemporaryTable(id);
    runFlinkStatement(execution.sql(), view, execution, inferred).close();
    if (!ignored && id.getCatalogName().equals(TableName.CATALOG)) {
      WrittenDataset.WrittenView written =
          new Outline(SqlFragment.of(execution), execution.lowered(), view)
              .view(workspace.catalogs.getCurrentDatabase(), workspace.settings.isDatabricks());
      workspace.temporaryViews.put(
          TableName.of(id.toObjectPath()),
          new WrittenDataset.WrittenView(
              SqlFragment.stored(
                  written.definition().sql(), execution, "the view " + id.getObjectName()),
              written.currentDatabase(),
              written.databricks()));
    }
  }

  private StatementResult describeFunction(SqlRichDescribeFunction describe, Execution execution) {
    UnresolvedIdentifier name = UnresolvedIdentifier.of(describe.fullFunctionName());
    String written = String.join(".", describe.fullFunctionName());
    return Descriptions.function(written)
        .filter(ours -> workspace.functions.lookupFunction(name).isEmpty())
        .or(
            () ->
                Descriptions.sparkFunction(written)
                    .filter(ours -> workspace.settings.isDatabricks()))
        .orElseGet(() -> runFlinkStatement(execution.sql(), describe, execution));
  }

  private StatementResult describeQuery(SqlDescribeQuery describe, String sql) {
    RuntimeExecutionMode mode = workspace.settings.mode().orElse(RuntimeExecutionMode.STREAMING);
    Operation query =
        Environment.create(workspace, mode, new Configuration())
            .operation(
                describe.query(),
                () -> ((SqlDescribeQuery) ReadFunctions.DIALECT.parse(sql)).query());
    return Descriptions.query(((QueryOperation) query).getResolvedSchema());
  }

  private StatementResult collectStatementSet(SqlNode statement, Execution execution) {
    List<String> inserts = statementSet;
    statementSet = null;
    if (inserts == null) {
      statementSet = new ArrayList<>();
    } else if (statement.getKind() == SqlKind.INSERT) {
      inserts.add(execution.sql() + "\n;\n");
      statementSet = inserts;
    } else if (statement instanceof SqlEndStatementSet) {
      String sql = "EXECUTE STATEMENT SET BEGIN\n" + String.join("", inserts) + "END";
      try {
        return runFlinkStatement(sql, ReadFunctions.DIALECT.parse(sql), execution);
      } catch (RuntimeException e) {
        throw execution.explain(e).showing(null, "");
      }
    } else {
      throw new InletException(
          ErrorCode.INVALID_QUERY,
          "A statement set holds only INSERT statements, so this one has been dropped.",
          "Close it with END before anything else.");
    }
    return InMemoryResult.none();
  }

  private StatementResult runFlinkStatement(String sql, SqlNode statement, Execution execution) {
    return runFlinkStatement(sql, statement, execution, InferredSchemas.forQuery());
  }

  private StatementResult runFlinkStatement(
      String sql, SqlNode statement, Execution execution, InferredSchemas inferred) {
    boolean isQuery = statement.isA(SqlKind.QUERY);
    if (isQuery || statement.isA(SqlKind.DML)) {
      workspace.cluster.warmUp();
    }
    Configuration overrides =
        isQuery
            ? JobStatements.querySettings(workspace.settings.userSettings())
            : new Configuration();
    Optional<RuntimeExecutionMode> chosen = workspace.settings.mode();
    RuntimeExecutionMode mode =
        chosen.orElse(
            needsBatch(statement) ? RuntimeExecutionMode.BATCH : RuntimeExecutionMode.STREAMING);
    Environment environment = Environment.create(workspace, mode, overrides, inferred);

    Supplier<SqlNode> parse = () -> ReadFunctions.DIALECT.parse(sql);
    Operation operation = environment.operation(statement, parse);
    List<QueryOperation> queries = queriesOf(operation);
    if (chosen.isEmpty()
        && mode == RuntimeExecutionMode.STREAMING
        && !queries.isEmpty()
        && queries.stream().noneMatch(QueryProperties::readsStream)
        && queries.stream().noneMatch(QueryProperties::needsStreamingOperators)) {
      // Validation changes the nodes, so batch mode starts again from the text.
      environment = Environment.create(workspace, RuntimeExecutionMode.BATCH, overrides, inferred);
      operation = environment.operation(parse.get(), parse);
    }
    if (!workspace.settings.isDatabricks()) {
      hints.noticeDifferences(queries, execution);
    }
    JobStatements jobs = new JobStatements(workspace, execution);
    if (operation instanceof QueryOperation query) {
      return jobs.query(environment, query);
    }
    Supplier<Optional<String>> confirmation = new Confirmations(workspace).before(operation);
    StatementResult result = jobs.toCompletion(environment, operation);
    confirmation.get().ifPresent(execution::notice);
    return result;
  }

  private static boolean needsBatch(SqlNode statement) {
    return statement.isA(Set.of(SqlKind.UPDATE, SqlKind.DELETE))
        // In streaming mode, compaction would never end.
        || statement.getKind() == SqlKind.PROCEDURE_CALL
        || statement instanceof SqlAnalyzeTable
        || statement instanceof SqlTruncateTable;
  }

  private static List<QueryOperation> queriesOf(Operation operation) {
    if (operation instanceof QueryOperation query) {
      return List.of(query);
    } else if (operation instanceof DeleteFromFilterOperation) {
      // It drops files without reading them, and throws if asked for its query.
      return List.of();
    } else if (operation instanceof ModifyOperation modify) {
      return Stream.ofNullable(modify.getChild()).toList();
    } else if (operation instanceof ExplainOperation explain) {
      return queriesOf(explain.getChild());
    } else if (operation instanceof StatementSetOperation set) {
      return set.getOperations().stream().flatMap(insert -> queriesOf(insert).stream()).toList();
    }
    return List.of();
  }
}

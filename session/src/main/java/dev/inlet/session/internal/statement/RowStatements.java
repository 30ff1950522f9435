package dev.inlet.session.internal.statement;

import static java.util.Objects.requireNonNullElse;

import dev.inlet.catalog.paimon.Commits;
import dev.inlet.catalog.paimon.LosslessCasts;
import dev.inlet.catalog.paimon.TableLayout;
import dev.inlet.catalog.paimon.TableMaintenance;
import dev.inlet.catalog.paimon.TableName;
import dev.inlet.catalog.table.StreamingTable;
import dev.inlet.errors.ErrorCode;
import dev.inlet.errors.InletException;
import dev.inlet.functions.read.ReadFunctions;
import dev.inlet.parser.Dialect;
import dev.inlet.parser.lexer.Lexeme;
import dev.inlet.parser.lexer.Positions;
import dev.inlet.parser.tree.SqlReplay;
import dev.inlet.refresh.change.ChangeSink;
import dev.inlet.refresh.define.RefreshMessages;
import dev.inlet.session.StatementResult;
import dev.inlet.session.internal.report.Execution;
import dev.inlet.session.internal.result.InternalRows;
import dev.inlet.session.internal.workspace.Environment;
import dev.inlet.session.internal.workspace.Workspace;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.apache.calcite.sql.SqlDelete;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlSelect;
import org.apache.calcite.sql.SqlUpdate;
import org.apache.calcite.sql.SqlUtil;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.flink.api.common.RuntimeExecutionMode;
import org.apache.flink.table.api.ApiExpression;
import org.apache.flink.table.api.DataTypes;
import org.apache.flink.table.api.Expressions;
import org.apache.flink.table.api.Table;
import org.apache.flink.table.catalog.ResolvedSchema;
import org.apache.flink.table.operations.QueryOperation;
import org.apache.flink.table.types.DataType;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.LogicalTypeFamily;
import org.apache.flink.table.types.logical.RowType;
import org.apache.flink.table.utils.EncodingUtils;
import org.apache.flink.types.Row;
import org.apache.paimon.table.FileStoreTable;
import org.jspecify.annotations.Nullable;

/**
 * DELETE and UPDATE on a streaming table or a quarantine, and REPLAY. Each picks its rows with a
 * batch query.
 */
final class RowStatements {
  private static final String NEW_VALUE = "$new";
  private final Workspace workspace;
  private final Execution execution;
  private final TableStatements tables;

  /** A statement's parts. Validation changes nodes, so each query parses its own. */
  private record Parts(
      SqlNode table,
      @Nullable SqlIdentifier alias,
      @Nullable SqlNode condition,
      List<SqlNode> columns,
      List<SqlNode> values) {
    static Parts of(SqlNode statement) {
      if (statement instanceof SqlUpdate update) {
        return new Parts(
            update.getTargetTable(),
            update.getAlias(),
            update.getCondition(),
            update.getTargetColumnList().getList(),
            update.getSourceExpressionList().getList());
      } else if (statement instanceof SqlDelete delete) {
        return new Parts(
            delete.getTargetTable(),
            delete.getAlias(),
            delete.getCondition(),
            List.of(),
            List.of());
      }
      SqlReplay replay = (SqlReplay) statement;
      int last = replay.name().names.size() - 1;
      return new Parts(
          replay
              .name()
              .setName(
                  last,
                  replay.name().names.get(last).replaceFirst("(_quarantine)?$", "_quarantine")),
          null,
          replay.condition(),
          List.of(),
          List.of());
    }
  }

  RowStatements(Workspace workspace, Execution execution) {
    this.workspace = workspace;
    this.execution = execution;
    tables = new TableStatements(workspace, execution);
  }

  /** A quarantine can be emptied like any table, even while its owner runs. */
  boolean changesDataset(SqlNode statement) {
    return (statement instanceof SqlUpdate || statement instanceof SqlDelete)
        && Parts.of(statement).table() instanceof SqlIdentifier written
        && tables
            .stored(written)
            .flatMap(
                name ->
                    workspace
                        .warehouse
                        .ownerOf(name)
                        .filter(
                            owner ->
                                owner.name().equals(name)
                                    || statement instanceof SqlUpdate
                                    || Parts.of(statement).condition() != null))
            .isPresent();
  }

  void replay(SqlReplay replay) {
    TableName name = tables.resolve(replay.name());
    StreamingTable owner =
        Positions.blame(
            replay.name(),
            () ->
                workspace
                    .warehouse
                    .ownerOf(name)
                    .orElseGet(() -> workspace.lifecycle(execution).find(name)));
    if (owner.quarantineCommits().isEmpty()) {
      throw Positions.error(
          replay.name(),
          ErrorCode.TABLE_NOT_FOUND,
          name + " has no quarantine.",
          "A table gets one with on_error => 'quarantine', or ON VIOLATION QUARANTINE.");
    }
    workspace
        .lifecycle(execution)
        .replay(
            owner.name(),
            taker -> {
              Environment environment = environment();
              QueryOperation chosen = select(environment, true).getQueryOperation();

              try (StatementResult result =
                  new JobStatements(workspace, execution).query(environment, chosen)) {
                InternalRows.of(result).forEach(taker);
              }
            });
  }

  void change(SqlNode statement) {
    Parts parts = Parts.of(statement);
    TableName name = tables.resolve((SqlIdentifier) parts.table());
    workspace.cluster.warmUp();
    workspace
        .lifecycle(execution)
        .betweenRuns(
            workspace.warehouse.ownerOf(name).orElseThrow().name(),
            owner -> {
              boolean ofQuarantine = !owner.name().equals(name);
              FileStoreTable table = owner.forChange(ofQuarantine);
              TableLayout layout = TableLayout.of(table);
              Map<String, SqlNode> assigned = assignments(parts, layout);
              checkAllowed(
                  parts, layout, !ofQuarantine && owner.definition().text().isMaterialized());
              long count = countMatching(layout.columns(), assigned);
              if (count > 0) {
                TableMaintenance.retainingLastRefreshSnapshot(
                        table, () -> write(table, layout.columns(), assigned, count))
                    .close();
                new Commits(table.snapshotManager(), "").sync();
              }
              execution.notice(
                  (assigned.isEmpty() ? "Deleted " : "Updated ")
                      + RefreshMessages.count(count, "row")
                      + " of "
                      + name
                      + "."
                      + (count == 0 ? "" : " Older snapshots have them until VACUUM."));
              if (count > 0 && !ofQuarantine && !owner.definition().statefulOperators().isEmpty()) {
                execution.notice(
                    "The state of its query is as it was, so a later message may write such a row"
                        + " again.");
              }
            });
  }

  private static Map<String, SqlNode> assignments(Parts parts, TableLayout layout) {
    Map<String, SqlNode> assigned = new LinkedHashMap<>();
    for (int i = 0; i < parts.columns().size(); i++) {
      SqlIdentifier written = (SqlIdentifier) parts.columns().get(i);
      String column = written.getSimple();
      if (layout.columns().getFieldIndex(column) < 0
          || assigned.put(column, parts.values().get(i)) != null) {
        throw Positions.error(
            written,
            ErrorCode.INVALID_QUERY,
            "The table has no column " + column + ", or it is set twice.",
            "It has " + String.join(", ", layout.columns().getFieldNames()) + ".");
      } else if (layout.primaryKey().contains(column)) {
        throw Positions.error(
            written,
            ErrorCode.UNSUPPORTED,
            column + " is in the table's key, and can't be updated.",
            "Delete the row, and send it again with the new key.");
      }
    }
    return assigned;
  }

  private static void checkAllowed(Parts parts, TableLayout layout, boolean materialized) {
    if (materialized
        || layout.property("delta.appendOnly").filter("true"::equalsIgnoreCase).isPresent()) {
      throw Positions.error(
          parts.table(),
          ErrorCode.TABLE_READ_ONLY,
          materialized
              ? "A materialized view has only the rows of its query."
              : "The table has 'delta.appendOnly' = 'true'.",
          materialized
              ? "Change the tables that it reads, and refresh it."
              : "Define it without the property first.");
    } else if (parts.condition() != null
        && Dialect.sqlOf(parts.condition()).matches("(?is).*\\b(rand|rand_integer|uuid)`?\\(.*")) {
      throw Positions.error(
          parts.condition(),
          ErrorCode.UNSUPPORTED,
          "The condition is worked out more than once, so it can't be random.",
          "Store the chosen keys in a table, and write WHERE key IN (SELECT ...).");
    }
  }

  /**
   * Also refuses new values that do not fit: Flink's CAST would wrap a number around, or make it
   * NULL.
   */
  private long countMatching(RowType columns, Map<String, SqlNode> assigned) {
    Environment environment = environment();
    Table matching = select(environment, true);
    List<String> misfits = new ArrayList<>(List.of("FALSE"));
    int i = 0;
    for (Map.Entry<String, SqlNode> assignment : assigned.entrySet()) {
      LogicalType type = columns.getTypeAt(columns.getFieldIndex(assignment.getKey()));
      String value = EncodingUtils.escapeIdentifier(NEW_VALUE + i);
      LogicalType given =
          matching
              .getResolvedSchema()
              .getColumn(NEW_VALUE + i++)
              .map(column -> column.getDataType().getLogicalType())
              .orElse(type);
      if (given.is(LogicalTypeFamily.NUMERIC)
          && type.is(LogicalTypeFamily.EXACT_NUMERIC)
          && !LosslessCasts.exists(given, type)) {
        misfits.add(
            "(%s IS NOT NULL AND (ABS(CAST(%1$s AS %s) - %1$s) < 1) IS NOT TRUE)"
                .formatted(value, type.copy(true).asSerializableString()));
      } else if (!LosslessCasts.exists(given, type)
          && !(given.is(LogicalTypeFamily.NUMERIC) && type.is(LogicalTypeFamily.NUMERIC))
          && !(given.is(LogicalTypeFamily.TIMESTAMP) && type.is(LogicalTypeFamily.TIMESTAMP))) {
        throw Positions.error(
            assignment.getValue(),
            ErrorCode.INVALID_QUERY,
            "This is "
                + given.copy(true)
                + ", and "
                + assignment.getKey()
                + " is "
                + type.copy(true)
                + ".",
            "CAST it.");
      }
    }
    Row counts =
        one(
            environment,
            matching
                .select(
                    Expressions.callSql("CASE WHEN " + String.join(" OR ", misfits) + " THEN 1 END")
                        .as("misfit"),
                    Expressions.lit(1).as("one"))
                .select(Expressions.$("one").count(), Expressions.$("misfit").count()));
    if (counts.<Long>getFieldAs(1) > 0) {
      throw new InletException(
          ErrorCode.INVALID_VALUE,
          "A new value is too large for its column in "
              + RefreshMessages.count(counts.getFieldAs(1), "row")
              + ". Nothing was changed.",
          "Widen the column first, with ALTER TABLE ... ALTER COLUMN ... TYPE.");
    }
    return counts.getFieldAs(0);
  }

  private Row one(Environment environment, Table query) {
    try (StatementResult result =
        new JobStatements(workspace, execution).query(environment, query.getQueryOperation())) {
      return result.rows().toList().get(0);
    }
  }

  private StatementResult write(
      FileStoreTable table, RowType columns, Map<String, SqlNode> assigned, long matching) {
    boolean byKey = ChangeSink.changesByKey(table);
    if (table.primaryKeys().isEmpty()
        && Lexeme.scan(execution.sql()).stream().anyMatch(token -> token.is("SELECT"))) {
      checkOthers(new Commits(table.snapshotManager(), "").records() - matching);
    }
    Environment environment = environment();
    List<String> order = List.copyOf(assigned.keySet());
    Table changed =
        select(environment, true)
            .select(
                columns.getFields().stream()
                    .map(
                        field -> {
                          DataType type = DataTypes.of(field.getType().copy(true));
                          SqlNode value = assigned.get(field.getName());
                          return (value != null && SqlUtil.isNullLiteral(value, false)
                                  ? Expressions.nullOf(type)
                                  : Expressions.$(
                                          value == null
                                              ? field.getName()
                                              : NEW_VALUE + order.indexOf(field.getName()))
                                      .cast(type))
                              .as(field.getName());
                        })
                    .toArray(ApiExpression[]::new));
    Table rows = byKey ? changed : select(environment, false);
    if (!byKey && !assigned.isEmpty()) {
      rows =
          rows.select(
                  columns.getFields().stream()
                      .map(
                          field ->
                              Expressions.$(field.getName())
                                  .cast(DataTypes.of(field.getType().copy(true)))
                                  .as(field.getName()))
                      .toArray(ApiExpression[]::new))
              .unionAll(changed);
    }
    return new JobStatements(workspace, execution)
        .toCompletion(
            environment,
            Environment.insert(
                rows.getQueryOperation(),
                ResolvedSchema.physical(
                    columns.getFieldNames(),
                    columns.getChildren().stream().map(DataTypes::of).toList()),
                new ChangeSink(
                    table,
                    !byKey
                        ? ChangeSink.Mode.ALL_THAT_REMAIN
                        : assigned.isEmpty() ? ChangeSink.Mode.DELETED : ChangeSink.Mode.UPDATED)));
  }

  /** Flink plans a negated subquery in another way, which has had faults. */
  private void checkOthers(long expected) {
    Environment environment = environment();
    if (one(environment, select(environment, false).select(Expressions.lit(1).count()))
            .<Long>getFieldAs(0)
        != expected) {
      throw new InletException(
          ErrorCode.UNSUPPORTED,
          "The rows that this subquery leaves can't be told reliably. Nothing was changed.",
          "Store its keys in a table, and write WHERE key IN (SELECT key FROM that table).");
    }
  }

  private Environment environment() {
    return Environment.create(
        workspace,
        RuntimeExecutionMode.BATCH,
        JobStatements.querySettings(workspace.settings.userSettings()));
  }

  /** Returns the rows that meet the condition, each with its new values, or else all the others. */
  private Table select(Environment environment, boolean matching) {
    Supplier<SqlNode> parse =
        () -> {
          Parts parts = Parts.of(ReadFunctions.DIALECT.parse(execution.sql()));
          SqlSelect select = (SqlSelect) ReadFunctions.DIALECT.parse("SELECT * FROM t");
          select.setFrom(
              parts.alias() == null
                  ? parts.table()
                  : SqlStdOperatorTable.AS.createCall(
                      parts.table().getParserPosition(), parts.table(), parts.alias()));
          SqlNode condition =
              requireNonNullElse(
                  parts.condition(), SqlLiteral.createBoolean(true, SqlParserPos.ZERO));
          select.setWhere(
              matching
                  ? condition
                  : SqlStdOperatorTable.IS_NOT_TRUE.createCall(
                      condition.getParserPosition(), condition));
          for (int i = 0; matching && i < parts.values().size(); i++) {
            SqlNode value = parts.values().get(i);
            if (!SqlUtil.isNullLiteral(value, false)) {
              select
                  .getSelectList()
                  .add(
                      SqlStdOperatorTable.AS.createCall(
                          value.getParserPosition(),
                          value,
                          new SqlIdentifier(NEW_VALUE + i, SqlParserPos.ZERO)));
            }
          }
          return select;
        };
    QueryOperation query = (QueryOperation) environment.operation(parse.get(), parse);
    return environment.createTable(query);
  }
}

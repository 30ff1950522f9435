package dev.inlet.session.internal;

import dev.inlet.catalog.StreamingTable;
import dev.inlet.catalog.TableDefinition;
import dev.inlet.catalog.Warehouse;
import dev.inlet.errors.ErrorCode;
import dev.inlet.errors.InletException;
import dev.inlet.functions.QueryShape;
import dev.inlet.functions.StoredOptions;
import dev.inlet.parser.Positions;
import dev.inlet.refresh.PlannedJob;
import dev.inlet.refresh.Refresh;
import java.util.Map;
import java.util.Optional;
import org.apache.calcite.sql.SqlNode;
import org.apache.flink.api.common.RuntimeExecutionMode;
import org.apache.flink.configuration.CheckpointingOptions;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.table.api.config.TableConfigOptions;
import org.apache.flink.table.catalog.ObjectIdentifier;
import org.apache.flink.table.catalog.ResolvedSchema;
import org.apache.flink.table.operations.CollectModifyOperation;
import org.apache.flink.table.operations.QueryOperation;
import org.apache.flink.table.operations.SinkModifyOperation;
import org.apache.flink.table.types.utils.DataTypeUtils;

/** A streaming table's query, validated against only what a later process will have too. */
final class TableQuery {
  private final Workspace workspace;
  private final Environment environment;
  private final QueryOperation operation;

  TableQuery(Workspace session, TableDefinition definition, SqlNode query) {
    workspace = session.storedOnly(definition.currentDatabase());
    Configuration settings = Refresh.planningSettings();
    settings.set(TableConfigOptions.LOCAL_TIME_ZONE, definition.timeZone());
    definition
        .sources()
        .forEach((identity, source) -> StoredOptions.offer(settings, identity, source.options()));
    if (session.settings.effective().get(CheckpointingOptions.CHECKPOINTING_INTERVAL).isZero()) {
      throw new InletException(
          ErrorCode.CHECKPOINTING_REQUIRED,
          "A streaming table needs checkpoints, which are turned off.",
          "Run RESET 'execution.checkpointing.interval'.");
    }
    environment =
        Environment.create(
            workspace, session.settings.mode().orElse(RuntimeExecutionMode.STREAMING), settings);
    operation = (QueryOperation) environment.operation(query);
    if (!QueryShape.readsStream(operation) && !QueryShape.saysStream(operation)) {
      throw Positions.error(
          query,
          ErrorCode.QUERY_READS_NO_STREAM,
          "A streaming table's query must read a stream, and this one reads none.",
          "Read FROM STREAM read_pulsar(...), or store a one-off result with CREATE TABLE ... AS.");
    }
    if (session.settings.mode().equals(Optional.of(RuntimeExecutionMode.BATCH))) {
      throw Positions.error(
          query,
          ErrorCode.STREAM_IN_BATCH_MODE,
          "A streaming table can't be loaded in batch mode.",
          "Run RESET 'execution.runtime-mode'.");
    }
  }

  /** Returns the query's columns as a table stores them, without time attributes. */
  ResolvedSchema schema() {
    ResolvedSchema schema = operation.getResolvedSchema();
    return ResolvedSchema.physical(
        schema.getColumnNames(),
        schema.getColumnDataTypes().stream().map(DataTypeUtils::removeTimeAttribute).toList());
  }

  /**
   * Plans the query without its table, to find its faults and sources before anything is stored.
   */
  PlannedJob rehearse() {
    PlannedJob planned = environment.plan(new CollectModifyOperation(operation));
    if (environment.lastQueryUpdates()) {
      throw new InletException(
          ErrorCode.UPDATING_QUERY,
          "This query changes rows that it has already produced, and the table only appends.",
          "Aggregate by a window, or store the rows and aggregate when you query the table.");
    }
    return planned;
  }

  PlannedJob into(StreamingTable table) {
    ObjectIdentifier name =
        ObjectIdentifier.of(Warehouse.CATALOG_NAME, table.name().database(), table.name().table());
    return environment.plan(
        new SinkModifyOperation(
            workspace.catalogs.getTableOrError(name),
            operation,
            Map.of(),
            null,
            false,
            table.writerOptions()));
  }
}

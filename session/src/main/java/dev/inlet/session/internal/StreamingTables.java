package dev.inlet.session.internal;

import dev.inlet.catalog.Lease;
import dev.inlet.catalog.StreamingTable;
import dev.inlet.catalog.TableDefinition;
import dev.inlet.catalog.TableName;
import dev.inlet.catalog.Warehouse;
import dev.inlet.errors.ErrorCode;
import dev.inlet.errors.InletException;
import dev.inlet.functions.ReadFunctions;
import dev.inlet.parser.Positions;
import dev.inlet.parser.SqlCreateStreamingTable;
import dev.inlet.parser.SqlRefreshStreamingTable;
import dev.inlet.refresh.Cluster;
import dev.inlet.refresh.Refresh;
import dev.inlet.refresh.TableSources;
import dev.inlet.sources.LiteralSecrets;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.UUID;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.flink.api.dag.Transformation;
import org.apache.flink.table.catalog.ObjectIdentifier;
import org.apache.flink.table.catalog.UnresolvedIdentifier;

/** CREATE, REFRESH and DROP of streaming tables. */
public final class StreamingTables {
  private final Warehouse warehouse;
  private final Cluster cluster;

  public StreamingTables(Warehouse warehouse, Cluster cluster) {
    this.warehouse = warehouse;
    this.cluster = cluster;
  }

  void create(SqlCreateStreamingTable create, Workspace workspace, Execution execution) {
    TableName name = resolve(create.name(), workspace);
    if (isTaken(create, name, workspace)) {
      execution.notice(name + " exists already.");
      return;
    }
    cluster.warmUp();
    TableDefinition definition =
        new TableDefinition(
            UUID.randomUUID().toString(),
            StoredSql.concealed(new SourceText(execution.sql()).slice(create.queryText())),
            workspace.catalogs.getCurrentDatabase(),
            workspace.timeZone().getId(),
            new Jars(workspace.resources).paths(),
            Map.of());
    TableQuery query = new TableQuery(workspace, definition, create.query());
    List<Transformation<?>> rehearsed = query.rehearse().sinks();
    TableSources.refuseSharedQueues(rehearsed, warehouse::streamingTables);
    definition = definition.withSources(TableSources.pin(rehearsed, Map.of()));
    try (Lease lease = warehouse.lease(name)) {
      if (!isTaken(create, name, workspace)) {
        StreamingTable table =
            warehouse.create(
                name,
                query.schema(),
                definition,
                LiteralSecrets.mentionedIn(definition.toString()));
        execution.notice("Created " + name + ".");
        load(table, query, execution);
      }
    }
  }

  void refresh(SqlRefreshStreamingTable refresh, Workspace workspace, Execution execution) {
    TableName name = resolve(refresh.name(), workspace);
    Positions.blame(refresh.name(), () -> find(name));
    cluster.warmUp();
    try (Lease lease = warehouse.lease(name)) {
      StreamingTable table = find(name);
      TableDefinition definition = table.definition();
      LiteralSecrets.restore(table.literalSecrets());
      List<String> goneJars = new Jars(workspace.resources).restore(definition.jars(), execution);
      TableQuery query;
      try {
        query =
            new TableQuery(workspace, definition, ReadFunctions.DIALECT.parse(definition.query()));
      } catch (RuntimeException e) {
        InletException error = execution.explain(e);
        // Its place is in the stored query, not in this statement.
        throw (goneJars.isEmpty() ? error : Jars.missing(goneJars, error))
            .showing(Positions.range(refresh.name().getParserPosition()), "");
      }
      load(table, query, execution);
    }
  }

  public void drop(StreamingTable table, Execution execution) {
    try (Lease lease = warehouse.lease(table.name())) {
      TableSources.release(table, execution::notice);
      warehouse.drop(table);
    }
  }

  private void load(StreamingTable table, TableQuery query, Execution execution) {
    long rows =
        new Refresh(table, cluster, execution.observing(table.name())).run(query.into(table));
    execution.notice(
        String.format(
            Locale.ROOT,
            "Refreshed %s: %,d new %s.",
            table.name(),
            rows,
            rows == 1 ? "row" : "rows"));
  }

  private StreamingTable find(TableName name) {
    return warehouse
        .streamingTable(name)
        .orElseThrow(
            () ->
                warehouse.exists(name)
                    ? new InletException(
                        ErrorCode.NOT_A_STREAMING_TABLE,
                        name + " is an ordinary table.",
                        "Only a table made by CREATE STREAMING TABLE can be refreshed.")
                    : new InletException(
                        ErrorCode.TABLE_NOT_FOUND,
                        "There is no streaming table " + name + ".",
                        "Check the name with SHOW TABLES, and the warehouse's folder."));
  }

  private static boolean isTaken(
      SqlCreateStreamingTable create, TableName name, Workspace workspace) {
    ObjectIdentifier id =
        ObjectIdentifier.of(Warehouse.CATALOG_NAME, name.database(), name.table());
    boolean taken = workspace.catalogs.getTable(id).isPresent();
    if (taken && !create.ifNotExists()) {
      throw Positions.error(
          create.name(),
          ErrorCode.TABLE_EXISTS,
          name + " exists already.",
          "REFRESH it to load what is new, or DROP it first.");
    }
    return taken;
  }

  private static TableName resolve(SqlIdentifier written, Workspace workspace) {
    ObjectIdentifier id =
        workspace.catalogs.qualifyIdentifier(UnresolvedIdentifier.of(written.names));
    if (!id.getCatalogName().equals(Warehouse.CATALOG_NAME)) {
      throw Positions.error(
          written,
          ErrorCode.UNSUPPORTED,
          "Streaming tables live in the warehouse, not in the catalog " + id.getCatalogName() + ".",
          "Name it as " + Warehouse.CATALOG_NAME + ".database.table.");
    }
    TableName name = new TableName(id.getDatabaseName(), id.getObjectName());
    return Positions.blame(
        written,
        () -> {
          name.checkStorable();
          return name;
        });
  }
}

package dev.inlet.catalog;

import dev.inlet.errors.Causes;
import dev.inlet.errors.ErrorCode;
import dev.inlet.errors.InletException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import org.apache.flink.table.api.Schema;
import org.apache.flink.table.catalog.CatalogTable;
import org.apache.flink.table.catalog.ResolvedCatalogTable;
import org.apache.flink.table.catalog.ResolvedSchema;
import org.apache.flink.table.catalog.exceptions.DatabaseNotEmptyException;
import org.apache.flink.table.catalog.exceptions.DatabaseNotExistException;
import org.apache.flink.table.catalog.exceptions.TableAlreadyExistException;
import org.apache.flink.table.catalog.exceptions.TableNotExistException;
import org.apache.paimon.catalog.Catalog;
import org.apache.paimon.catalog.CatalogContext;
import org.apache.paimon.flink.FlinkCatalog;
import org.apache.paimon.flink.FlinkCatalogFactory;
import org.apache.paimon.options.Options;
import org.apache.paimon.table.FileStoreTable;

/** A folder of Paimon tables, with Inlet's own files under {@code .inlet}. */
public final class Warehouse implements AutoCloseable {
  public static final String CATALOG_NAME = "default_catalog";
  public static final String DEFAULT_DATABASE = "default_database";

  private final Path root;
  private final FlinkCatalog paimon;

  public Warehouse(Path folder) {
    try {
      root = Files.createDirectories(folder).toRealPath();
    } catch (IOException e) {
      throw Documents.failure("create the warehouse", folder, e);
    }
    Options options = new Options();
    options.set("warehouse", "file:" + root);
    options.set("default-database", DEFAULT_DATABASE);
    // Other processes commit to the same tables.
    options.set("cache-enabled", "false");
    paimon =
        FlinkCatalogFactory.createCatalog(
            CATALOG_NAME, CatalogContext.create(options), Warehouse.class.getClassLoader());
  }

  FlinkCatalog paimon() {
    return paimon;
  }

  public boolean exists(TableName name) {
    return paimon.tableExists(name.path());
  }

  public Optional<StreamingTable> streamingTable(TableName name) {
    return data(name)
        .map(table -> table.options().get(StreamingTable.ID_OPTION))
        .map(id -> files(name, id));
  }

  public List<StreamingTable> streamingTables() {
    List<StreamingTable> tables = new ArrayList<>();
    for (String database : paimon.listDatabases()) {
      try {
        paimon
            .listTables(database)
            .forEach(name -> streamingTable(new TableName(database, name)).ifPresent(tables::add));
      } catch (DatabaseNotExistException e) {
        // It was dropped just now.
      }
    }
    return tables;
  }

  public Lease lease(TableName name) {
    name.checkStorable();
    return Lease.acquire(
        root.resolve(".inlet/leases").resolve(name.database()).resolve(name.table()), name);
  }

  /**
   * Stores a new streaming table, and its database if that is missing. The Paimon table comes last,
   * so that a table never exists without its definition.
   */
  public StreamingTable create(
      TableName name,
      ResolvedSchema schema,
      TableDefinition definition,
      Map<String, String> literalSecrets) {
    StreamingTable table = files(name, definition.id());
    CatalogTable declared =
        CatalogTable.newBuilder()
            .schema(Schema.newBuilder().fromResolvedSchema(schema).build())
            .options(Map.of(StreamingTable.ID_OPTION, definition.id()))
            .build();
    boolean newDatabase = !paimon.databaseExists(name.database());
    try {
      table.saveLiteralSecrets(literalSecrets);
      table.saveDefinition(definition);
      paimon.catalog().createDatabase(name.database(), true);
      paimon.createTable(name.path(), new ResolvedCatalogTable(declared, schema), false);
      return table;
    } catch (Catalog.DatabaseAlreadyExistException
        | DatabaseNotExistException
        | TableAlreadyExistException
        | RuntimeException e) {
      table.deleteFiles();
      if (newDatabase) {
        dropIfEmpty(name.database());
      }
      throw InletException.findIn(e)
          .orElseGet(
              () ->
                  new InletException(
                      ErrorCode.STORAGE_FAILED,
                      "The table " + name + " can't be stored: " + Causes.rootMessage(e),
                      "If a column's name or type is the cause, rename or cast it in the query.",
                      e));
    }
  }

  public void drop(StreamingTable table) {
    try {
      paimon.dropTable(table.name().path(), true);
    } catch (TableNotExistException e) {
      throw new IllegalStateException(e);
    }
    table.deleteFiles();
  }

  private void dropIfEmpty(String database) {
    try {
      paimon.dropDatabase(database, true, false);
    } catch (DatabaseNotExistException | DatabaseNotEmptyException e) {
      // Someone else has begun to use it.
    }
  }

  private StreamingTable files(TableName name, String id) {
    // Parsed, since an id becomes part of a path that DROP deletes.
    Path folder = root.resolve(".inlet/tables").resolve(UUID.fromString(id).toString());
    return new StreamingTable(name, id, folder, () -> data(name).orElseThrow());
  }

  private Optional<FileStoreTable> data(TableName name) {
    try {
      return Optional.of(paimon.catalog().getTable(name.identifier()))
          .filter(FileStoreTable.class::isInstance)
          .map(FileStoreTable.class::cast);
    } catch (Catalog.TableNotExistException e) {
      return Optional.empty();
    }
  }

  @Override
  public void close() {
    paimon.close();
  }
}

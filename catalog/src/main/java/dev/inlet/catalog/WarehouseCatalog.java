package dev.inlet.catalog;

import dev.inlet.catalog.paimon.TableName;
import dev.inlet.catalog.table.StreamingTable;
import dev.inlet.catalog.table.Warehouse;
import dev.inlet.catalog.view.ViewPolicy;
import dev.inlet.catalog.view.ViewStore;
import dev.inlet.errors.ErrorCode;
import dev.inlet.errors.InletException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.apache.flink.table.catalog.CatalogBaseTable;
import org.apache.flink.table.catalog.CatalogDatabase;
import org.apache.flink.table.catalog.CatalogPartitionSpec;
import org.apache.flink.table.catalog.CatalogTable;
import org.apache.flink.table.catalog.GenericInMemoryCatalog;
import org.apache.flink.table.catalog.ObjectPath;
import org.apache.flink.table.catalog.TableChange;
import org.apache.flink.table.catalog.exceptions.DatabaseAlreadyExistException;
import org.apache.flink.table.catalog.exceptions.DatabaseNotEmptyException;
import org.apache.flink.table.catalog.exceptions.DatabaseNotExistException;
import org.apache.flink.table.catalog.exceptions.PartitionNotExistException;
import org.apache.flink.table.catalog.exceptions.ProcedureNotExistException;
import org.apache.flink.table.catalog.exceptions.TableAlreadyExistException;
import org.apache.flink.table.catalog.exceptions.TableNotExistException;
import org.apache.flink.table.catalog.exceptions.TableNotPartitionedException;
import org.apache.flink.table.factories.Factory;
import org.apache.flink.table.procedures.Procedure;
import org.apache.paimon.flink.FlinkCatalog;
import org.apache.paimon.table.FileStoreTable;

/**
 * The warehouse as Flink's default catalog. Databases, Paimon tables and views are stored. Tables
 * of other connectors, functions, and views that use either last for the session, as in Flink's own
 * default catalog.
 */
public final class WarehouseCatalog extends GenericInMemoryCatalog {
  private static final String SYSTEM_DATABASE = "sys";

  private final Warehouse warehouse;
  private final FlinkCatalog paimon;
  private final ViewStore views;
  private String assumedDatabase = "";
  private final StreamingTables streaming;

  public WarehouseCatalog(Warehouse warehouse, StreamingTables streaming, ViewPolicy viewPolicy) {
    super(TableName.CATALOG, TableName.DEFAULT_DATABASE);
    this.warehouse = warehouse;
    this.streaming = streaming;
    paimon = warehouse.paimon();
    views = warehouse.views(viewPolicy);
  }

  /**
   * Lets a database be the current one before it exists, so that looking at a definition creates
   * nothing.
   */
  public void assumeDatabase(String name) {
    assumedDatabase = name;
  }

  public boolean isSessionOnly(ObjectPath path) {
    return super.tableExists(path);
  }

  @Override
  public Optional<Factory> getFactory() {
    return Optional.of(
        new WarehouseTableFactory(new OptionCheckingTableFactory(paimon), this::computed));
  }

  @Override
  public List<String> listDatabases() {
    return paimon.listDatabases();
  }

  @Override
  public boolean databaseExists(String name) {
    return name.equals(assumedDatabase) || paimon.databaseExists(name);
  }

  @Override
  public CatalogDatabase getDatabase(String name) throws DatabaseNotExistException {
    return paimon.getDatabase(name);
  }

  @Override
  public void createDatabase(String name, CatalogDatabase database, boolean ifNotExists)
      throws DatabaseAlreadyExistException {
    TableName.checkStorable(name);
    paimon.createDatabase(name, database, ifNotExists);
  }

  @Override
  public void alterDatabase(String name, CatalogDatabase database, boolean ifExists)
      throws DatabaseNotExistException {
    paimon.alterDatabase(name, database, ifExists);
  }

  @Override
  public void dropDatabase(String name, boolean ifExists, boolean cascade)
      throws DatabaseNotExistException, DatabaseNotEmptyException {
    Set<String> tables = new TreeSet<>(databaseExists(name) ? listTables(name) : List.of());
    if (!cascade && !tables.isEmpty()) {
      throw new DatabaseNotEmptyException(getName(), name);
    }
    tables.forEach(
        table ->
            warehouse.streamingTable(new TableName(name, table)).ifPresent(this::checkDroppable));
    for (String table : tables) {
      try {
        dropTable(new ObjectPath(name, table), true);
      } catch (TableNotExistException e) {
        throw new IllegalStateException(e);
      }
    }
    paimon.dropDatabase(name, ifExists, cascade);
  }

  /**
   * Refuses before any of a database's tables is dropped, so that the database is not partly
   * dropped.
   */
  private void checkDroppable(StreamingTable table) {
    warehouse.lease(table.name()).close();
    if (Stream.concat(Stream.of(table), warehouse.successorOf(table).stream())
        .anyMatch(each -> each.definition().holdsOnlyCopy())) {
      throw new InletException(
          ErrorCode.FORCE_REQUIRED,
          table.name()
              + " holds the only copy of messages that were deleted from their queue. Nothing was"
              + " dropped.",
          "To drop it all the same, first write DROP TABLE " + table.name() + " FORCE.");
    }
  }

  /** Flink also asks of a database that has only temporary views. */
  @Override
  public List<String> listTables(String database) throws DatabaseNotExistException {
    List<String> names =
        new ArrayList<>(paimon.databaseExists(database) ? paimon.listTables(database) : List.of());
    names.addAll(databaseExists(database) ? super.listTables(database) : List.of());
    names.addAll(views.list(database));
    names.addAll(database.equals(SYSTEM_DATABASE) ? StreamingTables.SYSTEM_TABLES : List.of());
    return names;
  }

  @Override
  public List<String> listViews(String database) throws DatabaseNotExistException {
    List<String> names = new ArrayList<>(super.listViews(database));
    names.addAll(views.list(database));
    return names;
  }

  @Override
  public boolean tableExists(ObjectPath path) {
    return isSessionOnly(path)
        || views.has(path)
        || computed(path).isPresent()
        || paimon.tableExists(path);
  }

  @Override
  public CatalogBaseTable getTable(ObjectPath path) throws TableNotExistException {
    if (isSessionOnly(path)) {
      return super.getTable(path);
    }
    Optional<CatalogBaseTable> own =
        computed(path)
            .<CatalogBaseTable>map(ComputedTable::toCatalogTable)
            .or(() -> views.find(path));
    return own.isPresent() ? own.get() : paimon.getTable(path);
  }

  @Override
  public CatalogBaseTable getTable(ObjectPath path, long time) throws TableNotExistException {
    return isSessionOnly(path) || views.has(path)
        ? super.getTable(path, time)
        : paimon.getTable(path, time);
  }

  @Override
  public void createTable(ObjectPath path, CatalogBaseTable table, boolean ifNotExists)
      throws TableAlreadyExistException, DatabaseNotExistException {
    if (tableExists(path)) {
      if (!ifNotExists) {
        throw new TableAlreadyExistException(getName(), path);
      }
    } else if (table instanceof CatalogTable stored
        && WarehouseTableFactory.isPaimon(table.getOptions())) {
      TableName.of(path).checkStorable();
      paimon.createTable(path, OrdinaryTables.checkedNew(stored), ifNotExists);
    } else if (databaseExists(path.getDatabaseName()) && views.accepts(table)) {
      views.save(path, table);
    } else {
      super.createTable(path, table, ifNotExists);
    }
  }

  @Override
  public void dropTable(ObjectPath path, boolean ifExists) throws TableNotExistException {
    if (isSessionOnly(path)) {
      super.dropTable(path, ifExists);
      return;
    }
    if (views.has(path)) {
      views.delete(path);
      return;
    }
    refuseSystemTable(path);
    if (isStreaming(path)) {
      streaming.drop(TableName.of(path));
    } else {
      paimon.dropTable(path, ifExists);
      TableSwap.discardStaged(warehouse, TableName.of(path));
    }
  }

  @Override
  public void renameTable(ObjectPath path, String newName, boolean ifExists)
      throws TableNotExistException, TableAlreadyExistException {
    ObjectPath renamed = new ObjectPath(path.getDatabaseName(), newName);
    if (tableExists(path) && tableExists(renamed)) {
      throw new TableAlreadyExistException(getName(), renamed);
    } else if (isSessionOnly(path)) {
      super.renameTable(path, newName, ifExists);
    } else if (views.has(path)) {
      views.rename(path, renamed);
    } else {
      TableName.checkStorable(newName);
      refuseSystemTable(path);
      if (isStreaming(path)) {
        streaming.rename(TableName.of(path), TableName.of(renamed));
      } else {
        paimon.renameTable(path, newName, ifExists);
      }
    }
  }

  @Override
  public void alterTable(ObjectPath path, CatalogBaseTable table, boolean ifExists)
      throws TableNotExistException {
    if (isSessionOnly(path)) {
      super.alterTable(path, table, ifExists);
    } else if (views.has(path)) {
      views.replace(path, table);
    } else {
      checkChange(path, table, List.of());
      paimon.alterTable(path, table, ifExists);
    }
  }

  @Override
  public void alterTable(
      ObjectPath path, CatalogBaseTable table, List<TableChange> changes, boolean ifExists)
      throws TableNotExistException {
    if (isSessionOnly(path)) {
      super.alterTable(path, table, ifExists);
    } else if (views.has(path)) {
      views.replace(path, table);
    } else if (isStreaming(path)) {
      streaming.alter(TableName.of(path), changes);
    } else {
      checkChange(path, table, changes);
      paimon.alterTable(path, table, changes, ifExists);
    }
  }

  @Override
  public List<CatalogPartitionSpec> listPartitions(ObjectPath path)
      throws TableNotExistException, TableNotPartitionedException {
    return isSessionOnly(path) ? super.listPartitions(path) : paimon.listPartitions(path);
  }

  @Override
  public List<String> listProcedures(String database) throws DatabaseNotExistException {
    return paimon.listProcedures(database).stream().filter(Procedures::isSupported).toList();
  }

  @Override
  public Procedure getProcedure(ObjectPath path) throws ProcedureNotExistException {
    Procedure procedure = paimon.getProcedure(path);
    if (!Procedures.isSupported(path.getObjectName())) {
      throw Procedures.refusal(path.getObjectName());
    }
    return procedure;
  }

  public Procedures procedures() {
    return new Procedures(warehouse);
  }

  public List<StreamingTable> streamingTables() {
    return warehouse.streamingTables();
  }

  /** Begins CREATE OR REPLACE TABLE, or returns nothing if there are no stored rows to keep. */
  public Optional<TableSwap> beginSwap(ObjectPath path, CatalogTable replacement) {
    if (isSessionOnly(path) || !paimon.tableExists(path)) {
      return Optional.empty();
    }
    refuseSystemTable(path);
    refuseStreamingTable(path);
    if (warehouse
        .live()
        .find(TableName.of(path))
        .filter(OrdinaryTables::isQuarantine)
        .isPresent()) {
      throw OrdinaryTables.quarantineReadOnly(TableName.of(path));
    } else if (!WarehouseTableFactory.isPaimon(replacement.getOptions())) {
      throw new InletException(
          ErrorCode.UNSUPPORTED,
          "A table of another connector can't take the place of the stored table " + path + ".",
          "Give it another name, or DROP TABLE first.");
    }
    return Optional.of(new TableSwap(warehouse, TableName.of(path)));
  }

  @Override
  public void dropPartition(ObjectPath path, CatalogPartitionSpec partition, boolean ifExists)
      throws PartitionNotExistException {
    if (isSessionOnly(path)) {
      super.dropPartition(path, partition, ifExists);
    } else {
      refuseStreamingTable(path);
      paimon.dropPartition(path, partition, ifExists);
    }
  }

  private void checkChange(ObjectPath path, CatalogBaseTable after, List<TableChange> changes)
      throws TableNotExistException {
    refuseStreamingTable(path);
    Optional<FileStoreTable> stored = warehouse.live().find(TableName.of(path));
    if (stored.isPresent()) {
      OrdinaryTables.checkChange(
          TableName.of(path), stored.get(), paimon.getTable(path), after, changes);
    }
  }

  /** Paimon would apply a change of {@code t$branch_b} to the whole table t. */
  private static void refuseSystemTable(ObjectPath path) {
    if (path.getObjectName().contains("$")) {
      throw new InletException(
          ErrorCode.TABLE_READ_ONLY,
          path + " is a part of another table, and can't be dropped, renamed or replaced.",
          "Name the table itself. CALL sys.delete_branch removes a branch.");
    }
  }

  private void refuseStreamingTable(ObjectPath path) {
    if (isStreaming(path)) {
      throw WarehouseTableFactory.readOnly(path);
    }
  }

  private boolean isStreaming(ObjectPath path) {
    return warehouse.streamingTable(TableName.of(path)).isPresent();
  }

  private Optional<ComputedTable> computed(ObjectPath path) {
    return path.getDatabaseName().equals(SYSTEM_DATABASE)
        ? streaming.systemTable(path.getObjectName())
        : HistoryTable.find(warehouse, path);
  }
}

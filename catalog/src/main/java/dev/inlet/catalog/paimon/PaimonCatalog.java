package dev.inlet.catalog.paimon;

import dev.inlet.catalog.storage.DiskLocation;
import dev.inlet.catalog.storage.JsonDocuments;
import dev.inlet.catalog.storage.Location;
import dev.inlet.errors.Causes;
import dev.inlet.errors.ErrorCode;
import dev.inlet.errors.InletException;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import org.apache.paimon.CoreOptions;
import org.apache.paimon.catalog.Catalog;
import org.apache.paimon.flink.FlinkCatalog;
import org.apache.paimon.flink.FlinkCatalogFactory;
import org.apache.paimon.options.Options;
import org.apache.paimon.schema.SchemaChange;
import org.apache.paimon.table.FileStoreTable;
import org.apache.paimon.table.FileStoreTableFactory;

/**
 * A Paimon file system catalog: either the warehouse's live tables, or the staged tables that a
 * full refresh is still loading.
 */
public final class PaimonCatalog {
  private final Location root;
  private final FlinkCatalog catalog;

  public PaimonCatalog(Location root) {
    this.root = root;
    Options options = new Options();
    options.set("warehouse", root.url());
    options.set("default-database", TableName.DEFAULT_DATABASE);
    // Other processes commit to the same tables.
    options.set("cache-enabled", "false");
    catalog =
        FlinkCatalogFactory.createCatalog(
            TableName.CATALOG,
            DiskFileIO.contextFor(root, options),
            PaimonCatalog.class.getClassLoader());
  }

  /** Opens the table in a folder, without a catalog. */
  public static FileStoreTable open(String path) {
    return FileStoreTableFactory.create(
        DiskFileIO.contextFor(
            Location.of(path), Options.fromMap(Map.of(CoreOptions.PATH.key(), path))));
  }

  public FlinkCatalog catalog() {
    return catalog;
  }

  Location root() {
    return root;
  }

  public Location folderOf(TableName name) {
    return root.resolve(name.database() + Catalog.DB_SUFFIX).resolve(name.table());
  }

  public Optional<FileStoreTable> find(TableName name) {
    try {
      return Optional.of(catalog.catalog().getTable(name.identifier()))
          .filter(FileStoreTable.class::isInstance)
          .map(FileStoreTable.class::cast);
    } catch (Catalog.TableNotExistException e) {
      return Optional.empty();
    }
  }

  /** Whether the table exists but its schema can't be read. */
  public boolean hasDamagedSchema(TableName name) {
    try {
      Optional<FileStoreTable> unused = find(name);
      return false;
    } catch (RuntimeException e) {
      return InletException.findIn(e)
              .filter(own -> own.code() == ErrorCode.DAMAGED_FILE)
              .isPresent()
          || Causes.of(e).stream()
              .anyMatch(cause -> cause.getClass().getName().contains(".jackson."));
    }
  }

  /** Creates a table, and its database if that is missing. On failure, neither is left. */
  public void create(TableName name, Supplier<org.apache.paimon.schema.Schema> schema) {
    boolean newDatabase = !catalog.databaseExists(name.database());
    try {
      catalog.catalog().createDatabase(name.database(), true);
      catalog.catalog().createTable(name.identifier(), schema.get(), false);
    } catch (Catalog.DatabaseAlreadyExistException
        | Catalog.DatabaseNotExistException
        | Catalog.TableAlreadyExistException
        | RuntimeException e) {
      Location database = root.resolve(name.database() + Catalog.DB_SUFFIX);
      if (newDatabase && database instanceof DiskLocation folder) {
        // This fails, as it should, if someone else has begun to use it.
        folder.path().toFile().delete();
      }
      throw new InletException(
          ErrorCode.STORAGE_FAILED,
          "The table " + name + " can't be stored: " + Causes.rootMessage(e),
          "If a column, the key or a property is the cause, change it in the statement. Otherwise"
              + " check the disk.",
          e);
    }
  }

  public void createDatabase(String name) {
    try {
      catalog.catalog().createDatabase(name, true);
    } catch (Catalog.DatabaseAlreadyExistException e) {
      throw new IllegalStateException(e);
    }
  }

  public void alter(TableName name, List<SchemaChange> steps) {
    try {
      catalog.catalog().alterTable(name.identifier(), steps, false);
    } catch (Catalog.TableNotExistException
        | Catalog.ColumnAlreadyExistException
        | Catalog.ColumnNotExistException
        | RuntimeException e) {
      if (Causes.find(e, IOException.class).isPresent()) {
        throw JsonDocuments.failure("write", folderOf(name), e);
      }
      throw LayoutChange.fullRefreshRequired(Causes.rootMessage(e).replaceFirst("\\.$", ""));
    }
  }
}

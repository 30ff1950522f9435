package dev.inlet.catalog.table;

import dev.inlet.catalog.paimon.IcebergMetadata;
import dev.inlet.catalog.paimon.PaimonCatalog;
import dev.inlet.catalog.paimon.TableName;
import dev.inlet.catalog.storage.DiskLocation;
import dev.inlet.catalog.storage.DiskSync;
import dev.inlet.catalog.storage.JsonDocuments;
import dev.inlet.catalog.storage.Location;
import java.io.IOException;
import java.util.List;
import java.util.function.Function;

/**
 * Removes a table, either for DROP or to replace it with the table that a full refresh has loaded.
 * This takes several renames, so it is journaled first, and the next lease holder can finish it.
 *
 * @param oldId the table to remove, which may be the staged table of an unfinished full refresh
 * @param newId the table that takes its place, or empty for none
 */
public record TableReplacement(TableName name, String oldId, String newId) {
  /** Runs the remaining steps. The caller holds the table's lease. */
  void execute(
      PaimonCatalog live,
      PaimonCatalog staging,
      Function<String, Location> filesOf,
      Runnable checkLease) {
    Location journal = filesOf.apply(oldId).resolve("move.json");
    JsonDocuments.read(journal, ObjectStoreMove.class)
        .ifPresent(unfinished -> unfinished.execute(journal, checkLease));
    // The table moves after its quarantine, since only its folder determines whether it exists.
    for (TableName each : List.of(name.quarantine(), name)) {
      for (PaimonCatalog catalog : List.of(live, staging)) {
        if (hasTable(catalog, each, oldId)) {
          IcebergMetadata.delete(catalog, each);
          Location retired = filesOf.apply(oldId).resolve("retired").resolve(each.table());
          move(catalog.folderOf(each), retired, false, journal, checkLease);
        }
      }
      if (hasTable(staging, each, newId)) {
        IcebergMetadata.delete(staging, each);
        move(staging.folderOf(each), live.folderOf(each), true, journal, checkLease);
      }
    }
    if (hasTable(live, name, newId)) {
      IcebergMetadata.rewrite(live, name);
    }
    JsonDocuments.deleteTree(filesOf.apply(oldId));
  }

  static boolean hasTable(PaimonCatalog catalog, TableName name, String id) {
    return catalog.find(name).filter(table -> StreamingTable.belongsTo(table, id)).isPresent();
  }

  /** In an object store, a folder that is not to be kept is deleted in place. */
  static void move(
      Location from, Location to, boolean keep, Location journal, Runnable checkLease) {
    try {
      if (from instanceof DiskLocation source && to instanceof DiskLocation target) {
        target.createParent();
        DiskSync.move(source.path(), target.path());
      } else {
        new ObjectStoreMove(from.url(), keep ? to.url() : null).execute(journal, checkLease);
      }
    } catch (IOException e) {
      throw JsonDocuments.failure("move", from, e);
    }
  }
}

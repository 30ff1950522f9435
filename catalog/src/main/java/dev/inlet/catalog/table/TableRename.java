package dev.inlet.catalog.table;

import dev.inlet.catalog.control.ControlStore;
import dev.inlet.catalog.paimon.IcebergMetadata;
import dev.inlet.catalog.paimon.PaimonCatalog;
import dev.inlet.catalog.paimon.TableName;
import dev.inlet.catalog.storage.JsonDocuments;
import dev.inlet.catalog.storage.Location;
import java.util.List;

/**
 * Moves a streaming table, its quarantine and its control files to another name. It is journaled
 * under both names, and the next holder of either lease finishes it.
 */
record TableRename(TableName from, TableName to, String id) {
  void execute(PaimonCatalog live, ControlStore controls, Location files, Runnable checkLease) {
    Location journal = files.resolve("move.json");
    JsonDocuments.read(journal, ObjectStoreMove.class)
        .ifPresent(unfinished -> unfinished.execute(journal, checkLease));
    if (TableReplacement.hasTable(live, from, id)) {
      controls.of(from).moveTo(controls.of(to));
    }
    for (List<TableName> names :
        List.of(List.of(from.quarantine(), to.quarantine()), List.of(from, to))) {
      if (TableReplacement.hasTable(live, names.get(0), id)) {
        IcebergMetadata.delete(live, names.get(0));
        TableReplacement.move(
            live.folderOf(names.get(0)), live.folderOf(names.get(1)), true, journal, checkLease);
      }
    }
    if (TableReplacement.hasTable(live, to, id)) {
      IcebergMetadata.rewrite(live, to);
      JsonDocuments.write(
          files.resolve(LastRefreshLocation.FILE),
          new LastRefreshLocation(to, live.folderOf(to).url()));
    }
  }
}

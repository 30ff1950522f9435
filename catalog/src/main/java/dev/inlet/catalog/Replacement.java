package dev.inlet.catalog;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * The end of a table: by DROP, or by the table that a full refresh has loaded taking its place.
 * That takes several renames, so it is written down first, and whoever comes next can finish it.
 *
 * @param newId the table that takes its place, or empty for none
 */
record Replacement(TableName name, String oldId, String newId) {

  /** Does whatever is still to do. The caller holds the table's lease. */
  void carryOut(Shelf live, Supplier<Shelf> staging, Function<String, Path> filesOf) {
    // The table itself goes last, since it alone says whether it exists.
    for (TableName each : List.of(name.quarantine(), name)) {
      Path place = live.folderOf(each);
      if (live.find(each).filter(table -> StreamingTable.belongsTo(table, oldId)).isPresent()) {
        move(place, filesOf.apply(oldId).resolve("retired").resolve(each.table()));
      }
      if (!newId.isEmpty()
          && staging
              .get()
              .find(each)
              .filter(table -> StreamingTable.belongsTo(table, newId))
              .isPresent()) {
        move(staging.get().folderOf(each), place);
      }
    }
    Documents.deleteTree(filesOf.apply(oldId));
  }

  private static void move(Path from, Path to) {
    try {
      Files.createDirectories(requireNonNull(to.getParent()));
      Files.move(from, to, StandardCopyOption.ATOMIC_MOVE);
    } catch (IOException e) {
      throw Documents.failure("move", from, e);
    }
  }
}

package dev.inlet.catalog;

import java.io.IOException;
import java.util.Comparator;
import org.jspecify.annotations.Nullable;

/**
 * The move of a table's folder in an object store, from one URL to another or, with none, away. A
 * folder that is half moved no longer says whose it is, so the move is written down first.
 */
record StoreMove(String from, @Nullable String to) {
  /** Paimon takes a folder for a table while this one is in it, so it goes first and comes last. */
  private static final String SCHEMA = "schema";

  /**
   * Checks the lease before each step: whoever took over has put another table's files at these
   * URLs.
   */
  void carryOut(Location journal, Runnable checkLease) {
    checkLease.run();
    Documents.write(journal, this);
    Location source = Location.of(from);
    try {
      checkLease.run();
      if (to == null) {
        source.resolve(SCHEMA).delete();
      } else {
        move(source, Location.of(to), checkLease);
      }
      checkLease.run();
      source.delete();
    } catch (IOException e) {
      throw Documents.failure("move", source, e);
    }
    Documents.deleteTree(journal);
  }

  private static void move(Location from, Location to, Runnable checkLease) throws IOException {
    for (Location folder :
        from.folders().stream()
            .sorted(Comparator.comparing(each -> each.name().equals(SCHEMA)))
            .toList()) {
      move(folder, to.resolve(folder.name()), checkLease);
    }
    for (Location file : from.files()) {
      checkLease.run();
      ((StoreLocation) file).moveTo((StoreLocation) to.resolve(file.name()));
    }
  }
}

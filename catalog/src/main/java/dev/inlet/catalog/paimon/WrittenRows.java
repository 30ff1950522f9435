package dev.inlet.catalog.paimon;

import static java.util.Objects.requireNonNullElse;

import java.io.FileNotFoundException;
import java.util.HashSet;
import java.util.OptionalLong;
import java.util.Set;
import org.apache.paimon.Snapshot;
import org.apache.paimon.manifest.FileKind;
import org.apache.paimon.table.FileStoreTable;
import org.apache.paimon.table.source.ScanMode;

/** Counts the rows that one job adds to a table, from the snapshots after {@code before}. */
public record WrittenRows(PaimonCatalog catalog, TableName name, long before) {
  public static WrittenRows fromNow(PaimonCatalog catalog, TableName name) {
    return new WrittenRows(
        catalog,
        name,
        catalog.find(name).map(table -> table.snapshotManager().latestSnapshotId()).orElse(0L));
  }

  /** Returns nothing if another job has written too, or a snapshot has expired. */
  public OptionalLong count() {
    FileStoreTable table = catalog.find(name).orElse(null);
    if (table == null) {
      return OptionalLong.empty();
    }
    Set<String> writers = new HashSet<>();
    long rows = 0;
    long last = requireNonNullElse(table.snapshotManager().latestSnapshotId(), 0L);
    try {
      for (long id = before + 1; id <= last; id++) {
        Snapshot snapshot = table.snapshotManager().tryGetSnapshot(id);
        if (snapshot.commitKind() != Snapshot.CommitKind.COMPACT) {
          writers.add(snapshot.commitUser());
          rows +=
              snapshot.commitKind() == Snapshot.CommitKind.APPEND
                  ? snapshot.deltaRecordCount()
                  : table
                      .store()
                      .newScan()
                      .withSnapshot(snapshot)
                      .withKind(ScanMode.DELTA)
                      .plan()
                      .files(FileKind.ADD)
                      .stream()
                      .mapToLong(entry -> entry.file().rowCount())
                      .sum();
        }
      }
    } catch (FileNotFoundException expired) {
      return OptionalLong.empty();
    }
    return writers.size() > 1 ? OptionalLong.empty() : OptionalLong.of(rows);
  }
}

package dev.inlet.catalog.paimon;

import dev.inlet.catalog.storage.DiskLocation;
import dev.inlet.catalog.storage.DiskSync;
import dev.inlet.catalog.storage.Location;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.Serializable;
import java.time.Instant;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.LongStream;
import org.apache.paimon.Snapshot;
import org.apache.paimon.table.FileStoreTable;
import org.apache.paimon.utils.SnapshotManager;

/**
 * What a table's refreshes have committed, read from the table's own snapshots.
 *
 * @param snapshots the table's snapshots
 * @param userPrefix the commit user prefix of the table's refreshes, which no other writer uses
 */
public record Commits(SnapshotManager snapshots, String userPrefix) implements Serializable {
  /** The identifier of the commit with which a job whose input has ended finishes. */
  public static final long END_OF_INPUT = Long.MAX_VALUE;

  /** Begins the commit user of a DELETE or an UPDATE. */
  public static final String CHANGE_USER_PREFIX = "change-";

  /** Returns the id of the last checkpoint whose rows are in the table, or 0. */
  public long lastCheckpoint() {
    Snapshot own =
        snapshots.traversalSnapshotsFromLatestSafely(
            snapshot -> snapshot.commitUser().startsWith(userPrefix));
    return own == null ? 0 : own.commitIdentifier();
  }

  /**
   * Returns {@link #lastCheckpoint} to a refresh's job, or throws if a later refresh may have made
   * the commits.
   */
  public long lastOwnCheckpoint() {
    long last = lastCheckpoint();
    if (snapshots.fileIO() instanceof FencingFileIO fence) {
      fence.check();
    }
    return last;
  }

  /**
   * Makes the visible commits durable. A snapshot file is visible just before its directory entry
   * is synced.
   */
  public void sync() {
    if (Location.of(snapshots.snapshotDirectory().toString()) instanceof DiskLocation folder
        && folder.exists()) {
      try {
        DiskSync.force(folder.path());
      } catch (IOException e) {
        throw folder.failure("sync", e);
      }
    }
  }

  /** Returns when a refresh last committed. */
  public Optional<Instant> lastCommittedAt() {
    return Optional.ofNullable(
            snapshots.traversalSnapshotsFromLatestSafely(
                snapshot -> snapshot.commitUser().startsWith(userPrefix)))
        .map(own -> Instant.ofEpochMilli(own.timeMillis()));
  }

  /**
   * Returns the record counts of up to {@code limit} snapshots, evenly picked from those that are
   * left, by their times.
   */
  public SortedMap<Instant, Long> recordsOverTime(int limit) {
    SortedMap<Instant, Long> counts = new TreeMap<>();
    Long first = snapshots.earliestSnapshotId();
    Long last = snapshots.latestSnapshotId();
    if (first != null && last != null) {
      for (long id :
          LongStream.range(0, limit)
              .map(i -> first + (last - first) * i / (limit - 1))
              .distinct()
              .toArray()) {
        try {
          Snapshot snapshot = snapshots.tryGetSnapshot(id);
          counts.put(Instant.ofEpochMilli(snapshot.timeMillis()), snapshot.totalRecordCount());
        } catch (FileNotFoundException expired) {
          // The others will do.
        }
      }
    }
    return counts;
  }

  /** Returns how many records the table's files hold. */
  public long records() {
    Snapshot latest = snapshots.latestSnapshot();
    return latest == null ? 0 : latest.totalRecordCount();
  }

  /** Names a table's schema, and its last commit that may have changed a row. */
  public static String version(FileStoreTable table) {
    // Some tables show a row only once it is compacted.
    boolean compactionShows = table.coreOptions().needLookup();
    Snapshot change =
        table
            .snapshotManager()
            .traversalSnapshotsFromLatestSafely(
                each ->
                    each.commitKind() == Snapshot.CommitKind.COMPACT
                        ? compactionShows
                        : !(each.commitUser().startsWith("inlet-")
                            && each.deltaRecordCount() == 0));
    return table.schema().id()
        + "/"
        + (change == null
            ? "before " + table.snapshotManager().earliestSnapshotId()
            : change.id() + "/" + change.timeMillis());
  }
}

package dev.inlet.catalog.paimon;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.paimon.Snapshot;
import org.apache.paimon.consumer.Consumer;
import org.apache.paimon.fs.FileStatus;
import org.apache.paimon.manifest.ManifestCommittable;
import org.apache.paimon.operation.LocalOrphanFilesClean;
import org.apache.paimon.options.ExpireConfig;
import org.apache.paimon.table.FileStoreTable;
import org.apache.paimon.table.sink.TableCommitImpl;
import org.apache.paimon.utils.SnapshotManager;

/**
 * Deletes what a table's current rows do not need. Manifests go too, since they hold each file's
 * least and greatest values.
 */
public final class Vacuum {
  /**
   * The snapshot property that has the first of the snapshots, up to this one, that changed no row.
   */
  private static final String UNCHANGED_FROM = "inlet.unchanged-from";

  /** What is left: the consumers, tags and branches that keep older rows. */
  public record Result(
      long snapshots, long bytes, List<String> consumers, boolean hasTagsOrBranches) {}

  private Vacuum() {}

  /**
   * With {@code exclusive}, nothing else writes the table, so a file that no snapshot lists is an
   * orphan at any age.
   */
  public static Result run(FileStoreTable stored, Duration retained, boolean exclusive)
      throws Exception {
    FileStoreTable table =
        stored.copy(Map.of("write-only", "true", "snapshot.clean-empty-directories", "true"));
    long bytesBefore = bytesOf(table);
    long expired = 0;
    List<String> holding = new ArrayList<>();
    table.consumerManager().deleteConsumer(TableMaintenance.CONSUMER);
    if (table.latestSnapshot().isPresent()) {
      if (!table.primaryKeys().isEmpty()) {
        TableMaintenance.optimize(table);
      }
      try (TableCommitImpl commit = table.newCommit(TableMaintenance.newUser())) {
        commit.compactManifests();
      }
      long unchangedFrom = unchangedFrom(table.snapshotManager());
      long last = repeatLastCommit(table, unchangedFrom);
      table
          .consumerManager()
          .consumers()
          .forEach(
              (id, next) -> {
                if (next < unchangedFrom || !id.startsWith("inlet-")) {
                  holding.add(id);
                } else if (next < last) {
                  table.consumerManager().resetConsumer(id, new Consumer(last));
                }
              });
      expired =
          table
              .newExpireSnapshots()
              .config(
                  ExpireConfig.builder()
                      .snapshotRetainMin(1)
                      .snapshotRetainMax(retained.isZero() ? 1 : Integer.MAX_VALUE)
                      .snapshotTimeRetain(retained)
                      .snapshotMaxDeletes(Integer.MAX_VALUE)
                      .build())
              .expire();
    }
    // A store's clock may be ahead of this one.
    Duration margin = exclusive ? Duration.ofHours(1) : Duration.ofDays(-1);
    new LocalOrphanFilesClean(table, System.currentTimeMillis() + margin.toMillis()).clean();
    return new Result(
        expired,
        Math.max(0, bytesBefore - bytesOf(table)),
        holding,
        table.tagManager().tagCount() > 0 || !table.branchManager().branches().isEmpty());
  }

  /**
   * A refresh finds its place by its last commit. An empty one in the same name lets that one
   * expire.
   */
  private static long repeatLastCommit(FileStoreTable table, long unchangedFrom) throws Exception {
    Snapshot refresh = TableMaintenance.lastRefreshSnapshot(table);
    ManifestCommittable nothing =
        new ManifestCommittable(
            refresh == null ? Commits.END_OF_INPUT : refresh.commitIdentifier());
    nothing.addProperty(UNCHANGED_FROM, String.valueOf(unchangedFrom));
    try (TableCommitImpl commit =
        table.newCommit(refresh == null ? TableMaintenance.newUser() : refresh.commitUser())) {
      commit.ignoreEmptyCommit(false).commit(nothing);
    }
    new Commits(table.snapshotManager(), "").sync();
    return requireNonNull(
            table
                .snapshotManager()
                .traversalSnapshotsFromLatestSafely(each -> recordedIn(each).isPresent()))
        .id();
  }

  private static long unchangedFrom(SnapshotManager snapshots) {
    long earliest = snapshots.earliestSnapshotId();
    for (long id = snapshots.latestSnapshotId(); id >= earliest; id--) {
      Snapshot snapshot = snapshots.snapshot(id);
      if (changesRows(snapshot)) {
        return id + 1;
      } else if (snapshot.commitKind() == Snapshot.CommitKind.APPEND
          && recordedIn(snapshot).isPresent()) {
        return recordedIn(snapshot).get();
      }
    }
    return earliest;
  }

  public static boolean changesRows(Snapshot snapshot) {
    return snapshot.commitKind() == Snapshot.CommitKind.OVERWRITE
        || (snapshot.commitKind() == Snapshot.CommitKind.APPEND
            && snapshot.deltaRecordCount() != 0);
  }

  private static Optional<Long> recordedIn(Snapshot snapshot) {
    return Optional.ofNullable(snapshot.properties())
        .map(properties -> properties.get(UNCHANGED_FROM))
        .map(Long::valueOf);
  }

  /**
   * Returns the snapshot at which a reader goes on: {@code next}, unless a vacuum has removed that
   * one and knew that it changed no row.
   */
  public static long firstUnread(SnapshotManager snapshots, long next) {
    Long earliest = snapshots.snapshotExists(next) ? null : snapshots.earliestSnapshotId();
    return earliest == null
            || earliest <= next
            || snapshots.traversalSnapshotsFromLatestSafely(
                    each -> recordedIn(each).filter(from -> from <= next).isPresent())
                == null
        ? next
        : earliest;
  }

  private static long bytesOf(FileStoreTable table) throws IOException {
    return Stream.of(table.fileIO().listFiles(table.location(), true))
        .mapToLong(FileStatus::getLen)
        .sum();
  }
}

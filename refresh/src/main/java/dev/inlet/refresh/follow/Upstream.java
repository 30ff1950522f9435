package dev.inlet.refresh.follow;

import dev.inlet.catalog.paimon.Commits;
import dev.inlet.catalog.paimon.PaimonCatalog;
import dev.inlet.catalog.paimon.Vacuum;
import dev.inlet.catalog.table.StreamingTable;
import dev.inlet.errors.ErrorCode;
import dev.inlet.errors.InletException;
import java.io.FileNotFoundException;
import java.io.Serializable;
import java.util.List;
import java.util.stream.LongStream;
import org.apache.paimon.CoreOptions;
import org.apache.paimon.Snapshot;
import org.apache.paimon.consumer.Consumer;
import org.apache.paimon.schema.TableSchema;
import org.apache.paimon.table.FileStoreTable;
import org.apache.paimon.table.source.DataSplit;
import org.apache.paimon.table.source.ScanMode;

/**
 * The table that is followed.
 *
 * @param incarnation tells it from an earlier or later table of the same name
 */
record Upstream(String name, FileStoreTable table, String incarnation) implements Serializable {
  private static final String START_AGAIN =
      "Run the query again; for a streaming table, REFRESH STREAMING TABLE ... FULL.";

  static Upstream open(String name, String path) {
    FileStoreTable table = PaimonCatalog.open(path);
    return new Upstream(name, table, incarnationOf(table, table.schema()));
  }

  private static String incarnationOf(FileStoreTable table, TableSchema schema) {
    String id = schema.options().get(StreamingTable.ID_OPTION);
    return id != null ? id : "created " + table.schemaManager().schema(0).timeMillis();
  }

  boolean hasKey() {
    return !table.primaryKeys().isEmpty();
  }

  /** Refuses a table in which the row last written for a key need not be that key's row. */
  void checkFollowable() {
    CoreOptions options = table.coreOptions();
    if (hasKey()
        && (options.mergeEngine() != CoreOptions.MergeEngine.DEDUPLICATE
            || !options.sequenceField().isEmpty()
            || table.schema().crossPartitionUpdate())) {
      throw new InletException(
          ErrorCode.UNSUPPORTED,
          "STREAM can't follow "
              + name
              + ", which has a merge engine, a sequence field, or a partition column outside its"
              + " key.",
          "Name it without STREAM to read its current rows.");
    } else if (table.primaryKeys().stream()
        .anyMatch(key -> table.rowType().getField(key).type().isNullable())) {
      throw new InletException(
          ErrorCode.UNSUPPORTED,
          "STREAM can't follow " + name + ", whose key may be NULL.",
          "Read it in a materialized view, or declare its PRIMARY KEY.");
    }
  }

  long latestSnapshot() {
    Long latest = table.snapshotManager().latestSnapshotId();
    return latest == null ? 0 : latest;
  }

  /**
   * Returns the cursor with the next snapshot opened, or as it is if that lies past {@code last}.
   */
  Cursor advance(Cursor cursor, long last, boolean skipsChanges) {
    long next =
        cursor.nextSnapshot() == 0
            ? 0
            : Vacuum.firstUnread(table.snapshotManager(), cursor.nextSnapshot());
    if (next == 0) {
      if (last == 0) {
        return new Cursor(1, 0, List.of(), 0);
      }
      Snapshot whole = snapshot(last);
      return new Cursor(last + 1, whole.timeMillis(), splits(whole, ScanMode.ALL), 0);
    } else if (cursor.nextSnapshot() > last + 1 || wasRolledBack(cursor)) {
      throw changed("has lost commits that were already read");
    } else if (next > last) {
      return cursor;
    }
    Snapshot snapshot = snapshot(next);
    boolean overwrites = snapshot.commitKind() == Snapshot.CommitKind.OVERWRITE;
    if (overwrites && !skipsChanges) {
      throw new InletException(
          ErrorCode.UPSTREAM_CHANGED,
          name + " has had rows overwritten or removed, which STREAM can't pass on.",
          "To pass such changes by, write WITH (SKIPCHANGECOMMITS) after its name. To take them: "
              + START_AGAIN);
    }
    boolean addsRows =
        snapshot.commitKind() == Snapshot.CommitKind.APPEND
            && !(skipsChanges && snapshot.commitUser().startsWith(Commits.CHANGE_USER_PREFIX));
    return new Cursor(
        next + 1,
        snapshot.timeMillis(),
        addsRows ? splits(snapshot, ScanMode.DELTA) : List.of(),
        0);
  }

  /** After a rollback, new commits take the ids of those that were undone. */
  private boolean wasRolledBack(Cursor cursor) {
    try {
      return cursor.committedAt() != 0
          && table.snapshotManager().tryGetSnapshot(cursor.nextSnapshot() - 1).timeMillis()
              != cursor.committedAt();
    } catch (FileNotFoundException expired) {
      return false;
    }
  }

  long recordsFrom(long firstSnapshot) {
    return LongStream.rangeClosed(
            Vacuum.firstUnread(table.snapshotManager(), firstSnapshot), latestSnapshot())
        .mapToObj(this::snapshot)
        .filter(snapshot -> snapshot.commitKind() == Snapshot.CommitKind.APPEND)
        .mapToLong(Snapshot::deltaRecordCount)
        .sum();
  }

  private List<DataSplit> splits(Snapshot snapshot, ScanMode mode) {
    return List.copyOf(
        table.newSnapshotReader().withMode(mode).withSnapshot(snapshot).read().dataSplits());
  }

  private Snapshot snapshot(long id) {
    checkRetained(id);
    return table.snapshotManager().snapshot(id);
  }

  void checkRetained(long snapshot) {
    if (!table.snapshotManager().snapshotExists(snapshot)) {
      throw new InletException(
          ErrorCode.DATA_LOSS,
          "Snapshot " + snapshot + " of " + name + " expired before it was read.",
          START_AGAIN);
    }
  }

  /** Returns its latest schema. */
  @SuppressWarnings("CanIgnoreReturnValueSuggester")
  TableSchema checkSameTable() {
    return table
        .schemaManager()
        .latest()
        .filter(schema -> incarnationOf(table, schema).equals(incarnation))
        .orElseThrow(
            () ->
                changed("was renamed, dropped, replaced or fully refreshed while it was followed"));
  }

  private InletException changed(String how) {
    return new InletException(ErrorCode.UPSTREAM_CHANGED, name + " " + how + ".", START_AGAIN);
  }

  /** Registers a Paimon consumer if the follower has none, so that no snapshot expires. */
  void registerConsumer(String followerId) {
    if (table.consumerManager().consumer(consumerOf(followerId)).isEmpty()) {
      checkSameTable();
      table.consumerManager().resetConsumer(consumerOf(followerId), new Consumer(0));
    }
  }

  /**
   * A vacuum takes a consumer at a snapshot that changed no row for one that has read all, so a
   * first reading does not move it there.
   */
  void advanceConsumer(String followerId, Cursor cursor) {
    checkSameTable();
    if (cursor.splits().isEmpty()
        || (table.snapshotManager().snapshotExists(cursor.oldestNeeded())
            && Vacuum.changesRows(snapshot(cursor.oldestNeeded())))) {
      table
          .consumerManager()
          .resetConsumer(consumerOf(followerId), new Consumer(cursor.oldestNeeded()));
    }
  }

  static String consumerOf(String followerId) {
    return "inlet-" + followerId;
  }
}

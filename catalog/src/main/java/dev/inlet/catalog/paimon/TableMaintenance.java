package dev.inlet.catalog.paimon;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.apache.flink.table.data.RowData;
import org.apache.paimon.Snapshot;
import org.apache.paimon.append.AppendCompactCoordinator;
import org.apache.paimon.append.AppendCompactTask;
import org.apache.paimon.consumer.Consumer;
import org.apache.paimon.data.InternalRow;
import org.apache.paimon.disk.IOManager;
import org.apache.paimon.flink.FlinkRowData;
import org.apache.paimon.manifest.BucketEntry;
import org.apache.paimon.operation.BaseAppendFileStoreWrite;
import org.apache.paimon.reader.RecordReaderIterator;
import org.apache.paimon.table.BucketMode;
import org.apache.paimon.table.FileStoreTable;
import org.apache.paimon.table.sink.BatchTableCommit;
import org.apache.paimon.table.sink.BatchTableWrite;
import org.apache.paimon.table.sink.BatchWriteBuilder;
import org.apache.paimon.table.sink.CommitMessage;
import org.apache.paimon.table.sink.CommitMessageImpl;
import org.apache.paimon.table.sink.TableCommitImpl;
import org.apache.paimon.table.sink.TableWriteImpl;
import org.apache.paimon.table.source.ReadBuilder;
import org.jspecify.annotations.Nullable;

/** Maintenance commits, which change no row. The lease holder makes them between a table's jobs. */
public final class TableMaintenance {
  static final String CONSUMER = "inlet-upkeep";

  private TableMaintenance() {}

  /**
   * Runs Paimon's maintenance, protecting the snapshot that a refresh resumes from against expiry.
   */
  public static <T> T retainingLastRefreshSnapshot(FileStoreTable table, Supplier<T> work) {
    Snapshot last = lastRefreshSnapshot(table);
    if (last != null) {
      table.consumerManager().resetConsumer(CONSUMER, new Consumer(last.id()));
    }
    try {
      return work.get();
    } finally {
      table.consumerManager().deleteConsumer(CONSUMER);
    }
  }

  /**
   * Compacts an append table's small files, if there are enough. A job does so too, but only after
   * ten seconds, which is longer than a short refresh. In a bucketed table, each writer compacts
   * its own files.
   */
  public static void mergeSmallFiles(FileStoreTable stored) throws Exception {
    FileStoreTable table = stored.copy(TableDefaults.forWriting(stored.options()));
    // A process that died during a procedure leaves this consumer behind, which would block
    // snapshot expiry.
    if (table.consumerManager().consumer(CONSUMER).isPresent()) {
      table.consumerManager().deleteConsumer(CONSUMER);
    }
    if (table.bucketMode() != BucketMode.BUCKET_UNAWARE
        || table.coreOptions().writeOnly()
        || table.latestSnapshot().map(each -> each.totalRecordCount() == 0).orElse(true)) {
      return;
    }
    List<AppendCompactTask> tasks;
    try {
      tasks = new AppendCompactCoordinator(table, false).run();
    } catch (org.apache.paimon.table.source.EndOfScanException noSmallFiles) {
      return;
    }
    if (tasks.isEmpty()) {
      return;
    }
    BaseAppendFileStoreWrite write = (BaseAppendFileStoreWrite) table.store().newWrite(newUser());
    try {
      List<CommitMessage> merged = new ArrayList<>();
      for (AppendCompactTask task : tasks) {
        merged.add(task.doCompact(table, write));
      }
      commit(table, merged);
    } finally {
      write.close();
    }
  }

  static void commit(FileStoreTable table, List<CommitMessage> changes) throws Exception {
    // "write-only" expires nothing, so the snapshot of the last refresh's commit stays.
    try (TableCommitImpl commit = table.copy(Map.of("write-only", "true")).newCommit(newUser())) {
      commit.ignoreEmptyCommit(!changes.isEmpty()).commit(changes);
    }
  }

  static String newUser() {
    return "upkeep-" + UUID.randomUUID();
  }

  static @Nullable Snapshot lastRefreshSnapshot(FileStoreTable table) {
    return table
        .snapshotManager()
        .traversalSnapshotsFromLatestSafely(each -> each.commitUser().startsWith("inlet-"));
  }

  /** Merges all small files, and leaves each key one version. */
  public static void optimize(FileStoreTable stored) throws Exception {
    FileStoreTable table =
        stored.copy(TableDefaults.forWriting(stored.options())).copy(Map.of("write-only", "false"));
    if (table.bucketMode() == BucketMode.BUCKET_UNAWARE) {
      mergeSmallFiles(
          table.copy(Map.of("compaction.min.file-num", "2", "compaction.small-file-ratio", "0.7")));
      return;
    }
    List<CommitMessage> merged = new ArrayList<>();
    try (IOManager spill = IOManager.create(System.getProperty("java.io.tmpdir"))) {
      for (BucketEntry bucket : table.newSnapshotReader().bucketEntries()) {
        try (TableWriteImpl<?> write = table.newWrite(newUser()).withIOManager(spill)) {
          write.compact(bucket.partition(), bucket.bucket(), true);
          merged.addAll(write.prepareCommit(true, Commits.END_OF_INPUT));
        }
      }
    }
    merged.removeIf(message -> ((CommitMessageImpl) message).isEmpty());
    if (!merged.isEmpty()) {
      commit(table, merged);
    }
  }

  /** Replaces the rows of a table without a key by those that pass. */
  public static void retainRows(FileStoreTable table, Predicate<RowData> passes) throws Exception {
    ReadBuilder read = table.newReadBuilder();
    BatchWriteBuilder overwrite =
        table
            .copy(Map.of("write-only", "true", "commit.user-prefix", Commits.CHANGE_USER_PREFIX))
            .newBatchWriteBuilder()
            .withOverwrite();
    try (RecordReaderIterator<InternalRow> rows =
            new RecordReaderIterator<>(read.newRead().createReader(read.newScan().plan()));
        BatchTableWrite write = overwrite.newWrite();
        BatchTableCommit commit = overwrite.newCommit()) {
      while (rows.hasNext()) {
        InternalRow row = rows.next();
        if (passes.test(new FlinkRowData(row))) {
          write.write(row);
        }
      }
      commit.commit(write.prepareCommit());
    }
  }
}

package dev.inlet.catalog;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.apache.paimon.append.AppendCompactCoordinator;
import org.apache.paimon.append.AppendCompactTask;
import org.apache.paimon.operation.BaseAppendFileStoreWrite;
import org.apache.paimon.table.BucketMode;
import org.apache.paimon.table.FileStoreTable;
import org.apache.paimon.table.sink.CommitMessage;
import org.apache.paimon.table.sink.TableCommitImpl;

/** Commits that change no row, made between a table's jobs by the holder of its lease. */
final class Upkeep {
  private Upkeep() {}

  /**
   * Merges an append table's small files, if enough have gathered. A job does so too, but only
   * after ten seconds, which a short refresh never lasts. A bucket's writer sees to its own files.
   */
  static void mergeSmallFiles(FileStoreTable table) throws Exception {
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

  private static String newUser() {
    return "upkeep-" + UUID.randomUUID();
  }
}

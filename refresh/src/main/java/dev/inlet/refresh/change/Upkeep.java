package dev.inlet.refresh.change;

import dev.inlet.catalog.paimon.TableMaintenance;
import dev.inlet.catalog.paimon.TableName;
import dev.inlet.catalog.paimon.Vacuum;
import dev.inlet.catalog.table.StreamingTable;
import dev.inlet.errors.InletException;
import dev.inlet.refresh.define.LifecycleContext;
import dev.inlet.refresh.define.RefreshMessages;
import dev.inlet.refresh.define.TableLifecycle;
import dev.inlet.refresh.run.TableState;
import java.time.Duration;
import java.util.Optional;
import org.apache.paimon.manifest.PartitionEntry;
import org.apache.paimon.table.FileStoreTable;
import org.jspecify.annotations.Nullable;

/**
 * OPTIMIZE and VACUUM. They run in this process, and on a streaming table also cover its
 * quarantine.
 */
public record Upkeep(LifecycleContext context) {
  private interface Work {
    void run(TableName name, FileStoreTable table, @Nullable StreamingTable owner) throws Exception;
  }

  public void optimize(TableName name) {
    onEach(
        name,
        (each, table, owner) -> {
          long before = filesOf(table);
          TableMaintenance.optimize(table);
          context
              .caller()
              .notice(
                  "Optimized "
                      + each
                      + ": "
                      + RefreshMessages.count(filesOf(table), "file")
                      + ", from "
                      + before
                      + ".");
        });
  }

  private static long filesOf(FileStoreTable table) {
    return table.newSnapshotReader().partitionEntries().stream()
        .mapToLong(PartitionEntry::fileCount)
        .sum();
  }

  public void vacuum(TableName name, Duration retained) {
    onEach(
        name,
        (each, table, owner) -> {
          Vacuum.Result result = Vacuum.run(table, retained, owner != null);
          if (owner != null) {
            TableState.discardOlder(owner);
          }
          context
              .caller()
              .notice(
                  "Vacuumed "
                      + each
                      + ": removed "
                      + RefreshMessages.count(result.snapshots(), "snapshot")
                      + " and "
                      + RefreshMessages.count(result.bytes(), "byte")
                      + ".");
          for (String consumer : result.consumers()) {
            context
                .caller()
                .notice(
                    "Warning: "
                        + context.warehouse().streamingTables().stream()
                            .filter(follower -> consumer.endsWith(follower.id()))
                            .findAny()
                            .map(
                                follower ->
                                    follower.name()
                                        + " has not read all of "
                                        + each
                                        + ", so the snapshots from its position on are kept."
                                        + " Refresh it, and VACUUM again.")
                            .orElse(
                                "the consumer '"
                                    + consumer
                                    + "' keeps the snapshots of "
                                    + each
                                    + " from its position on. CALL sys.clear_consumers removes"
                                    + " it."));
          }
          if (result.hasTagsOrBranches()) {
            context
                .caller()
                .notice("Warning: the tags and branches of " + each + " keep their rows.");
          }
        });
  }

  private void onEach(TableName name, Work work) {
    Optional<StreamingTable> owner = context.warehouse().ownerOf(name);
    if (owner.isEmpty()) {
      run(work, name, context.warehouse().live().find(name).orElseThrow(), null);
      return;
    }
    new TableLifecycle(context)
        .betweenRuns(
            owner.get().name(),
            table -> {
              if (table.name().equals(name)) {
                run(work, name, table.forChange(false), table);
              }
              if (table.quarantineCommits().isPresent()) {
                run(work, table.name().quarantine(), table.forChange(true), table);
              }
            });
  }

  private void run(
      Work work, TableName name, FileStoreTable table, @Nullable StreamingTable owner) {
    try {
      work.run(name, table, owner);
    } catch (Exception e) {
      throw InletException.findIn(e)
          .orElseGet(() -> context.warehouse().live().folderOf(name).failure("rewrite", e));
    }
  }
}

package dev.inlet.refresh.run;

import dev.inlet.catalog.paimon.Commits;
import dev.inlet.catalog.table.StreamingTable;

/** What work on a table between its jobs must know of its state. */
public final class TableState {
  private TableState() {}

  /** Returns the checkpoint that the next job would resume from, or 0. */
  public static long checkpoint(StreamingTable table) {
    return ResumePoint.newest(table).map(ResumePoint::checkpointId).orElse(0L);
  }

  /**
   * Whether the state may hold a commit that is still to be made, with files that no snapshot lists
   * yet. A finished stop leaves none.
   */
  public static boolean hasPendingCommit(StreamingTable table) {
    long committed =
        Math.min(
            table.commits().lastCheckpoint(),
            table.quarantineCommits().map(Commits::lastCheckpoint).orElse(Long.MAX_VALUE));
    return ResumePoint.newest(table)
        .filter(
            state ->
                state.checkpointId() > committed
                    && !(state.folder().name().startsWith("savepoint-")
                        && StateChecksum.exists(state.folder())))
        .isPresent();
  }

  /** Deletes all but the newest state. */
  public static void discardOlder(StreamingTable table) {
    ResumePoint.discardOlder(table);
  }
}

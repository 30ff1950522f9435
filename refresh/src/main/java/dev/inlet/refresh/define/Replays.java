package dev.inlet.refresh.define;

import dev.inlet.catalog.paimon.Commits;
import dev.inlet.catalog.paimon.TableMaintenance;
import dev.inlet.catalog.table.Flow;
import dev.inlet.catalog.table.StreamingTable;
import dev.inlet.errors.ErrorCode;
import dev.inlet.errors.InletException;
import dev.inlet.refresh.plan.TableSources;
import dev.inlet.refresh.run.Refresh;
import dev.inlet.refresh.run.TableState;
import java.util.Locale;
import java.util.Set;
import java.util.UUID;
import java.util.function.Consumer;
import org.apache.flink.table.data.RowData;
import org.apache.paimon.table.FileStoreTable;

/** Runs quarantined messages and rows through a table's definition. The caller holds the lease. */
record Replays(LifecycleContext context, StreamingTable table, TableLoader.Run run) {
  /** {@code selection} hands over the chosen rows of the quarantine. */
  void replay(Consumer<Consumer<RowData>> selection) {
    TableSources.refuseCopy(table);
    if (table.definition().version1() != null
        || !table.definition().pendingFlows().isEmpty()
        || table.commits().lastCheckpoint() == Commits.END_OF_INPUT) {
      throw new InletException(
          ErrorCode.UNSUPPORTED,
          table.name()
              + " can't replay as it is: it needs a refresh, or all its sources have ended.",
          "Run REFRESH STREAMING TABLE " + table.name() + " first.");
    }
    FileStoreTable unused = table.quarantineForWriting();
    ReplaySelection chosen = new ReplaySelection(table, context.planner().stored(table));
    long before = quarantined();
    try {
      selection.accept(chosen);
      chosen.flush();
      if (!chosen.messages.isEmpty()) {
        new ReplayJournal(null, TableState.checkpoint(table), chosen.messages).write(table);
        new FlowRuns(context, table, run).replay();
        remove(chosen.messages);
      }
      if (!chosen.rows.isEmpty()) {
        String flow = "replay " + UUID.randomUUID();
        new ReplayJournal(flow, 0, chosen.rows).write(table);
        writeRows(flow);
        remove(chosen.rows);
      }
      ReplayJournal.delete(table);
    } catch (RuntimeException e) {
      if (!hasLanded()) {
        ReplayJournal.delete(table);
      }
      throw e;
    }
    int count = chosen.messages.size() + chosen.rows.size();
    long passed = before - quarantined();
    context.notice(
        String.format(
            Locale.ROOT,
            "Replayed %,d from %s: %,d passed, and %,d are left there.",
            count,
            table.name().quarantine(),
            Math.max(0, passed),
            quarantined()));
    chosen.left.forEach(
        (cause, number) ->
            context.notice(
                String.format(Locale.ROOT, "%,d were not replayed: %s.", number, cause)));
  }

  private long quarantined() {
    return table.quarantineCommits().map(Commits::records).orElse(0L);
  }

  private void writeRows(String flow) {
    TableDraft draft = context.planner().stored(table);
    new Refresh(table, context.cluster(), run.recorder(), Refresh.Mode.BOUNDED)
        .runBatch(
            draft.planRows(
                new Flow(flow, Flow.Kind.ONCE, "", ""),
                ReplaySelection.rowsFolder(table).url(),
                table),
            draft.expectationNames(),
            false);
  }

  private boolean hasLanded() {
    return ReplayJournal.read(table)
        .filter(
            journal ->
                journal.flow() == null
                    ? TableState.checkpoint(table) > journal.checkpoint()
                    : table.hasBatchCommit(journal.flow(), false)
                        || table.hasBatchCommit(journal.flow(), true))
        .isPresent();
  }

  /**
   * Ends a replay that was cut short, unless its commit is still pending. It must come before any
   * other job of the table.
   */
  void settle() {
    if (hasLanded()) {
      ReplayJournal journal = ReplayJournal.read(table).orElseThrow();
      String flow = journal.flow();
      if (flow == null && TableState.hasPendingCommit(table)) {
        return;
      } else if (flow != null
          && !(table.hasBatchCommit(flow, false) && table.hasBatchCommit(flow, true))) {
        writeRows(flow);
      }
      remove(journal.rows());
      context.notice(
          "A replay was cut short. The "
              + RefreshMessages.count(journal.rows().size(), "row")
              + " that it had run have now left "
              + table.name().quarantine()
              + "; REPLAY takes the others.");
    }
    ReplayJournal.delete(table);
  }

  private void remove(Set<UUID> digests) {
    try {
      if (table.quarantineCommits().isPresent()) {
        TableMaintenance.retainRows(
            table.forChange(true), row -> !digests.contains(ReplayJournal.digest(row)));
        table.quarantineCommits().ifPresent(Commits::sync);
      }
    } catch (Exception e) {
      throw table.replayFolder().failure("finish the replay in", e);
    }
  }
}

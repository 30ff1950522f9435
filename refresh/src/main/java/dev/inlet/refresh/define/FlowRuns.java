package dev.inlet.refresh.define;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.inlet.catalog.table.Flow;
import dev.inlet.catalog.table.StreamingTable;
import dev.inlet.errors.Causes;
import dev.inlet.errors.ErrorCode;
import dev.inlet.errors.InletException;
import dev.inlet.refresh.run.Refresh;
import dev.inlet.sources.payload.infer.SchemaChange;
import java.util.List;
import java.util.Optional;
import java.util.UUID;

/** Adopts a draft, and runs its flows. The caller holds the table's lease. */
record FlowRuns(LifecycleContext context, StreamingTable table, TableLoader.Run run) {
  /**
   * Records the ONCE flows that committed just before their process died. It comes before anything
   * that could expire those commits.
   */
  static void recordCommitted(StreamingTable table) {
    for (Flow flow : table.definition().pendingFlows()) {
      if (table.hasBatchCommit(flow.name(), false)
          && (!table.definition().quarantines() || table.hasBatchCommit(flow.name(), true))) {
        record(table, flow.name(), flow.query());
      }
    }
  }

  private static void record(StreamingTable table, String flow, String what) {
    table.save(table.definition().withLoaded(flow, what), table.literalSecrets());
  }

  /** Returns false for a materialized view that needed no job. */
  boolean load(TableDraft draft) {
    TableDraft.Plan plan = adopt(draft);
    if (draft.text().isMaterialized()) {
      return materialize(draft, plan);
    }
    List<Flow> pending = table.definition().pendingFlows();
    if (pending.isEmpty()) {
      stream(draft, plan, run.mode());
      return true;
    }
    // State may hold a commit that is still to be made, and must not meet a batch job's.
    boolean streamsFirst =
        !table.stateFolder().folders().isEmpty()
            || pending.stream().anyMatch(flow -> flow.kind().isCdc());
    if (streamsFirst) {
      stream(draft, plan, Refresh.Mode.BOUNDED);
    }
    for (Flow flow : pending) {
      if (flow.kind().isBatch()) {
        refresh(Refresh.Mode.BOUNDED)
            .runBatch(draft.planOnce(flow, table), draft.expectationNames(), false);
      }
      record(table, flow.name(), flow.query());
    }
    TableDraft rest = context.planner().stored(table);
    TableDraft.Plan continuing = adopt(rest);
    if (!streamsFirst || run.mode() != Refresh.Mode.BOUNDED) {
      stream(rest, continuing, run.mode());
    }
    return true;
  }

  /** Runs the job over the table's replay. */
  void replay() {
    TableDraft draft = storedDraft(Refresh.Mode.REPLAY);
    stream(draft, adopt(draft), Refresh.Mode.REPLAY);
  }

  private TableDraft.Plan adopt(TableDraft draft) {
    TableDraft.Plan plan = new Adoption(context, table, draft).store();
    run.onAdopted().run();
    return plan;
  }

  private Refresh refresh(Refresh.Mode mode) {
    return new Refresh(table, context.cluster(), run.recorder(), mode);
  }

  /** The inputs' version is taken before the job reads them, so that no commit is missed. */
  private boolean materialize(TableDraft draft, TableDraft.Plan plan) {
    String origin =
        draft
            .repeatableQuery()
            .map(
                query ->
                    UUID.nameUUIDFromBytes(
                            (draft.text()
                                    + query
                                    + context.warehouse().versionOf(plan.dependencies()))
                                .getBytes(UTF_8))
                        .toString())
            .orElse("");
    if (!origin.isEmpty() && origin.equals(table.definition().loaded().get(Flow.DEFAULT))) {
      return false;
    }
    record(table, Flow.DEFAULT, "");
    refresh(Refresh.Mode.BOUNDED).runBatch(plan.job(), draft.expectationNames(), true);
    record(table, Flow.DEFAULT, origin);
    return true;
  }

  private void stream(TableDraft draft, TableDraft.Plan first, Refresh.Mode mode) {
    for (TableDraft.Plan plan = first;
        !plan.job().sinks().isEmpty();
        plan = adopt(storedDraft(mode))) {
      try {
        refresh(mode).run(plan.job(), draft.expectationNames());
        return;
      } catch (RuntimeException e) {
        InletException error = context.caller().explain(e);
        if (error.code() != ErrorCode.SCHEMA_CHANGED) {
          throw e;
        }
        context.notice(error.problem() + " Planning " + table.name() + " again.");
        Optional<SchemaChange> change = Causes.find(error, SchemaChange.class);
        if (change.isPresent()
            && !new NewColumns(table, context.planner(), context.caller()).store(change.get())) {
          throw e;
        }
      }
    }
  }

  /** A replay quarantines a late row, since its message is about to be removed. */
  private TableDraft storedDraft(Refresh.Mode mode) {
    TableDraft draft = context.planner().stored(table);
    if (mode == Refresh.Mode.REPLAY) {
      draft.keepLateRows();
    }
    return draft;
  }
}

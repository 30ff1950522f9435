package dev.inlet.refresh.define;

import dev.inlet.catalog.control.DesiredState;
import dev.inlet.catalog.paimon.AlteredColumns;
import dev.inlet.catalog.paimon.TableLayout;
import dev.inlet.catalog.paimon.TableName;
import dev.inlet.catalog.table.StreamingTable;
import dev.inlet.catalog.table.TableDefinition;
import dev.inlet.catalog.table.Warehouse;
import dev.inlet.errors.ErrorCode;
import dev.inlet.errors.InletException;
import dev.inlet.refresh.plan.TableSources;
import dev.inlet.refresh.run.Caller;
import dev.inlet.refresh.run.FirstLoad;
import dev.inlet.refresh.run.Refresh;
import dev.inlet.refresh.run.RunRecorder;
import dev.inlet.sources.option.LiteralSecrets;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Applies a draft to one streaming table, and loads it. The caller holds its lease. */
final class TableLoader {
  /** One load: its recorder, its mode, and a callback for when the draft becomes the definition. */
  record Run(RunRecorder recorder, Refresh.Mode mode, Runnable onAdopted) {
    Run bounded() {
      return new Run(recorder, Refresh.Mode.BOUNDED, onAdopted);
    }
  }

  private final Warehouse warehouse;
  private final LifecycleContext context;
  private final TablePlanner planner;
  private final Caller caller;

  TableLoader(LifecycleContext context) {
    warehouse = context.warehouse();
    this.context = context;
    planner = context.planner();
    caller = context.caller();
  }

  /** Validates a table that does not exist yet, and pins its start positions. */
  TableDefinition dryRun(TableName name, TableDraft draft) {
    TableDraft.Plan plan = draft.dryRun(List.of());
    Adoption.checkConflictsWithOtherTables(warehouse, name, plan);
    plan.warnings().forEach(caller::notice);
    return Adoption.define(UUID.randomUUID().toString(), draft, plan, plan.sources().pin(Map.of()));
  }

  void create(TableName name, TableDraft draft, TableDefinition definition, Run run) {
    StreamingTable table =
        warehouse.create(name, draft.layout(), definition, Adoption.literalsIn(definition));
    caller.notice("Created " + name + ".");
    try {
      load(table, draft, run);
    } catch (RuntimeException e) {
      if (FirstLoad.refuses(caller.explain(e), table)) {
        TableSources.release(table, caller::notice);
        warehouse.drop(table);
        caller.notice("Dropped " + name + " again, since it has loaded nothing.");
      }
      throw e;
    }
    caller.notice(RefreshMessages.of(table, run.recorder().total()));
  }

  /** Refreshes a table under a new statement or, with none, under its stored definition. */
  void refresh(
      StreamingTable table, TablePlanner.@Nullable Statement statement, RefreshType type, Run run) {
    TableSources.refuseCopy(table);
    table.recordLocation();
    Optional<StreamingTable> unfinished = warehouse.successorOf(table);
    FlowRuns.recordCommitted(table);
    unfinished.ifPresent(FlowRuns::recordCommitted);
    // SHOW CREATE TABLE prints references to these secrets, and its output must be runnable.
    LiteralSecrets.restore(table.literalSecrets());
    unfinished.ifPresent(begun -> LiteralSecrets.restore(begun.literalSecrets()));
    if (type == RefreshType.INCREMENTAL && unfinished.isPresent()) {
      unfinished = continueOrAbandon(table, unfinished.get(), statement);
    }
    StreamingTable current = unfinished.orElse(table);
    current.recordLocation();
    if (type == RefreshType.INCREMENTAL && current.definition().version1() != null) {
      current.save(
          new Version1Upgrade(planner, current).upgraded(statement), current.literalSecrets());
    }
    if (type == RefreshType.INCREMENTAL) {
      new Replays(context, current, run).settle();
    }
    TableDraft draft = draftOf(current, statement, type != RefreshType.INCREMENTAL);
    reportSettings(current, draft);
    if (type != RefreshType.INCREMENTAL || new Adoption(context, current, draft).replacesTable()) {
      current = beginFull(table, unfinished, draft, type, statement == null);
      warehouse
          .controls()
          .of(table.name())
          .updateDesiredState(DesiredState::withFullRefreshStarted);
    }
    if (current.id().equals(table.id()) && ReplayJournal.read(table).isPresent()) {
      // The replay's commit is still in the state, and this run makes it.
      load(current, draft, run.bounded());
      new Replays(context, current, run).settle();
      if (run.mode() != Refresh.Mode.BOUNDED) {
        load(current, planner.stored(current), run);
      }
    } else if (current.id().equals(table.id())) {
      if (!load(current, draft, run)) {
        caller.notice(table.name() + " is up to date: none of its inputs has changed.");
        return;
      }
    } else {
      load(current, draft, run.bounded());
      TableSources.release(table, caller::notice);
      warehouse.replace(table, current);
      current = warehouse.streamingTable(table.name()).orElseThrow();
      if (run.mode() != Refresh.Mode.BOUNDED) {
        load(current, planner.stored(current), run);
      }
    }
    if (run.recorder().log().clusterJob().isEmpty()) {
      caller.notice(RefreshMessages.of(current, run.recorder().total()));
    }
  }

  private TableDraft draftOf(
      StreamingTable table, TablePlanner.@Nullable Statement statement, boolean startsAgain) {
    KnownSources known = KnownSources.of(table.definition(), startsAgain);
    return statement == null ? planner.stored(table, known) : statement.draft(known);
  }

  private void reportSettings(StreamingTable table, TableDraft draft) {
    if (draft.text().hasUncorrectedSubqueries()) {
      caller.notice(
          "Warning: "
              + table.name()
              + " keeps release 0.1.0's plan for its subquery, which can give wrong rows,"
              + " as with a LIMIT or an outer NULL. A FULL refresh corrects it.");
    }
    Map<String, String> stored = table.definition().text().chosenSettings();
    Map<String, String> session = planner.sessionSettings();
    if (!stored.equals(draft.text().chosenSettings())) {
      caller.notice(
          "The new definition of "
              + table.name()
              + " takes from this session: "
              + RefreshMessages.settings(session, stored)
              + ".");
    } else if (!stored.entrySet().containsAll(session.entrySet())) {
      caller.notice(
          table.name()
              + " keeps the settings that it was defined with: "
              + RefreshMessages.settings(stored, session)
              + ". CREATE OR REFRESH would take this session's.");
    }
  }

  /**
   * Returns the unfinished full refresh, if it is to go on. One that has loaded nothing is
   * abandoned, unless the old rows can all be read again and its definition is still wanted.
   */
  private Optional<StreamingTable> continueOrAbandon(
      StreamingTable table, StreamingTable begun, TablePlanner.@Nullable Statement statement) {
    if (begun.isEmpty() && !canReload(table, begun, statement)) {
      discard(begun);
      caller.notice(
          "The unfinished full refresh of "
              + table.name()
              + " had loaded nothing, and is abandoned. The table keeps its rows.");
      return Optional.empty();
    }
    caller.notice("Going on with the unfinished full refresh of " + table.name() + ".");
    return Optional.of(begun);
  }

  private boolean canReload(
      StreamingTable table, StreamingTable begun, TablePlanner.@Nullable Statement statement) {
    TableDefinition before = table.definition();
    if (before.text().isMaterialized()
        || before.holdsOnlyCopy()
        || !before.otherSources().isEmpty()) {
      return false;
    }
    TableDraft draft = draftOf(begun, statement, false);
    boolean reverts =
        draft.text().equals(before.text()) && !before.text().equals(begun.definition().text());
    // Its sources may have retained no messages for it since they were last checked.
    return !reverts
        && draft.dryRun(before.operators()).sources().findNonReplayable(table, false).isEmpty();
  }

  private StreamingTable beginFull(
      StreamingTable table,
      Optional<StreamingTable> unfinished,
      TableDraft draft,
      RefreshType type,
      boolean keepsAlterations) {
    TableDefinition before = table.definition();
    checkResetAllowed(table, draft, type);
    draft.checkNewColumnsOf(table);
    TableDraft.Plan plan = draft.dryRun(before.operators());
    Adoption.checkConflictsWithOtherTables(warehouse, table.name(), plan);
    plan.warnings().forEach(caller::notice);
    if (type != RefreshType.FULL_FORCE) {
      checkRepeatable(table, plan, type);
      unfinished
          .filter(begun -> !begun.isEmpty())
          .ifPresent(
              begun -> checkRepeatable(begun, draft.dryRun(begun.definition().operators()), type));
    }
    TableDefinition definition =
        Adoption.define(UUID.randomUUID().toString(), draft, plan, plan.sources().rewind(before));
    unfinished.ifPresent(this::discard);
    AlteredColumns.Carried carried =
        (keepsAlterations ? table.altered() : new AlteredColumns(List.of()))
            .carriedTo(draft.layout(), table.layout());
    return warehouse.createSuccessor(
        table.name(),
        carried.stored(),
        carried.altered(),
        definition,
        Adoption.literalsIn(definition));
  }

  private static void checkRepeatable(
      StreamingTable table, TableDraft.Plan plan, RefreshType type) {
    Optional<String> unrepeatable =
        plan.sources().findNonReplayable(table, type == RefreshType.FULL_CASCADED);
    if (unrepeatable.isPresent()) {
      throw new InletException(
          ErrorCode.FORCE_REQUIRED,
          "A full refresh would discard rows of "
              + table.name()
              + " that "
              + unrepeatable.get()
              + " may not give again.",
          "To do so all the same, write FULL FORCE; copy the rows first if you need them.");
    }
  }

  private void discard(StreamingTable successor) {
    TableSources.release(successor, caller::notice);
    warehouse.discardSuccessor(successor);
  }

  @SuppressWarnings("CanIgnoreReturnValueSuggester")
  private boolean load(StreamingTable table, TableDraft draft, Run run) {
    return new FlowRuns(context, table, run).load(draft);
  }

  private void checkResetAllowed(StreamingTable table, TableDraft draft, RefreshType type) {
    String property = "'" + TableLayout.RESET_ALLOWED + "' = 'false'";
    if (isProtected(table)
        && draft
            .layout()
            .property(TableLayout.RESET_ALLOWED)
            .filter("true"::equalsIgnoreCase)
            .isEmpty()) {
      throw new InletException(
          ErrorCode.TABLE_READ_ONLY,
          table.name() + " has " + property + ", and so can't be loaded again.",
          "To allow that, define it with the property 'true'.");
    }
    if (type == RefreshType.FULL_FORCE) {
      return;
    }
    for (StreamingTable other : warehouse.streamingTables()) {
      if (other.definition().sources().values().stream()
              .anyMatch(
                  source ->
                      TableSources.upstreamOf(source.options())
                          .equals(Optional.of(table.name().toString())))
          && isProtected(other)) {
        throw new InletException(
            ErrorCode.FORCE_REQUIRED,
            other.name()
                + " follows "
                + table.name()
                + ", and would stop for good if that were loaded again, since it has "
                + property
                + ".",
            "To do so all the same, write FULL FORCE.");
      }
    }
  }

  private static boolean isProtected(StreamingTable table) {
    return table.layout().refusesReset()
        && !table.definition().isUnused()
        && !table.definition().text().isMaterialized();
  }
}

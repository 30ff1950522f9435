package dev.inlet.refresh.define;

import dev.inlet.catalog.paimon.LayoutChange;
import dev.inlet.catalog.table.StoredOperator;
import dev.inlet.catalog.table.StreamingTable;
import dev.inlet.catalog.table.TableDefinition;
import dev.inlet.errors.Causes;
import dev.inlet.errors.ErrorCode;
import dev.inlet.errors.InletException;
import dev.inlet.refresh.plan.TableOperators;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import org.apache.flink.table.api.config.ExecutionConfigOptions;
import org.jspecify.annotations.Nullable;

/**
 * Plans a table whose definition has version 1, to learn which operator has which uid. That version
 * numbered them in the plan's order, and stored no settings.
 */
record Version1Upgrade(TablePlanner planner, StreamingTable table) {
  private static final Set<ErrorCode> PLAN_REFUSALS =
      Set.of(ErrorCode.FULL_REFRESH_REQUIRED, ErrorCode.UPDATING_QUERY, ErrorCode.UNSUPPORTED);

  /** Returns the definition with its operators. {@code statement} is about to replace it. */
  TableDefinition upgraded(TablePlanner.@Nullable Statement statement) {
    TableDefinition before = table.definition();
    KnownSources known = KnownSources.of(before);
    List<Supplier<TableDefinition>> attempts = new ArrayList<>();
    attempts.add(() -> upgradeStored(Map.of(), known));
    // The state's layout may depend on the session's settings, but never on the TTL.
    Map<String, String> settings = new HashMap<>(planner.sessionSettings());
    settings.remove(ExecutionConfigOptions.IDLE_STATE_RETENTION.key());
    if (!settings.isEmpty()) {
      attempts.add(() -> upgradeStored(settings, known));
    }
    if (statement != null) {
      // The stored query may no longer be valid, and the new statement may fix that.
      attempts.add(() -> upgradeWith(before, statement.draft(known), false));
    }
    for (int i = 0; ; i++) {
      try {
        return attempts.get(i).get();
      } catch (RuntimeException e) {
        if (i == attempts.size() - 1) {
          throw e;
        }
      }
    }
  }

  /** That version left subqueries to Flink, so the state may fit only Flink's plan. */
  private TableDefinition upgradeStored(Map<String, String> settings, KnownSources known) {
    TableDefinition before = table.definition();
    try {
      return upgradeWith(before, planner.stored(table, settings, known), true);
    } catch (RuntimeException e) {
      // A passing fault must not cost a table its corrections.
      if (Causes.of(e).stream()
          .noneMatch(
              cause -> cause instanceof InletException own && PLAN_REFUSALS.contains(own.code()))) {
        throw e;
      }
      Map<String, String> uncorrected =
          before.text().withSettings(settings).withUncorrectedSubqueries(true).settings();
      return upgradeWith(before, planner.stored(table, uncorrected, known), true);
    }
  }

  private TableDefinition upgradeWith(
      TableDefinition before, TableDraft draft, boolean orderIsKnown) {
    TableDraft.Plan plan =
        draft.plan(
            new LayoutChange(table.layout(), draft.layout()).result(),
            null,
            before.quarantines(),
            List.of());
    plan.sources().checkStillRead(before);
    if (!before.statefulOperators().equals(plan.version1State().get())
        || (!orderIsKnown && plan.operators().hasAmbiguousOperators())) {
      throw TableOperators.stateWouldChange();
    }
    return new TableDefinition(
        before.id(),
        before.text().withSettings(draft.text().settings()),
        before.sources(),
        plan.operators().toStore().stream()
            .filter(
                each ->
                    each.role() != StoredOperator.Role.SOURCE
                        || before.sources().containsKey(each.uid())
                        || before.otherSources().contains(each.uid()))
            .toList(),
        plan.dependencies(),
        before.quarantines(),
        Map.of(),
        Map.of(),
        List.of(),
        null);
  }
}

package dev.inlet.refresh.define;

import dev.inlet.catalog.paimon.Commits;
import dev.inlet.catalog.paimon.LayoutChange;
import dev.inlet.catalog.paimon.LosslessCasts;
import dev.inlet.catalog.paimon.TableLayout;
import dev.inlet.catalog.paimon.TableName;
import dev.inlet.catalog.table.Flow;
import dev.inlet.catalog.table.StoredSource;
import dev.inlet.catalog.table.StreamingTable;
import dev.inlet.catalog.table.TableDefinition;
import dev.inlet.catalog.table.Warehouse;
import dev.inlet.errors.InletException;
import dev.inlet.refresh.plan.TableSources;
import dev.inlet.sources.option.LiteralSecrets;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Makes a draft the definition of a table that keeps its rows. The caller holds the lease. */
record Adoption(LifecycleContext context, StreamingTable table, TableDraft draft) {
  /** Whether the draft needs a new table, and the old one has no rows that it could miss. */
  boolean replacesTable() {
    TableDefinition before = table.definition();
    return (before.isUnused() && !before.text().equals(draft.text()))
        || (before.text().isMaterialized()
            && !(draft.text().isMaterialized() && isStoredAs(draft.layout())));
  }

  private boolean isStoredAs(TableLayout wanted) {
    try {
      LayoutChange change = new LayoutChange(table.layout(), wanted);
      return change.isEmpty()
          && change.result().columns().getFieldNames().equals(wanted.columns().getFieldNames())
          && LosslessCasts.exists(table.layout().columns(), wanted.columns());
    } catch (InletException e) {
      return false;
    }
  }

  /** Throws if the table's rows or state can't go on under the draft. It changes nothing. */
  void check() {
    checkCanResume(plan(layoutChange(), null));
  }

  /** Stores the draft, and plans its job. */
  TableDraft.Plan store() {
    TableDefinition before = table.definition();
    LayoutChange change = layoutChange();
    boolean same = change.isEmpty() && before.text().equals(draft.text());
    TableDraft.Plan checked = plan(change, same ? table : null);
    checkCanResume(checked);
    TableDefinition after =
        define(table.id(), draft, checked, checked.sources().pin(before.sources()))
            .succeeding(before);
    reportChanges(before, checked);
    if (!change.isEmpty()) {
      table.apply(change.result());
    }
    if (!after.equals(before)) {
      table.save(after, literalsIn(after));
      TableSources.release(
          table,
          before.sources().values().stream()
              .filter(
                  old ->
                      after.sources().values().stream()
                          .noneMatch(source -> source.identity().equals(old.identity())))
              .toList(),
          context::notice);
    }
    return same
        ? checked
        : draft.plan(
            table.layoutFor(draft.layout().columns()),
            table,
            before.quarantines(),
            after.operators());
  }

  private LayoutChange layoutChange() {
    for (Flow flow : draft.text().flows()) {
      if (draft.text().isMaterialized() != table.definition().text().isMaterialized()
          || table
              .definition()
              .text()
              .flow(flow.name())
              .filter(old -> old.kind() != flow.kind())
              .isPresent()) {
        throw LayoutChange.fullRefreshRequired(
            "It, or its flow " + flow.name() + ", would become one of another kind");
      }
    }
    draft.checkNewColumnsOf(table);
    TableLayout current = table.layoutFor(draft.layout().columns());
    return new LayoutChange(
        current,
        draft.hasFlows()
            ? draft.layout()
            : new TableLayout(
                current.columns(),
                current.primaryKey(),
                current.partitionKeys(),
                draft.layout().comment(),
                draft.layout().properties()));
  }

  private TableDraft.Plan plan(LayoutChange change, @Nullable StreamingTable into) {
    return draft.plan(
        change.result(), into, table.definition().quarantines(), table.definition().operators());
  }

  private void checkCanResume(TableDraft.Plan plan) {
    TableDefinition before = table.definition();
    plan.operators().checkResumable();
    checkConflictsWithOtherTables(context.warehouse(), table.name(), plan);
    if (plan.sources().addsTo(before) && table.commits().lastCheckpoint() == Commits.END_OF_INPUT) {
      throw LayoutChange.fullRefreshRequired("All its sources have ended, and its job with them");
    }
  }

  static void checkConflictsWithOtherTables(
      Warehouse warehouse, TableName name, TableDraft.Plan plan) {
    plan.sources().refuseSharedQueues(name, warehouse::streamingTables);
    if (plan.quarantines()) {
      warehouse.checkQuarantineName(name);
    }
  }

  static TableDefinition define(
      String id, TableDraft draft, TableDraft.Plan plan, Map<String, StoredSource> sources) {
    return new TableDefinition(
        id,
        draft.text(),
        sources,
        plan.operators().toStore(),
        plan.dependencies(),
        plan.quarantines(),
        draft.inferred(),
        Map.of(),
        List.of(),
        null);
  }

  static Map<String, String> literalsIn(TableDefinition definition) {
    return LiteralSecrets.mentionedIn(definition.toString());
  }

  private void reportChanges(TableDefinition before, TableDraft.Plan plan) {
    if (plan.sources().startWasRewritten(before)) {
      context.notice(
          table.name()
              + " keeps its position; the new start point takes effect at a FULL refresh.");
    }
    List<String> altered = table.altered().describe(table.layout(), draft.layout().columns());
    if (!altered.isEmpty() && !before.text().equals(draft.text())) {
      context.notice(
          "After ALTER TABLE "
              + table.name()
              + ", "
              + String.join(", and ", altered)
              + ". FULL in this statement would make the table as it is written.");
    }
    Optional<Flow> gone =
        before.text().flows().stream()
            .filter(flow -> draft.text().flow(flow.name()).isEmpty())
            .findFirst();
    for (Flow flow : draft.text().flows()) {
      if (flow.kind().runsOnce()
          && before.loaded().containsKey(flow.name())
          && !before.text().flows().contains(flow)) {
        context.notice(
            "The flow "
                + flow.name()
                + " has run; its new query takes effect at a FULL refresh, or under another name.");
      } else if (gone.isPresent() && before.text().flow(flow.name()).isEmpty()) {
        context.notice(
            "Warning: the rows of the flow "
                + gone.get().name()
                + " stay, and the new flow "
                + flow.name()
                + " reads from its start. If it is the same flow, rows now come twice, until a FULL"
                + " refresh.");
      }
    }
  }
}

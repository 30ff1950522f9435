package dev.inlet.refresh.define;

import dev.inlet.catalog.paimon.LayoutChange;
import dev.inlet.catalog.table.StreamingTable;
import dev.inlet.catalog.table.TableDefinition;
import dev.inlet.errors.ErrorCode;
import dev.inlet.errors.InletException;
import dev.inlet.refresh.run.Caller;
import dev.inlet.sources.payload.infer.SchemaChange;
import java.util.Optional;
import java.util.Set;

/** Stores the columns that a table's sources have gained, if the table can go on with them. */
record NewColumns(StreamingTable table, TablePlanner planner, Caller caller) {
  private static final Set<ErrorCode> REFUSALS =
      Set.of(
          ErrorCode.FULL_REFRESH_REQUIRED,
          ErrorCode.INVALID_QUERY,
          ErrorCode.INVALID_ARGUMENT,
          ErrorCode.UNSUPPORTED,
          ErrorCode.UPDATING_QUERY);

  /** Returns whether anything changed, so that another run would differ. */
  boolean store(SchemaChange change) {
    TableDefinition before = table.definition();
    TableDefinition after = before.withInferred(change.acceptedIn(before.inferred()));
    Optional<String> refusal =
        change.closesAny()
            ? Optional.of("Its limit of inferred fields is reached.")
            : Optional.empty();
    try {
      TableDraft draft = planner.stored(table, KnownSources.of(after));
      draft.checkNewColumnsOf(table);
      draft
          .plan(
              new LayoutChange(table.layoutFor(draft.layout().columns()), draft.layout()).result(),
              null,
              before.quarantines(),
              before.operators())
          .operators()
          .checkResumable();
    } catch (RuntimeException e) {
      InletException error = caller.explain(e);
      if (!REFUSALS.contains(error.code())) {
        throw e;
      }
      refusal =
          Optional.of(
              error
                  .problem()
                  .replaceAll(
                      "^The table can't go on from where it is\\. | Nothing was changed\\.$", ""));
      after = before.withInferred(change.refusedIn(before.inferred()));
    }
    if (after.equals(before)) {
      refusal = Optional.of("A hint keeps a column from widening.");
      after = before.withInferred(change.refusedIn(before.inferred()));
    }
    refusal.ifPresent(
        why ->
            caller.notice(
                "Warning: "
                    + table.name()
                    + " gains no more columns until a FULL refresh, and new fields go to the"
                    + " rescued data. "
                    + why));
    // Before the table's own columns change: a plan can add to those, but not do with fewer.
    table.save(after, table.literalSecrets());
    return !after.equals(before);
  }
}

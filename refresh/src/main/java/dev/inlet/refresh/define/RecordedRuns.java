package dev.inlet.refresh.define;

import dev.inlet.catalog.control.RunRecord;
import dev.inlet.catalog.control.Schedule;
import dev.inlet.catalog.control.TableControl;
import dev.inlet.catalog.paimon.TableName;
import dev.inlet.catalog.table.StreamingTable;
import dev.inlet.catalog.table.TableDefinition;
import dev.inlet.errors.ErrorCode;
import dev.inlet.errors.InletException;
import dev.inlet.refresh.run.Caller;
import dev.inlet.refresh.run.Refresh;
import dev.inlet.refresh.run.RunRecorder;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.apache.flink.table.data.RowData;

/** Records refreshes in the table's history, and applies STOP. The caller holds the lease. */
final class RecordedRuns {
  private final LifecycleContext context;
  private final Caller caller;
  private final TableName name;
  private final TableControl control;

  /** Whether the new definition was stored. Earlier failures stay out of the history. */
  private boolean adopted;

  RecordedRuns(LifecycleContext context, TableName name) {
    this.context = context;
    this.name = name;
    caller = context.caller();
    control = context.control(name);
  }

  void create(TableDraft draft, TableDefinition definition, Schedule schedule) {
    // The schedule comes first, so that no crash leaves the table without it.
    control.remove();
    control.updateDesiredState(desired -> desired.withSchedule(schedule));
    try {
      record(
          RunRecord.begin(RunRecord.Kind.CREATE, RunRecord.Starter.STATEMENT),
          0,
          error -> false,
          recorder ->
              loader()
                  .create(
                      name,
                      draft,
                      definition,
                      new TableLoader.Run(recorder, Refresh.Mode.BOUNDED, () -> {})));
    } finally {
      if (context.warehouse().streamingTable(name).isEmpty()) {
        control.remove();
      }
    }
  }

  /** Runs CREATE OR REFRESH on a table that exists. */
  void redefine(
      StreamingTable table, TablePlanner.Statement statement, RefreshType type, Schedule schedule) {
    RunRequest request = statementRequest(type, false);
    Runnable declareSchedule =
        () -> {
          adopted = true;
          control.updateDesiredState(
              desired ->
                  desired.schedule().equals(schedule) ? desired : desired.withSchedule(schedule));
        };
    record(
        request.begin(),
        request.stopsSeen(),
        error -> !adopted,
        recorder ->
            loader()
                .refresh(
                    table,
                    statement,
                    request.type(),
                    new TableLoader.Run(recorder, Refresh.Mode.BOUNDED, declareSchedule)));
  }

  void refresh(StreamingTable table, RunRequest request) {
    record(
        request.begin(),
        request.stopsSeen(),
        error ->
            request.starter() == RunRecord.Starter.STATEMENT
                && error.code() == ErrorCode.FORCE_REQUIRED,
        recorder ->
            loader()
                .refresh(
                    table,
                    null,
                    request.type(),
                    new TableLoader.Run(recorder, modeOf(request), () -> {})));
  }

  void replay(StreamingTable table, Consumer<Consumer<RowData>> selection) {
    record(
        RunRecord.begin(RunRecord.Kind.REPLAY, RunRecord.Starter.STATEMENT),
        control.desiredState().stops(),
        error ->
            Set.of(ErrorCode.INVALID_QUERY, ErrorCode.UNSUPPORTED, ErrorCode.LIMIT_EXCEEDED)
                .contains(error.code()),
        recorder ->
            new Replays(
                    context, table, new TableLoader.Run(recorder, Refresh.Mode.BOUNDED, () -> {}))
                .replay(selection));
  }

  /** A server stays attached to its jobs, so that it can plan them again and restart them. */
  private Refresh.Mode modeOf(RunRequest request) {
    boolean detached =
        request.starter() == RunRecord.Starter.STATEMENT
            && context.cluster().remoteAddress().isPresent();
    return !request.continuous()
        ? Refresh.Mode.BOUNDED
        : detached ? Refresh.Mode.DETACHED : Refresh.Mode.CONTINUOUS;
  }

  /** Returns a statement's request. Clears an earlier STOP if the table has no schedule. */
  RunRequest statementRequest(RefreshType type, boolean continuous) {
    control
        .resetIfDamaged()
        .ifPresent(
            file ->
                caller.notice(
                    file
                        + " was damaged, so "
                        + name
                        + " has no schedule now. ALTER STREAMING TABLE can add one."));
    control.updateDesiredState(
        desired -> desired.schedule().equals(Schedule.NONE) ? desired.resumed() : desired);
    return new RunRequest(
        type, continuous, RunRecord.Starter.STATEMENT, control.desiredState().stops());
  }

  private void record(
      RunRecord run,
      long stopsSeen,
      Predicate<InletException> isRefusal,
      Consumer<RunRecorder> work) {
    try (RunRecorder recorder = new RunRecorder(name, control, run, stopsSeen, caller)) {
      try {
        // A server may have decided on this run just before a STOP.
        if (run.startedBy() != RunRecord.Starter.STATEMENT && recorder.isCancelled()) {
          throw Refresh.cancelled(name);
        }
        work.accept(recorder);
        recorder.succeeded();
      } catch (Exception | StackOverflowError | AssertionError | LinkageError e) {
        InletException error = caller.explain(e);
        if (isRefusal.test(error)) {
          recorder.refused();
        } else {
          recorder.failed(error);
        }
        throw e;
      }
    }
  }

  private TableLoader loader() {
    return new TableLoader(context);
  }
}

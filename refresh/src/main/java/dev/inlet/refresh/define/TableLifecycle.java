package dev.inlet.refresh.define;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.inlet.catalog.HistoryTable;
import dev.inlet.catalog.control.DesiredState;
import dev.inlet.catalog.control.Schedule;
import dev.inlet.catalog.control.TableControl;
import dev.inlet.catalog.lease.Lease;
import dev.inlet.catalog.paimon.TableName;
import dev.inlet.catalog.table.StreamingTable;
import dev.inlet.catalog.table.TableDefinition;
import dev.inlet.catalog.table.Warehouse;
import dev.inlet.errors.ErrorCode;
import dev.inlet.errors.InletException;
import dev.inlet.refresh.graph.DatasetGraph;
import dev.inlet.refresh.plan.TableSources;
import dev.inlet.refresh.run.TableState;
import dev.inlet.sources.option.LiteralSecrets;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.flink.configuration.ConfigOption;
import org.apache.flink.configuration.ConfigOptions;
import org.apache.flink.table.data.RowData;
import org.apache.flink.types.Row;

/** The operations on a streaming table, from CREATE to DROP. */
public final class TableLifecycle {
  /** How long STOP waits for a run to end. */
  public static final ConfigOption<Duration> STOP_TIMEOUT =
      ConfigOptions.key("inlet.stop.timeout").durationType().defaultValue(Duration.ofMinutes(1));

  private final LifecycleContext context;
  private final Warehouse warehouse;
  private final DetachedJobs detachedJobs;

  public TableLifecycle(LifecycleContext context) {
    this.context = context;
    warehouse = context.warehouse();
    detachedJobs = new DetachedJobs(context);
  }

  /** Creates a table and loads it. {@code checkStillAbsent} runs once the table's lease is held. */
  public void create(
      TableName name,
      TablePlanner.Statement statement,
      Schedule schedule,
      Runnable checkStillAbsent) {
    context.cluster().warmUp();
    TableDraft draft = statement.draft(KnownSources.NONE);
    TableDefinition definition = new TableLoader(context).dryRun(name, draft);
    try (Lease lease = warehouse.lease(name)) {
      checkStillAbsent.run();
      new RecordedRuns(context, name).create(draft, definition, schedule);
    }
    new TableCommands(context, name).warnIfScheduleInactive();
  }

  /** Gives a table a new definition, and refreshes it. */
  public void redefine(
      TableName name, TablePlanner.Statement statement, RefreshType type, Schedule schedule) {
    withLease(
        name,
        false,
        table -> new RecordedRuns(context, name).redefine(table, statement, type, schedule));
    new TableCommands(context, name).warnIfScheduleInactive();
  }

  public void refresh(TableName name, RefreshType type, boolean continuous) {
    RecordedRuns runs = new RecordedRuns(context, name);
    withLease(name, false, table -> runs.refresh(table, runs.statementRequest(type, continuous)));
  }

  /**
   * Refreshes a table, and then each dataset that depends on it, unless an input of that one has
   * failed.
   */
  public void refreshWithDependents(TableName name, RefreshType type) {
    Map<TableName, TableDefinition> all = new LinkedHashMap<>();
    warehouse.streamingTables().forEach(table -> all.put(table.name(), table.definition()));
    Function<TableName, Collection<TableName>> reads =
        each ->
            each.equals(name)
                ? List.of()
                : DroppedUpstreams.upstreamsOf(requireNonNull(all.get(each))).stream()
                    .filter(input -> !input.equals(each))
                    .toList();
    DatasetGraph<TableName> graph =
        new DatasetGraph<>(
            new DatasetGraph<>(all.keySet(), reads).withDependents(List.of(name)), reads);
    List<TableName> order =
        graph.order(
            cycle ->
                new InletException(
                    ErrorCode.UNSUPPORTED,
                    "CASCADE has no order for " + cycle + ", which read one another.",
                    "Refresh them one by one."));
    List<RuntimeException> failures = new ArrayList<>();
    Set<TableName> updated =
        graph.update(
            order,
            each -> {
              try {
                refresh(
                    each,
                    each.equals(name) || type == RefreshType.INCREMENTAL
                        ? type
                        : requireNonNull(all.get(each)).text().isMaterialized()
                            ? RefreshType.INCREMENTAL
                            : type == RefreshType.FULL ? RefreshType.FULL_CASCADED : type,
                    false);
                return true;
              } catch (RuntimeException e) {
                failures.add(e);
                return false;
              }
            },
            Runnable::run);
    if (!failures.isEmpty()) {
      context.notice(
          order.stream()
              .filter(each -> !updated.contains(each))
              .map(TableName::toString)
              .collect(joining(", ", "Not refreshed: ", ".")));
      throw failures.get(0);
    }
  }

  /**
   * Validates a new definition of a table, and returns whether the table would have to be loaded
   * again. It changes nothing.
   */
  public boolean needsReload(StreamingTable table, TablePlanner.Statement statement) {
    LiteralSecrets.restore(table.literalSecrets());
    Adoption adoption =
        new Adoption(context, table, statement.draft(KnownSources.of(table.definition())));
    try {
      if (!adoption.replacesTable()) {
        adoption.check();
        return false;
      }
    } catch (RuntimeException e) {
      if (context.caller().explain(e).code() != ErrorCode.FULL_REFRESH_REQUIRED) {
        throw e;
      }
    }
    return true;
  }

  /** Runs quarantined rows, which {@code selection} hands over, through the table's definition. */
  public void replay(TableName name, Consumer<Consumer<RowData>> selection) {
    betweenRuns(name, table -> new RecordedRuns(context, name).replay(table, selection));
  }

  /**
   * Runs work that changes a table's files or columns, while no job does. A server's continuous run
   * pauses for it.
   */
  public void betweenRuns(TableName name, Consumer<StreamingTable> work) {
    TableControl control = context.control(name);
    boolean pauses =
        control.desiredState().schedule().equals(Schedule.CONTINUOUS)
            && !control.desiredState().stopped()
            && warehouse.controls().hasServer();
    Lease lease;
    try {
      if (pauses) {
        stop(name);
      }
      lease = warehouse.lease(name);
    } finally {
      // The server then waits for the lease.
      if (pauses) {
        control.updateDesiredState(DesiredState::resumed);
      }
    }
    try (lease) {
      StreamingTable table = find(name);
      detachedJobs.endJob(name, false);
      if (warehouse.successorOf(table).isPresent()
          || ReplayJournal.read(table).isPresent()
          || TableState.hasPendingCommit(table)) {
        throw new InletException(
            ErrorCode.TABLE_BUSY,
            "The latest run of " + name + " was cut short, and has a commit still to make.",
            "Run REFRESH STREAMING TABLE " + name + ", and then this statement again.");
      }
      ReplayJournal.delete(table);
      FlowRuns.recordCommitted(table);
      work.accept(table);
    }
  }

  /** Asks the warehouse's server for a refresh. */
  public void refreshAsync(TableName name, RefreshType type) {
    new TableCommands(context, name).refreshAsync(type);
  }

  /**
   * Runs a refresh that a server has decided on. A job that an earlier server left is taken over.
   */
  public void serve(TableName name, RunRequest request) {
    boolean takeOver = context.control(name).desiredState().schedule().equals(Schedule.CONTINUOUS);
    withLease(name, takeOver, table -> new RecordedRuns(context, name).refresh(table, request));
  }

  /** Gives a table its first schedule if {@code adds}, or else replaces the one that it has. */
  public void setSchedule(TableName name, Schedule schedule, boolean adds) {
    new TableCommands(context, name).setSchedule(schedule, adds);
  }

  /** Returns when the table's run, in whichever process, has ended. */
  public void stop(TableName name) {
    new TableCommands(context, name).stop();
  }

  /** Brings the history of the jobs that run on a cluster without a client up to date. */
  public void checkDetachedJobs() {
    warehouse.controls().names().forEach(detachedJobs::syncHistory);
  }

  /** Does for such a job what a client would: notes its end, its progress and its stalls. */
  public void watchDetachedJob(TableName name) {
    detachedJobs.syncHistory(name);
    detachedJobs.watch(name);
  }

  /** Returns the rows of DESCRIBE HISTORY. */
  public List<Row> history(TableName name) {
    detachedJobs.syncHistory(name);
    return HistoryTable.rows(context.control(name).runs());
  }

  public void drop(TableName name, boolean force) {
    try (Lease lease = warehouse.lease(name)) {
      if (force && warehouse.hasDamagedSchema(name)) {
        dropDamaged(name);
      } else {
        drop(find(name), force);
      }
      context.control(name).remove();
    }
  }

  private void drop(StreamingTable table, boolean force) {
    detachedJobs.endJob(table.name(), false);
    Optional<StreamingTable> successor = warehouse.successorOf(table);
    List<StreamingTable> both = Stream.concat(successor.stream(), Stream.of(table)).toList();
    if (!force && both.stream().anyMatch(each -> each.definition().holdsOnlyCopy())) {
      throw new InletException(
          ErrorCode.FORCE_REQUIRED,
          table.name() + " holds the only copy of messages that were deleted from their queue.",
          "To drop it all the same, write DROP TABLE " + table.name() + " FORCE.");
    }
    both.forEach(each -> release(each, force));
    successor.ifPresent(warehouse::discardSuccessor);
    warehouse.drop(table);
  }

  private void dropDamaged(TableName name) {
    for (StreamingTable rest : warehouse.deleteDamaged(name)) {
      release(rest, true);
      warehouse.drop(rest);
    }
    warehouse.streamingTable(name).ifPresent(warehouse::drop);
  }

  /** With FORCE, even a table whose own files are damaged can be dropped. */
  private void release(StreamingTable table, boolean force) {
    try {
      TableSources.release(table, context::notice);
    } catch (InletException e) {
      if (!force) {
        throw e;
      }
      context.notice(
          e.problem() + " Any subscription that ends in " + table.id() + " was left in place.");
    }
  }

  /** Returns a streaming table, or says why the name is not one. */
  public StreamingTable find(TableName name) {
    return warehouse
        .streamingTable(name)
        .orElseThrow(
            () ->
                warehouse.exists(name)
                    ? new InletException(
                        ErrorCode.NOT_A_STREAMING_TABLE,
                        name + " is an ordinary table.",
                        "This statement is only for tables made by CREATE STREAMING TABLE.")
                    : new InletException(
                        ErrorCode.TABLE_NOT_FOUND,
                        "There is no streaming table " + name + ".",
                        "Check the name with SHOW TABLES, and the warehouse's folder."));
  }

  private void withLease(TableName name, boolean takeOver, Consumer<StreamingTable> work) {
    context.cluster().warmUp();
    try (Lease lease = warehouse.lease(name)) {
      StreamingTable table = find(name);
      detachedJobs.endJob(name, takeOver);
      work.accept(table);
    }
  }
}

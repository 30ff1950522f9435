package dev.inlet.refresh.schedule;

import dev.inlet.catalog.control.ControlStore;
import dev.inlet.catalog.lease.Lease;
import dev.inlet.catalog.paimon.TableName;
import dev.inlet.catalog.table.Warehouse;
import dev.inlet.errors.Causes;
import dev.inlet.errors.InletException;
import dev.inlet.refresh.cluster.Jobs;
import dev.inlet.refresh.define.RunRequest;
import dev.inlet.sources.option.Secrets;
import java.time.Clock;
import java.time.Duration;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import org.apache.commons.lang3.ObjectUtils;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Runs the tables of a warehouse according to their desired state, on one cluster. */
public final class Scheduler implements AutoCloseable {
  /**
   * Runs a refresh until it ends or is cancelled, and throws an {@link InletException} if it fails.
   */
  public interface Runner {
    void run(TableName table, RunRequest request, AtomicBoolean cancelled);
  }

  private static final Logger LOG = LoggerFactory.getLogger(Scheduler.class);
  private static final Duration TICK = Duration.ofMillis(250);

  /** Each tick reads a file for each table, so more tables are looked at less often. */
  private static final Duration TICK_PER_TABLE = Duration.ofMillis(15);

  private static final Duration LONGEST_TICK = Duration.ofSeconds(3);

  private final Warehouse warehouse;
  private final ControlStore controls;
  private final Consumer<String> notices;
  private final Runner runner;
  private final Lease serverLease;
  private final Map<TableName, ScheduledTable> tables = new HashMap<>();
  private final Map<TableName, String> lastErrors = new HashMap<>();
  private final CompletableFuture<Boolean> closing = new CompletableFuture<>();
  private final CompletableFuture<?> ended;

  /** Becomes the warehouse's server, and starts. */
  public Scheduler(Warehouse warehouse, Consumer<String> notices, Runner runner) {
    this.notices = notices;
    this.runner = runner;
    this.warehouse = warehouse;
    controls = warehouse.controls();
    serverLease = controls.acquireServerLease();
    ended =
        CompletableFuture.runAsync(
            this::serve, work -> new Thread(work, "inlet-scheduler").start());
  }

  /** Completes when the scheduler has been closed, or has itself failed. */
  public CompletableFuture<?> ended() {
    return ended.copy();
  }

  private void serve() {
    try (serverLease) {
      try {
        do {
          serverLease.check();
          reconcileAll();
        } while (!Jobs.await(
            closing,
            controls.pollInterval(
                ObjectUtils.median(
                    TICK, TICK_PER_TABLE.multipliedBy(tables.size()), LONGEST_TICK))));
      } finally {
        tables.values().forEach(ScheduledTable::beginStopping);
        tables.forEach((name, table) -> guarded(name, table::awaitStopped));
      }
    }
  }

  private void reconcileAll() {
    Set<TableName> names = new HashSet<>(listed());
    for (TableName name : names) {
      guarded(
          name,
          () ->
              tables
                  .computeIfAbsent(
                      name,
                      key ->
                          new ScheduledTable(
                              name,
                              controls.of(name),
                              notices,
                              runner,
                              () -> warehouse.inputVersionOf(name),
                              Clock.systemUTC(),
                              work -> new Thread(work, "inlet-refresh " + name).start()))
                  .reconcile());
    }
    tables.forEach(
        (name, table) -> {
          if (!names.contains(name)) {
            guarded(name, table::reconcile);
          }
        });
    tables
        .entrySet()
        .removeIf(table -> !names.contains(table.getKey()) && !table.getValue().isActive());
  }

  /** A brief outage of the object store must not end the server. */
  private Collection<TableName> listed() {
    try {
      return controls.names();
    } catch (InletException e) {
      LOG.warn("Going on with the tables that are known: {}", e.problem());
      return tables.keySet();
    }
  }

  /** One table's damaged files must not stop the others, nor be reported at every tick. */
  private void guarded(TableName name, Runnable step) {
    try {
      step.run();
      lastErrors.remove(name);
    } catch (RuntimeException e) {
      String error = Secrets.scrub(Causes.rootMessage(e));
      if (!error.equals(lastErrors.put(name, error))) {
        LOG.warn("Can't serve {}", name, e);
        notices.accept("Can't serve " + name + ": " + error);
      }
    }
  }

  /** Returns when every table has stopped. */
  @Override
  public void close() {
    closing.complete(true);
    ended.exceptionally(failure -> null).join();
  }
}

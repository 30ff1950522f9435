package dev.inlet.session.internal;

import dev.inlet.catalog.Orders;
import dev.inlet.catalog.RunRecord;
import dev.inlet.catalog.Schedule;
import dev.inlet.catalog.TableControl;
import dev.inlet.catalog.TableName;
import dev.inlet.errors.ErrorCode;
import dev.inlet.errors.InletException;
import dev.inlet.parser.Reload;
import dev.inlet.refresh.Timetable;
import dev.inlet.session.SessionListener;
import dev.inlet.session.Statement;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** One table in a server: decides when it is due, and keeps its run. Used by one thread. */
final class ServedTable {
  private static final Duration FIRST_RETRY = Duration.ofSeconds(1);
  private static final Duration LONGEST_RETRY = Duration.ofMinutes(5);

  /** Runs a refresh to its end, and throws an {@link InletException} if it fails. */
  interface Runner {
    void run(TableName name, RunRequest request, Execution execution);
  }

  /** A run in hand. Its result is its error, if any. */
  private record Active(
      Orders orders,
      RunRequest request,
      Execution execution,
      Instant startedAt,
      CompletableFuture<Optional<InletException>> result) {}

  private final TableName name;
  private final TableControl control;
  private final SessionListener listener;
  private final Runner runner;
  private @Nullable Active active;
  private @Nullable Orders known;
  private Instant notBefore = Instant.MIN;
  private Duration retryDelay = FIRST_RETRY;

  ServedTable(TableName name, TableControl control, SessionListener listener, Runner runner) {
    this.name = name;
    this.control = control;
    this.listener = listener;
    this.runner = runner;
  }

  /** Starts a run that is due, ends one that the orders no longer want, or takes a run's result. */
  void tend() {
    Active run = active;
    if (run != null && run.result().isDone()) {
      conclude(run);
      return;
    }
    Orders orders = control.orders();
    if (run == null) {
      startIfDue(orders);
    } else if (run.request().continuous()
        && (orders.request() != null || !orders.schedule().equals(Schedule.CONTINUOUS))) {
      run.execution().cancel();
    }
  }

  boolean isActive() {
    return active != null;
  }

  void beginStopping() {
    if (active != null) {
      active.execution().cancel();
    }
  }

  void awaitStopped() {
    if (active != null) {
      conclude(active);
    }
  }

  private void startIfDue(Orders orders) {
    if (!orders.equals(known)) {
      known = orders;
      notBefore = Instant.MIN;
      retryDelay = FIRST_RETRY;
    }
    if (orders.stopped() || Instant.now().isBefore(notBefore) || control.runs().isRunning()) {
      return;
    }
    Orders.Request asked = orders.request();
    if (asked != null) {
      Reload full = asked.force() ? Reload.FULL_FORCE : Reload.FULL;
      start(
          orders,
          new RunRequest(
              asked.full() ? full : Reload.INCREMENTAL,
              false,
              RunRecord.Starter.ASYNC,
              orders.stops()));
      return;
    }
    notBefore = Timetable.next(orders.schedule(), lastServed(orders)).orElse(Instant.MAX);
    if (!Instant.now().isBefore(notBefore)) {
      start(
          orders,
          new RunRequest(
              Reload.INCREMENTAL,
              orders.schedule().equals(Schedule.CONTINUOUS),
              RunRecord.Starter.SCHEDULE,
              orders.stops()));
    }
  }

  /** Counting from the last run makes any number of missed times one. A run cut short is no run. */
  private Instant lastServed(Orders orders) {
    return Instant.ofEpochMilli(
        control.runs().all().stream()
            .filter(
                run ->
                    run.outcome() == RunRecord.Outcome.SUCCEEDED
                        || run.outcome() == RunRecord.Outcome.FAILED)
            .mapToLong(RunRecord::startedAt)
            .reduce(orders.since(), Math::max));
  }

  private void start(Orders orders, RunRequest request) {
    Execution execution = new Execution(Statement.of("REFRESH STREAMING TABLE " + name), listener);
    CompletableFuture<Optional<InletException>> result =
        CompletableFuture.supplyAsync(
                () -> {
                  runner.run(name, request, execution);
                  return name;
                },
                work -> new Thread(work, "inlet-refresh " + name).start())
            .handle((done, failure) -> Optional.ofNullable(failure).map(execution::explain));
    active = new Active(orders, request, execution, Instant.now(), result);
  }

  private void conclude(Active run) {
    Optional<InletException> error = run.result().join();
    active = null;
    ErrorCode code = error.map(InletException::code).orElse(null);
    if (code == ErrorCode.TABLE_BUSY || code == ErrorCode.CANCELLED) {
      notBefore = Instant.now().plus(FIRST_RETRY);
      return;
    } else if (code == ErrorCode.TABLE_NOT_FOUND
        && error.isPresent()
        && control.runs().all().isEmpty()) {
      // It was dropped just now, or a crash left its orders behind.
      notBefore = Instant.MAX;
      return;
    }
    if (error.isPresent()) {
      backOff(run, error.get());
    } else {
      retryDelay = FIRST_RETRY;
      // A continuous run that nobody stopped has only sources that have ended.
      boolean exhausted = run.request().continuous() && !run.execution().isCancelled();
      notBefore = exhausted ? Instant.MAX : Instant.MIN;
    }
    Orders.Request asked = run.orders().request();
    if (asked != null) {
      control.change(orders -> orders.served(asked));
    }
  }

  private void backOff(Active run, InletException error) {
    boolean continuous = run.request().continuous();
    if (!continuous || run.startedAt().plus(LONGEST_RETRY).isBefore(Instant.now())) {
      retryDelay = FIRST_RETRY;
    }
    listener.onNotice(
        "The refresh of "
            + name
            + " failed: ["
            + error.code()
            + "] "
            + error.problem()
            + " "
            + error.remedy()
            + (continuous ? " Trying again in " + retryDelay.toSeconds() + " s." : ""));
    notBefore = Instant.now().plus(retryDelay);
    retryDelay = Collections.min(List.of(retryDelay.multipliedBy(2), LONGEST_RETRY));
  }
}

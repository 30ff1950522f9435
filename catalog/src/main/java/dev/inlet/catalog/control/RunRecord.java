package dev.inlet.catalog.control;

import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * One refresh in a table's history. Times are in epoch milliseconds.
 *
 * @param trouble the error that ended it or, while it runs, why a source is stalled
 */
public record RunRecord(
    String id,
    Kind kind,
    Starter startedBy,
    long startedAt,
    @Nullable Long endedAt,
    Outcome outcome,
    RunCounts counts,
    @Nullable String trouble) {
  /** What the refresh was to do. */
  public enum Kind {
    CREATE,
    INCREMENTAL,
    FULL,
    CONTINUOUS,
    FULL_CONTINUOUS,
    REPLAY
  }

  /** Who asked for it. */
  public enum Starter {
    STATEMENT,
    SCHEDULE,
    ASYNC,
    PIPELINE
  }

  /** How it ended. A continuous run is stopped; a bounded one that is ended early is cancelled. */
  public enum Outcome {
    RUNNING,
    SUCCEEDED,
    STOPPED,
    CANCELLED,
    FAILED,
    INTERRUPTED
  }

  public static RunRecord begin(Kind kind, Starter startedBy) {
    return new RunRecord(
        UUID.randomUUID().toString(),
        kind,
        startedBy,
        System.currentTimeMillis(),
        null,
        Outcome.RUNNING,
        RunCounts.NONE,
        null);
  }

  public boolean continuous() {
    return kind == Kind.CONTINUOUS || kind == Kind.FULL_CONTINUOUS;
  }

  public RunRecord withProgress(RunCounts newCounts, @Nullable String stall) {
    return new RunRecord(id, kind, startedBy, startedAt, null, outcome, newCounts, stall);
  }

  public RunRecord ended(Outcome how, @Nullable String error) {
    return new RunRecord(
        id, kind, startedBy, startedAt, System.currentTimeMillis(), how, counts, error);
  }

  RunRecord interrupted() {
    return new RunRecord(
        id,
        kind,
        startedBy,
        startedAt,
        null,
        Outcome.INTERRUPTED,
        counts,
        "Its process ended before the refresh did.");
  }

  public boolean endedCleanly() {
    return outcome == Outcome.SUCCEEDED || outcome == Outcome.STOPPED;
  }
}

package dev.inlet.refresh.status;

import dev.inlet.catalog.control.DesiredState;
import dev.inlet.catalog.control.RunCounts;
import dev.inlet.catalog.control.RunRecord;
import dev.inlet.catalog.control.Schedule;
import dev.inlet.catalog.control.TableControl;
import dev.inlet.catalog.paimon.Commits;
import dev.inlet.catalog.paimon.TableName;
import dev.inlet.catalog.table.StreamingTable;
import dev.inlet.catalog.table.TableDefinition;
import dev.inlet.refresh.define.DroppedUpstreams;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * How one dataset is doing. What its damaged files would have told is null.
 *
 * @param lastRefresh when a run last ended well
 * @param lastSuccess the same or, while it runs continuously and is not stalled, its last commit
 * @param upstream which of the datasets that it depends on are behind or in trouble
 * @param totals the counts of all its runs
 */
public record DatasetStatus(
    TableName name,
    @Nullable String kind,
    String state,
    @Nullable String schedule,
    @Nullable Instant lastRefresh,
    @Nullable Instant lastSuccess,
    @Nullable Long rows,
    @Nullable Long quarantined,
    @Nullable Long backlog,
    @Nullable String lastError,
    @Nullable String upstream,
    RunCounts totals,
    List<TableName> inputs) {
  public static final List<String> STATES =
      List.of("idle", "refreshing", "running", "stalled", "stopped", "failed");

  static DatasetStatus of(StreamingTable table, TableControl control) {
    TableDefinition definition = table.definition();
    DesiredState desired = control.desiredState();
    List<RunRecord> runs = control.runs().all();
    Optional<RunRecord> latest = runs.stream().findFirst();
    String state = state(latest, desired);
    Optional<Instant> lastRefresh =
        runs.stream()
            .filter(RunRecord::endedCleanly)
            .findFirst()
            .map(RunRecord::endedAt)
            .map(Instant::ofEpochMilli);
    // A stalled job goes on committing nothing.
    Optional<Instant> lastCommit =
        latest
            .filter(run -> run.continuous() && !state.equals("stalled"))
            .flatMap(run -> table.commits().lastCommittedAt());
    return new DatasetStatus(
        table.name(),
        definition.text().isMaterialized() ? "materialized view" : "streaming table",
        state,
        desired.schedule().equals(Schedule.NONE) ? null : desired.schedule().toSql(),
        lastRefresh.orElse(null),
        Stream.concat(lastRefresh.stream(), lastCommit.stream())
            .max(Comparator.naturalOrder())
            .orElse(null),
        table.commits().records(),
        table.quarantineCommits().map(Commits::records).orElse(0L),
        null,
        latest.map(RunRecord::trouble).or(() -> retriedError(runs, lastCommit)).orElse(null),
        null,
        control.runs().totals(runs),
        DroppedUpstreams.upstreamsOf(definition));
  }

  static DatasetStatus damaged(TableName name, String problem) {
    return new DatasetStatus(
        name,
        null,
        "failed",
        null,
        null,
        null,
        null,
        null,
        null,
        problem,
        null,
        RunCounts.NONE,
        List.of());
  }

  DatasetStatus with(@Nullable Long newBacklog, @Nullable String newUpstream) {
    return new DatasetStatus(
        name,
        kind,
        state,
        schedule,
        lastRefresh,
        lastSuccess,
        rows,
        quarantined,
        newBacklog,
        lastError,
        newUpstream,
        totals,
        inputs);
  }

  private static String state(Optional<RunRecord> latest, DesiredState desired) {
    boolean hasError = latest.map(RunRecord::trouble).isPresent();
    if (latest.isPresent() && latest.get().outcome() == RunRecord.Outcome.RUNNING) {
      String working = latest.get().continuous() ? "running" : "refreshing";
      return hasError ? "stalled" : working;
    } else if (desired.stopped()) {
      return "stopped";
    }
    return hasError ? "failed" : "idle";
  }

  /** A failure still stands while the next try runs, until that has committed. */
  private static Optional<String> retriedError(List<RunRecord> runs, Optional<Instant> lastCommit) {
    boolean retrying =
        runs.size() > 1
            && runs.get(0).outcome() == RunRecord.Outcome.RUNNING
            && lastCommit.filter(at -> at.toEpochMilli() >= runs.get(0).startedAt()).isEmpty();
    return retrying ? Optional.ofNullable(runs.get(1).trouble()) : Optional.empty();
  }
}

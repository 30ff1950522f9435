package dev.inlet.refresh;

import dev.inlet.catalog.Commits;
import dev.inlet.catalog.StreamingTable;
import dev.inlet.sources.BadMessages;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.flink.api.common.JobID;

/** Counts what one job does to its table, from before it is submitted. */
final class JobTally implements AutoCloseable {
  private final JobID job;
  private final List<String> expectations;
  private final Commits commits;
  private final Optional<Commits> quarantineCommits;
  private final boolean keyed;
  private final long recordsBefore;
  private final long quarantinedBefore;

  JobTally(StreamingTable table, JobID job, List<String> expectations) {
    this.job = job;
    this.expectations = expectations;
    commits = table.commits();
    quarantineCommits = table.quarantineCommits();
    keyed = !table.layout().primaryKey().isEmpty();
    recordsBefore = commits.records();
    quarantinedBefore = quarantined();
    JobCounters.watch(job);
  }

  RefreshOutcome soFar() {
    Map<String, Long> violations = new LinkedHashMap<>();
    expectations.forEach(
        name ->
            violations.put(name, JobCounters.sum(job, TableGate.VIOLATIONS + violations.size())));
    return new RefreshOutcome(
        // Compaction changes the record count of a table with a primary key.
        keyed ? JobCounters.sum(job, TableGate.ROWS_WRITTEN) : commits.records() - recordsBefore,
        quarantined() - quarantinedBefore,
        JobCounters.sum(job, BadMessages.SKIPPED),
        JobCounters.sum(job, JobCounters.LATE),
        violations);
  }

  private long quarantined() {
    return quarantineCommits.map(Commits::records).orElse(0L);
  }

  @Override
  public void close() {
    JobCounters.forget(job);
  }
}

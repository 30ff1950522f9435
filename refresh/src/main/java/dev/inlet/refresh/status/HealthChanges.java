package dev.inlet.refresh.status;

import static java.util.Objects.requireNonNullElse;

import dev.inlet.catalog.control.ControlStore;
import dev.inlet.catalog.control.RunRecord;
import dev.inlet.catalog.paimon.TableName;
import dev.inlet.errors.Causes;
import dev.inlet.sources.option.Secrets;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Finds the datasets that have failed, stalled or recovered, in whichever process, since it last
 * looked. Used by one thread.
 */
public final class HealthChanges {
  private static final Logger LOG = LoggerFactory.getLogger(HealthChanges.class);

  /** A dataset's health. One that is well is reported only after trouble. */
  public enum Health {
    FAILED,
    STALLED,
    RECOVERED
  }

  public record Change(TableName dataset, Health health, @Nullable String cause) {}

  private final ControlStore controls;
  private final Function<TableName, Optional<Instant>> lastCommit;
  private final Map<TableName, Health> health = new HashMap<>();
  private final Map<TableName, Set<String>> seenRuns = new HashMap<>();
  private boolean started;

  public HealthChanges(ControlStore controls, Function<TableName, Optional<Instant>> lastCommit) {
    this.controls = controls;
    this.lastCommit = lastCommit;
  }

  /** The first call reports the trouble that there is, and none that is over. */
  public List<Change> next() {
    List<Change> changes = new ArrayList<>();
    List<TableName> names = controls.names();
    health.keySet().retainAll(names);
    seenRuns.keySet().retainAll(names);
    for (TableName name : names) {
      List<Change> own = new ArrayList<>();
      try {
        follow(name, own);
      } catch (RuntimeException e) {
        LOG.debug("Can't read the history of {}", name, e);
        set(name, Health.FAILED, Secrets.scrub(Causes.rootMessage(e)), own);
      }
      changes.addAll(
          started
              ? own
              : own.stream()
                  .skip(Math.max(0, own.size() - 1))
                  .filter(change -> change.health() != Health.RECOVERED)
                  .toList());
    }
    started = true;
    return changes;
  }

  private void follow(TableName name, List<Change> changes) {
    List<RunRecord> runs = new ArrayList<>(controls.of(name).runs().all());
    Collections.reverse(runs);
    Set<String> seen = seenRuns.getOrDefault(name, Set.of());
    for (RunRecord run : runs.stream().filter(each -> !seen.contains(each.id())).toList()) {
      boolean running = run.outcome() == RunRecord.Outcome.RUNNING;
      if (run.trouble() != null) {
        set(name, running ? Health.STALLED : Health.FAILED, run.trouble(), changes);
      } else if (run.outcome() == RunRecord.Outcome.SUCCEEDED
          || (running && health.get(name) == Health.STALLED)
          || (running
              && run.continuous()
              && health.get(name) == Health.FAILED
              && hasCommitted(name, run))) {
        set(name, Health.RECOVERED, null, changes);
      }
    }
    seenRuns.put(
        name,
        runs.stream()
            .filter(run -> run.outcome() != RunRecord.Outcome.RUNNING)
            .map(RunRecord::id)
            .collect(Collectors.toSet()));
  }

  /** A table that is tried again and again has not recovered with each start. */
  private boolean hasCommitted(TableName name, RunRecord run) {
    return lastCommit.apply(name).filter(at -> at.toEpochMilli() > run.startedAt()).isPresent();
  }

  private void set(TableName name, Health now, @Nullable String cause, List<Change> changes) {
    if (requireNonNullElse(health.put(name, now), Health.RECOVERED) != now) {
      changes.add(new Change(name, now, cause));
    }
  }
}

package dev.inlet.refresh.status;

import static org.assertj.core.api.Assertions.assertThat;

import dev.inlet.catalog.control.ControlStore;
import dev.inlet.catalog.control.RunCounts;
import dev.inlet.catalog.control.RunLog;
import dev.inlet.catalog.control.RunRecord;
import dev.inlet.catalog.lease.Lease;
import dev.inlet.catalog.paimon.TableName;
import dev.inlet.catalog.storage.DiskLocation;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class HealthChangesTest {
  private static final TableName NAME = new TableName("d", "t");
  @TempDir Path folder;
  private Instant committedAt = Instant.EPOCH;
  private RunLog log;
  private HealthChanges changes;

  @BeforeEach
  void open() {
    ControlStore controls = new ControlStore(new DiskLocation(folder));
    log = controls.of(NAME).runs();
    changes = new HealthChanges(controls, name -> Optional.of(committedAt));
  }

  private static RunRecord begin() {
    return RunRecord.begin(RunRecord.Kind.CONTINUOUS, RunRecord.Starter.SCHEDULE);
  }

  private void end(RunRecord.Outcome outcome) {
    log.end(
        begin()
            .withProgress(new RunCounts(1, 0, 0, 0, Map.of()), null)
            .ended(outcome, outcome == RunRecord.Outcome.FAILED ? "why" : null));
  }

  private List<String> next() {
    return changes.next().stream().map(change -> change.health().name()).toList();
  }

  @Test
  void troubleIsToldOnceEvenIfItIsOverBetweenTwoLooks() {
    end(RunRecord.Outcome.FAILED);
    end(RunRecord.Outcome.SUCCEEDED);
    assertThat(next()).isEmpty();
    end(RunRecord.Outcome.FAILED);
    end(RunRecord.Outcome.FAILED);
    end(RunRecord.Outcome.SUCCEEDED);
    assertThat(next()).containsExactly("FAILED", "RECOVERED");
    assertThat(next()).isEmpty();
  }

  @Test
  void aRetryHasRecoveredOnlyOnceItCommits() {
    end(RunRecord.Outcome.FAILED);
    RunRecord retry = begin();
    try (Lease running = log.begin(retry)) {
      assertThat(next()).containsExactly("FAILED");
      committedAt = Instant.ofEpochMilli(retry.startedAt() + 1);
      assertThat(next()).containsExactly("RECOVERED");
      log.update(retry.withProgress(RunCounts.NONE, "no broker"));
      assertThat(next()).containsExactly("STALLED");
      log.update(retry);
      assertThat(next()).containsExactly("RECOVERED");
    }
    assertThat(next()).containsExactly("FAILED");
  }

  @Test
  void totalsAndTheLastSuccessOutliveTheHistory() {
    end(RunRecord.Outcome.SUCCEEDED);
    for (int i = 0; i < 204; i++) {
      end(RunRecord.Outcome.FAILED);
    }
    assertThat(log.all()).hasSize(201).anyMatch(RunRecord::endedCleanly);
    assertThat(log.totals(log.all()).rows()).isEqualTo(205);
  }
}

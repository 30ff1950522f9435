package dev.inlet.it.fault;

import static dev.inlet.it.fault.LedgerTable.Kind.AGGREGATE;
import static dev.inlet.it.fault.LedgerTable.Kind.APPEND;
import static org.assertj.core.api.Assertions.assertThat;

import dev.inlet.it.support.TestSession;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/** A kill at each step of CREATE, REFRESH, FULL and DROP. */
@Tag("heavy")
class KillMatrixTest extends FaultCase {
  @BeforeAll
  static void makeProcessesCheap() throws Exception {
    try (TestSession first = new TestSession()) {
      InletJvm.archiveClassesOf(first.warehouse, new LedgerTable(first, APPEND).withBacklog().full);
    }
  }

  @ParameterizedTest
  @CsvSource({
    "BEFORE_THE_TABLE_EXISTS, APPEND",
    "BEFORE_THE_QUARANTINE_EXISTS, AGGREGATE",
    "BEFORE_THE_SUBSCRIPTION, APPEND",
    "BEFORE_THE_CHECKPOINT, AGGREGATE",
    "BEFORE_THE_COMMIT, APPEND",
    "BEFORE_THE_LATEST_HINT, APPEND",
    "ONLY_THE_QUARANTINE_COMMITTED, AGGREGATE",
    "BEFORE_THE_CONFIRMATION, APPEND"
  })
  void create(Step step, LedgerTable.Kind kind) throws Exception {
    LedgerTable table = new LedgerTable(inlet, kind);
    table.ledger.publish(20);

    Victim.kill(inlet.warehouse, table.create, step, 1);

    inlet.run(table.create);
    table.assertEachOnce();
    assertThat(holds(table)).hasSize(1);
  }

  static List<Step> loadSteps() {
    return Step.OF_A_LOAD;
  }

  @ParameterizedTest
  @MethodSource("loadSteps")
  void refresh(Step step) throws Exception {
    LedgerTable table =
        tableWithBacklog(Step.OF_A_LOAD.indexOf(step) % 2 == 0 ? AGGREGATE : APPEND);

    Victim.kill(inlet.warehouse, table.refresh, step, 1);

    if (!step.barriers.isEmpty()) {
      assertThat(Long.signum(table.quarantineLead()))
          .isEqualTo(step == Step.ONLY_THE_TABLE_COMMITTED ? -1 : 1);
    }
    table.assertWholeCommits();
    assertRecovers(table);
  }

  @ParameterizedTest
  @CsvSource({
    "BEFORE_THE_TABLE_EXISTS, 1, false",
    "BEFORE_THE_QUARANTINE_EXISTS, 1, false",
    "BEFORE_THE_COMMIT, 1, false",
    "ONLY_THE_TABLE_COMMITTED, 1, false",
    "BEFORE_THE_CONFIRMATION, 1, false",
    "BEFORE_THE_REPLACEMENT, 1, false",
    "BEFORE_A_RENAME, 1, true",
    "BEFORE_A_RENAME, 2, true",
    "BEFORE_A_RENAME, 3, true",
    "BEFORE_A_RENAME, 4, true",
    "BEFORE_OLD_FILES_GO, 1, true"
  })
  void full(Step step, int time, boolean replaced) throws Exception {
    LedgerTable table = tableWithBacklog(time % 2 == 0 ? APPEND : AGGREGATE);
    int loaded = table.assertWholeCommits();

    Victim.kill(inlet.warehouse, table.full, step, time);

    assertThat(table.assertWholeCommits()).isEqualTo(replaced ? table.ledger.size() : loaded);
    assertRecovers(table);
    assertThat(holds(table)).hasSize(1);
  }

  @Test
  void dropBeforeItIsWrittenDown() throws Exception {
    LedgerTable table = tableWithBacklog(APPEND);

    Victim.kill(inlet.warehouse, table.drop, Step.BEFORE_THE_REPLACEMENT, 1);

    assertThat(holds(table)).isEmpty();
    assertRecovers(table);
  }

  @ParameterizedTest
  @CsvSource({"BEFORE_A_RENAME, 1", "BEFORE_A_RENAME, 2", "BEFORE_OLD_FILES_GO, 1"})
  void drop(Step step, int time) throws Exception {
    LedgerTable table = tableWithBacklog(APPEND);

    Victim.kill(inlet.warehouse, table.drop, step, time);

    assertThat(inlet.run("SHOW TABLES")).isEmpty();
    assertThat(inlet.warehouse.resolve(".inlet/tables")).isEmptyDirectory();
    assertThat(holds(table)).isEmpty();
  }

  @Test
  void aHalfDiscardedFullIsNotContinued() throws Exception {
    LedgerTable table = tableWithBacklog(APPEND);
    Victim.kill(inlet.warehouse, table.full, Step.BEFORE_THE_CONFIRMATION, 1);

    Victim.kill(inlet.warehouse, table.full, Step.BEFORE_A_RENAME, 2);

    assertRecovers(table);
    assertThat(inlet.notices).noneMatch(each -> each.contains("unfinished full refresh"));
  }
}

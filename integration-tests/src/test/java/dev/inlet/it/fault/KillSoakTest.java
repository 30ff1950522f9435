package dev.inlet.it.fault;

import dev.inlet.it.support.Pulsar;
import dev.inlet.it.support.TestSession;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Random kills of two long-lived tables, often while they recover from the kill before. */
@Tag("soak")
class KillSoakTest {
  private static final int KILLS = Integer.getInteger("soak.kills", 100);
  private static final long SEED = Long.getLong("soak.seed", 1);
  private static final String OFTEN = "SET 'execution.checkpointing.interval' = '200ms'; ";

  private final Random random = new Random(SEED);

  @Test
  void eachMessageIsLoadedOnce() throws Exception {
    try (TestSession inlet = new TestSession()) {
      List<LedgerTable> tables = new ArrayList<>();
      for (LedgerTable.Kind kind : LedgerTable.Kind.values()) {
        Ledger ledger = new Ledger(Pulsar.shared(), "soak", SEED + tables.size());
        tables.add(new LedgerTable(inlet, kind, ledger).withBacklog());
      }
      InletJvm.archiveClassesOf(inlet.warehouse, tables.get(0).full + ";" + tables.get(1).full);
      for (int kills = 0; kills < KILLS; ) {
        LedgerTable table = tables.get(random.nextInt(tables.size()));
        table.ledger.publish(1 + random.nextInt(200));
        if (killSomewhere(inlet, table)) {
          kills++;
        }
        table.assertWholeCommits();
        if (kills % 10 == 0 || kills == KILLS) {
          for (LedgerTable each : tables) {
            inlet.run(each.refresh);
            each.assertEachOnce();
          }
          int messages = tables.stream().mapToInt(each -> each.ledger.size()).sum();
          System.out.printf(
              "After %d kills, each of %d messages is there once.%n", kills, messages);
        }
      }
    }
  }

  /** Is false if the statement ended before the moment chosen. */
  private boolean killSomewhere(TestSession inlet, LedgerTable table) throws Exception {
    int choice = random.nextInt(10);
    boolean renaming = choice == 0;
    boolean timed = choice >= 7;
    String sql = choice <= 1 ? table.full : table.refresh;
    Step step =
        renaming ? Step.BEFORE_A_RENAME : Step.OF_A_LOAD.get(random.nextInt(Step.OF_A_LOAD.size()));
    int time = renaming ? 1 + random.nextInt(4) : 1;
    Duration later = Duration.ofMillis(timed && step.barriers.isEmpty() ? random.nextInt(300) : 0);
    try (Victim victim = new Victim(inlet.warehouse, OFTEN + sql)) {
      if (victim.runTo(step, time) && !later.isZero()) {
        victim.runFor(later);
      }
      boolean killed = victim.kill();
      System.out.printf(
          "%s: %s %s #%d + %d ms%n",
          sql, killed ? "killed" : "outran", step, time, later.toMillis());
      return killed;
    }
  }
}

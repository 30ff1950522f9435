package dev.inlet.it.fault;

import dev.inlet.it.support.Pulsar;
import dev.inlet.it.support.TestSession;
import java.util.List;
import org.junit.jupiter.api.AfterEach;

/** A test with a warehouse to break. Its session stays open through every fault. */
abstract class FaultCase {
  final TestSession inlet = new TestSession();

  @AfterEach
  void close() {
    inlet.close();
  }

  LedgerTable tableWithBacklog(LedgerTable.Kind kind) throws Exception {
    return new LedgerTable(inlet, kind).withBacklog();
  }

  /** Refreshes a table, also with newer messages, and checks it against its ledger. */
  void assertRecovers(LedgerTable table) throws Exception {
    table.ledger.publish(5);
    inlet.run(table.refresh);
    table.assertEachOnce();
  }

  /** Returns the subscriptions that tables have on a ledger's topic. */
  static List<String> holds(LedgerTable table) throws Exception {
    return Pulsar.shared().holds(table.ledger.topic).stream()
        .filter(name -> name.startsWith("inlet-"))
        .toList();
  }
}

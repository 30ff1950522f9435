package dev.inlet.it.fault;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.inlet.errors.ErrorCode;
import dev.inlet.errors.InletException;
import dev.inlet.it.support.Programs;
import dev.inlet.it.support.Pulsar;
import dev.inlet.it.support.Sandbox;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** A broker that dies, or can't be reached, in the middle of a refresh. */
@Tag("heavy")
class BrokerFaultTest extends FaultCase {
  private static LoopbackProxy proxy;
  private static Sandbox broker;
  private static Pulsar pulsar;

  @BeforeAll
  static void startBroker() throws Exception {
    int port = Programs.freePort();
    proxy = new LoopbackProxy(port);
    // Clients go where a look-up sends them, so the broker must name the proxy as its address.
    broker =
        new Sandbox(
            "--pulsar-port=" + port,
            "--set=advertisedListeners=proxy:pulsar://127.0.0.1:" + proxy.port(),
            "--set=internalListenerName=proxy");
    pulsar = new Pulsar(broker);
  }

  @AfterAll
  static void stopBroker() throws Exception {
    pulsar.close();
    broker.close();
    proxy.close();
  }

  private LedgerTable table;
  private CompletableFuture<?> refresh;

  /** Starts a slow refresh, and returns when it has committed a part of the backlog. */
  private void beginRefresh(LedgerTable.Kind kind, String... arguments) throws Exception {
    String namespace = pulsar.newNamespace();
    pulsar.throttle(namespace, 100, 1);
    table = new LedgerTable(inlet, kind, new Ledger(pulsar, namespace + "/t", 1), arguments);
    inlet.run("SET 'execution.checkpointing.interval' = '200ms'; " + table.create);
    table.ledger.publish(1000);
    refresh =
        CompletableFuture.runAsync(
            () -> inlet.run(table.refresh), work -> new Thread(work).start());
    await()
        .atMost(Duration.ofMinutes(1))
        .until(() -> table.stored(each -> each.commits().records() > 0));
  }

  @Test
  void aKilledBrokerIsWaitedFor() throws Exception {
    beginRefresh(LedgerTable.Kind.APPEND);

    broker.kill();
    assertThat(table.<Long>stored(each -> each.commits().records()))
        .isLessThan(table.ledger.good(0).size() + (long) table.ledger.good(1).size());
    broker.start();

    refresh.join();
    table.assertEachOnce();
  }

  @Test
  void aBriefCutIsWaitedOut() throws Exception {
    beginRefresh(LedgerTable.Kind.AGGREGATE);

    assertThat(proxy.cut()).isPositive();
    assertThat(refresh).isNotDone();
    proxy.mend();

    refresh.join();
    table.assertEachOnce();
  }

  @Test
  void aLongCutFailsTheRefreshWithNothingLost() throws Exception {
    beginRefresh(
        LedgerTable.Kind.APPEND,
        "pollTimeoutMs => 15000",
        "`pulsar.client.operationTimeoutMs` => 3000");

    try {
      assertThat(proxy.cut()).isPositive();
      assertThat(org.assertj.core.api.Assertions.catchThrowable(refresh::join))
          .cause()
          .isInstanceOfSatisfying(
              InletException.class,
              error -> assertThat(error.code()).isEqualTo(ErrorCode.SOURCE_UNREACHABLE));
    } finally {
      proxy.mend();
    }

    assertThat(table.assertWholeCommits()).isLessThan(table.ledger.size());
    assertRecovers(table);
  }
}

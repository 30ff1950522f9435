package dev.inlet.it.pulsar;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.inlet.it.support.Sandbox;
import dev.inlet.session.InletSession;
import dev.inlet.session.StatementResult;
import java.time.Duration;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.pulsar.client.api.Producer;
import org.junit.jupiter.api.Test;

/** What a query has fetched and not yet handed out is all that it can hold in memory. */
class BackPressureTest extends PulsarCase {
  private static final int MESSAGE_BYTES = 2_000;
  private static final int MESSAGES = 80_000;
  private static final int STEP = MESSAGES / 4;
  private static final long MOST_BYTES_AHEAD = 40 << 20;

  @Test
  void aQueryKeepsABoundedWayAheadOfASlowTaker() throws Exception {
    String topic = pulsar.newTopic("pressure", 2);
    pulsar.keepAll(topic);
    try (Producer<byte[]> producer =
        pulsar.client.newProducer().topic(topic).blockIfQueueFull(true).create()) {
      for (int i = 0; i < MESSAGES; i++) {
        Future<?> unused = producer.sendAsync(new byte[MESSAGE_BYTES]);
      }
      producer.flush();
    }

    try (InletSession session = InletSession.on(Sandbox.scratch("warehouse")).open();
        StatementResult result =
            session.execute("SELECT `value` FROM " + pulsar.read(topic, EARLIEST))) {
      int taken = result.nextRows().size();
      while (taken < MESSAGES) {
        assertThat(fetchedAtRest(topic) - (long) taken * MESSAGE_BYTES)
            .isLessThan(MOST_BYTES_AHEAD);
        for (int goal = Math.min(MESSAGES, taken + STEP); taken < goal; ) {
          taken += result.nextRows().size();
        }
      }
      assertThat(taken).isEqualTo(MESSAGES);
      assertThat(fetchedAtRest(topic)).isGreaterThan(3 * MOST_BYTES_AHEAD);
    }
    pulsar.admin.topics().deletePartitionedTopic(topic, true);
  }

  private long fetchedAtRest(String topic) {
    AtomicLong fetched = new AtomicLong();
    await()
        .during(Duration.ofMillis(500))
        .until(
            () -> {
              long now =
                  pulsar.admin.topics().getPartitionedStats(topic, false).getBytesOutCounter();
              return fetched.getAndSet(now) == now;
            });
    return fetched.get();
  }
}

package dev.inlet.sandbox;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import dev.inlet.sandbox.mns.MnsServer;
import java.time.Instant;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;

/**
 * Fills the queue {@code payments} with a backlog, then keeps sending: one for each sample order.
 */
final class SamplePayments implements Service {
  private static final String QUEUE = "payments";
  private static final int BACKLOG = 200;
  private static final long INTERVAL_MILLIS = 200;

  /** The queue lives in memory, so the traffic pauses while nobody consumes it. */
  private static final int MAX_QUEUED = 20_000;

  private final ScheduledExecutorService timer = Executors.newSingleThreadScheduledExecutor();
  private final MnsServer server;
  private long nextId = 1;

  private SamplePayments(MnsServer server) {
    this.server = server;
  }

  @SuppressWarnings("FutureReturnValueIgnored") // The task has no failure to report.
  static SamplePayments start(MnsServer server) {
    server.createQueue(QUEUE);
    SamplePayments payments = new SamplePayments(server);
    Instant now = Instant.now();
    for (int age = BACKLOG; age > 0; age--) {
      payments.send(now.minusMillis(age * INTERVAL_MILLIS));
    }
    payments.timer.scheduleWithFixedDelay(
        () -> payments.send(Instant.now()),
        INTERVAL_MILLIS,
        INTERVAL_MILLIS,
        TimeUnit.MILLISECONDS);
    return payments;
  }

  private void send(Instant time) {
    SampleOrder order = SampleOrder.of(nextId, time);
    String json =
        JsonNodeFactory.instance
            .objectNode()
            .put("payment_id", nextId)
            .put("order_id", order.id())
            .put("amount", order.amount().doubleValue())
            .put("ts_ms", time.toEpochMilli())
            .toString();
    if (server.offer(QUEUE, json, MAX_QUEUED)) {
      nextId++;
    }
  }

  @Override
  public void close() {
    timer.shutdownNow();
  }
}

package dev.inlet.it.pulsar;

import static org.awaitility.Awaitility.await;

import dev.inlet.it.support.LiveQuery;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import org.apache.pulsar.client.api.Producer;
import org.junit.jupiter.api.Test;

/** Each partition has its own watermark. The tables here are Flink's plain DDL. */
class WatermarkTest extends PulsarCase {
  private void publishEachSecond(String topic, int partition, int seconds, int padding)
      throws Exception {
    try (Producer<byte[]> producer =
        pulsar
            .client
            .newProducer()
            .topic(topic + "-partition-" + partition)
            .batchingMaxPublishDelay(1, TimeUnit.MINUTES)
            .create()) {
      for (int second = 0; second < seconds; second++) {
        Future<?> unused =
            producer
                .newMessage()
                .eventTime(second * 1000L + 1)
                .value(new byte[padding])
                .sendAsync();
      }
      producer.flush();
    }
  }

  private LiveQuery countEvery100Seconds(String topic) {
    String table =
        declare(
            "__eventTime TIMESTAMP_LTZ(3), WATERMARK FOR __eventTime AS __eventTime",
            "topic",
            topic,
            "startingOffsets",
            "earliest");
    return new LiveQuery(
        inlet,
        "SELECT count(*) FROM TUMBLE(TABLE "
            + table
            + ", DESCRIPTOR(__eventTime), INTERVAL '100' SECOND(3)) GROUP BY window_start,"
            + " window_end");
  }

  @Test
  void anIdlePartitionOrReaderDoesNotStallWindows() throws Exception {
    String topic = pulsar.newTopic("idle", 2);
    publishEachSecond(topic, 0, 201, 1);
    inlet.run("SET 'parallelism.default' = '3'");

    try (LiveQuery counts = countEvery100Seconds(topic)) {
      counts.awaitRows(List.of("100", "100"));
    }
  }

  @Test
  void aPartitionWithABacklogHoldsWindowsOpen() throws Exception {
    // The broker sends one entry of each partition, which is all of the first, and falls silent.
    String namespace = pulsar.newNamespace();
    pulsar.throttle(namespace, 1, 3600);
    String topic = pulsar.newTopic(namespace + "/uneven", 2);
    pulsar.keepAll(topic);
    publishEachSecond(topic, 0, 201, 1);
    publishEachSecond(topic, 1, 201, 10_000);

    try (LiveQuery counts = countEvery100Seconds(topic)) {
      // Longer than it takes a partition with no backlog to go idle.
      await()
          .atMost(Duration.ofMinutes(1))
          .during(Duration.ofSeconds(6))
          .until(() -> isHeldBack(topic + "-partition-1"));
      pulsar.throttle(namespace, -1, 1);
      pulsar.admin.topics().unload(topic);

      counts.awaitRows(List.of("200", "200"));
    }
  }

  private boolean isHeldBack(String partition) throws Exception {
    long sent = pulsar.admin.topics().getStats(partition).getMsgOutCounter();
    return sent > 0 && sent < 200;
  }
}

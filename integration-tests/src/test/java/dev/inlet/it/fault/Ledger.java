package dev.inlet.it.fault;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.inlet.it.support.Pulsar;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.apache.pulsar.client.api.Producer;

/** A topic, and the record of what its broker has accepted: numbers, some of them unreadable. */
final class Ledger {
  static final int PARTITIONS = 2;

  final String topic;
  private final Pulsar pulsar;
  private final Random random;
  private final List<List<Integer>> good = List.of(new ArrayList<>(), new ArrayList<>());
  private final List<String> bad = new ArrayList<>();
  private int next;

  Ledger(Pulsar pulsar, String name, long seed) throws Exception {
    this.pulsar = pulsar;
    random = new Random(seed);
    topic = pulsar.newTopic(name, PARTITIONS);
    pulsar.keepAll(topic);
  }

  /** Publishes to each partition. The first message is always a bad one. */
  void publish(int each) throws Exception {
    for (int partition = 0; partition < PARTITIONS; partition++) {
      try (Producer<byte[]> producer = producer(partition, 1 + random.nextInt(10))) {
        List<CompletableFuture<?>> sent = new ArrayList<>();
        for (int i = 0; i < each; i++) {
          sent.add(producer.sendAsync(enter(partition, i == 0 || random.nextInt(8) == 0)));
        }
        producer.flush();
        sent.forEach(CompletableFuture::join);
      }
    }
  }

  /** Publishes one entry to each partition, with a bad message and a good one. */
  void publishPairs() throws Exception {
    for (int partition = 0; partition < PARTITIONS; partition++) {
      try (Producer<byte[]> producer = producer(partition, 2)) {
        CompletableFuture<?> first = producer.sendAsync(enter(partition, true));
        CompletableFuture.allOf(first, producer.sendAsync(enter(partition, false))).join();
      }
    }
  }

  private Producer<byte[]> producer(int partition, int batch) throws Exception {
    return pulsar
        .client
        .newProducer()
        .topic(partition(partition))
        .blockIfQueueFull(true)
        .batchingMaxMessages(batch)
        .batchingMaxPublishDelay(1, TimeUnit.SECONDS)
        .create();
  }

  private String partition(int index) {
    return topic + "-partition-" + index;
  }

  /** Has the broker close its own ledgers, the units in which it trims. */
  void closeBrokerLedgers() throws Exception {
    pulsar.admin.topics().unload(topic);
    publish(1);
  }

  void trimClosedBrokerLedgers() throws Exception {
    for (int partition = 0; partition < PARTITIONS; partition++) {
      pulsar.trimClosedLedgers(partition(partition));
    }
  }

  private byte[] enter(int partition, boolean unreadable) {
    int n = next++;
    if (unreadable) {
      bad.add("bad-" + n);
      return ("bad-" + n).getBytes(UTF_8);
    }
    good.get(partition).add(n);
    return ("{\"lane\":" + partition + ",\"n\":" + n + "}").getBytes(UTF_8);
  }

  /** Returns a partition's readable numbers, which ascend. */
  List<Integer> good(int partition) {
    return good.get(partition);
  }

  List<String> bad() {
    return bad;
  }

  int size() {
    return next;
  }

  String read(String... more) {
    List<String> arguments = new ArrayList<>(List.of(more));
    arguments.add("startingOffsets => 'earliest', schema => 'lane INT, n INT'");
    arguments.add("on_error => 'quarantine'");
    return pulsar.read(topic, arguments.toArray(String[]::new));
  }
}

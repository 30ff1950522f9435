package dev.inlet.it.fault;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.inlet.it.support.Kafka;
import dev.inlet.it.support.Mns;
import dev.inlet.it.support.MnsQueue;
import dev.inlet.it.support.Programs;
import dev.inlet.it.support.Pulsar;
import dev.inlet.it.support.Sandbox;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Random;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import org.apache.flink.util.IOUtils;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.pulsar.client.api.Producer;

/**
 * One source of each kind, which Inlet reaches through a proxy, and the record of every message
 * that they accepted.
 */
final class MixedSources implements AutoCloseable {
  static final Instant START = Instant.parse("2026-01-01T00:00:00Z");
  static final int KEYS = 200;

  enum Source {
    PULSAR,
    KAFKA,
    MNS,
    FILES
  }

  enum Shape {
    GOOD,
    /** Is not JSON. */
    BAD,
    /** Has a value that does not fit, until it is mended in the quarantine. */
    MENDABLE,
    /** Belongs to the first window, which closed long ago. */
    LATE,
    /** Has a field that earlier messages lack. */
    NEW_FIELD
  }

  record Message(long id, Source source, int partition, Shape shape) {
    int key() {
      return (int) (id * 7919 % KEYS);
    }

    long value() {
      return id % 3;
    }

    Instant time() {
      return shape == Shape.LATE ? START : START.plusMillis(100 * id);
    }

    String newField() {
      return "extra" + id / 4000;
    }

    String text() {
      return shape == Shape.BAD
          ? "bad-" + id
          : "{\"id\":%d,\"k\":%d,\"v\":%s,\"ts\":\"%s\"%s}"
              .formatted(
                  id,
                  key(),
                  shape == Shape.MENDABLE ? "\"?" + value() + "?\"" : value(),
                  time(),
                  shape == Shape.NEW_FIELD ? ",\"" + newField() + "\":" + id : "");
    }
  }

  /** Each is entered before it is sent, and a send that fails ends the test. */
  final Queue<Message> sent = new ConcurrentLinkedQueue<>();

  final Map<Source, LoopbackProxy> proxies = new EnumMap<>(Source.class);
  final MnsQueue queue = Mns.shared().newQueue("mixed", 4);
  private final Path folder = Sandbox.scratch("files");
  private final Sandbox broker;
  private final Pulsar pulsar;
  private final Kafka kafka;
  private final String topic;
  private final List<Producer<byte[]>> partitions = new ArrayList<>();
  private final KafkaProducer<String, String> records;
  private final Random random;
  private long nextId = 1000;

  MixedSources(long seed) throws Exception {
    random = new Random(seed);
    int pulsarPort = Programs.freePort();
    int kafkaPort = Programs.freePort();
    proxies.put(Source.PULSAR, new LoopbackProxy(pulsarPort));
    proxies.put(Source.KAFKA, new LoopbackProxy(kafkaPort));
    proxies.put(Source.MNS, new LoopbackProxy(URI.create(Mns.shared().url).getPort()));
    // Clients go where a look-up sends them, so each broker has a listener that names its proxy.
    broker =
        new Sandbox(
            "--pulsar-port=" + pulsarPort,
            "--admin-port=" + Programs.freePort(),
            "--mns-port=" + Programs.freePort(),
            "--set=advertisedListeners=direct:pulsar://127.0.0.1:"
                + pulsarPort
                + ",proxy:pulsar://"
                + address(Source.PULSAR),
            "--set=internalListenerName=direct");
    pulsar = new Pulsar(broker);
    kafka =
        new Kafka(
            "--listener=PROXY://127.0.0.1:" + kafkaPort,
            "--cluster-id=aW5sZXQtbWl4ZWQta2Fma2E",
            "--set=listener.security.protocol.map=CONTROLLER:PLAINTEXT,PLAINTEXT:PLAINTEXT,PROXY:PLAINTEXT",
            "--set=advertised.listeners=PLAINTEXT://127.0.0.1:0,PROXY://" + address(Source.KAFKA));
    topic = pulsar.newTopic("mixed", 2);
    kafka.createTopic("mixed", 2, Map.of());
    records = kafka.producer(Map.of());
    for (int partition = 0; partition < 2; partition++) {
      partitions.add(
          pulsar
              .client
              .newProducer()
              .topic(topic + "-partition-" + partition)
              .sendTimeout(0, TimeUnit.SECONDS)
              .create());
    }
  }

  private String address(Source source) {
    return "127.0.0.1:" + proxies.get(source).port();
  }

  /** Returns the relation that reads a source from its start. */
  String read(Source source, String arguments) {
    String more = arguments + ", on_error => 'quarantine'";
    return switch (source) {
      case PULSAR ->
          "STREAM read_pulsar(serviceUrl => 'pulsar://%s', `pulsar.client.listenerName` => 'proxy', topic => '%s', startingOffsets => 'earliest', %s)"
              .formatted(address(source), topic, more);
      case KAFKA ->
          "STREAM read_kafka(bootstrapServers => '%s', subscribe => 'mixed', startingOffsets => 'earliest', %s)"
              .formatted(address(source), more);
      case MNS -> queue.read("endpoint => 'http://" + address(source) + "'", more);
      case FILES -> "STREAM read_files('%s', format => 'json', %s)".formatted(folder, more);
    };
  }

  /** Sends a few messages to each source. Without {@code odd}, all are good. */
  synchronized void publish(boolean odd) throws Exception {
    for (Source source : Source.values()) {
      List<Message> batch = new ArrayList<>();
      for (int count = 2 + random.nextInt(8); count > 0; count--) {
        Shape shape =
            odd && random.nextInt(4) == 0
                ? Shape.values()[random.nextInt(Shape.values().length)]
                : Shape.GOOD;
        // Inference would rescue such a value, and not quarantine it.
        batch.add(
            new Message(
                nextId++,
                source,
                count % 2,
                shape == Shape.MENDABLE && source == Source.PULSAR ? Shape.GOOD : shape));
      }
      sent.addAll(batch);
      send(source, batch);
    }
  }

  private void send(Source source, List<Message> batch) throws Exception {
    List<Future<?>> receipts = new ArrayList<>();
    switch (source) {
      case PULSAR ->
          batch.forEach(
              message ->
                  receipts.add(
                      partitions
                          .get(message.partition())
                          .sendAsync(message.text().getBytes(UTF_8))));
      case KAFKA ->
          batch.forEach(
              message ->
                  receipts.add(
                      records.send(
                          new ProducerRecord<>(
                              "mixed", message.partition(), null, message.text()))));
      case MNS ->
          queue.sdk.batchPutMessage(
              batch.stream().map(message -> MnsQueue.raw(message.text())).toList());
      case FILES ->
          Files.move(
              Files.write(
                  folder.resolveSibling(folder.getFileName() + ".part"),
                  batch.stream().map(Message::text).toList()),
              folder.resolve(batch.get(0).id() + ".json"));
    }
    for (Future<?> receipt : receipts) {
      receipt.get(3, TimeUnit.MINUTES);
    }
  }

  /** Kills a broker and starts it again. Producers wait, so that no send has an unknown outcome. */
  synchronized void restart(Source source) throws IOException {
    if (source == Source.PULSAR) {
      broker.kill();
      broker.start();
    } else {
      kafka.kill();
      kafka.start();
    }
  }

  @Override
  public void close() throws Exception {
    records.close(Duration.ZERO);
    pulsar.close();
    IOUtils.closeAll(kafka, broker);
    IOUtils.closeAll(proxies.values());
  }
}

package dev.inlet.benchmarks;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import org.apache.pulsar.client.admin.PulsarAdmin;
import org.apache.pulsar.client.admin.PulsarAdminException;
import org.apache.pulsar.client.api.Producer;
import org.apache.pulsar.client.api.ProducerBuilder;
import org.apache.pulsar.client.api.PulsarClient;
import org.apache.pulsar.client.api.PulsarClientException;
import org.apache.pulsar.client.api.Schema;
import org.apache.pulsar.common.protocol.schema.PostSchemaPayload;
import org.jspecify.annotations.Nullable;

/** A real broker that keeps every message, and the MNS emulator. */
final class Servers implements AutoCloseable {
  /** A topic's content: the first {@code messages} orders. */
  record Backlog(String format, long messages, int partitions, int batch) {
    static final int BATCH = 500;

    static Backlog json(long messages, int partitions) {
      return new Backlog("json", messages, partitions, BATCH);
    }

    boolean isAvro() {
      return format.equals("avro");
    }
  }

  private final ChildProcess sandbox;
  private final JsonNode addresses;
  private final PulsarClient client;
  private final PulsarAdmin admin;
  private final Map<Backlog, String> loaded = new HashMap<>();
  private int topics;
  private final Programs programs;
  private @Nullable KafkaServer kafka;

  Servers(Programs programs) throws IOException, InterruptedException {
    this.programs = programs;
    sandbox =
        programs.sandbox(
            "--dir",
            programs.newFolder().toString(),
            "--set",
            "defaultRetentionTimeInMinutes=-1",
            "--set",
            "defaultRetentionSizeInMB=-1");
    addresses = new ObjectMapper().readTree(sandbox.await("{").text());
    client = connect(pulsarUrl());
    admin = PulsarAdmin.builder().serviceHttpUrl(addresses.required("adminUrl").asText()).build();
  }

  static PulsarClient connect(String url) throws PulsarClientException {
    return PulsarClient.builder().serviceUrl(url).dnsLookupBind("127.0.0.1", 0).build();
  }

  KafkaServer kafka() throws IOException, InterruptedException {
    if (kafka == null) {
      kafka = new KafkaServer(programs);
    }
    return kafka;
  }

  String pulsarUrl() {
    return addresses.required("pulsarUrl").asText();
  }

  String mnsUrl() {
    return addresses.required("mnsUrl").asText();
  }

  String newTopic(int partitions) throws PulsarAdminException {
    String topic = "persistent://public/default/orders" + ++topics;
    admin.topics().createPartitionedTopic(topic, partitions);
    return topic;
  }

  ProducerBuilder<byte[]> producer(String topic) {
    return client.newProducer(Schema.AUTO_PRODUCE_BYTES()).topic(topic).blockIfQueueFull(true);
  }

  /** Returns a topic that holds the backlog, loading it on first use. */
  String topicWith(Backlog backlog) throws PulsarAdminException, PulsarClientException {
    String topic = loaded.get(backlog);
    if (topic == null) {
      topic = newTopic(backlog.partitions());
      if (backlog.isAvro()) {
        admin
            .schemas()
            .createSchema(topic, new PostSchemaPayload("AVRO", Order.AVRO_SCHEMA, Map.of()));
      }
      publish(topic, backlog);
      loaded.put(backlog, topic);
    }
    return topic;
  }

  void publish(String topic, Backlog backlog) throws PulsarClientException {
    for (int partition = 0; partition < backlog.partitions(); partition++) {
      try (Producer<byte[]> producer =
          producer(topic + "-partition-" + partition)
              .enableBatching(backlog.batch() > 1)
              .batchingMaxMessages(backlog.batch())
              .batchingMaxBytes(1 << 20)
              .batchingMaxPublishDelay(1, TimeUnit.MINUTES)
              .maxPendingMessages(20_000)
              .create()) {
        for (long id = partition; id < backlog.messages(); id += backlog.partitions()) {
          Order order = Order.numbered(id);
          // A message that is not stored shows in every reader's count.
          Future<?> unused = producer.sendAsync(backlog.isAvro() ? order.avro() : order.json());
        }
        producer.flush();
      }
    }
  }

  @Override
  public void close() throws PulsarClientException {
    admin.close();
    client.close();
    sandbox.close();
    Optional.ofNullable(kafka).ifPresent(KafkaServer::close);
  }
}

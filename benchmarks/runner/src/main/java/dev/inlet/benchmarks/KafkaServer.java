package dev.inlet.benchmarks;

import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.ByteArraySerializer;

/** A real Kafka broker, with topics of orders. */
final class KafkaServer implements AutoCloseable {
  private static final int PARTITIONS = 4;
  final String address;
  private final ChildProcess broker;
  private final Set<String> loaded = new HashSet<>();

  KafkaServer(Programs programs) throws IOException, InterruptedException {
    broker = programs.kafka();
    address =
        new ObjectMapper().readTree(broker.await("{").text()).required("kafkaServers").asText();
  }

  /** Returns a topic with this many orders as JSON, loading it on first use. */
  String topicWith(long messages) throws ExecutionException, InterruptedException {
    String topic = "orders-" + messages;
    if (loaded.add(topic)) {
      try (Admin admin = Admin.create(Map.of("bootstrap.servers", address));
          KafkaProducer<byte[], byte[]> producer =
              new KafkaProducer<>(
                  Map.of("bootstrap.servers", address, "batch.size", 128 << 10, "linger.ms", 100),
                  new ByteArraySerializer(),
                  new ByteArraySerializer())) {
        admin.createTopics(List.of(new NewTopic(topic, PARTITIONS, (short) 1))).all().get();
        // A partition's first message waits until it has a leader.
        for (long id = 0; id < messages; id++) {
          Future<?> sent =
              producer.send(
                  new ProducerRecord<>(
                      topic, (int) (id % PARTITIONS), null, Order.numbered(id).json()));
          if (id < PARTITIONS) {
            sent.get();
          }
        }
      }
    }
    return topic;
  }

  @Override
  public void close() {
    broker.close();
  }
}

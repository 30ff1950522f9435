package dev.inlet.it;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.inlet.it.support.Kafka;
import dev.inlet.it.support.Pulsar;
import dev.inlet.it.support.Sandbox;
import dev.inlet.it.support.TestSession;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.apache.pulsar.client.api.Producer;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** The manual's example, from both brokers. */
class DebeziumTest {
  private static final List<String> EVENTS =
      Stream.of(
              "{'after': {'id': 1, 'name': 'new'}, 'op': 'u', 'source': {'lsn': 5}}",
              "{'after': {'id': 1, 'name': 'old'}, 'op': 'c', 'source': {'lsn': 2}}",
              "{'before': {'id': 2}, 'op': 'd', 'source': {'lsn': 7}}",
              "",
              "{'after': {'id': 2, 'name': 'gone'}, 'op': 'c', 'source': {'lsn': 3}}")
          .map(event -> event.replace('\'', '"'))
          .toList();

  private static void load(UnaryOperator<String> withSource) throws IOException {
    String example =
        Files.readString(Sandbox.PROJECT.resolve("docs/reference/flows.md"))
            .replaceFirst("(?s).*### Debezium.*?```text\n(.*?)```.*", "$1");
    try (TestSession inlet = new TestSession()) {
      assertThat(inlet.run(withSource.apply(example) + "SELECT * FROM customers"))
          .containsExactly("1,new");
    }
  }

  @Test
  void fromPulsar() throws Exception {
    Pulsar pulsar = Pulsar.shared();
    String topic = pulsar.newTopic("debezium", 0);
    pulsar.keepAll(topic);
    try (Producer<byte[]> producer = pulsar.client.newProducer().topic(topic).create()) {
      for (String event : EVENTS) {
        producer.send(event.getBytes(UTF_8));
      }
    }
    load(
        sql ->
            sql.replaceFirst(
                "(?s)STREAM read_kafka\\(.*?\\)",
                pulsar.read(topic, "startingOffsets => 'earliest'")));
  }

  @Test
  @Tag("heavy")
  void fromKafka() throws Exception {
    Kafka kafka = Kafka.shared();
    String topic = kafka.newTopic(1);
    kafka.publish(topic, EVENTS);
    load(sql -> sql.replace("127.0.0.1:9092", kafka.address).replace("db.public.customers", topic));
  }
}

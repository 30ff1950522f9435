package dev.inlet.it.fault;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.inlet.it.support.Kafka;
import dev.inlet.it.support.Mns;
import dev.inlet.it.support.MnsQueue;
import dev.inlet.it.support.Pulsar;
import dev.inlet.it.support.TestSession;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Future;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.pulsar.client.api.MessageId;
import org.apache.pulsar.client.api.Producer;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A replay lands each message once, as its broker gave it, wherever it is killed. */
class ReplayKillTest {
  private final TestSession inlet = new TestSession();

  @AfterEach
  void close() {
    inlet.close();
  }

  @Test
  @Tag("heavy")
  void pulsar() throws Exception {
    replayPulsar(Step.ONLY_THE_TABLE_COMMITTED);
  }

  @ParameterizedTest
  @Tag("heavy")
  @EnumSource(
      names = {
        "BEFORE_THE_CHECKPOINT",
        "BEFORE_THE_COMMIT",
        "ONLY_THE_QUARANTINE_COMMITTED",
        "BEFORE_THE_SAVEPOINT",
        "BEFORE_REPLAYED_ROWS_GO",
        "BEFORE_THE_JOURNAL_GOES"
      })
  void pulsarAtEachStep(Step step) throws Exception {
    replayPulsar(step);
  }

  private void replayPulsar(Step step) throws Exception {
    Pulsar pulsar = Pulsar.shared();
    String topic = pulsar.newTopic("replayed", 2);
    pulsar.keepAll(topic);
    try (Producer<byte[]> producer = pulsar.client.newProducer().topic(topic).create()) {
      for (int n = 0; n < 6; n++) {
        Future<MessageId> unused =
            producer
                .newMessage()
                .key("k" + n)
                .property("p", "v" + n)
                .eventTime(1000 + n)
                .value(("{\"n\": " + (n * 1_000_000_000L) + "}").getBytes(UTF_8))
                .sendAsync();
      }
      producer.send("bad".getBytes(UTF_8));
    }
    String table =
        "CREATE OR REFRESH STREAMING TABLE %s AS SELECT * FROM "
            + pulsar.read(
                topic, "startingOffsets => 'earliest', schema => 'n %s', on_error => 'quarantine'")
            + ";";
    inlet.run(
        table.formatted("t", "INT")
            + table.formatted("t", "BIGINT")
            + table.formatted("plain", "BIGINT"));
    assertThat(inlet.run("SELECT count(*) FROM t_quarantine")).containsExactly("4");

    Victim.kill(inlet.warehouse, "REPLAY QUARANTINE t", step, 1);
    assertThat(inlet.run("REFRESH STREAMING TABLE t; REPLAY QUARANTINE t; SELECT * FROM t"))
        .hasSize(6)
        .containsExactlyInAnyOrderElementsOf(inlet.run("SELECT * FROM plain"));
    assertThat(inlet.run("SELECT CAST(payload AS STRING) FROM t_quarantine"))
        .containsExactly("bad");
  }

  @Test
  void kafkaAndMnsInOneTable() throws Exception {
    Kafka kafka = Kafka.shared();
    String topic = kafka.newTopic(1);
    Instant sent = Instant.now().minusSeconds(60).truncatedTo(ChronoUnit.SECONDS);
    try (KafkaProducer<String, String> producer = kafka.producer(Map.of())) {
      ProducerRecord<String, String> record =
          new ProducerRecord<>(topic, 0, sent.toEpochMilli(), "k", "{\"n\": 3000000000}");
      record.headers().add("h", "v".getBytes(UTF_8));
      producer.send(record).get();
    }
    MnsQueue queue = Mns.shared().newQueue("replayed");
    queue.send(List.of("{\"n\": 4000000000}"));
    String table =
        "CREATE OR REFRESH STREAMING TABLE t AS SELECT n, CAST(key AS STRING) || headers[1].key ||"
            + " CAST(`offset` AS STRING) AS more, `timestamp` AS t FROM STREAM "
            + kafka.read(
                topic,
                "startingOffsets => 'earliest', includeHeaders => true, schema => 'n %1$s',"
                    + " on_error => 'quarantine'")
            + " UNION ALL SELECT n, 'mns', CAST(NULL AS TIMESTAMP_LTZ(3)) FROM "
            + queue.read("schema => 'n %1$s'", "on_error => 'quarantine'")
            + ";";
    assertThat(
            inlet.run(
                table.formatted("INT")
                    + table.formatted("BIGINT")
                    + "REPLAY QUARANTINE t; SELECT * FROM t"))
        .containsExactlyInAnyOrder("3000000000,kh0," + sent, "4000000000,mns,");
  }

  @ParameterizedTest
  @Tag("heavy")
  @ValueSource(ints = {1, 2})
  void aRenameIsFinishedAndAKillsOrphansAreVacuumed(int move) throws Exception {
    MnsQueue queue = Mns.shared().newQueue("renamed");
    queue.send(List.of("bad", "{\"n\": 0}"));
    inlet.run(
        "CREATE STREAMING TABLE t AS SELECT * FROM " + queue.read("on_error => 'quarantine'"));
    Victim.kill(inlet.warehouse, "ALTER TABLE t RENAME TO u", Step.BEFORE_A_RENAME, move);
    try (TestSession later = new TestSession(inlet.warehouse)) {
      queue.sendNumbers(1, 3);
      Victim.kill(inlet.warehouse, "REFRESH STREAMING TABLE u", Step.BEFORE_THE_COMMIT, 1);
      assertThat(later.failure("VACUUM u")).hasMessageContaining("a commit still to make");
      later.run("REFRESH STREAMING TABLE u; VACUUM u; REFRESH STREAMING TABLE u");
      assertThat(later.run("SELECT count(*) FROM u_quarantine")).containsExactly("1");
      await()
          .atMost(Duration.ofMinutes(2))
          .untilAsserted(
              () -> {
                later.run("REFRESH STREAMING TABLE u");
                later.assertEachOnce("u", 3);
              });
    }
  }
}

package dev.inlet.it.pulsar;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.inlet.errors.ErrorCode;
import dev.inlet.errors.InletException;
import dev.inlet.it.support.LiveQuery;
import java.util.List;
import org.apache.pulsar.client.api.Producer;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** What tables and queries do when messages or topics vanish. */
class DataLossTest extends PulsarCase {
  private static final String UNHELD = "holdBacklog => false";
  private static final String LENIENT = "failOnDataLoss => false";

  private void assertRefreshFails(String table, String topic, String evidence) {
    InletException error = inlet.failure("REFRESH STREAMING TABLE " + table);
    assertThat(error.code()).isEqualTo(ErrorCode.DATA_LOSS);
    assertThat(error.problem()).contains(topic, evidence).containsPattern("position \\d+:\\d+");
    assertThat(error.remedy()).contains("failOnDataLoss => false");
  }

  private List<String> warningsOfRefresh(String table) {
    inlet.notices.clear();
    refresh(table);
    return inlet.notices.stream().filter(notice -> notice.contains("may be lost")).toList();
  }

  private String topicOfTen() throws Exception {
    String topic = pulsar.newTopic("lossy", 0);
    pulsar.publishNumbers(topic, 0, 10);
    return topic;
  }

  private void recreate(String topic) throws Exception {
    pulsar.admin.topics().delete(topic, true);
    pulsar.admin.topics().createNonPartitionedTopic(topic);
  }

  @Test
  void trimmedWhileStopped() throws Exception {
    String topic = topicOfTen();
    String strict = create(topic, EARLIEST, UNHELD);
    String lenient = create(topic, EARLIEST, UNHELD, LENIENT);
    pulsar.publishNumbers(topic, 500, 510);
    pulsar.expireAll(topic);
    pulsar.publishNumbers(topic, 10, 20);

    assertRefreshFails(strict, topic, "that entry is gone");
    assertThat(rowsOf(strict)).isEqualTo(numbers(0, 10));
    assertThat(warningsOfRefresh(lenient)).hasSize(1);
    assertThat(rowsOf(lenient)).isEqualTo(numbers(0, 20));
  }

  @Test
  void noAlarmWhenOnlyWhatWasReadHasExpired() throws Exception {
    String topic = pulsar.newTopic("expired", 0);
    try (Producer<byte[]> producer = pulsar.client.newProducer().topic(topic).create()) {
      producer.send("0".getBytes(UTF_8));
      String table = create(topic, EARLIEST, UNHELD);
      pulsar.expireAll(topic);
      refresh(table);
      producer.send("1".getBytes(UTF_8));
      refresh(table);

      assertThat(rowsOf(table)).isEqualTo(numbers(0, 2));
    }
  }

  @Test
  void aMessageThatExistsButDoesNotComeTripsThePollTimeout() throws Exception {
    String namespace = pulsar.newNamespace();
    pulsar.throttle(namespace, 1, 3600);
    String topic = pulsar.newTopic(namespace + "/withheld", 0);
    pulsar.publishNumbers(topic, 0, 5000);

    InletException error = inlet.failure(select(topic, EARLIEST, "pollTimeoutMs => 500"));

    assertThat(error.code()).isEqualTo(ErrorCode.SOURCE_UNREACHABLE);
    assertThat(error.problem()).contains(topic, "did not arrive within 500 ms");
  }

  @Test
  void deletedUnderARunningQuery() throws Exception {
    String topic = topicOfTen();
    try (LiveQuery query = new LiveQuery(inlet, select(topic, EARLIEST))) {
      query.awaitRows(numbers(0, 10));
      pulsar.admin.topics().delete(topic, true);

      InletException error = query.awaitFailure();

      assertThat(error.code()).isEqualTo(ErrorCode.DATA_LOSS);
      assertThat(error.problem()).contains(topic, "no longer exists");
    }
    assertThat(pulsar.exists(topic)).isFalse();
  }

  @Test
  void deletedThenCreatedAgainWhileStopped() throws Exception {
    String topic = topicOfTen();
    String table = create(topic, EARLIEST);

    pulsar.admin.topics().delete(topic, true);
    assertRefreshFails(table, topic, "no longer exists");
    assertThat(pulsar.exists(topic)).isFalse();

    pulsar.admin.topics().createNonPartitionedTopic(topic);
    assertRefreshFails(table, topic, "created again");

    pulsar.publishNumbers(topic, 10, 20);
    assertRefreshFails(table, topic, "that entry is gone");
    assertThat(rowsOf(table)).isEqualTo(numbers(0, 10));
  }

  @Test
  @Tag("heavy")
  void aLenientTableOutlivesItsTopic() throws Exception {
    String topic = topicOfTen();
    String table = create(topic, EARLIEST, LENIENT);

    pulsar.admin.topics().delete(topic, true);
    assertThat(warningsOfRefresh(table)).singleElement().asString().contains("no longer exists");
    assertThat(pulsar.exists(topic)).isFalse();

    pulsar.admin.topics().createNonPartitionedTopic(topic);
    pulsar.publishNumbers(topic, 10, 20);
    assertThat(warningsOfRefresh(table)).isEmpty();
    assertThat(rowsOf(table)).isEqualTo(numbers(0, 20));
  }

  @Test
  @Tag("heavy")
  void theAdminApiTellsOfRecreationUntilTheNewTopicIsRead() throws Exception {
    String topic = topicOfTen();
    String table =
        create(topic, EARLIEST, UNHELD, LENIENT, "adminUrl => '" + pulsar.adminUrl + "'");
    recreate(topic);
    pulsar.publishNumbers(topic, 10, 20);

    assertThat(warningsOfRefresh(table))
        .singleElement()
        .asString()
        .contains("was deleted and created again");
    assertThat(warningsOfRefresh(table)).isEmpty();
    assertThat(rowsOf(table)).isEqualTo(numbers(0, 20));
  }
}

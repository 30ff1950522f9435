package dev.inlet.it.pulsar;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.inlet.errors.ErrorCode;
import dev.inlet.errors.InletException;
import dev.inlet.it.support.LiveQuery;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Which topics and partitions are read, now and later. */
class TopicSetTest extends PulsarCase {
  private String selectWith(String arguments) {
    return "SELECT %s FROM STREAM read_pulsar(serviceUrl => '%s', %s)"
        .formatted(NUMBER, pulsar.url, arguments);
  }

  @Test
  void readsEachListedTopicOnceWithMoreReadersThanPartitions() throws Exception {
    String plain = pulsar.newTopic("listed", 0);
    String split = pulsar.newTopic("listed", 2);
    pulsar.publishNumbers(plain, 0, 100);
    pulsar.publishNumbers(split, 100, 400);
    String topics =
        "%s, public/default/%s,,persistent://public/default/%1$s,%2$s-partition-1"
            .formatted(plain, split);
    inlet.run("SET 'parallelism.default' = '4'");

    String table =
        declare(
            "`value` BYTES", "topics", topics, "startingOffsets", "earliest", "bounded", "true");

    assertThat(inlet.run("SELECT " + NUMBER + " FROM " + table))
        .containsExactlyInAnyOrderElementsOf(numbers(0, 400));
  }

  @Test
  void readsLaterPartitionsAndTopicsWholeWhetherRunningOrStopped() throws Exception {
    String namespace = pulsar.newNamespace();
    String first = pulsar.newTopic(namespace + "/wanted", 1);
    pulsar.publishNumbers(first, 900, 910);
    String query = selectWith("topicsPattern => '" + namespace + "/wanted-\\d+'");
    String table = createAs(query);

    try (LiveQuery running = new LiveQuery(inlet, query)) {
      await()
          .atMost(Duration.ofMinutes(1))
          .until(
              () ->
                  pulsar.admin.topics().getSubscriptions(first).stream()
                      .anyMatch(name -> name.contains("-reader-")));
      pulsar.publishNumbers(first, 0, 10);
      running.awaitRows(numbers(0, 10));
      pulsar.publishNumbers(pulsar.newTopic(namespace + "/unwanted", 0), 800, 810);
      pulsar.admin.topics().updatePartitionedTopic(first, 2);
      pulsar.publishNumbers(first + "-partition-1", 10, 20);
      pulsar.publishNumbers(pulsar.newTopic(namespace + "/wanted", 0), 20, 30);
      running.awaitRows(numbers(0, 30));
    }

    refresh(table);
    assertThat(rowsOf(table)).isEqualTo(numbers(0, 30));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          topic => 'a', topics => 'b'       | Exactly one
          topic => 'a,b'                    | names one topic
          topics => ' , '                   | is empty
          topic => 'a/b'                    | not the name of a topic
          topic => 'non-persistent://a/b/c' | non-persistent
          topicsPattern => '('              | not a regular expression
          topicsPattern => 'public/.*/a'    | one namespace
          """)
  void refusesWhatNamesNoTopics(String arguments, String problem) {
    InletException error = inlet.failure(selectWith(arguments));

    assertThat(error.code()).isEqualTo(ErrorCode.INVALID_ARGUMENT);
    assertThat(error.problem()).contains(problem);
  }
}

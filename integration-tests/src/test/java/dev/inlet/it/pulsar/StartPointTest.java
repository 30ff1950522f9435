package dev.inlet.it.pulsar;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.inlet.errors.ErrorCode;
import dev.inlet.errors.InletException;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.pulsar.client.api.MessageId;
import org.apache.pulsar.client.api.MessageIdAdv;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Where reading begins. */
@Tag("heavy")
class StartPointTest extends PulsarCase {
  private static String partition(String topic, int index) {
    return "persistent://public/default/" + topic + "-partition-" + index;
  }

  private static String json(String topic, Object... starts) {
    return IntStream.range(0, starts.length)
        .mapToObj(i -> "\"" + partition(topic, i) + "\":" + starts[i])
        .collect(joining(",", "{", "}"));
  }

  private static String readable(MessageIdAdv id) {
    return id.getLedgerId() + ":" + id.getEntryId();
  }

  @Test
  void idsAreInclusiveAndExactInsideABatch() throws Exception {
    String topic = pulsar.newTopic("ids", 7);
    MessageIdAdv asBytes = pulsar.publishNumbers(partition(topic, 0), 0, 250).get(137);
    MessageIdAdv asText = pulsar.publishNumbers(partition(topic, 1), 1000, 1250).get(249);
    MessageIdAdv wholeEntry = pulsar.publishNumbers(partition(topic, 2), 2000, 2003).get(2);
    MessageIdAdv last = pulsar.publishNumbers(partition(topic, 3), 3000, 3003).get(2);
    pulsar.publishNumbers(partition(topic, 5), 5000, 5003);
    pulsar.publishNumbers(partition(topic, 6), 6000, 6003);
    assertThat(asBytes.getBatchIndex()).isPositive();

    String starts =
        json(
            topic,
            Arrays.toString(asBytes.toByteArray()),
            "\"" + readable(asText) + ":" + asText.getBatchIndex() + "\"",
            "\"" + readable(wholeEntry) + "\"",
            "\"" + last.getLedgerId() + ":99\"",
            "\"1:1\"",
            Arrays.toString(MessageId.earliest.toByteArray()));

    assertThat(inlet.run(bounded(topic, "startingOffsets", starts)))
        .as("past the last, empty and unnamed partitions give nothing")
        .containsExactlyInAnyOrderElementsOf(
            Stream.of(
                    numbers(137, 250),
                    numbers(1249, 1250),
                    numbers(2000, 2003),
                    numbers(5000, 5003))
                .flatMap(List::stream)
                .toList());
  }

  @Test
  void anIdBeforeTheFirstMessageIsALoss() throws Exception {
    pulsar.publishNumbers(pulsar.newTopic("takes-a-ledger", 0), 0, 1);
    String topic = pulsar.newTopic("before", 0);
    pulsar.publishNumbers(topic, 0, 5);

    assertThat(inlet.failure(bounded(topic, "startingOffsets", "0:0")).code())
        .isEqualTo(ErrorCode.DATA_LOSS);
    assertThat(rowsOf(create(topic, "startingOffsets => '0:0'", "failOnDataLoss => false")))
        .isEqualTo(numbers(0, 5));
  }

  /** Publishes numbers, and returns a time that is after them and not after any later message. */
  private long publishThenMarkTime(String topic, int from, int to) throws Exception {
    pulsar.publishNumbers(topic, from, to);
    long mark = System.currentTimeMillis() + 1;
    await().until(() -> System.currentTimeMillis() >= mark);
    return mark;
  }

  @Test
  void timesAreMillisecondsOrIsoOrOneForEachPartition() throws Exception {
    String topic = pulsar.newTopic("times", 4);
    long mark = publishThenMarkTime(partition(topic, 0), 500, 750);
    pulsar.publishNumbers(partition(topic, 0), 0, 10);
    pulsar.publishNumbers(partition(topic, 1), 10, 20);
    long afterAll = publishThenMarkTime(partition(topic, 2), 20, 30);

    for (Object time : List.of(mark, Instant.ofEpochMilli(mark).atOffset(ZoneOffset.ofHours(2)))) {
      assertThat(inlet.run(bounded(topic, "startingTime", time.toString())))
          .containsExactlyInAnyOrderElementsOf(numbers(0, 30));
    }
    assertThat(inlet.run(bounded(topic, "startingTime", json(topic, mark, 1, afterAll, mark))))
        .as("in the middle, before the first, past the last, and empty")
        .containsExactlyInAnyOrderElementsOf(numbers(0, 20));
  }

  @Test
  void aTableKeepsItsStartThroughRunsWithNoRow() throws Exception {
    String topic = pulsar.newTopic("rowless", 2);
    long mark = publishThenMarkTime(partition(topic, 0), 500, 510);
    String byTime = create(topic, "startingTime => " + mark);
    String byId =
        create(topic, "startingOffsets => '" + json(topic, "\"999999:0\"", "\"999999:0\"") + "'");

    pulsar.publishNumbers(partition(topic, 0), 0, 5);
    pulsar.publishNumbers(partition(topic, 1), 5, 10);

    for (String table : List.of(byTime, byId)) {
      refresh(table);
      assertThat(rowsOf(table)).isEqualTo(numbers(0, 10));
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          startingOffsets => 'latest', startingTime => '5' | can't both be given
          startingOffsets => '{"a":'                       | not valid JSON
          startingOffsets => '{"other":"1:2"}'             | not a partition that is read
          startingOffsets => '{"a":[300]}'                 | is not a start
          startingOffsets => '1:2'                         | several partitions
          startingTime => '1700000000'                     | not a plausible time
          startingTime => '2026-01-01'                     | with its zone
          """)
  void refusesAStartThatMakesNoSense(String arguments, String problem) throws Exception {
    InletException error = inlet.failure(select(pulsar.newTopic("refused", 2), arguments));

    assertThat(error.code()).isEqualTo(ErrorCode.INVALID_ARGUMENT);
    assertThat(error.problem()).contains(problem);
  }
}

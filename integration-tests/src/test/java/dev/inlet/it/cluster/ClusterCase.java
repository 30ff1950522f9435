package dev.inlet.it.cluster;

import static org.awaitility.Awaitility.await;

import dev.inlet.it.support.InletProcess;
import dev.inlet.it.support.Pulsar;
import dev.inlet.it.support.TestSession;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;

/** A topic of numbers, and the ways to load it into a table {@code t} through the command. */
abstract class ClusterCase {
  static final String OFTEN = "--set=execution.checkpointing.interval=500ms";

  final Pulsar pulsar = Pulsar.shared();

  String topic;

  @BeforeEach
  void createTopic() throws Exception {
    topic = pulsar.newTopic("numbers", 2);
    pulsar.keepAll(topic);
  }

  String numbers(String... more) {
    return "SELECT CAST(CAST(value AS STRING) AS INT) AS n FROM "
        + pulsar.read(
            topic, plus(List.of(more), "startingOffsets => 'earliest'").toArray(String[]::new));
  }

  static List<String> plus(List<String> flags, String... more) {
    return Stream.concat(flags.stream(), Stream.of(more)).toList();
  }

  static InletProcess launch(String warehouse, List<String> flags, String... arguments)
      throws IOException {
    return new InletProcess(
        Map.of(),
        Stream.concat(Stream.of(arguments), plus(flags, "--warehouse=" + warehouse).stream())
            .toArray(String[]::new));
  }

  static void eventually(org.awaitility.core.ThrowingRunnable assertion) {
    await()
        .atMost(Duration.ofMinutes(2))
        .pollInterval(Duration.ofMillis(200))
        .untilAsserted(assertion);
  }

  /** Returns the table's state and count of rows, which takes no job. */
  static List<String> shown(TestSession inlet) {
    String[] columns = inlet.run("SHOW STREAMING TABLES").get(0).split(",", -1);
    return List.of(columns[1], columns[4]);
  }

  static long rows(TestSession inlet) {
    return Long.parseLong(shown(inlet).get(1));
  }
}

package dev.inlet.it.pulsar;

import static java.util.stream.Collectors.joining;

import dev.inlet.it.support.Pulsar;
import dev.inlet.it.support.TestSession;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.TestInstance;

/** A session, the shared broker, and short ways to read topics whose payloads are numbers. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
abstract class PulsarCase {
  static final String EARLIEST = "startingOffsets => 'earliest'";
  static final String NUMBER = "CAST(CAST(`value` AS STRING) AS INT) AS n";

  private static final AtomicInteger TABLES = new AtomicInteger();

  final TestSession inlet = new TestSession();
  final Pulsar pulsar = Pulsar.shared();

  @BeforeEach
  void forgetEarlierTests() {
    inlet.run("RESET");
    inlet.notices.clear();
  }

  @AfterAll
  void closeSession() {
    inlet.close();
  }

  static List<String> numbers(int from, int to) {
    return IntStream.range(from, to).mapToObj(String::valueOf).toList();
  }

  static String newName() {
    return "t" + TABLES.incrementAndGet();
  }

  String select(String topic, String... arguments) {
    return "SELECT " + NUMBER + " FROM " + pulsar.read(topic, arguments);
  }

  /** Creates a streaming table of a topic's numbers, and returns its name. */
  String create(String topic, String... arguments) {
    return createAs(select(topic, arguments));
  }

  String createAs(String query) {
    String table = newName();
    inlet.run("CREATE STREAMING TABLE " + table + " AS " + query);
    return table;
  }

  void refresh(String table) {
    inlet.run("REFRESH STREAMING TABLE " + table);
  }

  List<String> rowsOf(String table) {
    return inlet.run("SELECT n FROM " + table + " ORDER BY n");
  }

  /** Declares a table in Flink's own DDL, with options as pairs, and returns its name. */
  String declare(String columns, String... options) {
    String table = newName();
    String pairs =
        IntStream.range(0, options.length / 2)
            .mapToObj(i -> ", '%s' = '%s'".formatted(options[2 * i], options[2 * i + 1]))
            .collect(joining());
    inlet.run(
        "CREATE TEMPORARY TABLE %s (%s) WITH ('connector' = 'inlet-pulsar', 'serviceUrl' = '%s'%s)"
            .formatted(table, columns, pulsar.url, pairs));
    return table;
  }

  /** Returns a query that ends at what the topic holds now, so that extra rows show too. */
  String bounded(String topic, String... options) {
    String[] all =
        Stream.concat(Stream.of("topic", topic, "bounded", "true"), Stream.of(options))
            .toArray(String[]::new);
    return "SELECT " + NUMBER + " FROM " + declare("`value` BYTES", all);
  }

  List<String> readAll(String topic) {
    return inlet.run(bounded(topic, "startingOffsets", "earliest"));
  }
}

package dev.inlet.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.inlet.errors.ErrorCode;
import dev.inlet.it.support.InletProcess;
import dev.inlet.it.support.Kafka;
import dev.inlet.it.support.Sandbox;
import dev.inlet.it.support.TestSession;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Flink's Kafka connector, from its own jar, against a real broker. */
class KafkaTableTest {
  private static Kafka kafka;
  private static TestSession session;

  @BeforeAll
  static void start() throws Exception {
    kafka = Kafka.shared();
    session = withConnector();
  }

  @AfterAll
  static void stop() {
    session.close();
  }

  private static TestSession withConnector() {
    TestSession opened = new TestSession();
    opened.run("ADD JAR '" + Kafka.CONNECTOR + "'");
    return opened;
  }

  private static String sink(String topic, String moreOptions) {
    return """
    CREATE TEMPORARY TABLE IF NOT EXISTS to_%1$s (n INT) WITH ('connector' = 'kafka',
      'topic' = '%1$s', 'properties.bootstrap.servers' = '%2$s', 'format' = 'json',
      'key.format' = 'json', 'key.fields' = 'n' %3$s);
    INSERT INTO to_%1$s
    """
        .formatted(topic, kafka.address, moreOptions);
  }

  private static String numbers(int from, int to) {
    return IntStream.range(from, to)
        .mapToObj(n -> "(" + n + ")")
        .collect(Collectors.joining(", ", " VALUES ", ""));
  }

  private static String read(String topic, String start, String moreOptions) {
    return """
    read_generic('kafka', schema => 'n INT',
      computed_columns => map('t', 'TO_TIMESTAMP_LTZ(n * 1000, 3)'), watermark => ('t', 't'),
      options => map('topic', '%s', 'properties.bootstrap.servers', '%s', 'format', 'json',
        'scan.startup.mode', '%s-offset' %s))
    """
        .formatted(topic, kafka.address, start, moreOptions);
  }

  @Test
  @Tag("heavy")
  void eachProcessLoadsOnlyNewRecords() throws Exception {
    Path warehouse = Sandbox.scratch("warehouse");
    session.run(sink("plain", "") + numbers(0, 20));
    String create =
        "CREATE STREAMING TABLE t AS SELECT n FROM STREAM " + read("plain", "earliest", "");
    try (InletProcess inlet =
        InletProcess.sql(warehouse, create, "--jar", Kafka.CONNECTOR.toString())) {
      inlet.assertExit(0);
      assertThat(inlet.err()).contains("20 new rows");
    }
    session.run(sink("plain", "") + numbers(20, 30));
    try (TestSession later = new TestSession(warehouse)) {
      later.run(
          "SET 'parallelism.default' = '4'; REFRESH STREAMING TABLE t; REFRESH STREAMING TABLE t");
      later.assertEachOnce("t", 30);
    }
  }

  @Test
  @Tag("heavy")
  void aTopicOnAnotherClusterIsAnotherSource() throws Exception {
    String first = "SELECT n FROM STREAM " + read("twin", "earliest", "");
    session.run(sink("twin", "") + numbers(0, 6));
    session.run("CREATE STREAMING TABLE twin AS " + first);
    String redefine = "CREATE OR REFRESH STREAMING TABLE twin AS ";
    try (Kafka other = new Kafka();
        TestSession writer = withConnector()) {
      writer.run(sink("twin", "").replace(kafka.address, other.address) + numbers(6, 10));
      String second = first.replace(kafka.address, other.address);
      assertThat(session.failure(redefine + second).code())
          .isEqualTo(ErrorCode.FULL_REFRESH_REQUIRED);
      session.run(redefine + second + " UNION ALL " + first.replace("127.0.0.1", "localhost"));
    }
    session.assertEachOnce("twin", 10);
  }

  @Test
  @Tag("heavy")
  void aLatestStartSkipsNothingBetweenRefreshes() {
    session.run(sink("late", "") + numbers(100, 110));
    session.run(
        "CREATE STREAMING TABLE late AS SELECT n FROM STREAM " + read("late", "latest", ""));
    session.run(sink("late", "") + numbers(0, 1));
    session.run("REFRESH STREAMING TABLE late");
    session.run(sink("late", "") + numbers(1, 12));
    session.run("REFRESH STREAMING TABLE late");
    session.assertEachOnce("late", 12);
  }

  @Test
  void aRefreshEndsAtATransactionMarkerAndClosesDueWindows() {
    String transactional =
        ", 'sink.delivery-guarantee' = 'exactly-once', 'sink.transactional-id-prefix' = 'test',"
            + " 'properties.transaction.timeout.ms' = '60000'";
    session.run(sink("marked", transactional) + numbers(0, 15));
    session.run(
        "CREATE STREAMING TABLE windows AS SELECT count(*) AS c FROM TUMBLE(TABLE STREAM "
            + read("marked", "earliest", "")
            + ", DESCRIPTOR(t), INTERVAL '10' SECOND) GROUP BY window_start, window_end");
    assertThat(session.run("SELECT c FROM windows")).containsExactly("10");
    session.run(sink("marked", transactional) + numbers(15, 21));
    assertThat(session.run("REFRESH STREAMING TABLE windows; SELECT c FROM windows"))
        .containsExactly("10", "10");
  }

  @Test
  @Tag("heavy")
  void aRefreshEndsWhileAProducerWrites() {
    session.run(sink("busy", "") + numbers(0, 1));
    session.run(
        "CREATE STREAMING TABLE busy AS SELECT n FROM STREAM " + read("busy", "earliest", ""));
    try (TestSession producer = withConnector()) {
      CompletableFuture<?> writing =
          CompletableFuture.runAsync(
              () ->
                  producer.run(
                      sink("busy", "")
                          + """
                          SELECT * FROM STREAM read_generic('datagen', schema => 'n INT',
                            options => map('rows-per-second', 500, 'fields.n.kind', 'sequence',
                              'fields.n.start', 1, 'fields.n.end', 100000))
                          """));
      await()
          .atMost(Duration.ofMinutes(1))
          .until(() -> count("REFRESH STREAMING TABLE busy; SELECT count(*) FROM busy") > 2000);
      assertThat(writing).isNotDone();
      producer.cancel();
      writing.join();
    }
    session.run("REFRESH STREAMING TABLE busy");
    session.assertEachOnce(
        "busy",
        count(
            "SELECT count(*) FROM "
                + read("busy", "earliest", ", 'scan.bounded.mode', 'latest-offset'")));
  }

  @Test
  @Tag("heavy")
  void aKilledRefreshLoadsNoRecordTwice() throws Exception {
    session.run(
        sink("killed", "")
            + " SELECT * FROM STREAM read_generic('datagen', schema => 'n INT', options =>"
            + " map('rows-per-second', 1000000, 'fields.n.kind', 'sequence', 'fields.n.start', 0,"
            + " 'fields.n.end', 499999))");
    String create =
        "CREATE STREAMING TABLE killed AS SELECT n FROM STREAM " + read("killed", "earliest", "");
    try (InletProcess inlet =
        InletProcess.sql(
            session.warehouse,
            create,
            "--jar",
            Kafka.CONNECTOR.toString(),
            "--set",
            "execution.checkpointing.interval=100ms")) {
      Path snapshots = session.warehouse.resolve("default_database.db/killed/snapshot");
      await()
          .atMost(Duration.ofMinutes(2))
          .pollInterval(Duration.ofMillis(5))
          .until(() -> Files.exists(snapshots.resolve("snapshot-3")));
      inlet.kill();
    }
    assertThat(count("SELECT count(*) FROM killed")).isLessThan(500_000);

    session.run("REFRESH STREAMING TABLE killed");

    session.assertEachOnce("killed", 500_000);
  }

  @Test
  @Tag("heavy")
  void refusesToPassOverRecordsThatWereRemoved() throws Exception {
    session.run(sink("trimmed", "") + numbers(0, 30));
    session.run(
        "CREATE STREAMING TABLE trimmed AS SELECT n FROM STREAM "
            + read("trimmed", "earliest", ""));
    session.run(sink("trimmed", "") + numbers(30, 60));
    kafka.deleteRecords("trimmed");

    assertThat(session.failure("REFRESH STREAMING TABLE trimmed").code())
        .isEqualTo(ErrorCode.DATA_LOSS);
    assertThat(session.failure("REFRESH STREAMING TABLE trimmed CONTINUOUS").code())
        .isEqualTo(ErrorCode.DATA_LOSS);
    session.assertEachOnce("trimmed", 30);
  }

  private static int count(String sql) {
    return Integer.parseInt(session.run(sql).get(0));
  }
}

package dev.inlet.it.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import dev.inlet.errors.ErrorCode;
import dev.inlet.it.support.InletProcess;
import dev.inlet.it.support.Mns;
import dev.inlet.it.support.MnsQueue;
import dev.inlet.it.support.Programs;
import dev.inlet.it.support.Sandbox;
import dev.inlet.it.support.ShopPipeline;
import dev.inlet.it.support.StockFlink;
import dev.inlet.it.support.TestSession;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** {@code --cluster} on a stock session cluster, with the warehouse in a folder that all share. */
@Tag("heavy")
class ClusterTest extends ClusterCase {
  private static StockFlink flink;
  private static List<String> flags;

  private final String warehouse = Sandbox.scratch("warehouse").toString();

  @BeforeAll
  static void start() throws Exception {
    flink = new StockFlink(Map.of());
    flags = List.of("--cluster=" + flink.address, OFTEN);
  }

  @AfterAll
  static void stop() {
    flink.close();
  }

  @Test
  void runsQueriesAndTablesWithTheSameCountsAndErrors() throws Exception {
    pulsar.publishNumbers(topic, 0, 100);
    MnsQueue queue = Mns.shared().newQueue("clustered");
    queue.sendNumbers(0, 50);
    try (TestSession inlet = new TestSession(warehouse, flags)) {
      assertThat(inlet.run(numbers() + " LIMIT 5")).hasSize(5);
      assertThat(
              inlet
                  .failure(
                      "SELECT * FROM "
                          + pulsar.read(
                              topic, "startingOffsets => 'earliest'", "schema => 'n INT'"))
                  .code())
          .isEqualTo(ErrorCode.BAD_MESSAGE);

      inlet.run(
          "CREATE STREAMING TABLE t (CONSTRAINT small EXPECT (n < 90) ON VIOLATION QUARANTINE) AS "
              + numbers());
      inlet.run("CREATE STREAMING TABLE queued AS SELECT * FROM " + queue.read());

      assertThat(inlet.notices)
          .anyMatch(text -> text.matches(".*90 new rows.*10 quarantined.*small: 10 violations."));
      inlet.assertEachOnce("(SELECT n FROM t UNION ALL SELECT n + 90 FROM queued)", 140);
      queue.awaitQueued(0);

      assertThat(
              inlet.run(
                  "SET 'inlet.dialect' = 'databricks'; CREATE STREAMING TABLE halves AS SELECT N /"
                      + " 2 AS half FROM STREAM t; SELECT max_by(half, half), round(var_pop(half))"
                      + " FROM halves"))
          .containsExactly("44.5,169.0");
    }
    assertThat(flink.liveJobs()).isEmpty();
  }

  @Test
  void runsAPipeline() throws Exception {
    try (Sandbox sandbox = new Sandbox("--traffic")) {
      ShopPipeline shop = new ShopPipeline(sandbox, flags);
      shop.run();
      shop.moveTeaTo("back", 2);
      assertThat(shop.run()).contains("store.revenue,materialized view,leave,updated");
      assertThat(shop.check()).containsExactly("pantry,1,2", "back,2,");
    }
  }

  /** Admits one batch for each checkpoint, so that a fault finds the load half done. */
  private String slowly() {
    return numbers("maxBytesPerTrigger => 1", "adminUrl => '" + pulsar.adminUrl + "'");
  }

  @Test
  void aKilledTaskManagerCostsNoMessage() throws Exception {
    try (TestSession local = new TestSession(Path.of(warehouse))) {
      local.run("CREATE STREAMING TABLE t AS " + slowly());
      pulsar.publishNumbers(topic, 0, 6000);
      try (InletProcess refresh =
          launch(
              warehouse,
              plus(flags, "--set=parallelism.default=2"),
              "sql",
              "-e",
              "REFRESH STREAMING TABLE t")) {
        eventually(() -> assertThat(rows(local)).as(refresh.err()).isPositive());
        String job = flink.liveJobs().get(0);
        int restores = flink.restoresOf(job);
        flink.killTaskManagerOf(job);
        assertThat(rows(local)).isLessThan(6000);

        refresh.assertExit(0);
        assertThat(flink.restoresOf(job)).isGreaterThan(restores);
      }
      local.assertEachOnce("t", 6000);
    } finally {
      flink.restoreTaskManagers();
    }
  }

  @Test
  void aContinuousTableOutlivesItsClientUntilAnotherStopsIt() throws Exception {
    try (TestSession local = new TestSession(Path.of(warehouse))) {
      local.run("CREATE STREAMING TABLE t AS " + numbers());
      try (InletProcess first =
          launch(warehouse, flags, "sql", "-e", "REFRESH STREAMING TABLE t CONTINUOUS")) {
        first.assertExit(0);
      }
      pulsar.publishNumbers(topic, 0, 300);
      eventually(() -> assertThat(shown(local)).containsExactly("running", "300"));
      assertThat(local.failure("REFRESH STREAMING TABLE t").problem())
          .contains("running continuously", flink.address);
      assertThat(local.failure("DROP TABLE t").code()).isEqualTo(ErrorCode.TABLE_BUSY);

      try (TestSession second = new TestSession(warehouse, flags)) {
        assertThat(second.failure("REFRESH STREAMING TABLE t CONTINUOUS").code())
            .isEqualTo(ErrorCode.TABLE_BUSY);
        assertThat(flink.liveJobs()).hasSize(1);
        second.run("STOP STREAMING TABLE t");
        assertThat(second.run("DESCRIBE HISTORY t").get(0))
            .contains("continuous,statement,stopped,300,");
      }
      assertThat(flink.liveJobs()).isEmpty();
      pulsar.publishNumbers(topic, 300, 400);
      local.run("REFRESH STREAMING TABLE t");
      local.assertEachOnce("t", 400);
    }
  }

  @Test
  void aLeftJobThatFailsShowsWhy() throws Exception {
    try (TestSession inlet = new TestSession(warehouse, flags)) {
      inlet.run(
          "CREATE STREAMING TABLE t (CONSTRAINT small EXPECT (n < 5) ON VIOLATION FAIL UPDATE) AS "
              + numbers());
      inlet.run("REFRESH STREAMING TABLE t CONTINUOUS");
      pulsar.publishNumbers(topic, 0, 10);

      eventually(
          () ->
              assertThat(inlet.run("SHOW STREAMING TABLES").get(0))
                  .contains(",failed,", "[EXPECTATION_FAILED]"));
    }
  }

  @Test
  void aServerWatchesALeftJob() throws Exception {
    try (TestSession inlet = new TestSession(warehouse, flags);
        InletProcess server = launch(warehouse, List.of(), "serve", "--port=0")) {
      String metrics = server.awaitNotice("page is at (\\S+)\\.") + "metrics";
      inlet.run(
          "CREATE STREAMING TABLE t (CONSTRAINT small EXPECT (n < 5), CONSTRAINT tiny EXPECT (n <"
              + " 10) ON VIOLATION FAIL UPDATE) AS "
              + numbers()
              + "; REFRESH STREAMING TABLE t CONTINUOUS");
      pulsar.publishNumbers(topic, 0, 10);
      eventually(
          () ->
              assertThat(Programs.get(metrics))
                  .contains("constraint=\"small\"} 5", "state=\"running\"} 1"));
      pulsar.publishNumbers(topic, 10, 11);
      eventually(() -> assertThat(Programs.get(metrics)).contains("state=\"failed\"} 1"));
    }
  }

  @Test
  void replaysAndErases() throws Exception {
    pulsar.publishNumbers(topic, 0, 10);
    try (TestSession inlet = new TestSession(warehouse, flags)) {
      String table =
          "CREATE OR REFRESH STREAMING TABLE t AS SELECT n, %s AS q FROM ("
              + numbers("on_error => 'quarantine'")
              + ");";
      assertThat(inlet.run(table.formatted("10 / n") + "SELECT count(*) FROM t"))
          .containsExactly("9");
      inlet.run(
          table.formatted("10 / (n + 1)")
              + "REPLAY QUARANTINE t; DELETE FROM t WHERE n > 7; VACUUM t; REFRESH STREAMING TABLE"
              + " t");
      inlet.assertEachOnce("t", 8);
    }
  }

  @Test
  void theJobOfAKilledRefreshIsEndedByTheNext() throws Exception {
    try (TestSession local = new TestSession(Path.of(warehouse))) {
      local.run("CREATE STREAMING TABLE t AS " + slowly());
      pulsar.publishNumbers(topic, 0, 6000);
      try (InletProcess refresh =
          launch(warehouse, flags, "sql", "-e", "REFRESH STREAMING TABLE t")) {
        eventually(() -> assertThat(rows(local)).as(refresh.err()).isPositive());
        refresh.kill();
      }
      assertThat(flink.liveJobs()).hasSize(1);

      local.run("REFRESH STREAMING TABLE t");

      assertThat(flink.liveJobs()).isEmpty();
      local.assertEachOnce("t", 6000);
    }
  }

  @Test
  void aServerTakesOverTheJobOfAKilledOne() throws Exception {
    try (TestSession local = new TestSession(Path.of(warehouse))) {
      local.run("CREATE STREAMING TABLE t SCHEDULE CONTINUOUS AS " + numbers());
      try (InletProcess first = launch(warehouse, flags, "serve", "--port=0")) {
        pulsar.publishNumbers(topic, 0, 100);
        eventually(() -> assertThat(rows(local)).as(first.err()).isEqualTo(100));
        first.kill();
      }
      pulsar.publishNumbers(topic, 100, 200);
      eventually(() -> assertThat(shown(local)).containsExactly("running", "200"));

      try (InletProcess second = launch(warehouse, flags, "serve", "--port=0")) {
        second.awaitNotice("(is running continuously)");
        pulsar.publishNumbers(topic, 200, 300);
        eventually(() -> assertThat(rows(local)).isEqualTo(300));
        assertThat(flink.liveJobs()).hasSize(1);
        second.interrupt();
        second.assertExit(0);
      }
      assertThat(flink.liveJobs()).isEmpty();
      local.assertEachOnce("t", 300);
    }
  }

  @Test
  void theShippedJarsCanBeInstalledAndWorkersLookUpSecrets() throws Exception {
    Path secrets = Files.createDirectories(Path.of(System.getenv("INLET_SECRETS_DIR"), "workers"));
    Files.writeString(secrets.resolve("key"), Mns.KEY_SECRET);
    MnsQueue queue = Mns.shared().newQueue("installed");
    queue.sendNumbers(0, 10);
    Path[] jars;
    String create =
        "CREATE STREAMING TABLE t AS SELECT * FROM "
            + queue.read("access_key_secret => secret('workers', 'key')");
    try (InletProcess first = launch(warehouse, flags, "sql", "-e", create)) {
      first.assertExit(0);
      String log = Files.readString(first.logs().toFile().listFiles()[0].toPath());
      jars =
          Stream.of(log.split("Shipping ", 2)[1].lines().findFirst().orElseThrow().split(":", -1))
              .map(Path::of)
              .toArray(Path[]::new);
    }
    assertThat(jars).noneMatch(jar -> jar.getFileName().toString().startsWith("pulsar-"));
    queue.sendNumbers(10, 20);

    try (StockFlink installed = new StockFlink(Map.of(), jars);
        TestSession inlet =
            new TestSession(
                warehouse,
                List.of("--cluster=" + installed.address, "--set=inlet.cluster.ship-jars=false"))) {
      inlet.run("REFRESH STREAMING TABLE t");
      inlet.assertEachOnce("t", 20);
    }
  }

  @Test
  void theConnectorJarWorksWithFlinkAlone() throws Exception {
    Path jar;
    try (Stream<Path> built = Files.list(Sandbox.PROJECT.resolve("packaging/connector/target"))) {
      jar =
          built
              .filter(file -> file.getFileName().toString().matches("inlet-.*\\.jar"))
              .findFirst()
              .orElseThrow();
    }
    pulsar.publishNumbers(topic, 4711, 4712);
    MnsQueue queue = Mns.shared().newQueue("shaded");
    queue.sendNumbers(815, 816);
    String script =
        """
        CREATE TABLE topic (`value` BYTES) WITH ('connector' = 'inlet-pulsar',
          'serviceUrl' = '%s', 'topic' = '%s', 'startingOffsets' = 'earliest');
        CREATE TABLE queue (n INT) WITH ('connector' = 'mns', 'endpoint' = '%s', 'region' = '%s',
          'queueName' = '%s', 'accessKeyId' = '%s', 'accessKeySecret' = '%s', 'readMode' = 'peek');
        CREATE TABLE printed (line STRING) WITH ('connector' = 'print');
        SET 'execution.checkpointing.interval' = '1s';
        SET 'execution.target' = 'remote';
        SET 'rest.address' = '127.0.0.1';
        SET 'rest.port' = '%d';
        INSERT INTO printed SELECT 'got ' || DECODE(`value`, 'UTF-8') FROM topic
          UNION ALL SELECT 'got ' || CAST(n AS STRING) FROM queue;
        """;
    try (StockFlink withJar = new StockFlink(Map.of(), jar)) {
      String printed =
          StockFlink.sqlClient(
              script.formatted(
                  pulsar.url,
                  topic,
                  Mns.shared().url,
                  Mns.REGION,
                  queue.name,
                  Mns.KEY_ID,
                  Mns.KEY_SECRET,
                  URI.create(withJar.url).getPort()),
              List.of(jar),
              "embedded");

      assertThat(printed).doesNotContain("[ERROR]");
      eventually(() -> assertThat(withJar.printed()).contains("+I[got 4711]", "+I[got 815]"));
    }
  }
}

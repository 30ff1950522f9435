package dev.inlet.it.release;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.inlet.it.support.Pulsar;
import dev.inlet.it.support.Sandbox;
import dev.inlet.it.support.TestSession;
import dev.inlet.session.InletSession;
import dev.inlet.session.PipelineRun;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.flink.types.Row;
import org.apache.pulsar.client.api.Producer;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Every kind of table that a release stored takes new messages, with no full refresh. */
class ReleasedWarehouseTest {
  private static ReleaseSources sources;
  private static TestSession inlet;
  private static TestSession second;

  @BeforeAll
  static void openAndAddMessages() throws Exception {
    sources = new ReleaseSources();
    Path warehouse = Sandbox.scratch("released");
    sources.fixture("0.1.0-all").unpack(warehouse);
    inlet = new TestSession(warehouse);
    assertThat(inlet.run("SELECT n FROM events UNION ALL SELECT n * 10 FROM reloaded"))
        .containsExactlyInAnyOrder("1", "2", "3", "10", "20", "30");

    sources.addNumbers("second", "(4), (5)");
    sources.queue("killed").sendNumbers(6, 8);
    sources.queue("reloaded").sendNumbers(6, 8);
    sources.publishClicks("{\"ts\":\"2026-01-01 00:01:30\"}", "{\"ts\":\"2026-01-01 00:02:30\"}");
    sources
        .queue("events")
        .send(
            List.of(
                "{\"id\":\"b\",\"n\":2,\"ts\":\"2026-01-01 00:01:30\"}",
                "{\"id\":\"c\",\"n\":8,\"ts\":\"2026-01-01 00:02:30\"}",
                "{\"id\":\"e\",\"n\":16,\"ts\":\"2026-01-01 00:02:40\"}",
                "worse"));
    inlet.run("REFRESH STREAMING TABLE events; INSERT INTO names VALUES ('c', 'corn')");

    Path secondWarehouse = Sandbox.scratch("released");
    sources.fixture("0.2.0").unpack(secondWarehouse);
    assertThat(secondWarehouse.resolve(".inlet/renaming")).isNotEmptyDirectory();
    assertThat(secondWarehouse).isDirectoryRecursivelyContaining("glob:**/replay/journal.json");
    second = new TestSession(secondWarehouse);
    second.run(
        """
        SET 'table.local-time-zone' = 'Asia/Tokyo';
        INSERT INTO changes VALUES (1, 'b', 'set', 20, TIMESTAMP '2026-01-01 00:01:40'),
          (2, 'y', 'set', 20, TIMESTAMP '2026-01-01 00:00:20'), (3, 'z', 'set', 2, TIMESTAMP '2026-01-01 00:02:30');
        RESET 'table.local-time-zone';
        REFRESH STREAMING TABLE files
        """);
  }

  @AfterAll
  static void close() throws Exception {
    second.close();
    inlet.close();
    sources.close();
  }

  @ParameterizedTest(name = "{0}")
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          events        | id, n                        | a,1 a,3 b,2 b,2 c,8 e,16
          follower      | *                            | a,3 b,2 b,2 c,8 e,16
          totals        | *                            | a,4,2 b,4,1 c,8,1 e,16,1
          windows       | MINUTE(window_start), total  | 0,1 1,7
          firsts        | *                            | a,1 b,2 c,8 e,16
          earliest      | *                            | a,1 b,2 c,8
          latest        | *                            | a,3 b,2 c,8 e,16
          named         | *                            | 1,apple 3,apple 2,bean 2,bean 8,corn 16,
          joined        | *                            | 1,apple 3,apple 2,bean 2,bean 8,corn
          twin_windows  | id, MINUTE(window_start), total | a,0,1 a,1,3 b,1,4
          clicks        | MINUTE(window_start), n      | 0,1 1,2
          csv_files     | *                            | 1 2 3 4 5
          json_files    | *                            | 1 2 3 4 5
          parquet_files | *                            | 1 2 3 4 5
          avro_files    | *                            | 1 2 3 4 5
          backfilled    | *                            | 101 102 103 1 2 3 4 5
          kafka         | *                            | 1 2 3 4 5
          killed        | *                            | 0,12 1,16
          reloaded      | *                            | 4 5 6 7
          """)
  void resumes(String table, String columns, String rows) {
    inlet.notices.clear();
    inlet.run("REFRESH STREAMING TABLE " + table);
    assertThat(inlet.run("SELECT " + columns + " FROM " + table))
        .as("%s", inlet.notices)
        .containsExactlyInAnyOrder(rows.split(" "));
  }

  @ParameterizedTest(name = "{0}")
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          latest   | *  | 1,c 3,z
          versions | *  | 1,a,10,20 1,b,20,30 1,c,30, 2,x,10,20 2,y,20,40 3,z,2,
          totals   | *  | 1,15.0,c,3 2,17.5,"",3 3,0.5,z,1
          windows  | *  | 00:00,10 00:01,100
          kafka    | *  | 1 2 3 1 2 3 4 5
          merged   | n, count(*) OVER (PARTITION BY row_id) | 1,1 2,1 3,1 4,1 5,1 10,1 30,1 100,1
          altered  | m  | 1 2 3 4 5
          new_name | *  | 1 2 3 4 5
          replayed | n, (SELECT count(*) FROM replayed_quarantine) | 1,0 2,0 3,0 4,0 5,0
          """)
  void resumesTheSecondRelease(String table, String columns, String rows) {
    assertThat(
            second.run("REFRESH STREAMING TABLE %s; SELECT %s FROM %1$s".formatted(table, columns)))
        .containsExactlyInAnyOrder(rows.split(" "));
    if (table.equals("windows")) {
      assertThat(second.run("SELECT payload:seq FROM windows_quarantine")).containsExactly("20");
    }
  }

  @Test
  void keepsAMaterializedViewAndWhatAPipelineMade() throws IOException {
    assertThat(second.run("REFRESH MATERIALIZED VIEW report; SELECT * FROM report"))
        .containsExactlyInAnyOrder("1,3", "2,3", "3,1");
    Path pipeline = ReleaseSources.pipeline("CREATE MATERIALIZED VIEW kept AS SELECT 1 AS n");
    try (InletSession session = InletSession.on(second.warehouse).dialect("databricks").open()) {
      assertThat(session.run(PipelineRun.of(pipeline, PipelineRun.Mode.DRY_RUN)).datasets().rows())
          .map(Row::toString)
          .anyMatch(row -> row.contains("removed"));
    }
  }

  @Test
  void aSubqueryKeepsItsStateAndWarnsUntilAFullRefresh() throws IOException {
    Path warehouse = Sandbox.scratch("released");
    sources.fixture("0.1.0-subqueries").unpack(warehouse);
    String createBelow =
        Stream.of(sources.script("0.1.0-subqueries").split(";"))
            .filter(statement -> statement.contains("TABLE below"))
            .findFirst()
            .orElseThrow();
    try (TestSession session = new TestSession(warehouse)) {
      session.run("INSERT INTO s VALUES (5, 1); INSERT INTO d VALUES (2, 7)");

      assertThat(session.run("REFRESH STREAMING TABLE plain; SELECT * FROM plain"))
          .containsExactlyInAnyOrder("1", "2", "5");
      assertThat(
              session.run(
                  createBelow.replace("CREATE", "CREATE OR REFRESH") + "; SELECT * FROM below"))
          .containsExactlyInAnyOrder("0,2", "1,6");
      assertThat(session.run("REFRESH STREAMING TABLE alike; SELECT * FROM alike"))
          .containsExactlyInAnyOrder("0,2", "1,6");
      assertThat(session.run("REFRESH STREAMING TABLE alike FULL; SELECT * FROM alike"))
          .containsExactlyInAnyOrder("0,2", "1,9");

      assertThat(session.notices)
          .filteredOn(notice -> notice.contains("0.1.0's plan"))
          .satisfiesExactly(
              notice -> assertThat(notice).contains("below"),
              notice -> assertThat(notice).contains("alike"));
    }
  }

  @Test
  void keepsQuarantineScheduleAndHistory() {
    assertThat(inlet.run("SELECT payload:id, origin = 'positive' FROM events_quarantine"))
        .hasSize(3)
        .contains("d,true");
    assertThat(inlet.run("SELECT CAST(payload AS STRING) FROM events_quarantine"))
        .contains("bad", "worse");
    assertThat(String.join("\n", inlet.run("SHOW CREATE TABLE events"))).contains("EVERY 1 HOUR");
    assertThat(inlet.run("DESCRIBE HISTORY events")).hasSizeGreaterThanOrEqualTo(3);
  }

  @Test
  void resumesPulsarTablesWithAQuarantineAndAnAggregate() throws Exception {
    Pulsar pulsar = Pulsar.shared();
    Path warehouse = Sandbox.scratch("released");
    new Fixture("0.1.0", Map.of("@{pulsar}", pulsar.url)).unpack(warehouse);
    pulsar.admin.topics().createNonPartitionedTopic("stored-warehouse");
    try (TestSession shop = new TestSession(warehouse);
        Producer<byte[]> producer =
            pulsar.client.newProducer().topic("stored-warehouse").create()) {
      assertThat(shop.run("SELECT n FROM shop.events")).containsExactlyInAnyOrder("1", "2", "3");
      for (String message : List.of("{\"n\": 4}", "worse", "{\"n\": 5}")) {
        producer.send(message.getBytes(UTF_8));
      }
      shop.run("REFRESH STREAMING TABLE shop.events; REFRESH STREAMING TABLE shop.totals");

      assertThat(shop.run("SELECT n FROM shop.events"))
          .containsExactlyInAnyOrder("1", "2", "3", "4", "5");
      assertThat(shop.run("SELECT * FROM shop.totals")).containsExactlyInAnyOrder("0,6", "1,9");
      assertThat(shop.run("SELECT CAST(payload AS STRING) FROM shop.events_quarantine"))
          .containsExactlyInAnyOrder("bad", "worse");
      shop.run(
          "UPDATE shop.events_quarantine SET payload = CAST('{\"n\": 6}' AS BYTES) WHERE"
              + " published_at IS NULL; REPLAY QUARANTINE shop.events");
      assertThat(
              shop.run(
                  "SELECT sum(n), (SELECT count(*) FROM shop.events_quarantine) FROM shop.events"))
          .containsExactly("21,1");
    }
  }
}

package dev.inlet.it.running;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.inlet.errors.ErrorCode;
import dev.inlet.errors.InletException;
import dev.inlet.it.support.Mns;
import dev.inlet.it.support.MnsQueue;
import dev.inlet.it.support.Pulsar;
import dev.inlet.it.support.Sandbox;
import dev.inlet.it.support.SchemaWriter;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Stream;
import org.apache.pulsar.client.api.Producer;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** REFRESH ... CONTINUOUS. */
class ContinuousTest extends RunningCase {
  private static final String CONTINUOUS = "REFRESH STREAMING TABLE t CONTINUOUS";

  @Test
  void itFollowsItsTopicUntilStopped() throws Exception {
    Pulsar pulsar = Pulsar.shared();
    String topic = pulsar.newTopic("continuous", 2);
    pulsar.publishNumbers(topic, 0, 10);
    String create =
        "CREATE OR REFRESH STREAMING TABLE t (CONSTRAINT small EXPECT (n < 25))"
            + numbers(pulsar, topic);
    runner.run(create);
    List<Path> firstState = stateFolders();

    CompletableFuture<?> run = inBackground(CONTINUOUS);
    awaitShown("state", "running");
    pulsar.publishNumbers(topic, 10, 30);
    eventually(() -> assertThat(history("row_count")).containsExactly("20", "10"));
    eventually(() -> assertThat(stateFolders()).hasSize(1).doesNotContainAnyElementsOf(firstState));
    for (String refused : List.of("DROP TABLE t", create)) {
      InletException busy = user.failure(refused);
      assertThat(busy.code()).isEqualTo(ErrorCode.TABLE_BUSY);
      assertThat(busy.remedy()).contains("STOP STREAMING TABLE");
    }

    user.run("STOP STREAMING TABLE t");
    assertThat(history("outcome")).containsExactly("stopped", "succeeded");
    run.join();
    assertThat(shown("state")).isEqualTo("stopped");
    assertThat(stateFolders()).singleElement().asString().contains("savepoint");
    assertThat(runner.run("SELECT violations['small'] FROM t$history WHERE kind = 'continuous'"))
        .containsExactly("5");

    pulsar.publishNumbers(topic, 30, 280);
    assertThat(shown("backlog")).isEqualTo("250");
    runner.run("REFRESH STREAMING TABLE t");
    runner.assertEachOnce("t", 280);
    assertThat(List.of(shown("state"), shown("backlog"))).containsExactly("idle", "0");
  }

  private List<Path> stateFolders() throws IOException {
    try (Stream<Path> tables = Files.list(user.warehouse.resolve(".inlet/tables"));
        Stream<Path> state = Files.list(tables.findFirst().orElseThrow().resolve("state"))) {
      return state.filter(Files::isDirectory).toList();
    }
  }

  @Test
  void aRunningTableGainsItsTopicsNewField() throws Exception {
    Pulsar pulsar = Pulsar.shared();
    String topic = pulsar.newTopic("evolving", 0);
    String id = "{'name':'id','type':'int'}";
    try (Producer<String> before =
        pulsar.client.newProducer(SchemaWriter.avro(id)).topic(topic).create()) {
      before.send("{'id':1}");
      runner.run(
          "CREATE STREAMING TABLE t AS SELECT * FROM "
              + pulsar.read(topic, "startingOffsets => 'earliest'"));
      CompletableFuture<?> run = inBackground(CONTINUOUS);
      before.send("{'id':2}");
      awaitShown("row_count", 2);
      SchemaWriter wider = SchemaWriter.avro(id + ",{'name':'city','type':'string','default':'?'}");
      try (Producer<String> after = pulsar.client.newProducer(wider).topic(topic).create()) {
        after.send("{'id':3,'city':'Oslo'}");
      }
      awaitShown("row_count", 3);
      runner.cancel();
      run.join();
    }
    assertThat(runner.notices).anyMatch(notice -> notice.contains("has changed"));
    assertThat(runner.run("SELECT id, city FROM t"))
        .containsExactlyInAnyOrder("1,", "2,", "3,Oslo");
    assertThat(history("row_count")).containsExactly("2", "1");
  }

  @Test
  void aFaultedQueueShowsAsStalledAndAStopAcknowledges() {
    MnsQueue queue = Mns.shared().newQueue("stalling");
    runner.run("CREATE STREAMING TABLE t AS SELECT n FROM " + queue.read());
    queue.sendNumbers(0, 7);
    assertThat(shown("backlog")).isEqualTo("7");

    queue.fail("RECEIVE", "INTERNAL_ERROR", MnsQueue.ALWAYS);
    // Only the stop takes a checkpoint.
    CompletableFuture<?> run =
        inBackground("SET 'execution.checkpointing.interval' = '1 h'; " + CONTINUOUS);
    awaitShown("state", "stalled");
    assertThat(queue.fired("RECEIVE", "INTERNAL_ERROR")).isPositive();
    assertThat(shown("last_error")).contains("500").doesNotContain(Mns.KEY_SECRET);

    queue.fail("RECEIVE", "INTERNAL_ERROR", 0);
    awaitShown("state", "running");
    eventually(() -> assertThat(queue.count("visible")).isZero());
    user.run("STOP STREAMING TABLE t");
    run.join();
    queue.awaitQueued(0);
    runner.assertEachOnce("t", 7);
  }

  @Test
  @Tag("heavy")
  void fullContinuousReloadsAndThenFollowsAFolder() throws Exception {
    Path files = Sandbox.scratch("files");
    Files.writeString(files.resolve("a.csv"), "0\n1\n");
    runner.run(
        """
        CREATE STREAMING TABLE t AS SELECT * FROM STREAM read_generic('filesystem', schema => 'n INT',
          options => map('path', '%s', 'format', 'csv', 'source.monitor-interval', '200ms'))
        """
            .formatted(files));
    CompletableFuture<?> run = inBackground("REFRESH STREAMING TABLE t FULL FORCE CONTINUOUS");
    eventually(
        () ->
            assertThat(runner.notices).anyMatch(notice -> notice.contains("running continuously")));
    for (int n = 2; n < 4; n++) {
      Files.move(Files.writeString(files.resolve(".new"), n + "\n"), files.resolve(n + ".csv"));
      awaitShown("row_count", n + 1);
    }
    user.run("STOP STREAMING TABLE t");
    run.join();
    assertThat(history("kind")).containsExactly("full continuous", "create");
    assertThat(history("row_count")).containsExactly("4", "2");
    assertThat(shown("backlog")).isEqualTo("0");

    Files.writeString(files.resolve("z.csv"), "4\n");
    runner.run("REFRESH STREAMING TABLE t");
    runner.assertEachOnce("t", 5);
  }

  @Test
  @Tag("heavy")
  void aKilledBrokerShowsAsStalledAndDoesNotHoldUpAStop() throws Exception {
    try (Sandbox broker = new Sandbox();
        Pulsar pulsar = new Pulsar(broker)) {
      String topic = pulsar.newTopic("doomed", 0);
      runner.run("CREATE STREAMING TABLE t" + numbers(pulsar, topic));
      CompletableFuture<?> run = inBackground(CONTINUOUS);
      pulsar.publishNumbers(topic, 0, 10);
      awaitShown("row_count", 10);

      broker.kill();
      awaitShown("state", "stalled");
      assertThat(shown("last_error")).contains("no connection to the broker", topic);
      assertThat(shown("backlog")).isEqualTo("null");
      user.run("STOP STREAMING TABLE t");
      run.join();
      runner.assertEachOnce("t", 10);
    }
  }

  @Test
  void anIdleTableMakesNoSnapshotsAndStillTakesNewMessages() throws Exception {
    Pulsar pulsar = Pulsar.shared();
    String topic = pulsar.newTopic("idle", 0);
    runner.run("CREATE STREAMING TABLE t" + numbers(pulsar, topic));
    CompletableFuture<?> run =
        inBackground("SET 'execution.checkpointing.interval' = '100 ms'; " + CONTINUOUS);
    pulsar.publishNumbers(topic, 0, 5);
    awaitShown("row_count", 5);

    Path latest = user.warehouse.resolve("default_database.db/t/snapshot/LATEST");
    AtomicReference<String> seen = new AtomicReference<>();
    await()
        .during(Duration.ofMillis(1500))
        .atMost(Duration.ofSeconds(30))
        .until(
            () -> {
              String snapshot = Files.readString(latest);
              return snapshot.equals(seen.getAndSet(snapshot));
            });

    pulsar.publishNumbers(topic, 5, 6);
    awaitShown("row_count", 6);
    runner.cancel();
    run.join();
  }
}

package dev.inlet.it;

import static dev.inlet.it.support.MnsQueue.ALWAYS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.inlet.errors.ErrorCode;
import dev.inlet.it.support.InletProcess;
import dev.inlet.it.support.Mns;
import dev.inlet.it.support.MnsQueue;
import dev.inlet.it.support.TestSession;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** An MNS queue into a streaming table: each message once, and deleted only after its commit. */
class MnsTableTest {
  private static final TestSession INLET = new TestSession();

  private final Mns mns = Mns.shared();

  @AfterAll
  static void close() {
    INLET.close();
  }

  @BeforeEach
  void reset() {
    INLET.run("RESET");
    INLET.notices.clear();
  }

  private static String create(String table, MnsQueue queue, String... arguments) {
    return "CREATE STREAMING TABLE " + table + " AS SELECT * FROM " + queue.read(arguments);
  }

  private static String checkpointEvery(String interval) {
    return "SET 'execution.checkpointing.interval' = '" + interval + "'; ";
  }

  @Test
  @Tag("heavy")
  void loadsEachMessageOnceThroughAKillAndEveryFault() throws Exception {
    int messages = 20_000;
    MnsQueue queue = mns.newQueue("killed");
    queue.sendNumbers(0, messages);
    queue.fail("RECEIVE", "SCATTER", ALWAYS);
    queue.fail("DELETE", "FAILED_HANDLE", 300);
    queue.fail("DELETE", "LOST_REPLY", 3);
    String create = create("killed", queue, "rate_limit_records_per_second => 2500");
    try (InletProcess inlet =
        InletProcess.sql(
            INLET.warehouse, create, "--set", "execution.checkpointing.interval=300ms")) {
      awaitWhileRunning(inlet, () -> queue.count("deleted") > 2000);
      awaitWhileRunning(
          inlet,
          () -> {
            queue.expireHandles();
            return queue.count("handlesExpired") > 0;
          });
      awaitWhileRunning(inlet, () -> queue.count("deleted") > 10_200);
      // Not sooner: the source remembers only the last 10,000 ids whose delete was confirmed.
      queue.fail("DELETE", "REDELIVER", 100);
      awaitWhileRunning(inlet, () -> queue.fired("DELETE", "REDELIVER") == 100);
      // The kill then finds messages that are committed, yet still in the queue.
      queue.fail("DELETE", "HANG", ALWAYS);
      awaitWhileRunning(inlet, () -> queue.fired("DELETE", "HANG") > 0);
      inlet.kill();
    }
    queue.fail("DELETE", "HANG", 0);
    assertThat(Long.parseLong(INLET.run("SELECT count(*) FROM killed").get(0)))
        .isBetween(queue.count("deleted") - 100 + 1, messages - 1L);

    queue.expireHandles();
    queue.fail("DELETE", "INTERNAL_ERROR", 3);
    INLET.run("REFRESH STREAMING TABLE killed");
    // A redelivery that follows a refresh's last poll is left to the next one.
    INLET.run("REFRESH STREAMING TABLE killed");
    INLET.assertEachOnce("killed", messages);
    queue.awaitQueued(0);
    assertThat(queue.fired("DELETE", "FAILED_HANDLE")).isEqualTo(300);
    assertThat(queue.fired("DELETE", "LOST_REPLY")).isEqualTo(3);
    assertThat(queue.fired("DELETE", "REDELIVER")).isEqualTo(100);
    assertThat(queue.fired("DELETE", "INTERNAL_ERROR")).isEqualTo(3);
    assertThat(queue.count("redelivered")).isGreaterThan(100);
    assertThat(queue.count("peakUndeleted")).as("below the service's throttle").isLessThan(5000);
  }

  private static void awaitWhileRunning(InletProcess inlet, Callable<Boolean> condition) {
    await()
        .atMost(Duration.ofMinutes(2))
        .failFast(() -> assertThat(inlet.process.isAlive()).as(inlet.err()).isTrue())
        .until(condition);
  }

  @Test
  void resumesAtAnotherParallelismAndDropsWhatItCouldNotDelete() {
    MnsQueue queue = mns.newQueue("rescaled");
    queue.sendNumbers(0, 200);
    queue.fail("DELETE", "FAILED_HANDLE", ALWAYS);
    INLET.run(
        "SET 'parallelism.default' = '3'; " + create("rescaled", queue, "delete_max_retries => 1"));
    assertThat(INLET.notices).anyMatch(text -> text.matches("(?s).*200 .*could not be deleted.*"));
    assertThat(queue.fired("DELETE", "FAILED_HANDLE")).isGreaterThanOrEqualTo(2 * 200);

    queue.fail("DELETE", "FAILED_HANDLE", 0);
    queue.sendNumbers(200, 400);
    queue.expireHandles();
    INLET.run("SET 'parallelism.default' = '2'; REFRESH STREAMING TABLE rescaled");
    INLET.assertEachOnce("rescaled", 400);
    queue.awaitQueued(0);
    assertThat(queue.count("redelivered")).isEqualTo(200);
  }

  @Test
  void deletesNothingThatIsNotCommitted() {
    MnsQueue queue = mns.newQueue("failing");
    queue.sendNumbers(0, 100);
    queue.send(List.of("{broken"));
    assertThat(INLET.failure(checkpointEvery("1h") + create("failing", queue)).code())
        .isEqualTo(ErrorCode.BAD_MESSAGE);
    assertThat(INLET.run("SELECT * FROM failing")).isEmpty();
    assertThat(queue.count("received")).isGreaterThanOrEqualTo(101);
    assertThat(queue.count("calls.DELETE")).isZero();
  }

  @Test
  void keepsMessagesHiddenUntilAFarCheckpointAndKeepsTheRateOverAllReaders() {
    MnsQueue queue = mns.newQueue("slow", 2);
    queue.sendNumbers(0, 200);
    INLET.run(
        checkpointEvery("1h")
            + "SET 'parallelism.default' = '2'; "
            + "CREATE STREAMING TABLE slow AS SELECT n, CURRENT_ROW_TIMESTAMP() AS seen FROM "
            + queue.read("rate_limit_records_per_second => 50", "batch_size => 4"));
    INLET.assertEachOnce("slow", 200);
    queue.awaitQueued(0);
    assertThat(queue.count("visibilityChanges")).isPositive();
    assertThat(queue.count("redelivered")).isZero();
    List<Instant> span =
        INLET.run("SELECT seen FROM slow").stream().map(Instant::parse).sorted().toList();
    assertThat(Duration.between(span.get(0), span.get(199))).isGreaterThan(Duration.ofMillis(2800));
  }

  @Test
  @Tag("heavy")
  void loadsOnceWhereVisibilityMayNotBeChanged() {
    MnsQueue queue = mns.newQueue("unextended", 2);
    queue.sendNumbers(0, 60);
    queue.fail("CHANGE_VISIBILITY", "INTERNAL_ERROR", ALWAYS);
    INLET.run(
        checkpointEvery("3s")
            + create(
                "unextended", queue, "rate_limit_records_per_second => 20", "batch_size => 2"));
    INLET.run("REFRESH STREAMING TABLE unextended");
    INLET.assertEachOnce("unextended", 60);
    assertThat(queue.fired("CHANGE_VISIBILITY", "INTERNAL_ERROR")).isPositive();
    assertThat(queue.count("redelivered")).isPositive();
  }

  @Test
  void capsUndeletedMessagesWithoutWaitingForTheCheckpointInterval() {
    MnsQueue queue = mns.newQueue("capped");
    queue.sendNumbers(0, 1000);
    queue.fail("RECEIVE", "DELAY", 20, "20");
    String limits = "extra_options => map('maxUndeletedMessages', 250, 'concurrentPolls', 3)";
    INLET.run(checkpointEvery("1h") + create("capped", queue, limits));
    INLET.assertEachOnce("capped", 1000);
    queue.awaitQueued(0);
    assertThat(queue.count("peakUndeleted")).isLessThanOrEqualTo(250);
    assertThat(queue.count("peakPolls")).isBetween(2L, 3L);
  }

  @Test
  void passesOverMoreSkippedMessagesThanOneVisibilityTimeoutAllows() {
    MnsQueue queue = mns.newQueue("skipped", 1);
    queue.sendNumbers(1000, 1200);
    long start = System.currentTimeMillis() + 1;
    await().until(() -> System.currentTimeMillis() > start);
    queue.sendNumbers(0, 10);
    queue.fail("RECEIVE", "DELAY", 60, "40");

    INLET.run(
        create(
            "skipped",
            queue,
            "start_time_ms => " + start,
            "batch_size => 4",
            "extra_options => map('concurrentPolls', 1)"));

    INLET.assertEachOnce("skipped", 10);
    assertThat(INLET.notices)
        .anyMatch(text -> text.contains("200 messages enqueued before"))
        .noneMatch(text -> text.contains("still invisible"));
    assertThat(queue.count("visibilityChanges")).isGreaterThan(200);
    queue.awaitQueued(200);
  }

  @Test
  void backsOffAndGoesOn() {
    MnsQueue queue = mns.newQueue("flaky");
    queue.sendNumbers(0, 100);
    List<String> faults = List.of("THROTTLE", "INTERNAL_ERROR", "BAD_GATEWAY", "HANG");
    for (String fault : faults) {
      queue.fail("RECEIVE", fault, 1);
      queue.fail("DELETE", fault, 1);
    }
    INLET.run(create("flaky", queue, "extra_options => map('requestTimeout', '2s')"));
    INLET.assertEachOnce("flaky", 100);
    queue.awaitQueued(0);
    for (String fault : faults) {
      assertThat(queue.fired("RECEIVE", fault) + queue.fired("DELETE", fault))
          .as(fault)
          .isEqualTo(2);
    }
  }

  @Test
  void reportsMessagesThatAnotherConsumerHolds() throws Exception {
    MnsQueue queue = mns.newQueue("held");
    queue.sendNumbers(0, 20);
    assertThat(queue.sdk.batchPopMessage(5)).hasSize(5);
    INLET.run(create("held", queue));
    assertThat(INLET.run("SELECT count(*) FROM held")).containsExactly("15");
    assertThat(INLET.notices).anyMatch(text -> text.matches("(?s).*5 .*still invisible.*"));
  }

  @Test
  @Tag("heavy")
  void endsWhileAProducerKeepsWriting() throws Exception {
    MnsQueue queue = mns.newQueue("busy");
    queue.sendNumbers(0, 100);
    queue.fail("SEND", "DELAY", ALWAYS, "10");
    AtomicBoolean writing = new AtomicBoolean(true);
    AtomicInteger sent = new AtomicInteger(100);
    CompletableFuture<Void> writer =
        CompletableFuture.runAsync(
            () -> {
              while (writing.get()) {
                queue.sdk.putMessage(MnsQueue.raw("{\"n\":" + sent.getAndIncrement() + "}"));
              }
            },
            task -> new Thread(task).start());
    try {
      INLET.run(create("busy", queue));
      assertThat(INLET.run("SELECT count(*) FROM busy WHERE n < 100")).containsExactly("100");
    } finally {
      writing.set(false);
      writer.get();
    }
    queue.expireHandles();
    INLET.run("REFRESH STREAMING TABLE busy");
    INLET.assertEachOnce("busy", sent.get());
    queue.awaitQueued(0);
  }

  @Test
  void holdsTheWatermarkOverAnUnorderedBacklog() {
    MnsQueue queue = mns.newQueue("unordered");
    queue.sendNumbers(0, 1010);
    queue.fail("RECEIVE", "SCATTER", ALWAYS);
    // Slow enough for many periodic watermarks in the middle of the backlog.
    queue.fail("RECEIVE", "DELAY", 100, "40");
    INLET.run("CREATE STREAMING TABLE windows AS " + countsPerHundred(queue));
    assertThat(INLET.run("SELECT events FROM windows")).hasSize(10).containsOnly("100");
    assertThat(queue.fired("RECEIVE", "SCATTER")).isGreaterThan(60);
  }

  @Test
  void closesNoWindowWhileOlderMessagesAreHidden() throws Exception {
    MnsQueue queue = mns.newQueue("hiding");
    queue.sendNumbers(0, 210);
    assertThat(queue.sdk.batchPopMessage(5)).hasSize(5);
    INLET.run("CREATE STREAMING TABLE hiding AS " + countsPerHundred(queue));
    assertThat(INLET.run("SELECT events FROM hiding")).isEmpty();
    queue.expireHandles();
    queue.sendNumbers(210, 211);
    INLET.run("REFRESH STREAMING TABLE hiding");
    assertThat(INLET.run("SELECT events FROM hiding")).containsExactly("100", "100");
  }

  @Test
  @Tag("heavy")
  void aStoppedInsertWritesItsOpenWindows(@TempDir Path folder) throws Exception {
    MnsQueue queue = mns.newQueue("stopped");
    queue.sendNumbers(0, 30);
    String sink =
        "CREATE TEMPORARY TABLE counts (starts TIMESTAMP(3), events BIGINT) WITH ('connector' ="
            + " 'filesystem', 'format' = 'csv', 'path' = '"
            + folder.toUri()
            + "'); ";
    String insert =
        checkpointEvery("300ms") + sink + "INSERT INTO counts " + countsPerHundred(queue);
    try (InletProcess inlet = InletProcess.sql(INLET.warehouse, insert)) {
      awaitWhileRunning(inlet, () -> queue.count("deleted") == 30);
      inlet.interrupt();
      inlet.assertExit(0);
    }
    assertThat(INLET.run(sink + "SELECT events FROM counts")).containsExactly("30");
  }

  private static String countsPerHundred(MnsQueue queue) {
    return "WITH events AS (SELECT * FROM "
        + queue.read(
            "computed_columns => map('t', 'TO_TIMESTAMP_LTZ(n * 1000, 3)')",
            "watermark => ('t', 't - INTERVAL ''5'' SECOND')")
        + ") SELECT window_start, count(*) AS events"
        + " FROM TUMBLE(TABLE events, DESCRIPTOR(t), INTERVAL '100' SECOND(3))"
        + " GROUP BY window_start, window_end";
  }
}

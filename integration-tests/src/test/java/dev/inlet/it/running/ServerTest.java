package dev.inlet.it.running;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.inlet.errors.ErrorCode;
import dev.inlet.it.support.InletProcess;
import dev.inlet.it.support.Mns;
import dev.inlet.it.support.MnsQueue;
import dev.inlet.it.support.Pulsar;
import dev.inlet.session.InletServer;
import dev.inlet.session.InletSession;
import dev.inlet.session.SessionListener;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** The server, in this process and as {@code inlet serve}. */
class ServerTest extends RunningCase {
  private static final String INTERVAL = "execution.checkpointing.interval";

  private final Pulsar pulsar = Pulsar.shared();
  private final List<String> journal = new CopyOnWriteArrayList<>();

  private InletServer serve() {
    SessionListener listener =
        new SessionListener() {
          @Override
          public void onNotice(String text) {
            journal.add(text);
          }
        };
    return InletSession.on(user.warehouse).set(INTERVAL, "500 ms").listener(listener).serve();
  }

  private InletProcess startProcess() throws IOException {
    return new InletProcess(
        Map.of(), "serve", "--warehouse", user.warehouse.toString(), "--set", INTERVAL + "=500ms");
  }

  /** A server looks at its orders four times a second. */
  private void assertNoRunBegins() {
    List<String> before = history("started_at");
    await().during(Duration.ofSeconds(1)).until(() -> history("started_at").equals(before));
  }

  @Test
  void itObeysSchedulesRequestsAndStops() throws Exception {
    String topic = pulsar.newTopic("served", 0);
    pulsar.keepAll(topic);
    user.run("CREATE STREAMING TABLE t" + numbers(pulsar, topic));
    try (InletServer server = serve()) {
      assertThatThrownBy(this::serve).hasMessageContaining("SERVER_RUNNING");
      pulsar.publishNumbers(topic, 0, 5);
      user.run("REFRESH STREAMING TABLE t ASYNC");
      eventually(() -> assertThat(history("outcome")).containsExactly("succeeded", "succeeded"));
      assertThat(history("started_by")).containsExactly("async", "statement");

      user.run("ALTER STREAMING TABLE t ADD SCHEDULE CRON '* * * * * ?'");
      pulsar.publishNumbers(topic, 5, 10);
      awaitShown("row_count", 10);
      user.run("ALTER STREAMING TABLE t ALTER SCHEDULE CONTINUOUS");
      awaitShown("state", "running");

      user.run("STOP STREAMING TABLE t");
      assertNoRunBegins();
      assertThat(shown("state")).isEqualTo("stopped");
      user.run("REFRESH STREAMING TABLE t ASYNC");
      awaitShown("state", "running");

      user.run("REFRESH STREAMING TABLE t FULL FORCE ASYNC");
      eventually(() -> assertThat(history("kind")).startsWith("continuous", "full", "continuous"));
      pulsar.publishNumbers(topic, 10, 15);
      awaitShown("row_count", 15);
      user.run("ALTER STREAMING TABLE t DROP SCHEDULE");
      awaitShown("state", "idle");
      assertThat(server.ended()).isNotDone();
    }
    user.assertEachOnce("t", 15);
    assertThat(history("outcome")).doesNotContain("failed", "interrupted");
  }

  @Test
  @Tag("heavy")
  void aFailedContinuousTableIsRetriedEverLater() {
    MnsQueue queue = Mns.shared().newQueue("retried");
    user.run("CREATE STREAMING TABLE t SCHEDULE CONTINUOUS AS SELECT n FROM " + queue.read());
    queue.sendNumbers(0, 5);
    queue.fail("RECEIVE", "DENY", MnsQueue.ALWAYS);
    try (InletServer server = serve()) {
      eventually(() -> assertThat(journal).anyMatch(notice -> notice.endsWith("again in 2 s.")));
      assertThat(journal).anyMatch(notice -> notice.endsWith("again in 1 s."));
      assertThat(queue.fired("RECEIVE", "DENY")).isPositive();
      assertThat(history("error_message")).anyMatch(error -> error.startsWith("[ACCESS_DENIED]"));
      queue.fail("RECEIVE", "DENY", 0);
      awaitShown("row_count", 5);
    }
    assertThat(history("outcome")).startsWith("stopped", "failed");
    user.assertEachOnce("t", 5);
  }

  @Test
  @Tag("heavy")
  void theMissedTimesOfAScheduleRunOnce() throws Exception {
    String topic = pulsar.newTopic("missed", 0);
    user.run("CREATE STREAMING TABLE t" + numbers(pulsar, topic));
    pulsar.publishNumbers(topic, 0, 5);
    // Three seconds in a row, within one minute of each day.
    ZonedDateTime now = ZonedDateTime.now(ZoneOffset.UTC);
    ZonedDateTime first = now.plusSeconds(now.getSecond() > 53 ? 10 : 3);
    user.run(
        "ALTER STREAMING TABLE t ADD SCHEDULE CRON '%d-%d %d %d * * ?'"
            .formatted(
                first.getSecond(), first.getSecond() + 2, first.getMinute(), first.getHour()));
    eventually(() -> assertThat(Instant.now()).isAfter(first.plusSeconds(3).toInstant()));
    try (InletServer server = serve()) {
      eventually(() -> assertThat(history("outcome")).containsExactly("succeeded", "succeeded"));
      assertNoRunBegins();
    }
    user.assertEachOnce("t", 5);
  }

  @Test
  @Tag("heavy")
  void aKilledServerIsResumedAndATerminatedOneStopsCleanly() throws Exception {
    String topic = pulsar.newTopic("killed", 2);
    user.run("CREATE STREAMING TABLE t SCHEDULE CONTINUOUS" + numbers(pulsar, topic));
    user.run("CREATE STREAMING TABLE u SCHEDULE EVERY 2 SECONDS AS SELECT n FROM STREAM t");
    try (InletProcess server = startProcess()) {
      pulsar.publishNumbers(topic, 0, 100);
      awaitShown("row_count", 100);
      assertThat(shown("state")).isEqualTo("running");
      assertThatThrownBy(this::serve).hasMessageContaining("SERVER_RUNNING");
      pulsar.publishNumbers(topic, 100, 200);
      server.kill();
    }
    assertThat(shown("state")).isEqualTo("failed");
    assertThat(history("outcome")).containsExactly("interrupted", "succeeded");
    assertThat(user.failure("REFRESH STREAMING TABLE t ASYNC").code())
        .isEqualTo(ErrorCode.SERVER_REQUIRED);

    pulsar.publishNumbers(topic, 200, 300);
    try (InletProcess server = startProcess()) {
      eventually(
          () ->
              assertThat(column("SHOW STREAMING TABLES", "row_count"))
                  .containsExactly("300", "300"));
      user.run("STOP STREAMING TABLE t; REFRESH STREAMING TABLE t ASYNC");
      eventually(() -> assertThat(history("outcome")).startsWith("running", "stopped"));
      server.interrupt();
      server.assertExit(0);
    }
    assertThat(history("outcome"))
        .endsWith("stopped", "interrupted", "succeeded")
        .doesNotContain("running", "failed");
    user.assertEachOnce("t", 300);
    user.assertEachOnce("u", 300);
  }
}

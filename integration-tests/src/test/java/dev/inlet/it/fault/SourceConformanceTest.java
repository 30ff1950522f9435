package dev.inlet.it.fault;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.inlet.it.support.TestSession;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;

/** What must hold of every source that can feed a streaming table. */
class SourceConformanceTest extends FaultCase {
  @ParameterizedTest
  @EnumSource
  void eachRefreshLoadsWhatIsNewOnceAtAnyParallelism(Feed.Kind kind) throws Exception {
    Feed feed = kind.open(inlet);
    feed.publish(numbers(0, 20));
    inlet.run(
        "SET 'parallelism.default' = '2'; CREATE STREAMING TABLE t AS SELECT n FROM "
            + feed.read("fail"));
    assertThat(feed.holders())
        .isEqualTo(Set.of(Feed.Kind.MNS, Feed.Kind.KAFKA, Feed.Kind.FILES).contains(kind) ? 0 : 1);
    feed.publish(numbers(20, 30));
    assertThat(backlog()).isEqualTo("10");

    inlet.run("SET 'parallelism.default' = '1'; REFRESH STREAMING TABLE t");

    inlet.assertEachOnce("t", 30);
    assertThat(backlog()).isEqualTo("0");
    inlet.run("DROP TABLE t FORCE");
    assertThat(feed.holders()).isZero();
  }

  @ParameterizedTest
  @EnumSource
  void aWindowStaysOpenUntilALaterRefreshPassesItsEnd(Feed.Kind kind) throws Exception {
    Feed feed = kind.open(inlet);
    feed.publish(numbers(50, 65));
    inlet.run(
        "CREATE STREAMING TABLE t AS WITH timed AS (SELECT n, ts FROM "
            + feed.read("fail")
            + " WATERMARK ts DELAY OF INTERVAL 1 SECOND) SELECT minute(window_start) AS m, count(*)"
            + " AS c FROM TUMBLE(TABLE timed, DESCRIPTOR(ts), INTERVAL '1' MINUTE) GROUP BY"
            + " window_start, window_end");
    feed.publish(numbers(115, 125));

    inlet.run("REFRESH STREAMING TABLE t");

    assertThat(inlet.run("SELECT * FROM t")).containsExactlyInAnyOrder("0,10", "1,10");
  }

  @ParameterizedTest
  @EnumSource
  void aContinuousRefreshCommitsWhatArrives(Feed.Kind kind) throws Exception {
    Feed feed = kind.open(inlet);
    feed.publish(numbers(0, 1));
    inlet.run("CREATE STREAMING TABLE t AS SELECT n FROM " + feed.read("fail"));

    feed.publish(numbers(1, 3));
    try (TestSession runner = new TestSession(inlet.warehouse)) {
      CompletableFuture<?> run =
          CompletableFuture.runAsync(
              () ->
                  runner.run(
                      "SET 'execution.checkpointing.interval' = '100 ms'; REFRESH STREAMING TABLE t"
                          + " CONTINUOUS"),
              work -> new Thread(work).start());
      await()
          .atMost(Duration.ofMinutes(1))
          .until(
              () -> StoredRows.of(inlet.warehouse.resolve("default_database.db"), "t").size() == 3);
      runner.cancel();
      run.join();
    }
  }

  /** A table's rows need no decoding, so none of them is bad. */
  @ParameterizedTest
  @EnumSource(mode = EnumSource.Mode.EXCLUDE, names = "TABLE")
  void aBadMessageIsQuarantinedWhole(Feed.Kind kind) throws Exception {
    Feed feed = kind.open(inlet);
    feed.publish(List.of("{\"n\":0}", "not JSON", "{\"n\":1}"));

    inlet.run("CREATE STREAMING TABLE t AS SELECT n FROM " + feed.read("quarantine"));

    inlet.assertEachOnce("t", 2);
    assertThat(inlet.run("SELECT CAST(payload AS STRING) FROM t_quarantine"))
        .containsExactly("not JSON");
  }

  @Test
  void aKillBeforeTheAcknowledgementRepeatsNothing() throws Exception {
    aKillLosesAndRepeatsNothing(Feed.Kind.MEMORY, Step.BEFORE_THE_ACKNOWLEDGEMENT);
  }

  static Stream<Arguments> kills() {
    return Stream.of(Feed.Kind.values())
        .flatMap(
            kind ->
                Stream.of(
                        Step.BEFORE_THE_CHECKPOINT,
                        Step.BEFORE_THE_COMMIT,
                        Step.BEFORE_THE_ACKNOWLEDGEMENT)
                    .map(step -> Arguments.of(kind, step)));
  }

  @Tag("heavy")
  @ParameterizedTest
  @MethodSource("kills")
  void aKillLosesAndRepeatsNothing(Feed.Kind kind, Step step) throws Exception {
    Feed feed = kind.open(inlet);
    feed.publish(numbers(0, 20));
    inlet.run("CREATE STREAMING TABLE t AS SELECT n FROM " + feed.read("fail"));
    feed.publish(numbers(20, 40));
    try (Victim victim =
        new Victim(inlet.warehouse, "REFRESH STREAMING TABLE t", feed::inProcess)) {
      assertThat(victim.runTo(step, 1)).as("came to %s", step).isTrue();
      assertThat(victim.kill()).isTrue();
    }
    feed.publish(numbers(40, 50));

    // A queue hides what the killed process had received, until its visibility timeout.
    await()
        .atMost(Duration.ofMinutes(2))
        .pollInSameThread()
        .until(
            () -> {
              inlet.run("REFRESH STREAMING TABLE t");
              return backlog().equals("0");
            });

    inlet.assertEachOnce("t", 50);
  }

  private String backlog() {
    return inlet.run("SHOW STREAMING TABLES").get(0).split(",", -1)[6];
  }

  /** Returns messages whose event time is {@code n} seconds after midnight. */
  private static List<String> numbers(int from, int to) {
    return IntStream.range(from, to)
        .mapToObj(n -> "{\"n\":%d,\"ts\":\"2024-01-01 00:%02d:%02d\"}".formatted(n, n / 60, n % 60))
        .toList();
  }
}

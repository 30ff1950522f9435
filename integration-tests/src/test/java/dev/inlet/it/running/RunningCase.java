package dev.inlet.it.running;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.inlet.app.output.OutputFormat;
import dev.inlet.it.support.Pulsar;
import dev.inlet.it.support.TestSession;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.apache.flink.util.function.FunctionUtils;
import org.awaitility.core.ThrowingRunnable;
import org.junit.jupiter.api.AfterEach;

/** A warehouse with a table {@code t}, a session that watches it, and another that may run it. */
abstract class RunningCase {
  final TestSession user = new TestSession();
  final TestSession runner = new TestSession(user.warehouse);

  @AfterEach
  void closeSessions() {
    runner.close();
    user.close();
  }

  static String numbers(Pulsar pulsar, String topic) {
    return " AS SELECT CAST(CAST(value AS STRING) AS INT) AS n FROM "
        + pulsar.read(topic, "startingOffsets => 'earliest'");
  }

  static void eventually(ThrowingRunnable assertion) {
    await()
        .atMost(Duration.ofSeconds(80))
        .pollDelay(Duration.ZERO)
        .pollInterval(Duration.ofMillis(200))
        .untilAsserted(assertion);
  }

  CompletableFuture<List<String>> inBackground(String sql) {
    return CompletableFuture.supplyAsync(
        () -> runner.run("SET 'execution.checkpointing.interval' = '500 ms'; " + sql),
        work -> new Thread(work).start());
  }

  /** Returns a column of the first row, as text. */
  String first(String sql, String column) {
    return column(sql, column).get(0);
  }

  List<String> column(String sql, String column) {
    return user.run(sql, OutputFormat.JSON)
        .lines()
        .map(
            line ->
                FunctionUtils.uncheckedSupplier(() -> new ObjectMapper().readTree(line))
                    .get()
                    .required(column)
                    .asText())
        .toList();
  }

  String shown(String column) {
    return first("SHOW STREAMING TABLES", column);
  }

  List<String> history(String column) {
    return column("DESCRIBE HISTORY t", column);
  }

  void awaitShown(String column, Object value) {
    eventually(() -> assertThat(shown(column)).as(column).isEqualTo(value.toString()));
  }
}

package dev.inlet.it.release;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.inlet.it.fault.Step;
import dev.inlet.it.fault.Victim;
import dev.inlet.it.support.Mns;
import dev.inlet.it.support.MnsQueue;
import dev.inlet.it.support.Sandbox;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;

/** Writes the fixtures of {@link ReleasedWarehouseTest}, with the launcher of a release. */
@EnabledIfSystemProperty(named = "release.launcher", matches = ".+")
class ReleaseWriterTest {
  private static final Path WAREHOUSE = ReleaseSources.FOLDER.resolve("warehouse");
  private static final String MNS =
      ("endpoint => concat('http://', secret('release', 'host')), region => '%s', access_key_id =>"
              + " '%s', access_key_secret => '%s', batch_size => 16, polling_wait_time => '1s'")
          .formatted(Mns.REGION, Mns.KEY_ID, Mns.KEY_SECRET);

  private final Path output = Sandbox.scratch("release").resolve("output");

  @Test
  void writeFirstRelease() throws Exception {
    try (ReleaseSources sources = new ReleaseSources()) {
      sources
          .queue("events")
          .send(
              List.of(
                  "{\"id\":\"a\",\"n\":1,\"ts\":\"2026-01-01 00:00:10\"}",
                  "{\"id\":\"b\",\"n\":2,\"ts\":\"2026-01-01 00:01:10\"}",
                  "{\"id\":\"d\",\"n\":-1,\"ts\":\"2026-01-01 00:01:15\"}",
                  "bad"));
      sources.queue("killed").sendNumbers(1, 4);
      sources.queue("reloaded").sendNumbers(1, 4);
      sources.publishClicks("{\"ts\":\"2026-01-01 00:00:10\"}", "{\"ts\":\"2026-01-01 00:01:10\"}");
      run(sources.script("0.1.0-all").replace("@{mns}", MNS));
      sources
          .queue("events")
          .send(List.of("{\"id\":\"a\",\"n\":3,\"ts\":\"2026-01-01 00:01:20\"}"));
      // The other followers are left a commit behind.
      run("REFRESH STREAMING TABLE events; REFRESH STREAMING TABLE twin_windows");
      killAfterCommit(sources.queue("killed"), "REFRESH STREAMING TABLE killed");
      killAfterCommit(sources.queue("reloaded"), "REFRESH STREAMING TABLE reloaded FULL FORCE");
      sources.fixture("0.1.0-all").pack(WAREHOUSE);
    }
  }

  @Test
  void writeFirstReleasesSubqueries() throws Exception {
    try (ReleaseSources sources = new ReleaseSources()) {
      run(sources.script("0.1.0-subqueries"));
      sources.fixture("0.1.0-subqueries").pack(WAREHOUSE);
    }
  }

  /** The two kills are of this checkout's own code, so run it in the release's checkout. */
  @Test
  void writeSecondRelease() throws Exception {
    try (ReleaseSources sources = new ReleaseSources()) {
      run(sources.script("0.2.0"));
      Path pipeline =
          ReleaseSources.pipeline(
              "CREATE MATERIALIZED VIEW kept AS SELECT 1 AS n; CREATE MATERIALIZED VIEW removed AS"
                  + " SELECT 2 AS n");
      assertThat(launch("pipeline", "run", "" + pipeline).waitFor())
          .as(Files.readString(output))
          .isZero();
      Victim.kill(WAREHOUSE, "REPLAY QUARANTINE replayed", Step.BEFORE_REPLAYED_ROWS_GO, 1);
      Victim.kill(WAREHOUSE, "ALTER TABLE old_name RENAME TO new_name", Step.BEFORE_A_RENAME, 1);
      sources.fixture("0.2.0").pack(WAREHOUSE);
    }
  }

  private void killAfterCommit(MnsQueue queue, String sql) throws Exception {
    queue.sendNumbers(4, 6);
    queue.fail("DELETE", "HANG", MnsQueue.ALWAYS);
    Process process = start(sql);
    await().atMost(Duration.ofMinutes(5)).until(() -> queue.fired("DELETE", "HANG") > 0);
    assertThat(process.destroyForcibly().waitFor()).isEqualTo(128 + 9);
  }

  private void run(String sql) throws Exception {
    assertThat(start(sql).waitFor()).as(Files.readString(output)).isZero();
  }

  private Process start(String sql) throws IOException {
    Path script = Files.writeString(output.resolveSibling("script.sql"), sql);
    return launch("sql", "-f", "" + script);
  }

  private Process launch(String... arguments) throws IOException {
    List<String> command = new ArrayList<>(List.of(System.getProperty("release.launcher")));
    command.addAll(List.of(arguments));
    command.add("--warehouse=" + WAREHOUSE);
    return new ProcessBuilder(command)
        .redirectErrorStream(true)
        .redirectOutput(output.toFile())
        .start();
  }
}

package dev.inlet.it.clients;

import static org.assertj.core.api.Assertions.assertThat;

import dev.inlet.it.support.Programs;
import dev.inlet.it.support.Pulsar;
import dev.inlet.it.support.Sandbox;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The archive, and a fresh clone, each outside the checkout in a path with a space. */
@Tag("heavy")
class ArchiveTest {
  @TempDir Path outside;

  private final Pulsar pulsar = Pulsar.shared();

  @Test
  void theArchiveRunsTheMainJob() throws Exception {
    Path folder = Files.createDirectory(outside.resolve("my tools & more"));
    Path archive;
    try (Stream<Path> built = Files.list(Sandbox.PROJECT.resolve("distribution/target"))) {
      archive = built.filter(file -> file.toString().endsWith(".tar.gz")).findFirst().orElseThrow();
    }
    Programs.run(
        "tar", "-xzf", archive.toString(), "-C", folder.toString(), "--strip-components=1");

    runMainJob(
        Files.createSymbolicLink(outside.resolve("inlet"), folder.resolve("bin/inlet")), folder);
    assertThat(folder.resolve("plugins/s3")).isNotEmptyDirectory();
  }

  @Test
  void aFreshCloneRunsTheMainJob() throws Exception {
    Path folder = outside.resolve("my clone");
    Programs.run("git", "clone", "--quiet", Sandbox.PROJECT.toString(), folder.toString());

    runMainJob(folder.resolve("inlet"), folder);
  }

  private void runMainJob(Path launcher, Path folder) throws Exception {
    String topic = pulsar.newTopic("packaged", 0);
    pulsar.keepAll(topic);
    pulsar.publishNumbers(topic, 0, 500);
    ProcessBuilder command =
        new ProcessBuilder(
            launcher.toString(),
            "sql",
            "--output=csv",
            "-e",
            "CREATE STREAMING TABLE t AS SELECT * FROM "
                + pulsar.read(topic, "startingOffsets => 'earliest'")
                + "; REFRESH STREAMING TABLE t; SELECT count(*), count(DISTINCT __key) FROM t");
    command.environment().remove("FLINK_PLUGINS_DIR");
    command.environment().put("INLET_LOG_DIR", outside.resolve("logs").toString());

    assertThat(Programs.run(command.directory(folder.toFile()))).endsWith("500,500\n");
  }
}

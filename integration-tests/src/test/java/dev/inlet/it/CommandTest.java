package dev.inlet.it;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.inlet.it.support.InletProcess;
import dev.inlet.it.support.Pulsar;
import dev.inlet.it.support.Sandbox;
import dev.inlet.it.support.TestSession;
import java.io.IOException;
import java.io.Writer;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** {@code ./inlet} as a user runs it. */
class CommandTest {
  private final Pulsar pulsar = Pulsar.shared();
  private final Path warehouse = Sandbox.scratch("ware house");

  @Test
  void showsRowsAsTheyArriveAndEndsOnAnInterrupt() throws Exception {
    String topic = pulsar.newTopic("live", 0);
    pulsar.publishNumbers(topic, 0, 1);
    String sql =
        "SELECT __key FROM "
            + pulsar.read(topic, "startingOffsets => 'earliest'")
            + "; SELECT 'never'";
    try (InletProcess inlet = InletProcess.sql(warehouse, sql, "--output", "csv")) {
      await().atMost(Duration.ofMinutes(1)).until(() -> inlet.out().equals("__key\nk0\n"));
      pulsar.publishNumbers(topic, 1, 2);
      await().until(() -> inlet.out().equals("__key\nk0\nk1\n"));
      inlet.interrupt();
      inlet.assertExit(0);
      assertThat(inlet.out()).isEqualTo("__key\nk0\nk1\n");
      assertThat(inlet.err()).isEmpty();
    }
  }

  @Test
  @SuppressWarnings("StringConcatToTextBlock") // Its CRLF line ends are the point.
  void readsStandardInputUpToTheFirstError() throws Exception {
    try (InletProcess inlet =
        new InletProcess(Map.of("INLET_WAREHOUSE", warehouse.toString()), "sql")) {
      try (Writer in = inlet.process.outputWriter(UTF_8)) {
        in.write(
            String.join(
                "\r\n",
                "-- a comment; and more",
                "SHOW",
                "DATABASES;",
                "",
                "SELECT 'é;',",
                "  nonsense;",
                "SHOW CATALOGS"));
      }
      inlet.assertExit(1);
      assertThat(inlet.out()).contains("| default_database |").doesNotContain("default_catalog");
      assertThat(inlet.err())
          .contains("[INVALID_QUERY]", "  line 6:   nonsense\n            ^^^^^^^^\n")
          .doesNotContain("\tat ");
    }
  }

  @Test
  void keepsSecretsAsReferences() throws Exception {
    String topic = pulsar.newTopic("secret", 0);
    pulsar.publishNumbers(topic, 0, 3);
    Path secrets = Sandbox.scratch("secrets");
    Files.writeString(
        Files.createDirectory(secrets.resolve("pulsar")).resolve("reader"), "MARKER-by-file\n");
    String token =
        "pulsarClientAuthPluginClassName =>"
            + " 'org.apache.pulsar.client.impl.auth.AuthenticationToken'";
    String params =
        "pulsarClientAuthParams => concat('token:MARKER-literal', secret('pulsar', 'reader'),"
            + " secret('pulsar', 'more'))";
    String read = pulsar.read(topic, "startingOffsets => 'earliest'", token, params);
    Path script =
        Files.writeString(
            secrets.resolve("script.sql"),
            String.join(
                ";\n",
                "CREATE STREAMING TABLE t AS SELECT __key FROM " + read,
                "REFRESH STREAMING TABLE t",
                "CREATE VIEW v AS SELECT * FROM " + read,
                "SHOW CREATE VIEW v",
                "EXPLAIN SELECT * FROM v",
                "SELECT 1 FROM " + pulsar.read(topic, params, "oops => 1")));
    Map<String, String> environment =
        Map.of(
            "INLET_SECRETS_DIR",
            secrets.toString(),
            "INLET_SECRET_PULSAR_MORE",
            "MARKER-by-variable");
    try (InletProcess inlet =
        new InletProcess(
            environment,
            "sql",
            "--verbose",
            "--warehouse",
            warehouse.toString(),
            "-f",
            script.toString())) {
      inlet.assertExit(1);
      assertThat(inlet.err()).contains("3 new rows", "UNKNOWN_ARGUMENT").doesNotContain("MARKER");
      assertThat(inlet.out()).contains("secret('pulsar', 'reader')").doesNotContain("MARKER");
      assertThat(filesHolding("MARKER", inlet.logs())).isEmpty();
    }
    assertThat(filesHolding("MARKER-by", warehouse)).isEmpty();
    List<Path> literal = filesHolding("MARKER", warehouse);
    assertThat(literal)
        .extracting(file -> file.getFileName().toString())
        .containsExactlyInAnyOrder("secrets.json", "v.json");
    for (Path file : literal) {
      assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(file)))
          .isEqualTo("rw-------");
    }
    try (TestSession withoutSecrets = new TestSession(warehouse)) {
      assertThat(withoutSecrets.failure("REFRESH STREAMING TABLE t"))
          .hasMessageContainingAll("SECRET_NOT_FOUND", "INLET_SECRET_PULSAR_READER");
    }
  }

  private static List<Path> filesHolding(String text, Path folder) throws IOException {
    List<Path> found = new ArrayList<>();
    try (Stream<Path> files = Files.walk(folder)) {
      for (Path file : files.filter(Files::isRegularFile).toList()) {
        if (Files.readString(file, StandardCharsets.ISO_8859_1).contains(text)) {
          found.add(file);
        }
      }
    }
    return found;
  }

  @Test
  void wrongUsageHasStatusTwo() throws Exception {
    try (InletProcess inlet = new InletProcess(Map.of(), "sql", "--output", "xml")) {
      inlet.assertExit(2);
      assertThat(inlet.out()).isEmpty();
    }
  }

  @Test
  void namesABrokerThatCannotBeReached() throws Exception {
    // A port of this test's own, on which nothing answers.
    try (ServerSocket mute = new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
        TestSession inlet = new TestSession()) {
      String url = "pulsar://127.0.0.1:" + mute.getLocalPort();
      assertThat(
              inlet.failure(
                  "SELECT * FROM STREAM read_pulsar(serviceUrl => '" + url + "', topic => 't')"))
          .hasMessageContainingAll("SOURCE_UNREACHABLE", url);
    }
  }

  @Test
  @Tag("heavy")
  void theDemoLeavesNoProcessBehind() throws Exception {
    try (InletProcess inlet = new InletProcess(Map.of(), "demo")) {
      await().atMost(Duration.ofMinutes(2)).until(() -> inlet.out().contains("customer"));
      List<ProcessHandle> children = inlet.process.descendants().toList();
      inlet.assertExit(0);
      assertThat(inlet.out()).contains("revenue");
      assertThat(children).isNotEmpty().noneMatch(ProcessHandle::isAlive);
    }
  }
}

package dev.inlet.it.support;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** A sandbox process. It ends with the test JVM, which holds its standard input. */
public final class Sandbox implements AutoCloseable {
  public static final Path PROJECT = Path.of("").toAbsolutePath().getParent();

  /** The version of an older broker to run, once {@code sandbox/old-broker} is built for it. */
  private static final String OLD_BROKER = System.getProperty("broker", "");

  /** Pulsar 2.10 has topic policies off, and no request to trim a topic. */
  private static final List<String> OLD_BROKER_SETTINGS =
      List.of(
          "--set=systemTopicEnabled=true",
          "--set=topicLevelPoliciesEnabled=true",
          "--set=retentionCheckIntervalInSeconds=1");

  /**
   * No topic vanishes while the tests run, unless its namespace asks for quick sweeps. With
   * transactions on, a sweep of many old topics can stall the broker's loading of new ones.
   */
  private static final List<String> SWEEPS =
      List.of(
          "--set=brokerDeleteInactiveTopicsFrequencySeconds=1",
          "--set=brokerDeleteInactiveTopicsMaxInactiveDurationSeconds=86400");

  private static Sandbox shared;

  private final Path folder;
  private final List<String> arguments;
  private Process process;
  private JsonNode addresses;

  public Sandbox(String... arguments) {
    folder = scratch("sandbox");
    this.arguments = new ArrayList<>(List.of(arguments));
    start();
    for (String service : List.of("pulsar", "admin", "mns")) {
      if (addresses.has(service + "Url")
          && this.arguments.stream().noneMatch(each -> each.startsWith("--" + service + "-port"))) {
        this.arguments.add(
            "--" + service + "-port=" + URI.create(address(service + "Url")).getPort());
      }
    }
  }

  /** The one sandbox that tests share. Its retention is Pulsar's default, which is zero. */
  public static synchronized Sandbox shared() {
    if (shared == null) {
      shared = new Sandbox("--traffic", "--set=transactionCoordinatorEnabled=true");
    }
    return shared;
  }

  public static boolean hasOldBroker() {
    return !OLD_BROKER.isEmpty();
  }

  /** Returns a new folder under the build's own, where it stays for a look after a failure. */
  public static Path scratch(String name) {
    try {
      return Files.createTempDirectory(
          Files.createDirectories(Path.of("target", "scratch").toAbsolutePath()), name);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Starts it, or starts it again with the same data and ports. */
  public void start() {
    try {
      List<String> command =
          new ArrayList<>(
              List.of(Path.of(System.getProperty("java.home"), "bin", "java").toString()));
      if (!OLD_BROKER.isEmpty()) {
        command.add("@" + PROJECT.resolve("sandbox/old-broker/jvm.options"));
      }
      command.addAll(
          List.of(
              "-Xmx1g",
              "-XX:TieredStopAtLevel=1",
              "-XX:+UnlockDiagnosticVMOptions",
              "-XX:-BytecodeVerificationRemote",
              "dev.inlet.sandbox.SandboxMain",
              "--dir=" + folder));
      command.addAll(SWEEPS);
      if (!OLD_BROKER.isEmpty()) {
        command.addAll(OLD_BROKER_SETTINGS);
      }
      command.addAll(arguments);
      ProcessBuilder builder =
          new ProcessBuilder(command).redirectError(ProcessBuilder.Redirect.INHERIT);
      builder.environment().put("CLASSPATH", classPath());
      process = builder.start();
      String ready = process.inputReader(UTF_8).readLine();
      assertThat(ready).as("the sandbox's ready line").isNotNull();
      addresses = new ObjectMapper().readTree(ready);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static String classPath() throws IOException {
    Path target = PROJECT.resolve("sandbox/target");
    Path jar = target.resolve("inlet-sandbox.jar");
    if (OLD_BROKER.isEmpty()) {
      return jar + ":" + Files.readString(target.resolve("classpath.txt"));
    }
    Path old = PROJECT.resolve("sandbox/old-broker/target").resolve(OLD_BROKER);
    return old.resolve("classes")
        + ":"
        + jar
        + ":"
        + Files.readString(old.resolve("classpath.txt"));
  }

  public String address(String name) {
    return addresses.required(name).asText();
  }

  public void kill() {
    process.destroyForcibly().onExit().join();
  }

  @Override
  public void close() {
    kill();
  }
}

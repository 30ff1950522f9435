package dev.inlet.it.support;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.BindException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;

/** Runs the other programs that heavy tests need. The README says how to install them. */
public final class Programs {
  private Programs() {}

  /** Runs a command to its successful end, and returns all that it printed. */
  public static String run(ProcessBuilder command) throws Exception {
    Path output = Sandbox.scratch("program").resolve("output");
    Process process = command.redirectErrorStream(true).redirectOutput(output.toFile()).start();
    try {
      process.getOutputStream().close();
      assertThat(process.waitFor(6, TimeUnit.MINUTES))
          .as("%s ended; see %s", command.command().get(0), output)
          .isTrue();
      assertThat(process.exitValue()).as(Files.readString(output)).isZero();
      return Files.readString(output);
    } finally {
      process.destroyForcibly();
    }
  }

  public static String run(String... command) throws Exception {
    return run(new ProcessBuilder(command));
  }

  /** Starts a server, which ends with the tests at the latest. */
  public static Process start(ProcessBuilder command, Path output) throws IOException {
    Process process = command.redirectErrorStream(true).redirectOutput(output.toFile()).start();
    Runtime.getRuntime().addShutdownHook(new Thread(process::destroyForcibly));
    return process;
  }

  /**
   * Returns one below those that the system hands out, so it stays free while its server restarts.
   */
  public static int freePort() {
    while (true) {
      int port = ThreadLocalRandom.current().nextInt(10_000, 32_000);
      try (ServerSocket probe = new ServerSocket(port, 1, InetAddress.getLoopbackAddress())) {
        return probe.getLocalPort();
      } catch (BindException taken) {
        // Another is tried.
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
  }

  public static String get(String url) throws IOException {
    try (InputStream in = URI.create(url).toURL().openStream()) {
      return new String(in.readAllBytes(), UTF_8);
    }
  }

  public static JsonNode getJson(String url) throws IOException {
    return new ObjectMapper().readTree(get(url));
  }

  /** Returns the ids of the jobs that the Flink at this URL has not ended. */
  public static List<String> liveJobs(String flink) throws IOException {
    List<String> ids = new ArrayList<>();
    for (JsonNode job : getJson(flink + "/jobs").path("jobs")) {
      if (!List.of("FINISHED", "CANCELED", "FAILED").contains(job.path("status").asText())) {
        ids.add(job.path("id").asText());
      }
    }
    return ids;
  }
}

package dev.inlet.app;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.inlet.errors.ErrorCode;
import dev.inlet.errors.InletException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.apache.flink.util.FileUtils;

/** The sandbox, in a process of its own. It stops when this one does, however that ends. */
final class SandboxProcess implements AutoCloseable {

  private final Path folder;
  private final Process process;
  private final JsonNode addresses;

  private SandboxProcess(Path folder, Process process, JsonNode addresses) {
    this.folder = folder;
    this.process = process;
    this.addresses = addresses;
  }

  /**
   * Starts a sandbox with sample traffic in a new temporary folder, and waits until it is ready.
   */
  static SandboxProcess start(List<String> arguments) throws IOException {
    return start("INLET_SANDBOX_CLASSPATH", "dev.inlet.sandbox.SandboxMain", arguments);
  }

  /** Does the same for a Kafka broker. */
  static SandboxProcess startKafka(int port) throws IOException {
    return start(
        "INLET_KAFKA_CLASSPATH",
        "dev.inlet.sandbox.kafka.KafkaMain",
        List.of("--kafka-port=" + port));
  }

  /** The launcher sets the variable, since a broker is never on Inlet's own class path. */
  private static SandboxProcess start(
      String classPathVariable, String mainClass, List<String> arguments) throws IOException {
    String classPath = System.getenv(classPathVariable);
    if (classPath == null) {
      throw new InletException(
          ErrorCode.SANDBOX_FAILED,
          "The sandbox is not installed.",
          classPathVariable.contains("KAFKA")
              ? "Kafka's broker is in no archive. Run ./inlet sandbox from a checkout, which builds"
                  + " it."
              : "In a checkout, mvn package -DskipTests -Psandbox-archive writes its archive to"
                  + " sandbox/target. Unpack that beside bin/, or run ./inlet in the checkout.");
    }
    Path folder = Files.createTempDirectory("inlet-sandbox-");
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.addAll(
        List.of(
            "-Xmx1g",
            "-XX:TieredStopAtLevel=1",
            "--enable-native-access=ALL-UNNAMED",
            "-Dsun.misc.unsafe.memory.access=allow",
            mainClass));
    command.addAll(List.of("--dir", folder.resolve("servers").toString(), "--traffic"));
    command.addAll(arguments);
    Path errors = folder.resolve("errors.txt");
    ProcessBuilder builder = new ProcessBuilder(command).redirectError(errors.toFile());
    builder.environment().put("CLASSPATH", classPath);
    Process process = builder.start();
    String ready = process.inputReader(UTF_8).readLine();
    SandboxProcess sandbox =
        new SandboxProcess(
            folder, process, new ObjectMapper().readTree(requireNonNullElse(ready, "{}")));
    if (ready == null) {
      String why = Files.readString(errors).strip();
      sandbox.close();
      throw new InletException(
          ErrorCode.SANDBOX_FAILED,
          "The sandbox did not start. " + why,
          "If a port is in use, choose another.");
    }
    Runtime.getRuntime().addShutdownHook(new Thread(sandbox::close));
    return sandbox;
  }

  /** Returns a field of the JSON line that the sandbox printed when it became ready. */
  String address(String name) {
    return addresses.required(name).asText();
  }

  /** Returns a folder that is deleted with the sandbox. */
  Path scratch(String name) {
    return folder.resolve(name);
  }

  CompletableFuture<Process> onExit() {
    return process.onExit();
  }

  @Override
  public synchronized void close() {
    // Its data is thrown away, so there is nothing to stop gracefully for.
    process.destroyForcibly().onExit().join();
    FileUtils.deleteDirectoryQuietly(folder.toFile());
  }
}

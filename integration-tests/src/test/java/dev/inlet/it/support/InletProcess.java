package dev.inlet.it.support;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A run of {@code ./inlet}, as a user would start it. */
public final class InletProcess implements AutoCloseable {
  public final Process process;

  private final Path folder = Sandbox.scratch("process");

  public InletProcess(Map<String, String> environment, String... arguments) throws IOException {
    List<String> command = new ArrayList<>(List.of(Sandbox.PROJECT.resolve("inlet").toString()));
    command.addAll(List.of(arguments));
    ProcessBuilder builder =
        new ProcessBuilder(command)
            .directory(folder.toFile())
            .redirectOutput(folder.resolve("out").toFile())
            .redirectError(folder.resolve("err").toFile());
    builder.environment().put("INLET_LOG_DIR", logs().toString());
    builder
        .environment()
        .put(
            "INLET_JAVA_OPTS",
            "-XX:TieredStopAtLevel=1 -XX:+UnlockDiagnosticVMOptions -XX:-BytecodeVerificationRemote"
                + " -Djava.io.tmpdir="
                + folder);
    builder.environment().putAll(environment);
    process = builder.start();
  }

  public static InletProcess sql(Path warehouse, String sql, String... more) throws IOException {
    return new InletProcess(
        Map.of(),
        Stream.concat(
                Stream.of("sql", "--warehouse", warehouse.toString(), "-e", sql), Stream.of(more))
            .toArray(String[]::new));
  }

  /** Waits for a line on standard error, and returns the pattern's first group in it. */
  public String awaitNotice(String pattern) throws IOException {
    Pattern wanted = Pattern.compile(pattern);
    await()
        .atMost(Duration.ofMinutes(2))
        .failFast(
            () -> assertThat(process.isAlive() || wanted.matcher(err()).find()).as(err()).isTrue())
        .until(() -> wanted.matcher(err()).find());
    return wanted.matcher(err()).results().findFirst().orElseThrow().group(1);
  }

  /** Sends a signal, such as STOP. */
  public void signal(String name) throws Exception {
    assertThat(new ProcessBuilder("kill", "-" + name, "" + process.pid()).start().waitFor())
        .isZero();
  }

  public Path logs() {
    return folder.resolve("logs");
  }

  public String out() throws IOException {
    return Files.readString(folder.resolve("out"));
  }

  public String err() throws IOException {
    return Files.readString(folder.resolve("err"));
  }

  public void assertExit(int status) throws Exception {
    assertThat(process.waitFor(3, TimeUnit.MINUTES)).as("ended").isTrue();
    assertThat(process.exitValue()).as(err()).isEqualTo(status);
  }

  /** Asks it to stop. A build may run with SIGINT ignored, and Inlet takes SIGTERM the same way. */
  public void interrupt() {
    process.toHandle().destroy();
  }

  /** Ends it as {@code kill -9} does, and checks that it had not ended by itself. */
  public void kill() throws Exception {
    process.destroyForcibly();
    assertExit(128 + 9);
  }

  @Override
  public void close() {
    process.destroyForcibly();
  }
}

package dev.inlet.it.fault;

import static org.assertj.core.api.Assertions.assertThat;

import dev.inlet.it.support.Sandbox;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;

/** The {@code inlet sql} command in a JVM that is tuned to start cheaply. */
final class InletJvm {
  private static final Path ARCHIVE = Sandbox.scratch("classes").resolve("inlet.jsa");

  private InletJvm() {}

  /** Runs a statement to its end, and has later JVMs map the classes that it loaded. */
  static void archiveClassesOf(Path warehouse, String sql) throws Exception {
    Path output = Sandbox.scratch("process").resolve("output");
    Process process = start(command(warehouse, sql, "-XX:ArchiveClassesAtExit=" + ARCHIVE), output);
    assertThat(process.waitFor(5, TimeUnit.MINUTES)).isTrue();
    assertThat(process.exitValue()).as(Files.readString(output)).isZero();
  }

  static List<String> command(Path warehouse, String sql, String... options) throws IOException {
    Path app = Sandbox.PROJECT.resolve("app/target");
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.addAll(List.of(options));
    if (Files.exists(ARCHIVE) && command.stream().noneMatch(each -> each.contains("AtExit"))) {
      command.add("-XX:SharedArchiveFile=" + ARCHIVE);
    }
    command.addAll(
        List.of(
            "-XX:TieredStopAtLevel=1",
            "-XX:+UseSerialGC",
            "-Xms400m",
            "-XX:MetaspaceSize=256m",
            "-XX:+UnlockDiagnosticVMOptions",
            "-XX:-BytecodeVerificationRemote",
            "-Djava.io.tmpdir=" + Sandbox.scratch("temporary"),
            "-cp",
            app.resolve("inlet-app.jar") + ":" + Files.readString(app.resolve("classpath.txt")),
            "dev.inlet.app.Inlet",
            "sql",
            "--warehouse=" + warehouse,
            "-e",
            sql));
    return command;
  }

  /** Starts a command, with its output in a file and Inlet's log beside that. */
  static Process start(List<String> command, Path output) throws IOException {
    ProcessBuilder builder =
        new ProcessBuilder(command).redirectErrorStream(true).redirectOutput(output.toFile());
    builder.environment().put("INLET_LOG_DIR", output.getParent().toString());
    return builder.start();
  }
}

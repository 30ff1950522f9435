package dev.inlet.benchmarks;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;

/** A child process whose output lines, CPU time and memory are monitored. */
final class ChildProcess implements AutoCloseable {
  static final Duration PATIENCE = Duration.ofMinutes(5);
  private static final int LINES_IN_AN_ERROR = 40;

  record Line(String text, long nanos) {}

  /** Seconds since the process began, and the CPU seconds that it has used. */
  record Moment(double seconds, double cpuSeconds) {}

  private final long startedAt = System.nanoTime();
  private final Process process;
  private final BlockingQueue<Line> lines = new LinkedBlockingQueue<>();
  private final Deque<String> passed = new ArrayDeque<>();
  private final Thread listener = new Thread(this::listen, "child-output");
  private final Thread reaper = new Thread(this::kill, "child-reaper");

  ChildProcess(ProcessBuilder command) throws IOException {
    process = command.redirectErrorStream(true).start();
    Runtime.getRuntime().addShutdownHook(reaper);
    listener.setDaemon(true);
    listener.start();
  }

  private void listen() {
    try {
      process
          .inputReader(UTF_8)
          .lines()
          .forEach(text -> lines.add(new Line(text, System.nanoTime())));
    } catch (UncheckedIOException ignored) {
      // Killing the process closes its output.
    }
  }

  /** Returns the next line that starts with the prefix. */
  Line await(String prefix) throws InterruptedException {
    long deadline = System.nanoTime() + PATIENCE.toNanos();
    while (System.nanoTime() - deadline < 0 && (listener.isAlive() || !lines.isEmpty())) {
      Line line = lines.poll(100, TimeUnit.MILLISECONDS);
      if (line != null && line.text().startsWith(prefix)) {
        return line;
      } else if (line != null && passed.add(line.text()) && passed.size() > LINES_IN_AN_ERROR) {
        passed.remove();
      }
    }
    throw new IllegalStateException(
        "No line began with '" + prefix + "'. The last were:\n" + String.join("\n", passed));
  }

  /** Returns the seconds from its start to such a line. */
  double secondsUntil(String prefix) throws InterruptedException {
    return (await(prefix).nanos() - startedAt) / 1e9;
  }

  void type(String line) throws IOException {
    process.getOutputStream().write((line + "\n").getBytes(UTF_8));
    process.getOutputStream().flush();
  }

  Moment now() {
    return new Moment(
        (System.nanoTime() - startedAt) / 1e9,
        process.info().totalCpuDuration().orElseThrow().toNanos() / 1e9);
  }

  /** Returns the process's peak resident memory. It works only on Linux. */
  double peakMegabytes() throws IOException {
    return Files.readAllLines(Path.of("/proc", Long.toString(process.pid()), "status")).stream()
        .filter(line -> line.startsWith("VmHWM:"))
        .mapToDouble(line -> Long.parseLong(line.replaceAll("\\D", "")) / 1024.0)
        .sum();
  }

  /** Closes the process's input, and waits for it to end by itself. */
  void finish() throws IOException, InterruptedException {
    process.getOutputStream().close();
    if (!process.waitFor(PATIENCE.toSeconds(), TimeUnit.SECONDS) || process.exitValue() != 0) {
      throw new IllegalStateException("The process did not end well: " + lines);
    }
  }

  private void kill() {
    process.destroyForcibly().onExit().join();
  }

  @Override
  public void close() {
    kill();
    Runtime.getRuntime().removeShutdownHook(reaper);
  }
}

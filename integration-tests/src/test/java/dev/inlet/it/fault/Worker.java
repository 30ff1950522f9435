package dev.inlet.it.fault;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.inlet.app.Inlet;
import dev.inlet.errors.ErrorCode;
import dev.inlet.errors.InletException;
import dev.inlet.it.support.Programs;
import dev.inlet.it.support.Sandbox;
import dev.inlet.session.InletServer;
import dev.inlet.session.InletSession;
import dev.inlet.session.PipelineRun;
import dev.inlet.session.SessionListener;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.flink.api.common.time.Deadline;

/**
 * A process with Inlet's Java API, which runs many statements at once so that one start takes many
 * faults.
 */
final class Worker implements AutoCloseable {
  static final String SUCCEEDED = "SUCCEEDED";
  static final String DIED = "DIED";
  private static final Pattern DATASET_ERROR =
      Pattern.compile("(?s)^Error in \\S+ \\[(\\w+)] (.*)");

  /** The code is an error's, or one of the two above. */
  record Outcome(String code, String message) {}

  final Process process;
  final Path log = Sandbox.scratch("worker").resolve("errors");
  private final Map<String, CompletableFuture<Outcome>> running = new ConcurrentHashMap<>();

  /** Classes in {@code overrides}, if that is not empty, replace Inlet's own. */
  Worker(FaultyDisk disk, String overrides) throws IOException {
    List<String> command =
        new ArrayList<>(
            InletJvm.command(disk.root, "", "-Dinlet.log.file=" + log.resolveSibling("log")));
    int main = command.indexOf(Inlet.class.getName());
    command.set(
        main - 1,
        (overrides.isEmpty() ? "" : overrides + ":")
            + command.get(main - 1).strip()
            + ":"
            + Path.of("target/test-classes").toAbsolutePath());
    command.subList(main, command.size()).clear();
    command.add(Worker.class.getName());
    process = new ProcessBuilder(disk.preloadedIn(command)).redirectError(log.toFile()).start();
    new Thread(this::readOutcomes, "worker-outcomes").start();
  }

  private void readOutcomes() {
    try (Stream<String> lines = process.inputReader(UTF_8).lines()) {
      lines
          .map(line -> line.split("\t", 3))
          .filter(parts -> parts.length == 3)
          .forEach(parts -> running.get(parts[0]).complete(new Outcome(parts[1], parts[2])));
    } catch (UncheckedIOException killed) {
      // The statements end below.
    }
    process.onExit().join();
    running.values().forEach(outcome -> outcome.complete(new Outcome(DIED, "")));
  }

  /**
   * Runs a script, or {@code PIPELINE path}, and interrupts it after {@code limit}, as Ctrl-C
   * would.
   */
  Outcome run(Path warehouse, String script, Duration limit) throws Exception {
    String id = UUID.randomUUID().toString();
    running.put(id, new CompletableFuture<>());
    try {
      synchronized (this) {
        process
            .getOutputStream()
            .write(
                "%s\t%s\t%d\t%s\n"
                    .formatted(id, warehouse, limit.toMillis(), script.replace('\n', ' '))
                    .getBytes(UTF_8));
        process.getOutputStream().flush();
      }
      return process.isAlive()
          ? running.get(id).get(limit.toSeconds() + 240, TimeUnit.SECONDS)
          : new Outcome(DIED, "");
    } catch (IOException brokenPipe) {
      return new Outcome(DIED, "");
    } catch (TimeoutException hung) {
      Files.writeString(
          log.resolveSibling("threads"),
          Programs.run(
              new ProcessBuilder(
                  Path.of(System.getProperty("java.home"), "bin", "jstack").toString(),
                  "" + process.pid())));
      throw new AssertionError(script + " hangs; see " + log.getParent(), hung);
    } finally {
      running.remove(id);
    }
  }

  void signal(String name) throws Exception {
    Programs.run(new ProcessBuilder("kill", "-" + name, "" + process.pid()));
  }

  boolean isFrozen() throws IOException {
    return Files.readString(Path.of("/proc", "" + process.pid(), "status")).contains("(stopped)");
  }

  @Override
  public void close() {
    process.destroyForcibly().onExit().join();
  }

  public static void main(String[] arguments) throws IOException {
    Map<String, InletServer> servers = new ConcurrentHashMap<>();
    new BufferedReader(new InputStreamReader(System.in, UTF_8))
        .lines()
        .map(line -> line.split("\t", 4))
        .forEach(
            request ->
                new Thread(
                        () -> {
                          Outcome outcome = new Outcome(SUCCEEDED, "");
                          try {
                            execute(
                                servers.computeIfAbsent(
                                    request[1], warehouse -> InletSession.on(warehouse).serve()),
                                request[3],
                                Deadline.fromNow(Duration.ofMillis(Long.parseLong(request[2]))));
                          } catch (InletException e) {
                            outcome = new Outcome(e.code().name(), e.problem() + " " + e.remedy());
                          } catch (RuntimeException e) {
                            e.printStackTrace();
                            outcome = new Outcome(ErrorCode.INTERNAL_ERROR.name(), e.toString());
                          }
                          System.out.println(
                              request[0]
                                  + "\t"
                                  + outcome.code()
                                  + "\t"
                                  + outcome.message().replace('\n', ' '));
                        })
                    .start());
    Runtime.getRuntime().halt(0);
  }

  private static void execute(InletServer server, String script, Deadline deadline) {
    try (InletSession session =
        server.openSession(
            Map.of("execution.checkpointing.interval", "500ms", "inlet.dialect", "databricks"))) {
      if (script.startsWith("PIPELINE ")) {
        runPipeline(session, Path.of(script.substring("PIPELINE ".length())));
        return;
      }
      SessionListener limited =
          new SessionListener() {
            @Override
            public boolean isCancelled() {
              return deadline.isOverdue();
            }
          };
      session.split(script, 1).forEach(statement -> session.execute(statement, limited).close());
    }
  }

  /** Fails with an internal error if a dataset had one, and otherwise with the first error. */
  private static void runPipeline(InletSession session, Path path) {
    Queue<String> notices = new ConcurrentLinkedQueue<>();
    SessionListener listener =
        new SessionListener() {
          @Override
          public void onNotice(String text) {
            notices.add(text);
          }
        };
    if (!session.run(PipelineRun.of(path, PipelineRun.Mode.ONCE), listener).succeeded()) {
      MatchResult error =
          notices.stream()
              .flatMap(notice -> DATASET_ERROR.matcher(notice).results())
              .min(Comparator.comparing(found -> !found.group(1).equals("INTERNAL_ERROR")))
              .orElseThrow();
      throw new InletException(ErrorCode.valueOf(error.group(1)), error.group(2), "");
    }
  }
}

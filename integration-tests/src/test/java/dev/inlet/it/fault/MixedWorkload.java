package dev.inlet.it.fault;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.inlet.errors.Causes;
import dev.inlet.it.fault.MixedSources.Source;
import dev.inlet.it.support.Sandbox;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentSkipListMap;
import org.apache.flink.util.function.ThrowingRunnable;

/**
 * Keeps a worker busy with all that an operator does to the pipeline, while producers write and a
 * reader looks on.
 */
final class MixedWorkload implements AutoCloseable {
  private static final List<String> OTHER_TABLES =
      List.of("orders", "windows", "totals", "versions", "copies");
  private static final String REPLAY =
      "UPDATE events_quarantine SET payload = CAST(replace(replace(CAST(payload AS"
          + " STRING), '\"?', ''), '?\"', '') AS BINARY) WHERE CAST(payload AS STRING)"
          + " LIKE '%?%'; REPLAY QUARANTINE events";
  private static final Duration NO_LIMIT = Duration.ofMinutes(5);

  /** The tasks that take the table {@code events}, which come in turn, and the others. */
  private static final List<Task> ON_EVENTS =
      List.of(
          Task.CONTINUOUS,
          Task.DELETE,
          Task.VACUUM,
          Task.REFRESH,
          Task.REPLAY,
          Task.DELETE,
          Task.VACUUM,
          Task.REDEPLOY);

  private static final List<Task> ELSEWHERE =
      List.of(
          Task.REFRESH,
          Task.REFRESH,
          Task.REFRESH,
          Task.CONTINUOUS,
          Task.CONTINUOUS,
          Task.FULL,
          Task.VIEW);

  enum Task {
    REFRESH,
    CONTINUOUS,
    FULL,
    VIEW,
    REDEPLOY,
    REPLAY,
    DELETE,
    VACUUM
  }

  final FaultyDisk disk = new FaultyDisk();
  final Path warehouse = disk.root.resolve("warehouse");
  final MixedSources sources;
  final MixedLedger ledger;

  /** How often each kind of task ended with each code, and an example of each error. */
  final Map<String, Integer> outcomes = new ConcurrentSkipListMap<>();

  final Map<String, String> examples = new ConcurrentSkipListMap<>();

  /** The tasks under way, by the dataset that each has taken. */
  final Map<String, Task> busy = new ConcurrentHashMap<>();

  volatile Worker worker;

  private final Path pipeline = Sandbox.scratch("pipeline").resolve("mixed.sql");
  private final String overrides;
  private final Random random;
  private final List<CompletableFuture<?>> loops = new ArrayList<>();
  private volatile boolean running;
  private int version;
  private int turn;

  MixedWorkload(long seed, String overrides) throws Exception {
    this.overrides = overrides;
    random = new Random(seed);
    sources = new MixedSources(seed);
    ledger = new MixedLedger(warehouse, sources);
    InletJvm.archiveClassesOf(
        Sandbox.scratch("warm"),
        "CREATE STREAMING TABLE t AS SELECT k, count(*) AS n FROM STREAM read_files('%s', schema => 'k INT') GROUP BY k"
            .formatted(Files.writeString(Sandbox.scratch("warm").resolve("k.json"), "{\"k\":1}")));
    worker = new Worker(disk, overrides);
    // Enough to close the first windows.
    for (int i = 0; i < 20; i++) {
      sources.publish(false);
    }
    succeed(redeploy());
    sources.publish(true);
  }

  private String redeploy() throws IOException {
    String schema = "schema => 'id BIGINT, k INT, v INT'";
    Files.writeString(
        pipeline,
        Files.readString(Path.of("src/test/resources/mixed-pipeline.sql"))
            .replace("@{version}", "" + ++version)
            .replace("@{pulsar}", sources.read(Source.PULSAR, "schema => 'auto'"))
            .replace("@{kafka}", sources.read(Source.KAFKA, schema))
            .replace("@{mns}", sources.read(Source.MNS, schema))
            .replace("@{files}", sources.read(Source.FILES, schema))
            .replace(
                "@{times}", sources.read(Source.KAFKA, "schema => 'id BIGINT, ts TIMESTAMP'")));
    return "PIPELINE " + pipeline;
  }

  private void succeed(String script) throws Exception {
    Worker.Outcome outcome = worker.run(warehouse, script, NO_LIMIT);
    assertThat(outcome.code())
        .as("%s: %s; see %s", script, outcome.message(), worker.log)
        .isEqualTo(Worker.SUCCEEDED);
  }

  /** Starts another worker in the place of one that has died. */
  void replaceWorker() throws IOException {
    worker.close();
    worker = new Worker(disk, overrides);
  }

  void start() {
    running = true;
    repeat(Duration.ofMillis(700), () -> sources.publish(true));
    repeat(Duration.ofSeconds(4), this::lookOn);
    repeat(Duration.ofMillis(100), () -> run(ON_EVENTS.get(turn++ % ON_EVENTS.size()), "events"));
    for (int i = 0; i < 2; i++) {
      repeat(Duration.ofMillis(200), this::runElsewhere);
    }
  }

  private void repeat(Duration pause, ThrowingRunnable<Exception> step) {
    loops.add(
        CompletableFuture.runAsync(
            ThrowingRunnable.unchecked(
                () -> {
                  while (running) {
                    step.run();
                    Thread.sleep(pause.toMillis());
                  }
                }),
            work -> new Thread(work).start()));
  }

  /** VACUUM takes files from under a reader, as its manual says. */
  private void lookOn() {
    try {
      ledger.checkWhileRunning();
      count("a reader SUCCEEDED");
    } catch (IOException | RuntimeException vacuumed) {
      count("a reader FAILED");
      examples.put("a reader FAILED", Causes.rootMessage(vacuumed));
    }
  }

  void throwIfFailed() {
    loops.stream().filter(CompletableFuture::isDone).forEach(CompletableFuture::join);
  }

  private void runElsewhere() throws Exception {
    Task task = ELSEWHERE.get(random.nextInt(ELSEWHERE.size()));
    run(
        task,
        switch (task) {
          case FULL -> "totals";
          case VIEW -> "report";
          default -> OTHER_TABLES.get(random.nextInt(OTHER_TABLES.size()));
        });
  }

  private void run(Task task, String table) throws Exception {
    if (busy.putIfAbsent(table, task) != null) {
      return;
    }
    try {
      List<Long> doomed =
          task == Task.DELETE
              ? ledger.seenIn("events").stream()
                  .filter(id -> random.nextInt(100) == 0)
                  .limit(5)
                  .toList()
              : List.of();
      ledger.condemned.addAll(doomed);
      String script =
          switch (task) {
            case REFRESH -> "REFRESH STREAMING TABLE " + table;
            case CONTINUOUS, FULL -> "REFRESH STREAMING TABLE " + table + " " + task;
            case VIEW -> "REFRESH MATERIALIZED VIEW report";
            case REDEPLOY -> redeploy();
            case REPLAY -> REPLAY;
            case DELETE ->
                doomed.stream()
                    .map(id -> ", " + id)
                    .collect(joining("", "DELETE FROM events WHERE id IN (0", ")"));
            case VACUUM -> "VACUUM events";
          };
      Worker.Outcome outcome =
          worker.run(
              warehouse,
              script,
              task == Task.CONTINUOUS ? Duration.ofSeconds(6 + random.nextInt(10)) : NO_LIMIT);
      if (outcome.code().equals(Worker.SUCCEEDED)) {
        ledger.erased.addAll(doomed);
      }
      count(task + " " + outcome.code());
      if (!outcome.message().isEmpty()) {
        examples.put(
            outcome.code()
                + " "
                + outcome
                    .message()
                    .replaceAll("[^ ]*[\\d/][^ ]*", "_")
                    .replaceAll("events|" + String.join("|", OTHER_TABLES), "_"),
            task + " of " + table + ": " + outcome.message() + " See " + worker.log.getParent());
      }
    } finally {
      busy.remove(table);
    }
  }

  private void count(String outcome) {
    outcomes.merge(outcome, 1, Integer::sum);
  }

  /**
   * Ends the work, brings every dataset up to date with a replay and plain refreshes, and checks
   * all rows.
   */
  void settle() throws Exception {
    running = false;
    sources.proxies.values().forEach(LoopbackProxy::mend);
    loops.forEach(CompletableFuture::join);
    loops.clear();
    // A killed run's messages come back after the queue's visibility timeout.
    await()
        .atMost(Duration.ofMinutes(3))
        .pollDelay(Duration.ZERO)
        .until(
            () -> {
              succeed("REFRESH STREAMING TABLE events");
              return sources.queue.count("visible") + sources.queue.count("invisible") == 0;
            });
    succeed(REPLAY);
    succeed(
        OTHER_TABLES.stream()
            .collect(
                joining(
                    "; REFRESH STREAMING TABLE ",
                    "REFRESH STREAMING TABLE ",
                    "; REFRESH MATERIALIZED VIEW report")));
    ledger.checkAtRest();
  }

  @Override
  public void close() throws Exception {
    running = false;
    worker.close();
    sources.close();
  }
}

package dev.inlet.benchmarks;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.inlet.benchmarks.ChildProcess.Moment;
import dev.inlet.benchmarks.Measurements.Measure;
import dev.inlet.benchmarks.Measurements.Row;
import dev.inlet.benchmarks.Servers.Backlog;
import dev.inlet.benchmarks.tally.Total;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** Benchmarks loading streaming tables, timed from process start to the commit of the last row. */
record Tables(BenchmarkContext bench) {
  private static final Duration IDLE_TIME = Duration.ofSeconds(30);
  static final int MANY = 200;

  static Row rowOf(int tables) {
    return new Row("Continuous tables: " + tables, BenchmarkContext.INLET);
  }

  void many() throws Exception {
    continuous(MANY, 1000, bench.programs().withHeap("2g"));
  }

  void continuous() throws Exception {
    for (int tables : List.of(1, 20)) {
      continuous(tables, bench.messages() / tables, bench.programs());
    }
  }

  private void continuous(int tables, long rowsEach, Programs programs) throws Exception {
    Path warehouse = bench.programs().newFolder();
    List<String> topics = new ArrayList<>();
    try (ChildProcess inlet = bench.programs().inletSql(warehouse)) {
      for (int table = 0; table < tables; table++) {
        topics.add(bench.servers().newTopic(1));
        inlet.type(
            "CREATE STREAMING TABLE t%d SCHEDULE CONTINUOUS AS SELECT * FROM %s;"
                .formatted(table, bench.readPulsar(topics.get(table), true)));
      }
      inlet.finish();
    }
    for (String topic : topics) {
      bench.servers().publish(topic, Backlog.json(rowsEach, 1));
    }
    try (ChildProcess server = programs.inlet("serve", warehouse, List.of("--port", "0"))) {
      for (int table = 0; table < tables; table++) {
        Path snapshots = snapshotsOf(warehouse, table);
        BenchmarkContext.await(
            "the last commit", () -> latest(snapshots, "totalRecordCount") >= rowsEach);
      }
      Moment loaded = server.now();
      // The readers slow down after a while, and the compiler works off its queue.
      Thread.sleep(IDLE_TIME.toMillis());
      long snapshots = snapshots(warehouse, tables);
      Moment settled = server.now();
      Thread.sleep(IDLE_TIME.toMillis());
      double idle =
          100 * (server.now().cpuSeconds() - settled.cpuSeconds()) / IDLE_TIME.toSeconds();
      Map<Measure, Double> measured = new EnumMap<>(measures(server, loaded, rowsEach * tables));
      measured.put(Measure.IDLE_CPU, idle);
      measured.put(Measure.SNAPSHOTS, (double) snapshots(warehouse, tables) - snapshots);
      bench.figures().add(rowOf(tables), measured);
    }
    verify(warehouse, tables, rowsEach);
  }

  private static Map<Measure, Double> measures(ChildProcess inlet, Moment end, long rows)
      throws IOException {
    return Map.of(
        Measure.RATE,
        rows / end.seconds(),
        Measure.CPU,
        end.cpuSeconds() * 1e6 / rows,
        Measure.MEMORY,
        inlet.peakMegabytes(),
        Measure.SECONDS,
        end.seconds());
  }

  private static Path snapshotsOf(Path warehouse, int table) {
    return warehouse.resolve("default_database.db/t" + table + "/snapshot");
  }

  private static long snapshots(Path warehouse, int tables) throws IOException {
    long all = 0;
    for (int table = 0; table < tables; table++) {
      all += latest(snapshotsOf(warehouse, table), "id");
    }
    return all;
  }

  private static long latest(Path snapshots, String field) throws IOException {
    // Paimon rewrites this hint in place, so it is empty for a moment.
    Path hint = snapshots.resolve("LATEST");
    String latest = Files.exists(hint) ? Files.readString(hint) : "";
    return latest.isEmpty()
        ? 0
        : new ObjectMapper()
            .readTree(snapshots.resolve("snapshot-" + latest).toFile())
            .required(field)
            .asLong();
  }

  private void verify(Path warehouse, int tables, long rowsEach) throws Exception {
    verify(
        warehouse,
        IntStream.range(0, tables).mapToObj(table -> "t" + table).toList(),
        rowsEach,
        rowsEach);
  }

  /** Checks that each relation has exactly the last {@code rows} of the first {@code orders}. */
  void verify(Path warehouse, List<String> relations, long orders, long rows) throws Exception {
    try (ChildProcess inlet = bench.programs().inletSql(warehouse, Selection.DECLARE_TALLY)) {
      for (String relation : relations) {
        scan(inlet, relation, orders, rows);
        inlet.type("SELECT count(*) AS n FROM " + relation + ";");
        String count = inlet.await("{\"n\":").text();
        if (!count.equals("{\"n\":" + rows + "}")) {
          throw new IllegalStateException(relation + " holds too many rows: " + count);
        }
      }
    }
  }

  static void scan(ChildProcess inlet, String relation, long orders, long rows) throws Exception {
    String oneReader = relation.contains("(") ? "" : " /*+ OPTIONS('scan.parallelism' = '1') */";
    inlet.type(Selection.ALL.query(relation + oneReader, rows) + ";");
    BenchmarkContext.check(inlet.await(Total.LAST).text(), Selection.ALL.expectedSum(orders, rows));
  }
}

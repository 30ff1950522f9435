package dev.inlet.it.fault;

import static org.assertj.core.api.Assertions.assertThat;

import dev.inlet.it.support.InletProcess;
import dev.inlet.it.support.Programs;
import dev.inlet.it.support.Pulsar;
import dev.inlet.it.support.Sandbox;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** What {@code inlet serve} holds after thousands of statements over JDBC. Needs Linux. */
@Tag("soak")
class LongLivedServerTest {
  private static final int STATEMENTS = Integer.getInteger("soak.statements", 5000);
  private static final int PER_ROUND = 5;

  /** {@code jobs} counts the ids in the heap, apart from those in Flink's cache of an hour. */
  private record Held(
      long heapMegabytes, long jobs, long classes, int threads, int descriptors, int files) {}

  private final Path warehouse = Sandbox.scratch("warehouse");

  @Test
  void itLevelsOff() throws Exception {
    Pulsar pulsar = Pulsar.shared();
    String topic = pulsar.newTopic("lasting", 0);
    pulsar.keepAll(topic);
    try (InletProcess server =
        new InletProcess(
            Map.of("INLET_JAVA_OPTS", "-Xmx1g -XX:TieredStopAtLevel=1"),
            "serve",
            "--port=0",
            "--warehouse=" + warehouse)) {
      String url = server.awaitNotice("(jdbc:flink://\\S+)\\. ");
      // Few snapshots are kept, so that the files level off early in the run.
      run(
          url,
          "CREATE STREAMING TABLE t TBLPROPERTIES ('snapshot.num-retained.max' = '50') AS SELECT"
              + " CAST(CAST(value AS STRING) AS INT) AS n FROM "
              + pulsar.read(topic, "startingOffsets => 'earliest'"));
      List<Held> quarters = new ArrayList<>();
      for (int round = 1; round <= STATEMENTS / PER_ROUND; round++) {
        pulsar.publishNumbers(topic, round - 1, round);
        assertThat(
                run(
                    url,
                    "REFRESH STREAMING TABLE t",
                    "SELECT " + round,
                    "SELECT max(n) FROM t",
                    "SELECT count(*) FROM sys.status",
                    "SELECT count(*) FROM t"))
            .isEqualTo(round);
        if (round % (STATEMENTS / PER_ROUND / 4) == 0) {
          quarters.add(heldBy(server.process));
          System.out.println(
              "After " + round * PER_ROUND + " statements: " + quarters.get(quarters.size() - 1));
        }
      }
      Held half = quarters.get(1);
      Held end = quarters.get(3);
      assertThat(end.heapMegabytes()).isLessThan(half.heapMegabytes() * 11 / 10 + 10);
      assertThat(end.jobs()).isLessThan(half.jobs() + 50);
      assertThat(end.classes()).isLessThan(half.classes() * 21 / 20);
      assertThat(end.threads()).isLessThan(half.threads() + 20);
      assertThat(end.descriptors()).isLessThan(half.descriptors() + 20);
      assertThat(end.files()).isLessThan(half.files() * 11 / 10 + 20);
    }
  }

  /** Runs statements in a session of their own, and returns the last number that they give. */
  @SuppressWarnings("CanIgnoreReturnValueSuggester")
  private static long run(String url, String... statements) throws SQLException {
    long last = -1;
    try (Connection connection = DriverManager.getConnection(url)) {
      for (String sql : statements) {
        try (java.sql.Statement statement = connection.createStatement()) {
          if (statement.execute(sql) && sql.startsWith("SELECT")) {
            try (ResultSet rows = statement.getResultSet()) {
              while (rows.next()) {
                last = ((Number) rows.getObject(1)).longValue();
              }
            }
          }
        }
      }
    }
    return last;
  }

  private Held heldBy(Process server) throws Exception {
    String jcmd = Path.of(System.getProperty("java.home"), "bin", "jcmd").toString();
    // This collects the garbage first.
    String histogram = Programs.run(jcmd, "" + server.pid(), "GC.class_histogram");
    String[] total = histogram.strip().split("\\s+", -1);
    Map<String, Long> counters =
        Programs.run(jcmd, "" + server.pid(), "PerfCounter.print")
            .lines()
            .filter(line -> line.startsWith("java.cls."))
            .map(line -> line.split("=", 2))
            .collect(Collectors.toMap(pair -> pair[0], pair -> Long.valueOf(pair[1])));
    Path process = Path.of("/proc", "" + server.pid());
    return new Held(
        Long.parseLong(total[total.length - 1]) >> 20,
        instances(histogram, "JobID") - instances(histogram, "PermanentBlobCache$RefCount"),
        counters.get("java.cls.loadedClasses") - counters.get("java.cls.unloadedClasses"),
        process.resolve("task").toFile().list().length,
        process.resolve("fd").toFile().list().length,
        Folders.filesIn(warehouse).size());
  }

  private static long instances(String histogram, String name) {
    return histogram
        .lines()
        .filter(line -> line.endsWith("." + name))
        .mapToLong(line -> Long.parseLong(line.strip().split(" +", -1)[1]))
        .sum();
  }
}

package dev.inlet.it.oracle;

import dev.inlet.it.support.Sandbox;
import dev.inlet.session.InletSession;
import dev.inlet.session.StatementResult;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Properties;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.stream.LongStream;
import org.apache.flink.types.Row;

/** A seeded session, and the disagreements that a differential test has found in it. */
final class Oracle implements AutoCloseable {
  final Random random;
  final Path warehouse = Sandbox.scratch("oracle");

  private final long seed;
  private final InletSession session;
  private final List<String> disagreements = new ArrayList<>();

  Oracle(long seed) {
    this.seed = seed;
    // The first values of generators with neighbouring seeds are nearly equal.
    random = new Random(new SplittableRandom(seed).nextLong());
    session = InletSession.on(warehouse).set("table.local-time-zone", "Asia/Kolkata").open();
  }

  /**
   * Returns the seeds of a long run: {@code -Doracle.count} of them, from {@code -Doracle.seed}.
   */
  static LongStream seeds() {
    long first = Long.getLong("oracle.seed", 100);
    return LongStream.range(first, first + Long.getLong("oracle.count", 10));
  }

  static Connection duckDb() throws SQLException {
    Properties offline = new Properties();
    offline.setProperty("autoinstall_known_extensions", "false");
    offline.setProperty("autoload_known_extensions", "false");
    return DriverManager.getConnection("jdbc:duckdb:", offline);
  }

  List<Row> run(String sql) {
    try (StatementResult result = session.execute(sql)) {
      return result.rows().toList();
    }
  }

  /** Returns a query's rows as text, sorted. */
  List<String> rows(String sql) {
    return run(sql).stream().map(Row::toString).sorted().toList();
  }

  void expect(String what, Object expected, Object actual) {
    if (!expected.equals(actual)) {
      disagree(what + "\n  expected " + expected + "\n  but got  " + actual);
    }
  }

  void disagree(String what) {
    // A long run shows each at once.
    System.err.println("Seed " + seed + ": " + what);
    disagreements.add(what);
  }

  <T> T pick(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }

  String pick(String... choices) {
    return pick(List.of(choices));
  }

  boolean oneIn(int cases) {
    return random.nextInt(cases) == 0;
  }

  @Override
  public void close() {
    session.close();
    if (!disagreements.isEmpty()) {
      throw new AssertionError("With seed " + seed + ":\n" + String.join("\n", disagreements));
    }
  }
}

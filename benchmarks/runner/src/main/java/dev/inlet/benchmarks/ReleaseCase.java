package dev.inlet.benchmarks;

import dev.inlet.benchmarks.Measurements.Measure;
import dev.inlet.benchmarks.Measurements.Row;
import java.nio.file.Path;
import java.util.Map;

/** Loads a table with this Inlet and with an earlier one, and scans both with the earlier. */
record ReleaseCase(BenchmarkContext bench, Programs release) {
  static final String SCENARIO = "A table from Pulsar";
  static final String RELEASE = "The release";
  private static final long FEW = 1000;
  private static final int SCANS = 3;

  void compare() throws Exception {
    release.useOnce();
    measure(BenchmarkContext.INLET, bench.programs());
    measure(RELEASE, release);
  }

  private void measure(String name, Programs programs) throws Exception {
    Path warehouse = programs.newFolder();
    double fixed = load(programs, programs.newFolder(), FEW);
    double whole = load(programs, warehouse, bench.messages());
    Row row = new Row(SCENARIO, name);
    try (ChildProcess reader =
        release.inletSql(
            warehouse,
            Selection.DECLARE_TALLY,
            "SELECT sum(file_size_in_bytes) AS n FROM `t0$files`")) {
      double megabytes = Long.parseLong(reader.await("{\"n\":").text().replaceAll("\\D", "")) / 1e6;
      double fastest = Double.MAX_VALUE;
      for (int i = 0; i < SCANS; i++) {
        double before = reader.now().seconds();
        Tables.scan(reader, "t0", bench.messages(), bench.messages());
        fastest = Math.min(fastest, reader.now().seconds() - before);
      }
      bench
          .figures()
          .add(
              row,
              Map.of(
                  Measure.CPU,
                  (whole - fixed) * 1e6 / (bench.messages() - FEW),
                  Measure.FIXED_CPU,
                  fixed,
                  Measure.DISK,
                  megabytes,
                  Measure.SCAN,
                  fastest));
    }
  }

  /** Returns the process's CPU seconds. */
  private double load(Programs programs, Path warehouse, long orders) throws Exception {
    String source =
        bench.readPulsar(bench.servers().topicWith(Servers.Backlog.json(orders, 4)), true);
    try (ChildProcess inlet =
        programs.inletSql(warehouse, "CREATE STREAMING TABLE t0 AS SELECT * FROM " + source)) {
      inlet.await("Refreshed");
      return inlet.now().cpuSeconds();
    }
  }
}

package dev.inlet.benchmarks;

import static dev.inlet.benchmarks.BenchmarkContext.APACHE;
import static dev.inlet.benchmarks.BenchmarkContext.BARE;
import static dev.inlet.benchmarks.BenchmarkContext.INLET;
import static dev.inlet.benchmarks.Measurements.Measure.CPU;
import static dev.inlet.benchmarks.Measurements.Measure.P99;
import static dev.inlet.benchmarks.Measurements.Measure.RATE;
import static dev.inlet.benchmarks.Measurements.Measure.SECONDS;

import dev.inlet.benchmarks.Measurements.Measure;
import dev.inlet.benchmarks.Measurements.Row;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/** The ratios of a run's medians, beside what Inlet aims for. */
final class Targets {
  private final Measurements figures;
  private final StringBuilder table =
      new StringBuilder("| Ratio | Target | Measured | |\n|---|---|---|---|\n");

  private Targets(Measurements figures) {
    this.figures = figures;
  }

  static String table(Measurements figures) {
    return new Targets(figures).fill();
  }

  private String fill() {
    for (String scenario : List.of(Throughput.JSON, Throughput.TWO_COLUMNS, Throughput.AVRO)) {
      atLeast(
          scenario + ": CPU, the connector's to Inlet's",
          scenario.equals(Throughput.JSON) ? 1.5 : 2,
          ratio(CPU, scenario, APACHE, INLET));
    }
    atMost(
        "JSON: CPU, inferred columns' to declared ones'",
        1.15,
        ratio(CPU, Throughput.INFERRED, Throughput.AUTO, Throughput.DECLARED));
    atMost(
        "Projection and filter: CPU, the dialect databricks' to flink's",
        1.1,
        ratio(CPU, Throughput.DIALECTS, "databricks", "flink"));
    for (String reader : List.of(Peers.PULSAR, Peers.KAFKA, Peers.FROM_JSON)) {
      atLeast("A table: CPU, Spark's to " + reader, 4, ratio(CPU, Peers.JSON, Peers.SPARK, reader));
    }
    for (String scenario : List.of(Peers.JSON, Peers.CSV)) {
      atMost(
          scenario + ": CPU, read_files' to DuckDB's",
          1.5,
          ratio(CPU, scenario, Peers.FILES, Peers.DUCKDB));
    }
    atMost(
        "A follower: CPU, to a load from Pulsar",
        1,
        ratio(CPU, Peers.JSON, Peers.FOLLOWER, Peers.PULSAR));
    for (String reader : List.of(Peers.KAFKA, Peers.SCD)) {
      atLeast(
          "A keyed table: CPU, the connector's to " + reader,
          1.5,
          ratio(CPU, Peers.KEYED, Peers.CONNECTOR, reader));
    }
    atMost(
        "Size on disk, to the release's",
        1.1,
        ratio(Measure.DISK, ReleaseCase.SCENARIO, INLET, ReleaseCase.RELEASE));
    atMost(
        "Time of a scan, to the release's",
        1.1,
        ratio(Measure.SCAN, ReleaseCase.SCENARIO, INLET, ReleaseCase.RELEASE));
    atMost(
        "A table of 1,000 messages: CPU, to the release's",
        0.5,
        ratio(Measure.FIXED_CPU, ReleaseCase.SCENARIO, INLET, ReleaseCase.RELEASE));
    atMost(
        "20 continuous tables: CPU, to one's", 1.5, ratio(CPU, Tables.rowOf(20), Tables.rowOf(1)));
    atMost(
        Tables.MANY + " idle tables: % of a core",
        10,
        figures.median(Tables.rowOf(Tables.MANY), Measure.IDLE_CPU));
    atLeast("JSON: messages/s, to the connector's", 1, ratio(RATE, Throughput.JSON, INLET, APACHE));
    atLeast(
        "JSON: messages/s, to the bare client's", 0.8, ratio(RATE, Throughput.JSON, INLET, BARE));
    atLeast(
        "Unbatched: messages/s, to the connector's",
        1,
        ratio(RATE, Throughput.UNBATCHED, INLET, APACHE));
    atLeast(
        "MNS: messages/s, to the plain loop's",
        4,
        ratio(RATE, MnsDrain.SCENARIO, INLET, MnsDrain.LOOP));
    toConnectorsStart(LatencyCases.START, 0.5);
    toConnectorsStart(LatencyCases.WARM_QUERY, 0.1);
    toConnectorsStart(LatencyCases.IDLE_REFRESH, 0.25);
    atMost(
        "Publish to screen: p99, ms above the bare client's",
        50,
        figures
            .median(new Row(LatencyCases.TO_SCREEN, INLET), P99)
            .flatMap(
                own ->
                    figures
                        .median(new Row(LatencyCases.TO_SCREEN, BARE), P99)
                        .map(bare -> own - bare)));
    atMost(
        "Time for ten times the messages, first row to last",
        11,
        ratio(RATE, new Row(Throughput.TENTH, INLET), new Row(Throughput.WHOLE, INLET))
            .map(slowdown -> 10 * slowdown));
    atMost(
        PipelineCase.SCENARIO + ", to one start",
        10,
        ratio(SECONDS, new Row(PipelineCase.SCENARIO, INLET), new Row(PipelineCase.START, INLET)));
    return table.toString();
  }

  private void toConnectorsStart(String scenario, double target) {
    atMost(
        scenario + ", to the connector's start",
        target,
        ratio(SECONDS, new Row(scenario, INLET), new Row(LatencyCases.START, APACHE)));
  }

  private Optional<Double> ratio(Measure measure, String scenario, String above, String below) {
    return ratio(measure, new Row(scenario, above), new Row(scenario, below));
  }

  private Optional<Double> ratio(Measure measure, Row above, Row below) {
    return figures
        .median(above, measure)
        .flatMap(top -> figures.median(below, measure).map(bottom -> top / bottom));
  }

  private void atLeast(String name, double target, Optional<Double> measured) {
    measured.ifPresent(value -> add(name, "≥ " + target, value, value >= target));
  }

  private void atMost(String name, double target, Optional<Double> measured) {
    measured.ifPresent(value -> add(name, "≤ " + target, value, value <= target));
  }

  private void add(String name, String target, double value, boolean met) {
    table.append(
        String.format(
            Locale.ROOT, "| %s | %s | %.2f | %s |%n", name, target, value, met ? "met" : "missed"));
  }
}

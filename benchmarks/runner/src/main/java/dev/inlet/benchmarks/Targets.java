package dev.inlet.benchmarks;

import static dev.inlet.benchmarks.Bench.APACHE;
import static dev.inlet.benchmarks.Bench.BARE;
import static dev.inlet.benchmarks.Bench.INLET;
import static dev.inlet.benchmarks.Figures.Measure.CPU;
import static dev.inlet.benchmarks.Figures.Measure.P99;
import static dev.inlet.benchmarks.Figures.Measure.RATE;
import static dev.inlet.benchmarks.Figures.Measure.SECONDS;

import dev.inlet.benchmarks.Figures.Measure;
import dev.inlet.benchmarks.Figures.Row;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/** The ratios of a run's medians, beside what Inlet aims for. */
final class Targets {
  private final Figures figures;
  private final StringBuilder table =
      new StringBuilder("| Ratio | Target | Measured | |\n|---|---|---|---|\n");

  private Targets(Figures figures) {
    this.figures = figures;
  }

  static String table(Figures figures) {
    return new Targets(figures).fill();
  }

  private String fill() {
    for (String scenario : List.of(Throughput.JSON, Throughput.TWO_COLUMNS, Throughput.AVRO)) {
      atLeast(
          scenario + ": CPU, the connector's to Inlet's",
          scenario.equals(Throughput.JSON) ? 1.5 : 2,
          ratio(CPU, scenario, APACHE, INLET));
    }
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
    toConnectorsStart(Waits.START, 0.5);
    toConnectorsStart(Waits.WARM_QUERY, 0.1);
    toConnectorsStart(Waits.IDLE_REFRESH, 0.25);
    atMost(
        "Publish to screen: p99, ms above the bare client's",
        50,
        figures
            .median(new Row(Waits.TO_SCREEN, INLET), P99)
            .flatMap(
                own ->
                    figures.median(new Row(Waits.TO_SCREEN, BARE), P99).map(bare -> own - bare)));
    atMost(
        "Time for ten times the messages, first row to last",
        11,
        ratio(RATE, new Row(Throughput.TENTH, INLET), new Row(Throughput.WHOLE, INLET))
            .map(slowdown -> 10 * slowdown));
    return table.toString();
  }

  private void toConnectorsStart(String scenario, double target) {
    atMost(
        scenario + ", to the connector's start",
        target,
        ratio(SECONDS, new Row(scenario, INLET), new Row(Waits.START, APACHE)));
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

package dev.inlet.benchmarks;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;

/** Every measurement of a run, and the tables that sum them up. */
final class Measurements {
  enum Measure {
    RATE("Messages/s", "%,.0f"),
    CPU("CPU s per million", "%.2f"),
    FIXED_CPU("Fixed CPU s", "%.1f"),
    DISK("MB on disk", "%.1f"),
    SCAN("Scan, s", "%.2f"),
    SNAPSHOTS("Snapshots while idle", "%.0f"),
    MEMORY("Peak MB", "%,.0f"),
    FIRST_ROW("First row, s", "%.2f"),
    SECONDS("Seconds", "%.2f"),
    IDLE_CPU("Idle, % of a core", "%.1f"),
    P50("p50, ms", "%.0f"),
    P99("p99, ms", "%.0f");

    private final String heading;
    private final String format;

    Measure(String heading, String format) {
      this.heading = heading;
      this.format = format;
    }
  }

  record Row(String scenario, String reader) {}

  private final Map<Row, Map<Measure, List<Double>>> samples = new LinkedHashMap<>();

  void add(Row row, Map<Measure, Double> measured) {
    Map<Measure, List<Double>> columns =
        samples.computeIfAbsent(row, unused -> new EnumMap<>(Measure.class));
    measured.forEach(
        (measure, value) ->
            columns.computeIfAbsent(measure, unused -> new ArrayList<>()).add(value));
    System.err.println(row.scenario() + ", " + row.reader() + ": " + new EnumMap<>(measured));
  }

  Optional<Double> median(Row row, Measure measure) {
    return Optional.ofNullable(samples.get(row))
        .map(columns -> columns.get(measure))
        .map(Measurements::median);
  }

  private static double median(List<Double> values) {
    List<Double> sorted = values.stream().sorted().toList();
    return (sorted.get((sorted.size() - 1) / 2) + sorted.get(sorted.size() / 2)) / 2;
  }

  /** Returns a Markdown table for each set of measures. */
  String tables() {
    Map<List<Measure>, StringBuilder> tables = new LinkedHashMap<>();
    samples.forEach(
        (row, columns) -> {
          StringBuilder table =
              tables.computeIfAbsent(List.copyOf(columns.keySet()), Measurements::heading);
          table.append("| " + row.scenario() + " | " + row.reader() + " |");
          columns.forEach((measure, values) -> table.append(" " + cell(measure, values) + " |"));
          table.append("\n");
        });
    return String.join("\n", tables.values());
  }

  private static StringBuilder heading(List<Measure> measures) {
    return new StringBuilder("| Case | Reader | ")
        .append(measures.stream().map(measure -> measure.heading).collect(joining(" | ")))
        .append(" |\n|" + "---|".repeat(measures.size() + 2) + "\n");
  }

  /** The spread is half of the range, as a share of the median. */
  private static String cell(Measure measure, List<Double> values) {
    double median = median(values);
    var range = values.stream().mapToDouble(value -> value).summaryStatistics();
    double spread = 50 * (range.getMax() - range.getMin()) / median;
    return String.format(Locale.ROOT, measure.format, median)
        + (values.size() > 1 ? String.format(Locale.ROOT, " ±%.0f%%", spread) : "");
  }
}

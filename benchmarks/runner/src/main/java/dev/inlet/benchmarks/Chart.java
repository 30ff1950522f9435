package dev.inlet.benchmarks;

import dev.inlet.benchmarks.Measurements.Measure;
import dev.inlet.benchmarks.Measurements.Row;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** The README's bar chart of CPU time, as SVG. */
final class Chart {
  private static final int LEFT = 290;
  private static final int LONGEST_BAR = 330;
  private static final int BAR_HEIGHT = 20;

  private Chart() {}

  static String of(Measurements figures) {
    List<Row> rows =
        Stream.of(
                Peers.SPARK,
                Peers.CONNECTOR,
                Peers.FROM_JSON,
                Peers.KAFKA,
                Peers.PULSAR,
                Peers.FILES,
                Peers.DUCKDB)
            .map(reader -> new Row(Peers.JSON, reader))
            .filter(row -> figures.median(row, Measure.CPU).isPresent())
            .toList();
    double most = rows.stream().mapToDouble(row -> cpu(figures, row)).max().orElse(1);
    StringBuilder bars = new StringBuilder();
    int y = 30;
    for (Row row : rows) {
      boolean own = row.reader().startsWith(BenchmarkContext.INLET);
      y += 8;
      long width = Math.round(LONGEST_BAR * cpu(figures, row) / most);
      bars.append(
          "<text x='%s' y='%s' text-anchor='end'>%s</text>\n"
              .formatted(LEFT - 10, y + 15, row.reader()));
      bars.append(
          "<rect x='%s' y='%s' width='%s' height='%s' fill='%s'/>\n"
              .formatted(LEFT, y, width, BAR_HEIGHT, own ? "#0b6bcb" : "#a8b0b8"));
      bars.append(
          String.format(
              Locale.ROOT,
              "<text x='%d' y='%d'>%.1f</text>\n",
              LEFT + width + 6,
              y + 15,
              cpu(figures, row)));
      y += BAR_HEIGHT;
    }
    return """
    <svg xmlns='http://www.w3.org/2000/svg' width='680' height='%s' font-family='sans-serif' font-size='13'>
    <rect width='100%%' height='100%%' fill='white'/>
    <text x='16' y='24' font-weight='bold'>JSON into a table: CPU seconds per million messages (less is better)</text>
    %s</svg>
    """
        .formatted(y + 16, bars);
  }

  private static double cpu(Measurements figures, Row row) {
    return figures.median(row, Measure.CPU).orElseThrow();
  }
}

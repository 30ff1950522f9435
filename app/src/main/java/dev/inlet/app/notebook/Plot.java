package dev.inlet.app.notebook;

import static java.util.stream.Collectors.joining;

import dev.inlet.app.output.Frame;
import dev.inlet.app.output.TextGrid;
import dev.inlet.session.internal.report.DisplayWidth;
import java.text.NumberFormat;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.LogicalTypeFamily;
import org.dflib.jjava.jupyter.kernel.display.DisplayData;
import org.jspecify.annotations.Nullable;

/** Draws frames as an SVG chart, which needs no script and no network. */
record Plot(
    boolean bars,
    int xColumn,
    LogicalType xType,
    List<Integer> numberColumns,
    @Nullable Integer categoryColumn) {
  private static final List<String> COLOURS =
      List.of(
          "#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00", "#b5a600", "#8c6bd6",
          "#a6761d", "#e7298a", "#66a61e", "#808080");
  private static final int CHARACTER_WIDTH = 7;
  private static final int LINE_HEIGHT = 16;
  private static final int MAX_LABEL = 30;
  private static final int WIDTH = 760;

  private static final int LEFT = 64;
  private static final int RIGHT = WIDTH - 56;
  private static final int TOP = 10;
  private static final int BOTTOM = 210;

  /** A range of values, mapped to a range of pixels. */
  private record Scale(double low, double high, int from, int to) {
    double of(double value) {
      return high == low ? (from + to) / 2.0 : from + (value - low) / (high - low) * (to - from);
    }
  }

  boolean hasContinuousX() {
    return !bars && xType.isAnyOf(LogicalTypeFamily.NUMERIC, LogicalTypeFamily.DATETIME);
  }

  DisplayData draw(Frame frame) {
    ChartData data = ChartData.of(frame, this);
    double[] positions =
        IntStream.range(0, data.xs().size())
            .mapToDouble(i -> hasContinuousX() ? position(data.xs().get(i)) : i)
            .toArray();
    double margin = bars ? 0.5 : 0;
    Scale xScale =
        positions.length == 0
            ? new Scale(0, 1, LEFT, RIGHT)
            : new Scale(
                positions[0] - margin, positions[positions.length - 1] + margin, LEFT, RIGHT);
    double[] xs = Arrays.stream(positions).map(xScale::of).toArray();
    StringBuilder svg = new StringBuilder();
    Scale yScale = drawGrid(data, svg);
    for (int i = 0; i < data.series().size(); i++) {
      svg.append(
          bars
              ? bars(data.series(), i, xs, yScale)
              : line(data.series().get(i), xs, yScale, COLOURS.get(i)));
    }
    int height = drawLegend(data, drawLabels(data.xs(), xs, svg), svg);
    DisplayData content =
        new DisplayData((bars ? "Bar" : "Line") + " chart of " + frame.rows().size() + " rows");
    content.putSVG(
        format(
            "<svg xmlns='http://www.w3.org/2000/svg' width='%d' height='%d'"
                + " font-family='sans-serif' font-size='11' fill='#808080'>%s</svg>",
            WIDTH, height, svg));
    return content;
  }

  /** Draws the names in rows below {@code top}, and returns where they end. */
  private static int drawLegend(ChartData data, int top, StringBuilder svg) {
    int x = LEFT;
    int y = top + LINE_HEIGHT;
    for (int i = 0; i < data.series().size(); i++) {
      String name = TextGrid.truncate(data.series().get(i).name(), MAX_LABEL);
      int width = (DisplayWidth.of(name) + 4) * CHARACTER_WIDTH;
      if (x + width > WIDTH) {
        x = LEFT;
        y += LINE_HEIGHT;
      }
      svg.append(
          format(
              "<text x='%d' y='%d' fill='%s'>■ %s</text>",
              x, y, COLOURS.get(i), HtmlTable.escaped(name)));
      x += width;
    }
    if (!data.notes().isEmpty()) {
      y += LINE_HEIGHT;
      svg.append(format("<text x='%d' y='%d'>%s</text>", LEFT, y, String.join("; ", data.notes())));
    }
    return y + LINE_HEIGHT / 2;
  }

  /** Draws lines at round values that span zero and every point, and returns their scale. */
  private static Scale drawGrid(ChartData data, StringBuilder svg) {
    DoubleSummaryStatistics values =
        DoubleStream.concat(
                DoubleStream.of(0),
                data.series().stream()
                    .flatMap(series -> series.values().values().stream())
                    .mapToDouble(Double::doubleValue))
            .filter(Double::isFinite)
            .summaryStatistics();
    double rough =
        values.getMax() == values.getMin()
            ? 1
            : Math.max(Double.MIN_NORMAL, values.getMax() / 4 - values.getMin() / 4);
    double magnitude = Math.pow(10, Math.floor(Math.log10(rough)));
    double step =
        magnitude
            * DoubleStream.of(1, 2, 5)
                .filter(factor -> factor * magnitude >= rough)
                .findFirst()
                .orElse(10);
    long first = (long) Math.floor(values.getMin() / step);
    long last = Math.max(first + 1, (long) Math.ceil(values.getMax() / step));
    Scale yScale = new Scale(first * step, last * step, BOTTOM, TOP);
    for (long i = first; i <= last; i++) {
      double y = yScale.of(i * step);
      String value = axisValue(i * step, step);
      svg.append(format("<path d='M%d %.1fH%d' stroke='#808080' opacity='.25'/>", LEFT, y, RIGHT));
      svg.append(
          format("<text x='%d' y='%.1f' text-anchor='end'>%s</text>", LEFT - 6, y + 4, value));
    }
    return yScale;
  }

  private static String axisValue(double value, double step) {
    if (step < 1e-6 || step >= 1e15) {
      return format("%.3g", value);
    }
    NumberFormat numbers =
        step >= 1e6
            ? NumberFormat.getCompactNumberInstance(Locale.US, NumberFormat.Style.SHORT)
            : NumberFormat.getInstance(Locale.US);
    numbers.setMaximumFractionDigits(step >= 1e6 ? 1 : 6);
    return numbers.format(value);
  }

  /**
   * Slants the labels of bars that would overlap, and leaves out such labels of a line. Returns
   * where they end.
   */
  private int drawLabels(List<Frame.Cell> values, double[] xs, StringBuilder svg) {
    List<String> texts = labels(values);
    int width = CHARACTER_WIDTH * texts.stream().mapToInt(DisplayWidth::of).max().orElse(0);
    boolean slanted = bars && (long) width * xs.length > RIGHT - LEFT;
    double nextLabelX = 0;
    for (int i = 0; i < xs.length; i++) {
      if (xs[i] >= nextLabelX) {
        svg.append(
            format(
                "<text transform='translate(%.1f %d)%s' text-anchor='%s'>%s</text>",
                xs[i],
                BOTTOM + 14,
                slanted ? " rotate(-60)" : "",
                slanted ? "end" : "middle",
                HtmlTable.escaped(texts.get(i))));
        nextLabelX = bars ? 0 : xs[i] + width + 2 * CHARACTER_WIDTH;
      }
    }
    return BOTTOM + 20 + (slanted ? width * 4 / 5 : 0);
  }

  /** A time loses its fraction and its zone, and its date or year where all have the same. */
  private List<String> labels(List<Frame.Cell> values) {
    List<String> texts = values.stream().map(Frame.Cell::text).toList();
    if (!xType.is(LogicalTypeFamily.TIMESTAMP)) {
      return texts.stream().map(text -> TextGrid.truncate(text, MAX_LABEL)).toList();
    }
    String shared =
        Stream.of("(.*T)", "(\\d+-)")
            .filter(
                start ->
                    texts.stream()
                            .map(text -> text.replaceFirst(start + ".*", "$1"))
                            .distinct()
                            .count()
                        == 1)
            .findFirst()
            .orElse("");
    return texts.stream()
        .map(
            text ->
                text.replaceFirst("(T[\\d:]+).*", "$1").replaceFirst(shared, "").replace('T', ' '))
        .toList();
  }

  private static String bars(List<ChartData.Series> all, int index, double[] xs, Scale yScale) {
    double width = 0.8 * (RIGHT - LEFT) / xs.length / all.size();
    double zero = yScale.of(0);
    return all.get(index).values().entrySet().stream()
        .filter(bar -> Double.isFinite(bar.getValue()))
        .map(
            bar ->
                format(
                    "<rect x='%.1f' y='%.1f' width='%.1f' height='%.1f' fill='%s'/>",
                    xs[bar.getKey()] + (index - all.size() / 2.0) * width,
                    Math.min(zero, yScale.of(bar.getValue())),
                    width,
                    Math.abs(zero - yScale.of(bar.getValue())),
                    COLOURS.get(index)))
        .collect(joining());
  }

  /** A NULL leaves a gap, and a point between two gaps is a dot. */
  private static String line(ChartData.Series series, double[] xs, Scale yScale, String colour) {
    StringBuilder path = new StringBuilder();
    boolean joined = false;
    for (Map.Entry<Integer, Double> point : series.values().entrySet()) {
      if (Double.isFinite(point.getValue())) {
        path.append(
            format(
                joined ? "L%.1f %.1f" : "M%.1f %.1fh0",
                xs[point.getKey()],
                yScale.of(point.getValue())));
      }
      joined = Double.isFinite(point.getValue());
    }
    return format(
        "<path d='%s' fill='none' stroke='%s' stroke-width='2' stroke-linecap='round'"
            + " stroke-linejoin='round'/>",
        path, colour);
  }

  double position(Frame.Cell cell) {
    if (cell.kind() != Frame.Kind.TEXT) {
      return number(cell);
    }
    return switch (xType.getTypeRoot()) {
      case DATE -> (double) LocalDate.parse(cell.text()).toEpochDay();
      case TIME_WITHOUT_TIME_ZONE -> (double) LocalTime.parse(cell.text()).toNanoOfDay();
      case TIMESTAMP_WITHOUT_TIME_ZONE ->
          (double) LocalDateTime.parse(cell.text()).toInstant(ZoneOffset.UTC).toEpochMilli();
      default -> (double) OffsetDateTime.parse(cell.text()).toInstant().toEpochMilli();
    };
  }

  static double number(Frame.Cell cell) {
    return cell.kind() == Frame.Kind.NUMBER ? Double.parseDouble(cell.text()) : Double.NaN;
  }

  @SuppressWarnings("AnnotateFormatMethod")
  private static String format(String pattern, Object... values) {
    return String.format(Locale.ROOT, pattern, values);
  }
}

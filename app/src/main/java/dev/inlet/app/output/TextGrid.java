package dev.inlet.app.output;

import static java.util.stream.Collectors.joining;

import dev.inlet.app.output.Frame.Cell;
import dev.inlet.session.internal.report.DisplayWidth;
import dev.inlet.session.internal.text.TerminalText;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Lays a frame out as lines that fit a width. Wide columns are truncated first, and then trailing
 * columns are omitted.
 */
public final class TextGrid {
  private static final int MIN_COLUMN_WIDTH = 6;
  private static final int BORDER = 3;

  private TextGrid() {}

  public static List<String> lines(Frame frame, int width) {
    List<List<Cell>> rows = new ArrayList<>();
    rows.add(frame.names().stream().map(name -> new Cell(name, Frame.Kind.TEXT)).toList());
    rows.addAll(frame.rows());
    rows.replaceAll(
        row ->
            row.stream()
                .map(cell -> new Cell(TerminalText.escapeControls(cell.text()), cell.kind()))
                .toList());
    int[] widths = widths(rows, width);
    String more = widths.length < frame.names().size() ? "…" : "";
    String rule =
        Arrays.stream(widths)
            .mapToObj(each -> "-".repeat(each + 2))
            .collect(joining("+", "+", "+"));
    List<String> lines =
        new ArrayList<>(rows.stream().map(row -> line(row, widths) + more).toList());
    lines.add(0, rule);
    lines.add(2, rule);
    lines.add(rule);
    return lines;
  }

  private static int[] widths(List<List<Cell>> rows, int width) {
    int[] wanted =
        IntStream.range(0, rows.get(0).size())
            .map(
                column ->
                    Math.min(
                        width,
                        rows.stream()
                            .mapToInt(row -> DisplayWidth.of(row.get(column).text()))
                            .max()
                            .orElse(0)))
            .toArray();
    return fitted(wanted, width);
  }

  /** Returns the widths of the columns that fit. */
  static int[] fitted(int[] wanted, int width) {
    int count = wanted.length;
    while (count > 1 && totalWidth(wanted, count, MIN_COLUMN_WIDTH) > width) {
      count--;
    }
    int cap = width;
    while (cap > 1 && totalWidth(wanted, count, cap) > width) {
      cap--;
    }
    int widest = cap;
    return Arrays.stream(wanted, 0, count).map(each -> Math.min(each, widest)).toArray();
  }

  private static int totalWidth(int[] wanted, int count, int cap) {
    return Arrays.stream(wanted, 0, count).map(each -> Math.min(each, cap) + BORDER).sum()
        + (count < wanted.length ? 2 : 1);
  }

  private static String line(List<Cell> row, int[] widths) {
    StringBuilder line = new StringBuilder();
    for (int i = 0; i < widths.length; i++) {
      String text = truncate(row.get(i).text(), widths[i]);
      String padding = " ".repeat(widths[i] - DisplayWidth.of(text));
      line.append("| ")
          .append(row.get(i).kind() == Frame.Kind.NUMBER ? padding + text : text + padding)
          .append(' ');
    }
    return line + "|";
  }

  public static String truncate(String text, int width) {
    if (DisplayWidth.of(text) <= width) {
      return text;
    }
    StringBuilder kept = new StringBuilder();
    int used = 0;
    for (int codePoint : text.codePoints().toArray()) {
      used += DisplayWidth.of(Character.toString(codePoint));
      if (used >= width) {
        break;
      }
      kept.appendCodePoint(codePoint);
    }
    return kept + "…";
  }
}

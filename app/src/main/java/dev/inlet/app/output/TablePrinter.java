package dev.inlet.app.output;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.inlet.session.internal.report.DisplayWidth;
import dev.inlet.session.internal.text.Cells;
import dev.inlet.session.internal.text.RowPrinter;
import dev.inlet.session.internal.text.TerminalText;
import java.io.IOException;
import java.io.Writer;
import java.util.Arrays;
import java.util.List;
import java.util.OptionalInt;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.flink.types.Row;

/**
 * Prints a text table. Column widths come from the first rows; a longer value is truncated only to
 * fit a terminal.
 */
final class TablePrinter implements RowPrinter {
  /** One long value should not push every other row's columns off the screen. */
  private static final int MAX_WIDTH = 120;

  private final Cells cells;
  private final Writer out;
  private final OptionalInt terminalWidth;
  private int[] widths;
  private boolean cut;

  TablePrinter(Cells cells, Writer out, OptionalInt terminalWidth) {
    this.terminalWidth = terminalWidth;
    this.cells = cells;
    this.out = out;
    widths = new int[cells.names().size()];
  }

  @Override
  public void begin(List<Row> firstRows) throws IOException {
    List<JsonNode> heading = cells.names().stream().<JsonNode>map(TextNode::valueOf).toList();
    widen(heading);
    firstRows.forEach(row -> widen(cells.of(row)));
    terminalWidth.ifPresent(width -> widths = TextGrid.fitted(widths, width));
    cut = widths.length < heading.size();
    printBorder();
    lines(heading);
    printBorder();
  }

  @Override
  public void print(Row row) throws IOException {
    lines(cells.of(row));
  }

  @Override
  public void end() throws IOException {
    printBorder();
    if (cut) {
      out.write("Cut to fit. SET 'inlet.output' = 'json' prints whole values.\n");
    }
  }

  /** Gives a value that is longer than the first rows' any room that is left. */
  private int room(int column) {
    int spare =
        terminalWidth.orElseThrow() - IntStream.of(widths).map(width -> width + 3).sum() - 2;
    return widths[column] + Math.max(0, spare) / widths.length;
  }

  private void widen(List<JsonNode> values) {
    for (int i = 0; i < widths.length; i++) {
      for (String line : displayLines(values.get(i))) {
        widths[i] = Math.max(widths[i], Math.min(MAX_WIDTH, DisplayWidth.of(line)));
      }
    }
  }

  private void printBorder() throws IOException {
    out.write(
        Arrays.stream(widths)
            .mapToObj(width -> "-".repeat(width + 2))
            .collect(joining("+", "+", "+\n")));
  }

  private void lines(List<JsonNode> values) throws IOException {
    List<List<String>> texts = values.stream().map(this::displayLines).toList();
    int height = texts.stream().mapToInt(List::size).max().orElse(1);
    for (int line = 0; line < height; line++) {
      for (int i = 0; i < widths.length; i++) {
        String text = line < texts.get(i).size() ? texts.get(i).get(line) : "";
        if (terminalWidth.isPresent() && DisplayWidth.of(text) > room(i)) {
          text = TextGrid.truncate(text, room(i));
          cut = true;
        }
        String padding = " ".repeat(Math.max(0, widths[i] - DisplayWidth.of(text)));
        out.write("| " + (values.get(i).isNumber() ? padding + text : text + padding) + " ");
      }
      out.write(widths.length < values.size() ? "|…\n" : "|\n");
    }
  }

  /**
   * Only a single-column result, such as a plan, keeps its line breaks. Elsewhere they would look
   * like extra rows.
   */
  private List<String> displayLines(JsonNode value) {
    String text = Cells.readable(value);
    Stream<String> lines =
        cells.names().size() == 1 && !text.isEmpty() ? text.lines() : Stream.of(text);
    return lines.map(TerminalText::escapeControls).toList();
  }
}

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
import java.util.stream.Stream;
import org.apache.flink.types.Row;

/**
 * Prints a text table. Column widths come from the first rows; a longer value is never truncated.
 */
final class TablePrinter implements RowPrinter {
  /** One long value should not push every other row's columns off the screen. */
  private static final int MAX_WIDTH = 120;

  private final Cells cells;
  private final Writer out;
  private final int[] widths;

  TablePrinter(Cells cells, Writer out) {
    this.cells = cells;
    this.out = out;
    widths = new int[cells.names().size()];
  }

  @Override
  public void begin(List<Row> firstRows) throws IOException {
    List<JsonNode> heading = cells.names().stream().<JsonNode>map(TextNode::valueOf).toList();
    widen(heading);
    firstRows.forEach(row -> widen(cells.of(row)));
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
        String padding = " ".repeat(Math.max(0, widths[i] - DisplayWidth.of(text)));
        out.write("| " + (values.get(i).isNumber() ? padding + text : text + padding) + " ");
      }
      out.write("|\n");
    }
  }

  /**
   * Only a single-column result, such as a plan, keeps its line breaks. Elsewhere they would look
   * like extra rows.
   */
  private List<String> displayLines(JsonNode value) {
    String text = Cells.readable(value);
    Stream<String> lines = widths.length == 1 && !text.isEmpty() ? text.lines() : Stream.of(text);
    return lines.map(TerminalText::escapeControls).toList();
  }
}

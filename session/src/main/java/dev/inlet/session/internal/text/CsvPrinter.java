package dev.inlet.session.internal.text;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.TextNode;
import java.io.IOException;
import java.io.Writer;
import java.util.List;
import java.util.regex.Pattern;
import org.apache.flink.types.Row;

/** CSV with a heading. NULL is an empty field, and the empty string is {@code ""}. */
public final class CsvPrinter implements RowPrinter {
  private static final Pattern NEEDS_QUOTES = Pattern.compile("[\",\\r\\n]|^\\s|\\s$|^$");

  /** Text that a spreadsheet would run as a formula. Plain numbers and row kinds are exempt. */
  private static final Pattern FORMULA =
      Pattern.compile("(?s)(?![+-](?:[\\d.]*|[IUD])$)[=+\\-@\\t\\r].*");

  private final Cells cells;
  private final Writer out;

  private long guarded;

  public CsvPrinter(Cells cells, Writer out) {
    this.cells = cells;
    this.out = out;
  }

  @Override
  public void begin(List<Row> firstRows) throws IOException {
    line(cells.names().stream().<JsonNode>map(TextNode::valueOf).toList());
  }

  @Override
  public void print(Row row) throws IOException {
    line(cells.of(row));
  }

  private void line(List<JsonNode> values) throws IOException {
    out.write(values.stream().map(this::field).collect(joining(",", "", "\n")));
  }

  /** Returns how many texts got an apostrophe in front. */
  public long guarded() {
    return guarded;
  }

  private String field(JsonNode value) {
    if (value.isNull()) {
      return "";
    }
    String text = Cells.text(value);
    if (value.isTextual() && FORMULA.matcher(text).matches()) {
      text = "'" + text;
      guarded++;
    }
    return NEEDS_QUOTES.matcher(text).find() ? '"' + text.replace("\"", "\"\"") + '"' : text;
  }
}

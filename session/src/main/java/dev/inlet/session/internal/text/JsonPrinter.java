package dev.inlet.session.internal.text;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.io.Writer;
import java.util.List;
import org.apache.flink.types.Row;

/** One JSON object a line. */
public final class JsonPrinter implements RowPrinter {
  private final Cells cells;
  private final List<String> names;
  private final Writer out;

  public JsonPrinter(Cells cells, Writer out) {
    this.cells = cells;
    this.out = out;
    names = cells.names();
  }

  @Override
  public void print(Row row) throws IOException {
    ObjectNode object = Cells.JSON.createObjectNode();
    List<JsonNode> values = cells.of(row);
    for (int i = 0; i < names.size(); i++) {
      object.set(names.get(i), values.get(i));
    }
    // JSON lets the C1 controls through, and terminals obey some of them.
    out.write(TerminalText.escapeControls(Cells.JSON.writeValueAsString(object)));
    out.write('\n');
  }
}

package dev.inlet.app.output;

import dev.inlet.session.InletSession;
import dev.inlet.session.StatementResult;
import dev.inlet.session.internal.text.Cells;
import dev.inlet.session.internal.text.CsvPrinter;
import dev.inlet.session.internal.text.JsonPrinter;
import dev.inlet.session.internal.text.RowPrinter;
import dev.inlet.session.internal.workspace.ClientOptions;
import java.io.IOException;
import java.io.Writer;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalInt;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.types.Row;

/** The ways to print rows. */
public enum OutputFormat {
  TABLE,
  CSV,
  JSON;

  /**
   * Column widths are computed from this many rows of a bounded result, or from the first batch of
   * a live one.
   */
  private static final int LAYOUT_ROWS = 1000;

  /** Returns the format that SET has chosen, or else this one. */
  public OutputFormat unlessSetIn(InletSession session) {
    return Configuration.fromMap(session.settings())
        .getOptional(ClientOptions.OUTPUT)
        .map(set -> valueOf(set.name()))
        .orElse(this);
  }

  /** Prints rows as they arrive. A changelog gets a first column that holds the row kind. */
  public void print(StatementResult result, ZoneId zone, Writer out) throws IOException {
    print(result, zone, out, OptionalInt.empty());
  }

  /** Also fits a table to a terminal. */
  public void print(StatementResult result, ZoneId zone, Writer out, OptionalInt terminalWidth)
      throws IOException {
    Cells cells = new Cells(result.columns(), result.isUpdating(), zone);
    RowPrinter printer =
        switch (this) {
          case TABLE -> new TablePrinter(cells, out, terminalWidth);
          case CSV -> new CsvPrinter(cells, out);
          case JSON -> new JsonPrinter(cells, out);
        };
    List<Row> rows = new ArrayList<>(result.nextRows());
    for (List<Row> more = rows;
        this == TABLE && !result.isLive() && !more.isEmpty() && rows.size() < LAYOUT_ROWS; ) {
      more = result.nextRows();
      rows.addAll(more);
    }
    printer.begin(rows);
    for (; !rows.isEmpty(); rows = result.nextRows()) {
      for (Row row : rows) {
        printer.print(row);
      }
      out.flush();
    }
    printer.end();
    out.flush();
  }
}

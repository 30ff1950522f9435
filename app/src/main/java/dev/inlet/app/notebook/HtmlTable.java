package dev.inlet.app.notebook;

import static java.util.stream.Collectors.joining;

import dev.inlet.app.output.Frame;
import dev.inlet.app.output.TextGrid;
import dev.inlet.session.internal.text.TerminalText;
import org.dflib.jjava.jupyter.kernel.display.DisplayData;

/** A frame as a notebook shows it. */
final class HtmlTable {
  private static final int TEXT_WIDTH = 160;
  private static final int TEXT_ROWS = 100;

  /** A longer value is cut, and opens at a click. */
  private static final int CELL_WIDTH = 48;

  /** The colours are JupyterLab's, in either theme, or else the browser's. */
  private static final String HEADING_STYLE =
      "text-align:left;white-space:nowrap;position:sticky;top:0;background:var(--jp-layout-color0,Canvas)";

  private HtmlTable() {}

  static DisplayData of(Frame frame, boolean running) {
    Frame asText = frame.limitedTo(TEXT_ROWS);
    DisplayData content =
        new DisplayData(
            String.join("\n", TextGrid.lines(asText, TEXT_WIDTH)) + "\n" + asText.summary(running));
    String heading =
        frame.names().stream()
            .map(name -> "<th style=\"" + HEADING_STYLE + "\">" + escaped(name) + "</th>")
            .collect(joining());
    String rows =
        frame.rows().stream()
            .map(row -> row.stream().map(HtmlTable::cell).collect(joining("", "<tr>", "</tr>")))
            .collect(joining());
    // A box that scrolls would jump back at each redraw. One in reverse begins at its newest rows.
    String box =
        running
            ? ""
            : "max-height:36em;overflow:auto"
                + (frame.keepsLatest() ? ";display:flex;flex-direction:column-reverse" : "");
    // Without these classes, Jupyter typesets the text between two dollar signs as a formula.
    content.putHTML(
        "<div class=\"tex2jax_ignore mathjax_ignore\" style=\""
            + box
            + "\"><table"
            + " style=\"margin:0;table-layout:auto;width:max-content;flex:none\"><thead><tr>"
            + heading
            + "</tr></thead><tbody>"
            + rows
            + "</tbody></table></div><small>"
            + frame.summary(running)
            + "</small>");
    return content;
  }

  private static String cell(Frame.Cell cell) {
    return switch (cell.kind()) {
      case NULL -> "<td style=\"text-align:left\"><i>NULL</i></td>";
      case NUMBER ->
          "<td style=\"text-align:right;white-space:nowrap\">" + escaped(cell.text()) + "</td>";
      case TEXT ->
          "<td style=\"text-align:left;white-space:pre;max-width:none\">"
              + text(cell.text())
              + "</td>";
    };
  }

  private static String text(String value) {
    String summary = TextGrid.truncate(value.replace('\n', '↵'), CELL_WIDTH);
    return summary.equals(value)
        ? escaped(value)
        : "<details><summary style=\"cursor:pointer\">"
            + escaped(summary)
            + "</summary><div style=\"white-space:pre-wrap;overflow-wrap:anywhere;width:70ch\">"
            + escaped(value)
            + "</div></details>";
  }

  /** Returns text that stays text in HTML and SVG. */
  static String escaped(String text) {
    return org.apache.commons.text.StringEscapeUtils.escapeXml10(
        TerminalText.escapeControlsExceptNewlines(text));
  }
}

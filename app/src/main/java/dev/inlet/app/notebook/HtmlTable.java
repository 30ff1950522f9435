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

  private HtmlTable() {}

  static DisplayData of(Frame frame, boolean running) {
    Frame asText = frame.limitedTo(TEXT_ROWS);
    DisplayData content =
        new DisplayData(
            String.join("\n", TextGrid.lines(asText, TEXT_WIDTH)) + "\n" + asText.summary(running));
    String heading =
        frame.names().stream()
            .map(name -> "<th style=\"text-align:left\">" + escaped(name) + "</th>")
            .collect(joining());
    String rows =
        frame.rows().stream()
            .map(row -> row.stream().map(HtmlTable::cell).collect(joining("", "<tr>", "</tr>")))
            .collect(joining());
    // Without these classes, Jupyter typesets the text between two dollar signs as a formula.
    content.putHTML(
        "<div class=\"tex2jax_ignore mathjax_ignore\""
            + " style=\"max-height:36em;overflow:auto\"><table style=\"margin:0\"><thead><tr>"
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
      case NUMBER -> "<td style=\"text-align:right\">" + escaped(cell.text()) + "</td>";
      case TEXT ->
          "<td style=\"text-align:left;white-space:pre-wrap\">" + escaped(cell.text()) + "</td>";
    };
  }

  /** Returns text that stays text in HTML and SVG. */
  static String escaped(String text) {
    return org.apache.commons.text.StringEscapeUtils.escapeXml10(
        TerminalText.escapeControlsExceptNewlines(text));
  }
}

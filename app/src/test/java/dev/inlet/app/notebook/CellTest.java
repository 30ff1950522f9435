package dev.inlet.app.notebook;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.inlet.app.output.CurrentRows;
import dev.inlet.app.output.Frame;
import java.io.ByteArrayInputStream;
import java.time.Duration;
import java.time.ZoneOffset;
import java.util.List;
import javax.xml.parsers.DocumentBuilderFactory;
import org.apache.flink.table.api.DataTypes;
import org.apache.flink.table.catalog.Column;
import org.apache.flink.types.Row;
import org.dflib.jjava.jupyter.kernel.display.mime.MIMEType;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class CellTest {
  private static final List<Column> COLUMNS =
      List.of(
          Column.physical("Name", DataTypes.STRING()), Column.physical("n", DataTypes.DOUBLE()));

  private static Frame frame(Row... rows) {
    CurrentRows current = new CurrentRows(COLUMNS, false, true, ZoneOffset.UTC);
    current.apply(List.of(rows));
    return current.frame();
  }

  @Test
  void directivesStandAboveTheSqlAndKeepItsLines() {
    Cell cell =
        Cell.parse("\r\n-- a note\r\n %CHART Bar name, n\r\n%limit 2 min\r\nSELECT 7\r\n% 4");

    assertThat(cell.chart()).contains(new Chart(true, List.of("name", "n")));
    assertThat(cell.limit()).contains(Duration.ofMinutes(2));
    assertThat(cell.sql().lines().map(String::strip))
        .containsExactly("", "", "", "", "SELECT 7", "% 4");
  }

  @ParameterizedTest
  @CsvSource({
    "%limit 100, takes a time",
    "%chart pie, kind pie",
    "%time, no directive %time",
    "%chart bar x, no column x",
    "%chart bar n name, only numbers"
  })
  void aWrongDirectiveIsNamed(String line, String words) {
    assertThatThrownBy(() -> Cell.parse(line).chart().orElseThrow().over(COLUMNS))
        .hasMessageContaining(words);
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aChartIsWellFormedWhateverItsValues(boolean bars) throws Exception {
    Plot plot = new Chart(bars, List.of()).over(COLUMNS);
    for (Frame frame :
        List.of(
            frame(),
            frame(
                Row.of("<svg>&\0", -2.5),
                Row.of(null, null),
                Row.of("x", Double.NaN),
                Row.of("y", 1e300)))) {
      String svg = (String) plot.draw(frame).getData(MIMEType.IMAGE_SVG);

      assertThat(svg).doesNotContain("NaN", "Infinity");
      assertThat(
              DocumentBuilderFactory.newInstance()
                  .newDocumentBuilder()
                  .parse(new ByteArrayInputStream(svg.getBytes(UTF_8)))
                  .getElementsByTagName("svg")
                  .getLength())
          .isOne();
    }
  }

  @Test
  void aMessageStaysText() {
    assertThat(
            (String)
                HtmlTable.of(frame(Row.of("<img src=x onerror=alert(1)>", 1.0)), false)
                    .getData(MIMEType.TEXT_HTML))
        .contains("&lt;img src=x")
        .doesNotContain("<img");
  }

  @Test
  void aCommentMayFollowADirective() {
    assertThat(Cell.parse("%chart bar name -- by name\nSELECT 1").chart())
        .contains(new Chart(true, List.of("name")));
  }

  @Test
  void aLongValueIsCutAndCanBeOpened() {
    assertThat(
            (String)
                HtmlTable.of(frame(Row.of("x".repeat(430), 1.0)), false)
                    .getData(MIMEType.TEXT_HTML))
        .contains("position:sticky", "x".repeat(47) + "…</summary>", ">" + "x".repeat(430) + "<");
  }
}

package dev.inlet.app.notebook;

import static org.assertj.core.api.Assertions.assertThat;

import dev.inlet.app.output.CurrentRows;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.flink.table.api.DataTypes;
import org.apache.flink.table.catalog.Column;
import org.apache.flink.types.Row;
import org.dflib.jjava.jupyter.kernel.display.mime.MIMEType;
import org.junit.jupiter.api.Test;

class PlotTest {
  private static String svg(boolean bars, List<Column> columns, Stream<Row> rows) {
    CurrentRows current = new CurrentRows(columns, false, false, ZoneOffset.UTC);
    current.apply(rows.toList());
    return (String)
        new Chart(bars, List.of()).over(columns).draw(current.frame()).getData(MIMEType.IMAGE_SVG);
  }

  private static Column text(String name) {
    return Column.physical(name, DataTypes.STRING());
  }

  private static Column number(String name) {
    return Column.physical(name, DataTypes.INT());
  }

  @Test
  void eachCategoryHasALineAndALegend() {
    String svg =
        svg(
            false,
            List.of(number("x"), text("product"), number("revenue")),
            IntStream.range(0, 24).mapToObj(i -> Row.of(i / 8, "p" + i % 8, i)));
    assertThat(Pattern.compile("h0L[^L']+L[^L']+' fill").matcher(svg).results()).hasSize(8);
    assertThat(svg).contains("■ p0", "■ p7");
  }

  @Test
  void barsKeepTheirLabelsAndSayWhatIsLeftOut() {
    String svg =
        svg(
            true,
            List.of(text("name"), number("n")),
            IntStream.range(0, 70).mapToObj(i -> Row.of("a rather long name " + i, i * 1_000_000)));
    assertThat(svg)
        .contains("a rather long name 59<", "first 60 of 70 bars", ">20M<")
        .doesNotContain("e+0");
  }

  @Test
  void timesKeepTheirSecondsAcrossMidnight() {
    LocalDateTime start = LocalDateTime.parse("2026-01-31T23:59:58");
    assertThat(
            svg(
                false,
                List.of(Column.physical("at", DataTypes.TIMESTAMP(3)), number("n")),
                IntStream.range(0, 4).mapToObj(i -> Row.of(start.plusSeconds(i), i))))
        .contains(">01-31 23:59:58<", ">02-01 00:00:01<");
  }
}

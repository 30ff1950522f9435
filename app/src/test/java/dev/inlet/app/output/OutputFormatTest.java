package dev.inlet.app.output;

import static dev.inlet.app.output.OutputFormat.CSV;
import static dev.inlet.app.output.OutputFormat.JSON;
import static dev.inlet.app.output.OutputFormat.TABLE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.inlet.session.StatementResult;
import java.io.IOException;
import java.io.StringWriter;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import org.apache.flink.table.api.DataTypes;
import org.apache.flink.table.catalog.Column;
import org.apache.flink.table.types.DataType;
import org.apache.flink.types.Row;
import org.apache.flink.types.RowKind;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class OutputFormatTest {
  private static final List<Column> TWO_STRINGS =
      List.of(Column.physical("a", DataTypes.STRING()), Column.physical("b", DataTypes.STRING()));

  @Test
  void nullDiffersFromEmpty() throws IOException {
    Row row = Row.of(null, "");
    assertThat(print(CSV, TWO_STRINGS, row)).isEqualTo("a,b\n,\"\"\n");
    assertThat(print(JSON, TWO_STRINGS, row)).isEqualTo("{\"a\":null,\"b\":\"\"}\n");
    assertThat(print(TABLE, TWO_STRINGS, row)).contains("| NULL |   |\n");
  }

  @Test
  void noRowsLeaveOnlyTheHeading() throws IOException {
    assertThat(print(CSV, TWO_STRINGS)).isEqualTo("a,b\n");
    assertThat(print(JSON, TWO_STRINGS)).isEmpty();
    assertThat(print(TABLE, TWO_STRINGS)).contains("| a | b |\n");
  }

  @Test
  void bytesAreBase64ExceptInATable() throws IOException {
    byte[] binary = {0, -1};
    assertThat(cell(CSV, DataTypes.BYTES(), binary)).isEqualTo("AP8=");
    assertThat(cell(JSON, DataTypes.BYTES(), binary)).isEqualTo("\"AP8=\"");
    assertThat(cell(TABLE, DataTypes.BYTES(), binary)).isEqualTo("x'00ff'");
    assertThat(cell(TABLE, DataTypes.BYTES(), "thé".getBytes(UTF_8))).isEqualTo("thé");
  }

  @ParameterizedTest
  @EnumSource(OutputFormat.class)
  void decimalsKeepEveryDigit(OutputFormat format) throws IOException {
    for (String digits : List.of("18.00", "-0.00000001", "12345678901234567890.12345678")) {
      assertThat(cell(format, DataTypes.DECIMAL(38, 8), new BigDecimal(digits))).isEqualTo(digits);
    }
  }

  @Test
  void instantsAreInTheSessionsZone() throws IOException {
    assertThat(cell(CSV, DataTypes.TIMESTAMP_LTZ(3), Instant.ofEpochMilli(123)))
        .isEqualTo("1970-01-01T02:00:00.123+02:00");
  }

  @Test
  void nestedValuesAreJson() throws IOException {
    DataType type =
        DataTypes.ROW(
            DataTypes.FIELD("l", DataTypes.ARRAY(DataTypes.INT())),
            DataTypes.FIELD("m", DataTypes.MAP(DataTypes.STRING(), DataTypes.BOOLEAN())));
    Row value = Row.of(new Integer[] {1, null}, Map.of("y", true, "x", false));
    String json = "{\"l\":[1,null],\"m\":{\"x\":false,\"y\":true}}";
    assertThat(cell(JSON, type, value)).isEqualTo(json);
    assertThat(cell(TABLE, type, value)).isEqualTo(json);
    assertThat(cell(CSV, type, value)).isEqualTo('"' + json.replace("\"", "\"\"") + '"');
  }

  @Test
  void controlCharactersAreSpelledOut() throws IOException {
    Row row = Row.of("\033[2J\n", "\u009b" + Character.toString(0x202e));
    assertThat(print(TABLE, TWO_STRINGS, row)).contains("| \\u001b[2J\\n | \\u009b\\u202e |\n");
    assertThat(print(JSON, TWO_STRINGS, row))
        .isEqualTo("{\"a\":\"\\u001B[2J\\n\",\"b\":\"\\u009b\\u202e\"}\n");
  }

  @Test
  void aLoneColumnKeepsItsLines() throws IOException {
    assertThat(print(TABLE, TWO_STRINGS.subList(0, 1), Row.of("x\ny"))).contains("| x |\n| y |\n");
  }

  @ParameterizedTest
  @ValueSource(strings = {"a,b", "a\nb", " a", "a "})
  void csvQuotesWhatWouldBeMisread(String text) throws IOException {
    assertThat(cell(CSV, DataTypes.STRING(), text)).isEqualTo('"' + text + '"');
  }

  @ParameterizedTest
  @CsvSource(
      quoteCharacter = '"',
      value = {
        "=1+1,'=1+1",
        "+A1,'+A1",
        "-1+1,'-1+1",
        "@SUM(A1),'@SUM(A1)",
        "-1.5,-1.5",
        "a=b,a=b"
      })
  void csvGuardsFormulas(String text, String printed) throws IOException {
    assertThat(cell(CSV, DataTypes.STRING(), text)).isEqualTo(printed);
  }

  @Test
  void aTableAlignsWideCharactersAndNumbers() throws IOException {
    List<Column> columns =
        List.of(Column.physical("s", DataTypes.STRING()), Column.physical("n", DataTypes.INT()));
    assertThat(print(TABLE, columns, Row.of("a", 1), Row.of("日本", 100)))
        .isEqualTo(
            """
            +------+-----+
            | s    | n   |
            +------+-----+
            | a    |   1 |
            | 日本 | 100 |
            +------+-----+
            """);
  }

  @Test
  void aChangelogsFirstColumnGivesWayToTheUsers() throws IOException {
    Row[] rows = {
      Row.of(1), Row.ofKind(RowKind.UPDATE_BEFORE, 1), Row.ofKind(RowKind.UPDATE_AFTER, 2)
    };
    assertThat(print(CSV, List.of(Column.physical("n", DataTypes.INT())), rows))
        .isEqualTo("op,n\n+I,1\n-U,1\n+U,2\n");
    assertThat(print(JSON, List.of(Column.physical("op", DataTypes.INT())), rows))
        .startsWith("{\"_op\":\"+I\",\"op\":1}\n");
  }

  /** Prints one value, and returns it without what the format puts around it. */
  private static String cell(OutputFormat format, DataType type, Object value) throws IOException {
    String text = print(format, List.of(Column.physical("c", type)), Row.of(value));
    return switch (format) {
      case CSV -> text.substring("c\n".length(), text.length() - 1);
      case JSON -> text.substring("{\"c\":".length(), text.length() - 2);
      case TABLE -> text.lines().toList().get(3).replace("|", "").strip();
    };
  }

  private static String print(OutputFormat format, List<Column> columns, Row... rows)
      throws IOException {
    boolean updating = Arrays.stream(rows).anyMatch(row -> row.getKind() != RowKind.INSERT);
    StringWriter out = new StringWriter();
    format.print(
        new RowByRow(columns, updating, List.of(rows).iterator()), ZoneOffset.ofHours(2), out);
    return out.toString();
  }

  private record RowByRow(List<Column> columns, boolean isUpdating, Iterator<Row> left)
      implements StatementResult {
    @Override
    public boolean isQuery() {
      return true;
    }

    @Override
    public boolean isLive() {
      return false;
    }

    @Override
    public List<Row> nextRows() {
      return left.hasNext() ? List.of(left.next()) : List.of();
    }

    @Override
    public void close() {}
  }
}

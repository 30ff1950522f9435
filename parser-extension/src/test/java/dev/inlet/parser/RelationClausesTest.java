package dev.inlet.parser;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.inlet.errors.ErrorCode;
import dev.inlet.errors.InletException;
import java.util.Set;
import org.apache.calcite.sql.dialect.AnsiSqlDialect;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RelationClausesTest {
  private static final Dialect DIALECT = new Dialect(Set.of("read_pulsar", "read_table"));

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          STREAM t                     | STREAM read_table('`t`') AS t
          stream(db.`it's`) WHERE x    | STREAM read_table('`db`.`it''s`') AS `it's` WHERE x
          (WITH t AS (SELECT * FROM STREAM t) SELECT * FROM STREAM t), STREAM t | (WITH t AS (SELECT * FROM STREAM read_table('`t`') t) SELECT * FROM STREAM stream_view((SELECT * FROM t)) t), STREAM read_table('`t`') t
          STREAM t a                   | STREAM read_table('`t`') a
          u, STREAM(t) AS x            | u, STREAM read_table('`t`') AS x
          (STREAM t JOIN STREAM u ON x) | (STREAM read_table('`t`') AS t JOIN STREAM read_table('`u`') AS u ON x)
          TUMBLE(TABLE STREAM t, x)    | TUMBLE(TABLE STREAM read_table('`t`'), x)
          v WATERMARK v.ts DELAY OF INTERVAL 10 SECONDS | (SELECT * FROM TABLE(with_watermark((SELECT * FROM v), 'ts', 10000))) AS v
          STREAM(t) WATERMARK ts DELAY OF INTERVAL '1' MINUTE x | (SELECT * FROM TABLE(with_watermark((SELECT * FROM STREAM t), 'ts', 60000))) x
          u JOIN (SELECT a, b FROM v) WATERMARK f(a, b) AS ts DELAY OF INTERVAL 1 HOUR 1.5 SECONDS ON x | u JOIN (SELECT * FROM TABLE(with_watermark((SELECT *, f(a, b) AS ts FROM (SELECT a, b FROM v)), 'ts', 3601500))) ON x
          TUMBLE(TABLE STREAM read_pulsar(watermark => 'a') WATERMARK ts DELAY OF INTERVAL 1 DAY, x) | TUMBLE((SELECT * FROM TABLE(with_watermark((SELECT * FROM STREAM read_pulsar(watermark => 'a')), 'ts', 86400000))), x)
          """)
  void aShortFormMeansItsLongFormAndParsesBack(String written, String meant) {
    String unparsed = unparse("SELECT * FROM " + written);

    assertThat(unparsed).isEqualTo(unparse("SELECT * FROM " + meant)).isEqualTo(unparse(unparsed));
  }

  /** Each case has a ^ before the character at which the error must start. */
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          INVALID_WATERMARK | ts DELAY OF ^INTERVAL 0 SECONDS
          INVALID_WATERMARK | ts DELAY OF ^INTERVAL '-1' SECOND
          INVALID_WATERMARK | ts DELAY OF ^INTERVAL 1 MONTH
          INVALID_WATERMARK | ^payload.ts DELAY OF INTERVAL 1 SECOND
          INVALID_WATERMARK | ^f(ts) DELAY OF INTERVAL 1 SECOND
          SYNTAX_ERROR      | ts DELAY OF ^10 SECONDS
          SYNTAX_ERROR      | ts DELAY OF INTERVAL 10 ^MOMENTS
          """)
  void aWrongWatermarkIsPointedAt(ErrorCode code, String clause) {
    String marked = "SELECT * FROM t WATERMARK " + clause;

    InletException error =
        catchThrowableOfType(InletException.class, () -> DIALECT.parse(marked.replace("^", "")));

    assertThat(error.code()).isEqualTo(code);
    assertThat(error.range().orElseThrow().column()).isEqualTo(marked.indexOf('^') + 1);
  }

  private static String unparse(String sql) {
    return DIALECT.parse(sql).toSqlString(AnsiSqlDialect.DEFAULT).getSql();
  }
}

package dev.inlet.parser;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.inlet.errors.InletException;
import java.util.Set;
import org.apache.calcite.sql.SqlKind;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ColumnListTest {
  private final Dialect dialect = new Dialect(Set.of("read_x"));

  @Test
  void readsNestedTypesMetadataAndKeywordsAsNames() {
    assertThat(
            dialect.parseColumns(
                "user MAP<STRING, ARRAY<INT>> NOT NULL COMMENT 'who', `a b` ROW<x DECIMAL(5, 2)>,"
                    + " timestamp TIMESTAMP_LTZ(3) METADATA FROM 'time'"))
        .extracting(column -> column.getName().getSimple())
        .containsExactly("user", "a b", "timestamp");
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "id", "id INT,", "id INT name STRING", "id INT) WITH (", "id 'x"})
  void refusesAnythingElse(String text) {
    assertThatThrownBy(() -> dialect.parseColumns(text)).isInstanceOf(InletException.class);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "map('k', 1, 'l', true)",
        "MAP['k', 1, 'l', 'x']",
        "map()",
        "array('a')",
        "ARRAY['a']",
        "ARRAY[]",
        "('a', 'b')"
      })
  void anArgumentMayBeAMapAListOrAPair(String value) {
    assertThat(dialect.parse("SELECT * FROM read_x('c', watermark => " + value + ")").getKind())
        .isEqualTo(SqlKind.SELECT);
  }
}

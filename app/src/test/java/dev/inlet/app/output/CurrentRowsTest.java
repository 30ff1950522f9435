package dev.inlet.app.output;

import static org.assertj.core.api.Assertions.assertThat;

import dev.inlet.session.internal.report.DisplayWidth;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.apache.flink.table.api.DataTypes;
import org.apache.flink.table.catalog.Column;
import org.apache.flink.types.Row;
import org.apache.flink.types.RowKind;
import org.junit.jupiter.api.Test;

class CurrentRowsTest {
  private static CurrentRows rows(boolean updating) {
    List<Column> columns =
        List.of(Column.physical("k", DataTypes.STRING()), Column.physical("n", DataTypes.INT()));
    return new CurrentRows(columns, updating, true, ZoneOffset.UTC);
  }

  private static List<String> texts(Frame frame) {
    return frame.rows().stream().map(row -> row.get(0).text() + row.get(1).text()).toList();
  }

  @Test
  void anUpdatedRowKeepsItsPlace() {
    CurrentRows rows = rows(true);
    rows.apply(
        List.of(
            Row.of("a", 1),
            Row.of("b", 1),
            Row.of("c", 1),
            Row.ofKind(RowKind.UPDATE_BEFORE, "a", 1)));
    rows.apply(
        List.of(
            Row.ofKind(RowKind.UPDATE_AFTER, "a", 2),
            Row.ofKind(RowKind.DELETE, "b", 1),
            Row.of("d", 1)));

    assertThat(texts(rows.frame())).containsExactly("a2", "c1", "d1");
    assertThat(rows.frame().summary(false)).isEqualTo("3 rows");
  }

  @Test
  void anyChangelogGivesItsMultiset() {
    Random random = new Random(7);
    CurrentRows rows = rows(true);
    List<Integer> expected = new ArrayList<>();
    for (int step = 0; step < 2000; step++) {
      int kind = expected.isEmpty() ? 0 : random.nextInt(3);
      if (kind > 0) {
        Integer gone = expected.remove(random.nextInt(expected.size()));
        rows.apply(
            List.of(Row.ofKind(kind == 1 ? RowKind.DELETE : RowKind.UPDATE_BEFORE, "", gone)));
      }
      if (kind != 1) {
        expected.add(random.nextInt(5));
        rows.apply(
            List.of(
                Row.ofKind(
                    kind == 0 ? RowKind.INSERT : RowKind.UPDATE_AFTER,
                    "",
                    expected.get(expected.size() - 1))));
      }
      assertThat(texts(rows.frame()).stream().sorted().toList())
          .isEqualTo(expected.stream().map(String::valueOf).sorted().toList());
    }
  }

  @Test
  void aStreamKeepsOnlyItsLatestRowsAndCutsTheirValues() {
    CurrentRows rows = rows(false);
    for (int batch = 0; batch < 3; batch++) {
      rows.apply(
          IntStream.range(batch * 1500, (batch + 1) * 1500)
              .mapToObj(n -> Row.of("😀".repeat(2000), n))
              .toList());
    }

    assertThat(rows.frame().summary(false)).isEqualTo("4,500 rows (last 1,000 shown)");
    assertThat(texts(rows.frame().limitedTo(1))).containsExactly("😀".repeat(1000) + "…4499");
  }

  @Test
  void aGridFitsAnyWidth() {
    CurrentRows rows = rows(false);
    rows.apply(List.of(Row.of("宽字符 and \033[2J\nmore e\u0301", 1234567), Row.of(null, 1)));

    for (int width = 8; width < 60; width++) {
      int columns = width;
      assertThat(TextGrid.lines(rows.frame(), width))
          .hasSize(6)
          .allMatch(
              line ->
                  DisplayWidth.of(line) <= columns
                      && line.chars().noneMatch(Character::isISOControl));
    }
    assertThat(TextGrid.lines(rows.frame(), 22).get(3)).isEqualTo("| 宽字符 … | 1234567 |");
  }

  @Test
  void aLiveAggregateKeepsItsNewestGroups() {
    CurrentRows rows = rows(true);
    rows.apply(IntStream.range(0, 1500).mapToObj(n -> Row.of("k", n)).toList());
    rows.apply(
        List.of(
            Row.ofKind(RowKind.UPDATE_BEFORE, "k", 0),
            Row.ofKind(RowKind.UPDATE_AFTER, "late", 0)));
    assertThat(rows.frame().summary(false)).isEqualTo("1,500 rows (last 1,000 shown)");
    assertThat(texts(rows.frame().limitedTo(2))).containsExactly("k1499", "late0");
  }
}

package dev.inlet.refresh.cdc;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.function.Supplier;
import java.util.stream.LongStream;
import org.apache.flink.table.types.logical.BigIntType;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.RowType;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * Events in any order, with repeats, against a model that reads them in order. A row is a tier, a
 * desk, a start and an end.
 */
class KeyHistoryTest {
  private static final RowType COLUMNS =
      RowType.of(
          new LogicalType[] {
            new BigIntType(), new BigIntType(), new BigIntType(), new BigIntType()
          },
          new String[] {"tier", "desk", ChangeSpec.START, ChangeSpec.END});

  private record Event(long sequence, List<Object> row) {}

  @ParameterizedTest
  @CsvSource({
    "false, false, false",
    "false, true, false",
    "true, false, false",
    "true, true, false",
    "true, false, true",
    "true, true, true"
  })
  void theOrderOfArrivalChangesNothing(
      boolean keepsHistory, boolean ignoresNulls, boolean tracksDesk) throws IOException {
    ChangeSpec spec =
        new ChangeSpec(
            COLUMNS,
            new BigIntType(),
            List.of(),
            keepsHistory,
            tracksDesk ? List.of(0, 1) : List.of(0),
            ignoresNulls ? List.of(0, 1) : List.of(),
            Duration.ofDays(1));
    KeyHistory history = new KeyHistory(spec);
    for (int seed = 0; seed < 500; seed++) {
      Random random = new Random(seed);
      Supplier<Object> value = () -> random.nextInt(3) == 0 ? null : (long) random.nextInt(2);
      List<Event> events =
          LongStream.range(0, 1 + random.nextInt(8))
              .mapToObj(
                  i ->
                      new Event(
                          i,
                          random.nextInt(5) == 0
                              ? null
                              : Arrays.asList(value.get(), value.get(), null, null)))
              .toList();
      List<Event> arrivals = new ArrayList<>(events);
      events.stream().filter(event -> random.nextBoolean()).forEach(arrivals::add);
      Collections.shuffle(arrivals, random);
      List<KeyHistory.Entry> entries = List.of();
      for (Event event : arrivals) {
        List<KeyHistory.Entry> stored = new ArrayList<>();
        for (KeyHistory.Entry entry : history.with(entries, event.sequence(), event.row(), 0)) {
          stored.add(history.decode(history.encode(0, entry)).entry());
        }
        entries = stored;
      }
      assertThat(List.copyOf(history.rows(entries).values()))
          .as("seed %d", seed)
          .isEqualTo(model(events, spec));
      assertThat(entries)
          .hasSizeLessThanOrEqualTo(keepsHistory ? events.size() : ignoresNulls ? 4 : 1);
    }
  }

  private static List<List<Object>> model(List<Event> events, ChangeSpec spec) {
    List<List<Object>> rows = new ArrayList<>();
    List<Object> open = null;
    for (Event event : events) {
      List<Object> next = event.row() == null ? null : new ArrayList<>(event.row());
      for (int i : next == null || open == null ? List.<Integer>of() : spec.ignoringNulls()) {
        next.set(i, next.get(i) == null ? open.get(i) : next.get(i));
      }
      boolean same =
          open != null
              && next != null
              && open.subList(0, spec.tracked().size())
                  .equals(next.subList(0, spec.tracked().size()));
      if (open != null && (same || !spec.keepsHistory())) {
        rows.remove(rows.size() - 1);
      } else if (open != null) {
        open.set(3, event.sequence());
      }
      if (next != null) {
        next.set(2, !spec.keepsHistory() ? null : same ? open.get(2) : (Object) event.sequence());
        rows.add(next);
      }
      open = next;
    }
    return rows;
  }
}

package dev.inlet.refresh.cdc;

import static java.util.Objects.requireNonNull;

import dev.inlet.sources.spark.value.Values;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.stream.IntStream;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.RowType;
import org.jspecify.annotations.Nullable;

/**
 * Works out a key's rows from its events. A row is a list of Spark's values, and null stands for a
 * delete.
 */
record KeyHistory(ChangeSpec spec) {
  /** An event at the same sequence as this many later ones is no longer known to be a repeat. */
  private static final int MAX_TIES = 100;

  /**
   * All that happened at one sequence.
   *
   * @param events in the order of their arrival, each once
   * @param row the key's row after them
   * @param start the sequence at which that row's version began
   */
  record Entry(
      Object sequence,
      List<@Nullable Object> events,
      long arrivedAt,
      @Nullable Object row,
      @Nullable Object start) {}

  /**
   * Adds an event to a key's last entries, of which the first comes before the event, or is the
   * key's first.
   */
  List<Entry> with(List<Entry> entries, Object sequence, @Nullable Object event, long now) {
    List<Entry> changed = new ArrayList<>(entries);
    int place =
        (int)
            entries.stream()
                .takeWhile(entry -> Values.compare(entry.sequence(), sequence) < 0)
                .count();
    List<@Nullable Object> events =
        new ArrayList<>(
            place < entries.size() && Values.compare(entries.get(place).sequence(), sequence) == 0
                ? changed.remove(place).events()
                : List.of());
    if (events.stream().anyMatch(earlier -> StateValues.areEqual(earlier, event))) {
      return entries;
    }
    events.add(event);
    if (events.size() > MAX_TIES) {
      Object oldest = events.remove(0);
      events.set(0, applied(oldest, events.get(0)));
    }
    changed.add(place, new Entry(sequence, events, now, null, null));
    return spec.keepsHistory() ? replayed(changed, place) : replayed(relevant(changed), 0);
  }

  List<Entry> truncated(List<Entry> entries, Object sequence) {
    return replayed(
        entries.stream().filter(entry -> Values.compare(entry.sequence(), sequence) >= 0).toList(),
        0);
  }

  /**
   * Without history, an entry matters only if the row has a value from it, or if it hides later
   * arrivals.
   */
  private List<Entry> relevant(List<Entry> entries) {
    List<Entry> kept = new ArrayList<>(entries.subList(entries.size() - 1, entries.size()));
    for (int i = entries.size() - 2;
        i >= 0 && !spec.ignoringNulls().isEmpty() && !deletes(kept.get(0));
        i--) {
      Object without = lastRow(kept);
      kept.add(0, entries.get(i));
      if (!deletes(entries.get(i)) && StateValues.areEqual(without, lastRow(kept))) {
        kept.remove(0);
      }
    }
    return kept;
  }

  private static boolean deletes(Entry entry) {
    return entry.events().stream().anyMatch(Objects::isNull);
  }

  private @Nullable Object lastRow(List<Entry> entries) {
    return replayed(entries, 0).get(entries.size() - 1).row();
  }

  /** Works out the rows and starts from one entry on. */
  private List<Entry> replayed(List<Entry> entries, int first) {
    List<Entry> done = new ArrayList<>(entries.subList(0, first));
    for (Entry entry : entries.subList(first, entries.size())) {
      Entry previous = done.isEmpty() ? null : done.get(done.size() - 1);
      Object row = previous == null ? null : previous.row();
      for (Object event : entry.events()) {
        row = applied(row, event);
      }
      Object start =
          !spec.keepsHistory() || row == null
              ? null
              : previous != null && StateValues.areEqual(tracked(previous.row()), tracked(row))
                  ? previous.start()
                  : entry.sequence();
      done.add(new Entry(entry.sequence(), entry.events(), entry.arrivedAt(), row, start));
    }
    return done;
  }

  private @Nullable Object tracked(@Nullable Object row) {
    return row == null
        ? null
        : spec.tracked().stream().<@Nullable Object>map(i -> Values.list(row).get(i)).toList();
  }

  private @Nullable Object applied(@Nullable Object row, @Nullable Object event) {
    if (row == null || event == null) {
      return event;
    }
    List<@Nullable Object> merged = new ArrayList<>(Values.list(event));
    spec.ignoringNulls()
        .forEach(
            i ->
                merged.set(
                    i,
                    overlaid(Values.list(row).get(i), merged.get(i), spec.columns().getTypeAt(i))));
    return merged;
  }

  private static @Nullable Object overlaid(
      @Nullable Object old, @Nullable Object value, LogicalType type) {
    if (old == null || value == null || !(type instanceof RowType struct)) {
      return value == null ? old : value;
    }
    return IntStream.range(0, struct.getFieldCount())
        .boxed()
        .<@Nullable Object>map(
            i -> overlaid(Values.list(old).get(i), Values.list(value).get(i), struct.getTypeAt(i)))
        .toList();
  }

  /** Returns the table's rows that these entries decide, by their versions' starts. */
  Map<String, Object> rows(List<Entry> entries) {
    Map<String, Object> rows = new LinkedHashMap<>();
    for (int i = spec.keepsHistory() ? 0 : Math.max(0, entries.size() - 1);
        i < entries.size();
        i++) {
      Entry entry = entries.get(i);
      if (entry.row() != null) {
        rows.put(
            StateValues.asKey(entry.start()),
            spec.keepsHistory()
                ? version(
                    entry.row(),
                    entry.start(),
                    i + 1 < entries.size() ? entries.get(i + 1).sequence() : null)
                : entry.row());
      }
    }
    return rows;
  }

  private Object version(Object values, @Nullable Object start, @Nullable Object end) {
    List<@Nullable Object> row = new ArrayList<>(Values.list(values));
    row.set(spec.columns().getFieldIndex(ChangeSpec.START), start);
    row.set(spec.columns().getFieldIndex(ChangeSpec.END), end);
    if (spec.sequence() instanceof RowType) {
      row.set(
          spec.columns().getFieldIndex(ChangeSpec.START_KEY),
          UUID.nameUUIDFromBytes(StateValues.encode(start)).toString());
    }
    return row;
  }

  /** An entry, with its place among its key's. */
  record Numbered(int index, Entry entry) {}

  /** The row is mostly the last event, and is then stored as {@code true}. */
  byte[] encode(int index, Entry entry) {
    boolean isLastEvent =
        StateValues.areEqual(entry.row(), entry.events().get(entry.events().size() - 1));
    return StateValues.encode(
        Values.listOf(
            entry.sequence(),
            entry.events(),
            entry.arrivedAt(),
            isLastEvent ? true : entry.row(),
            entry.start(),
            (long) index));
  }

  Numbered decode(byte[] bytes) throws IOException {
    List<@Nullable Object> parts = Values.list(requireNonNull(StateValues.decode(bytes)));
    List<@Nullable Object> events =
        Values.mapEach(
            Values.list(requireNonNull(parts.get(1))),
            event -> StateValues.widened(event, spec.columns()));
    Object row =
        parts.get(3) instanceof Boolean
            ? events.get(events.size() - 1)
            : StateValues.widened(parts.get(3), spec.columns());
    return new Numbered(
        ((Long) requireNonNull(parts.get(5))).intValue(),
        new Entry(
            requireNonNull(parts.get(0)),
            events,
            (Long) requireNonNull(parts.get(2)),
            row,
            parts.get(4)));
  }
}

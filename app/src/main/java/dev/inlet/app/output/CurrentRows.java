package dev.inlet.app.output;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import dev.inlet.app.output.Frame.Cell;
import dev.inlet.session.StatementResult;
import dev.inlet.session.internal.text.Cells;
import java.time.Duration;
import java.time.ZoneId;
import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.apache.flink.table.catalog.Column;
import org.apache.flink.types.Row;
import org.apache.flink.types.RowKind;
import org.jspecify.annotations.Nullable;

/** A result's current rows, with its changes applied, in bounded memory. */
public final class CurrentRows {
  public static final int MAX_ROWS = 1000;
  private static final int MAX_LIVE_CELL = 1000;
  private static final int MAX_CELL = 20_000;
  private static final long RATE_WINDOW_NANOS = Duration.ofSeconds(3).toNanos();

  /** The hash tells apart rows that differ only in their truncated parts. */
  private record DisplayRow(List<Cell> cells, int hash) {}

  private record Sample(long at, long changes) {}

  private final Cells cells;
  private final boolean updating;
  private final boolean live;
  private final NavigableMap<Long, DisplayRow> byPosition = new TreeMap<>();
  private final Map<DisplayRow, Deque<Long>> positions = new HashMap<>();
  private final Deque<Sample> samples = new ArrayDeque<>();

  /**
   * The position of the last UPDATE_BEFORE row, which its UPDATE_AFTER reuses so that the row does
   * not move.
   */
  private @Nullable Long updatePosition;

  /** A top-N query's order. The original rows are kept in {@code ranked} to sort by it. */
  private @Nullable Comparator<Row> order;

  private final Map<Long, Row> ranked = new HashMap<>();

  private long total;
  private long changes;

  public CurrentRows(StatementResult result, ZoneId zone) {
    this(result.columns(), result.isUpdating(), result.isLive(), zone);
    order = result.order().orElse(null);
  }

  public CurrentRows(List<Column> columns, boolean updating, boolean live, ZoneId zone) {
    cells = new Cells(columns, false, zone);
    this.updating = updating;
    this.live = live;
  }

  public synchronized void apply(List<Row> rows) {
    for (int i = 0; i < rows.size(); i++) {
      Row row = rows.get(i);
      changes++;
      if (row.getKind() == RowKind.UPDATE_BEFORE || row.getKind() == RowKind.DELETE) {
        total--;
        remove(row);
      } else {
        total++;
        if (keepsLatest()
            ? updating || rows.size() - i <= MAX_ROWS
            : byPosition.size() < MAX_ROWS) {
          add(row);
        }
      }
    }
  }

  /** A ranking keeps its first rows, and any other live result its newest. */
  private boolean keepsLatest() {
    return live && order == null;
  }

  private void add(Row row) {
    DisplayRow displayRow = toDisplayRow(row);
    long position = requireNonNullElse(updatePosition, changes);
    updatePosition = null;
    byPosition.put(position, displayRow);
    if (order != null) {
      ranked.put(position, row);
    }
    if (updating) {
      positions.computeIfAbsent(displayRow, unused -> new ArrayDeque<>()).add(position);
    }
    if (byPosition.size() > MAX_ROWS) {
      Map.Entry<Long, DisplayRow> oldest = byPosition.pollFirstEntry();
      positions.computeIfPresent(
          oldest.getValue(),
          (unused, equal) -> equal.remove(oldest.getKey()) && equal.isEmpty() ? null : equal);
    }
  }

  private void remove(Row row) {
    DisplayRow displayRow = toDisplayRow(row);
    Deque<Long> equal = positions.get(displayRow);
    updatePosition = null;
    if (equal != null) {
      Long position = equal.removeLast();
      byPosition.remove(position);
      ranked.remove(position);
      updatePosition = row.getKind() == RowKind.UPDATE_BEFORE ? position : null;
      if (equal.isEmpty()) {
        positions.remove(displayRow);
      }
    }
  }

  private DisplayRow toDisplayRow(Row row) {
    List<JsonNode> values = cells.of(row);
    return new DisplayRow(values.stream().map(this::cell).toList(), values.hashCode());
  }

  private Cell cell(JsonNode value) {
    String text = Cells.readable(value);
    int limit = live ? MAX_LIVE_CELL : MAX_CELL;
    boolean fits = text.length() <= limit || text.codePointCount(0, text.length()) <= limit;
    return new Cell(
        fits ? text : text.substring(0, text.offsetByCodePoints(0, limit)) + "…",
        value.isNull() ? Frame.Kind.NULL : value.isNumber() ? Frame.Kind.NUMBER : Frame.Kind.TEXT);
  }

  synchronized long changes() {
    return changes;
  }

  public synchronized long total() {
    return total;
  }

  public synchronized Frame frame() {
    Sample now = new Sample(System.nanoTime(), changes);
    samples.add(now);
    while (samples.size() > 2 && now.at() - samples.getFirst().at() > RATE_WINDOW_NANOS) {
      samples.removeFirst();
    }
    Sample then = samples.getFirst();
    long perSecond =
        Math.round((now.changes() - then.changes()) * 1e9 / Math.max(1, now.at() - then.at()));
    Stream<Map.Entry<Long, DisplayRow>> shown = byPosition.entrySet().stream();
    if (order != null) {
      shown = shown.sorted(Comparator.comparing(position -> ranked.get(position.getKey()), order));
    }
    return new Frame(
        cells.names(),
        shown.map(position -> position.getValue().cells()).toList(),
        total,
        updating,
        live,
        keepsLatest(),
        perSecond);
  }
}

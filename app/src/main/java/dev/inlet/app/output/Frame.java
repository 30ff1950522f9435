package dev.inlet.app.output;

import java.util.List;
import java.util.Locale;

/**
 * A snapshot of a result, for display.
 *
 * @param rows the rows that are kept: the latest if {@code keepsLatest}, or else the first
 * @param total how many rows the result has
 * @param perSecond how many rows or changes have been arriving lately
 */
public record Frame(
    List<String> names,
    List<List<Cell>> rows,
    long total,
    boolean updating,
    boolean live,
    boolean keepsLatest,
    long perSecond) {
  /** A value's text, which may be truncated. */
  public record Cell(String text, Kind kind) {}

  /** How a value is aligned and plotted. */
  public enum Kind {
    TEXT,
    NUMBER,
    NULL
  }

  /** Keeps no more than this many rows. */
  public Frame limitedTo(int count) {
    int from = keepsLatest ? Math.max(0, rows.size() - count) : 0;
    return new Frame(
        names,
        rows.subList(from, Math.min(rows.size(), from + count)),
        total,
        updating,
        live,
        keepsLatest,
        perSecond);
  }

  /** Counts only the rows that are kept, where the query was not read to its end. */
  public Frame withTotalOfKeptRows() {
    return new Frame(names, rows, rows.size(), updating, live, keepsLatest, perSecond);
  }

  /** Returns the count of rows and, while they are coming, their rate. */
  public String summary(boolean running) {
    String count = String.format(Locale.ROOT, "%,d %s", total, total == 1 ? "row" : "rows");
    String shown =
        rows.size() >= total
            ? ""
            : String.format(
                Locale.ROOT, " (%s %,d shown)", keepsLatest ? "last" : "first", rows.size());
    return count
        + shown
        + (running && live
            ? String.format(Locale.ROOT, ", %,d %s/s", perSecond, updating ? "changes" : "rows")
            : "");
  }
}

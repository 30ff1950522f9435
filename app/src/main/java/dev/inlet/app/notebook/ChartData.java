package dev.inlet.app.notebook;

import static java.util.Objects.requireNonNull;

import dev.inlet.app.output.Frame;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;

/**
 * A frame's rows as series over shared x values.
 *
 * @param xs the x values, in the order of the axis
 * @param notes what had to be left out, in words
 */
record ChartData(List<Frame.Cell> xs, List<Series> series, List<String> notes) {
  static final int MAX_SERIES = 12;
  private static final int MAX_BARS = 60;

  /** One line or colour of bars, by the index of each x. A NULL is NaN. */
  record Series(String name, SortedMap<Integer, Double> values) {}

  static ChartData of(Frame frame, Plot plot) {
    List<List<Frame.Cell>> rows = new ArrayList<>(frame.rows());
    if (plot.hasContinuousX()) {
      rows.removeIf(row -> !Double.isFinite(plot.position(row.get(plot.xColumn()))));
      rows.sort(Comparator.comparingDouble(row -> plot.position(row.get(plot.xColumn()))));
    }
    Integer category = plot.categoryColumn();
    // Where each row has an x of its own, a text only describes the row.
    boolean split =
        category != null
            && (rows.stream().map(row -> row.get(plot.xColumn())).distinct().count() < rows.size()
                || (!plot.bars()
                    && rows.stream().map(row -> row.get(category)).distinct().count()
                        <= Math.min(MAX_SERIES, rows.size() / 2)));
    List<Frame.Cell> xs = new ArrayList<>();
    Map<Frame.Cell, Integer> indexes = new HashMap<>();
    Map<String, SortedMap<Integer, Double>> values =
        split ? new TreeMap<>() : new LinkedHashMap<>();
    for (List<Frame.Cell> row : rows) {
      Frame.Cell x = row.get(plot.xColumn());
      List<String> names =
          plot.numberColumns().stream()
              .map(
                  column ->
                      !split
                          ? frame.names().get(column)
                          : row.get(requireNonNull(category)).text()
                              + (plot.numberColumns().size() > 1
                                  ? " " + frame.names().get(column)
                                  : ""))
              .toList();
      // A second value for the same x and series gets a place of its own, and hides nothing.
      if (!indexes.containsKey(x)
          || values.getOrDefault(names.get(0), new TreeMap<>()).containsKey(indexes.get(x))) {
        indexes.put(x, xs.size());
        xs.add(x);
      }
      for (int i = 0; i < names.size(); i++) {
        values
            .computeIfAbsent(names.get(i), name -> new TreeMap<>())
            .put(indexes.get(x), Plot.number(row.get(plot.numberColumns().get(i))));
      }
    }
    List<String> notes = new ArrayList<>();
    int count = plot.bars() ? Math.min(MAX_BARS, xs.size()) : xs.size();
    int from = frame.keepsLatest() ? xs.size() - count : 0;
    if (count < xs.size()) {
      notes.add((from > 0 ? "last " : "first ") + count + " of " + xs.size() + " bars");
    }
    if (values.size() > MAX_SERIES) {
      notes.add("first " + MAX_SERIES + " of " + values.size() + " series");
    }
    if (frame.rows().size() < frame.total()) {
      notes.add(frame.summary(false));
    }
    return new ChartData(
        xs.subList(from, from + count),
        values.entrySet().stream()
            .limit(MAX_SERIES)
            .map(
                each ->
                    new Series(
                        each.getKey(), shifted(each.getValue().subMap(from, from + count), from)))
            .toList(),
        notes);
  }

  private static SortedMap<Integer, Double> shifted(SortedMap<Integer, Double> values, int by) {
    SortedMap<Integer, Double> shifted = new TreeMap<>();
    values.forEach((index, value) -> shifted.put(index - by, value));
    return shifted;
  }
}

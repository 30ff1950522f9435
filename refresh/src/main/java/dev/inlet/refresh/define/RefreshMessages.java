package dev.inlet.refresh.define;

import static java.util.stream.Collectors.joining;

import dev.inlet.catalog.table.StreamingTable;
import dev.inlet.refresh.run.RefreshOutcome;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;

/** Formats messages about a refresh's outcome and the settings that it ran with. */
public final class RefreshMessages {
  private RefreshMessages() {}

  static String of(StreamingTable table, RefreshOutcome outcome) {
    String kind =
        table.definition().text().isMaterialized()
            ? "row"
            : table.layout().primaryKey().isEmpty() ? "new row" : "row change";
    StringBuilder message =
        new StringBuilder("Refreshed " + table.name() + ": " + count(outcome.rows(), kind) + ".");
    if (outcome.quarantined() > 0) {
      message.append(
          String.format(
              Locale.ROOT,
              " %,d quarantined in %s.",
              outcome.quarantined(),
              table.name().quarantine()));
    }
    if (outcome.skipped() > 0) {
      message.append(" " + count(outcome.skipped(), "bad message") + " skipped.");
    }
    if (outcome.late() > 0) {
      message.append(
          " "
              + count(outcome.late(), "late row")
              + (table
                      .definition()
                      .text()
                      .clauses()
                      .matches("(?is).*\\bON\\s+LATE\\s+ROWS?\\s+QUARANTINE.*")
                  ? " among those."
                  : " dropped."));
    }
    outcome
        .violations()
        .forEach(
            (name, rows) ->
                message.append(" Constraint " + name + ": " + count(rows, "violation") + "."));
    return message.toString();
  }

  /** Lists the values that {@code settings} has where {@code other} differs. */
  public static String settings(Map<String, String> settings, Map<String, String> other) {
    return Stream.concat(settings.keySet().stream(), other.keySet().stream())
        .distinct()
        .sorted()
        .filter(key -> !Objects.equals(settings.get(key), other.get(key)))
        .map(
            key ->
                "'"
                    + key
                    + "'"
                    + (settings.containsKey(key)
                        ? " = '" + settings.get(key) + "'"
                        : " at its default"))
        .collect(joining(", "));
  }

  public static String count(long number, String noun) {
    return String.format(Locale.ROOT, "%,d %s%s", number, noun, number == 1 ? "" : "s");
  }
}

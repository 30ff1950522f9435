package dev.inlet.session.internal;

import dev.inlet.catalog.StreamingTable;
import dev.inlet.refresh.RefreshOutcome;
import java.util.Locale;

/** Says what a refresh did. */
final class OutcomeWords {
  private OutcomeWords() {}

  static String of(StreamingTable table, RefreshOutcome outcome) {
    String kind = table.layout().primaryKey().isEmpty() ? "new row" : "row change";
    StringBuilder words =
        new StringBuilder("Refreshed " + table.name() + ": " + count(outcome.rows(), kind) + ".");
    if (outcome.quarantined() > 0) {
      words.append(
          String.format(
              Locale.ROOT,
              " %,d quarantined in %s.",
              outcome.quarantined(),
              table.name().quarantine()));
    }
    if (outcome.skipped() > 0) {
      words.append(" " + count(outcome.skipped(), "bad message") + " skipped.");
    }
    if (outcome.late() > 0) {
      words.append(" " + count(outcome.late(), "late row") + " dropped.");
    }
    outcome
        .violations()
        .forEach(
            (name, rows) ->
                words.append(" Constraint " + name + ": " + count(rows, "violation") + "."));
    return words.toString();
  }

  private static String count(long number, String noun) {
    return String.format(Locale.ROOT, "%,d %s%s", number, noun, number == 1 ? "" : "s");
  }
}

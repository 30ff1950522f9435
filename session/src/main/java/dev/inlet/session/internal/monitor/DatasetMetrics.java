package dev.inlet.session.internal.monitor;

import dev.inlet.refresh.status.DatasetStatus;
import dev.inlet.sources.option.Secrets;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The datasets' status in Prometheus's text format. A value that is unknown has no sample. */
public final class DatasetMetrics {
  private final StringBuilder text = new StringBuilder();
  private final List<DatasetStatus> all;

  private DatasetMetrics(List<DatasetStatus> all) {
    this.all = all;
  }

  static String of(List<DatasetStatus> all, Instant now) {
    DatasetMetrics metrics = new DatasetMetrics(all);
    metrics.addLabelled(
        "state",
        "1 for the state that it is in.",
        "state",
        status ->
            DatasetStatus.STATES.stream()
                .collect(
                    Collectors.toMap(
                        state -> state, state -> state.equals(status.state()) ? 1L : 0L)));
    metrics.add(
        "backlog_messages",
        "What its sources hold that it has not loaded.",
        DatasetStatus::backlog);
    metrics.add(
        "last_success_age_seconds",
        "The time since a refresh ended well, or a continuous one committed.",
        status ->
            status.lastSuccess() == null
                ? null
                : Math.max(0, Duration.between(status.lastSuccess(), now).toSeconds()));
    metrics.add("rows", "The records in its files.", DatasetStatus::rows);
    metrics.add(
        "quarantine_rows", "The rows that are in its quarantine now.", DatasetStatus::quarantined);
    metrics.add(
        "written_rows_total",
        "The rows that its refreshes wrote.",
        status -> status.totals().rows());
    metrics.add(
        "quarantined_total",
        "The messages and rows that were quarantined.",
        status -> status.totals().quarantined());
    metrics.add(
        "skipped_total",
        "The bad messages that were skipped.",
        status -> status.totals().skipped());
    metrics.add(
        "late_total",
        "The rows that came too late for their window.",
        status -> status.totals().late());
    metrics.addLabelled(
        "violations_total",
        "The rows that broke an expectation.",
        "constraint",
        status -> status.totals().violations());
    return metrics.text.toString();
  }

  private void add(String name, String help, Function<DatasetStatus, @Nullable Long> value) {
    addLabelled(
        name,
        help,
        "",
        status ->
            Optional.ofNullable(value.apply(status))
                .map(known -> Map.of("", known))
                .orElse(Map.of()));
  }

  private void addLabelled(
      String name, String help, String label, Function<DatasetStatus, Map<String, Long>> values) {
    String metric = "inlet_dataset_" + name;
    text.append("# HELP " + metric + " " + help + "\n");
    text.append("# TYPE " + metric + (name.endsWith("_total") ? " counter\n" : " gauge\n"));
    for (DatasetStatus status : all) {
      new TreeMap<>(values.apply(status))
          .forEach(
              (key, value) ->
                  text.append(
                      metric
                          + "{dataset="
                          + quoted(status.name().toString())
                          + (label.isEmpty() ? "" : "," + label + "=" + quoted(key))
                          + "} "
                          + value
                          + "\n"));
    }
  }

  /** Returns a label's value. */
  public static String quoted(String value) {
    return '"'
        + Secrets.scrub(value).replace("\\", "\\\\").replace("\"", "\\\"").replace("\n", "\\n")
        + '"';
  }
}

package dev.inlet.app.gateway;

import static java.util.stream.Collectors.joining;

import dev.inlet.session.internal.monitor.DatasetMetrics;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.flink.metrics.Counter;
import org.apache.flink.metrics.Gauge;
import org.apache.flink.metrics.LogicalScopeProvider;
import org.apache.flink.metrics.Meter;
import org.apache.flink.metrics.Metric;
import org.apache.flink.metrics.MetricConfig;
import org.apache.flink.metrics.MetricGroup;
import org.apache.flink.metrics.reporter.MetricReporter;
import org.apache.flink.metrics.reporter.MetricReporterFactory;

/**
 * The metrics of this process's cluster in Prometheus's text format, named as by Flink's own
 * reporter. Flink's is not used because it listens on every interface.
 */
public final class PrometheusMetrics implements MetricReporterFactory, MetricReporter {
  private static final Map<Series, Metric> METRICS = new ConcurrentHashMap<>();

  private record Series(String name, String labels) {}

  static String scrape() {
    Map<String, StringBuilder> byName = new TreeMap<>();
    METRICS.forEach(
        (series, metric) ->
            valueOf(metric)
                .ifPresent(
                    value ->
                        byName
                            .computeIfAbsent(
                                series.name(),
                                name -> new StringBuilder("# TYPE " + name + " gauge\n"))
                            .append(
                                series.name()
                                    + series.labels()
                                    + " "
                                    + String.valueOf(value).replace("Infinity", "Inf")
                                    + "\n")));
    return String.join("", byName.values());
  }

  private static Optional<Number> valueOf(Metric metric) {
    if (metric instanceof Counter counter) {
      return Optional.of(counter.getCount());
    } else if (metric instanceof Meter meter) {
      return Optional.of(meter.getRate());
    }
    try {
      Object value = metric instanceof Gauge<?> gauge ? gauge.getValue() : null;
      return value instanceof Number number ? Optional.of(number) : Optional.empty();
    } catch (RuntimeException e) {
      // Its task is just starting or ending.
      return Optional.empty();
    }
  }

  private static Series seriesOf(String name, MetricGroup group) {
    String scope =
        LogicalScopeProvider.castFrom(group).getLogicalScope(PrometheusMetrics::sanitize, '_');
    String labels =
        new TreeMap<>(group.getAllVariables())
            .entrySet().stream()
                .map(
                    label ->
                        sanitize(label.getKey().replaceAll("^<|>$", ""))
                            + "="
                            + DatasetMetrics.quoted(label.getValue()))
                .collect(joining(",", "{", "}"));
    return new Series("flink_" + scope + "_" + sanitize(name), labels);
  }

  private static String sanitize(String text) {
    return text.replaceAll("\\W", "_");
  }

  @Override
  public MetricReporter createMetricReporter(Properties properties) {
    return this;
  }

  @Override
  public void notifyOfAddedMetric(Metric metric, String name, MetricGroup group) {
    METRICS.put(seriesOf(name, group), metric);
  }

  @Override
  public void notifyOfRemovedMetric(Metric metric, String name, MetricGroup group) {
    // A label may have changed since registration, if its value is now masked as a secret.
    if (METRICS.remove(seriesOf(name, group)) == null) {
      METRICS.values().remove(metric);
    }
  }

  @Override
  public void open(MetricConfig config) {
    // It has no settings.
  }

  @Override
  public void close() {
    METRICS.clear();
  }
}

package dev.inlet.refresh.cluster;

import dev.inlet.sources.flink.LateRowCatcher;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.flink.api.common.JobID;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.metrics.Counter;
import org.apache.flink.metrics.Metric;
import org.apache.flink.metrics.MetricConfig;
import org.apache.flink.metrics.MetricGroup;
import org.apache.flink.metrics.reporter.MetricReporter;
import org.apache.flink.metrics.reporter.MetricReporterFactory;

/** A metric reporter that keeps a few counters of the refreshes in this process, past their end. */
public final class JobCounters implements MetricReporterFactory, MetricReporter {
  /** The name prefix of Inlet's own counters. */
  public static final String PREFIX = "inlet";

  public static final String LATE = LateRowCatcher.COUNTER;

  private record Key(String name, String operator, String subtask) {}

  private static final Map<String, Map<Key, Counter>> JOBS = new ConcurrentHashMap<>();

  static void enable(Configuration cluster) {
    cluster.setString("metrics.reporter.inlet.factory.class", JobCounters.class.getName());
  }

  static boolean isTracked(String name) {
    return name.startsWith(PREFIX) || name.endsWith(LATE);
  }

  static Cluster.Counters register(JobID job) {
    Map<Key, Counter> counters = new ConcurrentHashMap<>();
    JOBS.put(job.toString(), counters);
    return new Cluster.Counters() {
      @Override
      public long sum(String name) {
        return counters.entrySet().stream()
            .filter(counter -> counter.getKey().name().endsWith(name))
            .mapToLong(counter -> counter.getValue().getCount())
            .sum();
      }

      @Override
      public void fetch() {
        // These are the operators' own counters.
      }

      @Override
      public void close() {
        JOBS.remove(job.toString());
      }
    };
  }

  @Override
  public MetricReporter createMetricReporter(Properties properties) {
    return this;
  }

  @Override
  public void notifyOfAddedMetric(Metric metric, String name, MetricGroup group) {
    if (metric instanceof Counter counter && isTracked(name)) {
      Map<String, String> scope = group.getAllVariables();
      Map<Key, Counter> counters = JOBS.get(scope.getOrDefault("<job_id>", ""));
      if (counters != null) {
        counters.put(
            new Key(
                name,
                scope.getOrDefault("<operator_id>", ""),
                scope.getOrDefault("<subtask_index>", "")),
            counter);
      }
    }
  }

  @Override
  public void notifyOfRemovedMetric(Metric metric, String name, MetricGroup group) {
    // Kept, since its last value is read after the job ends.
  }

  @Override
  public void open(MetricConfig config) {
    // It has no settings.
  }

  @Override
  public void close() {
    // It holds nothing but the counters of jobs that are watched.
  }
}

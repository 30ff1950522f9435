package dev.inlet.sources.mns;

import java.util.function.Function;
import org.apache.flink.metrics.Counter;
import org.apache.flink.metrics.MetricGroup;
import org.apache.flink.metrics.ThreadSafeSimpleCounter;

/** The source's own counters, named as in Alibaba's connector where that has them. */
record MnsMetrics(
    Counter duplicates,
    Counter deleted,
    Counter failedDeletes,
    Counter undecodable,
    Counter skipped) {
  static MnsMetrics in(MetricGroup group) {
    Function<String, Counter> counter = name -> group.counter(name, new ThreadSafeSimpleCounter());
    return new MnsMetrics(
        counter.apply("duplicateMessages"),
        counter.apply("deletedMessages"),
        counter.apply("failedDeletes"),
        counter.apply("deserializationErrors"),
        counter.apply("skippedMessages"));
  }
}

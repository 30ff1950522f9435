package dev.inlet.refresh.run;

import dev.inlet.errors.ErrorCode;
import dev.inlet.errors.InletException;
import dev.inlet.refresh.plan.ForeignSource;
import dev.inlet.refresh.plan.JobOperators;
import dev.inlet.sources.flink.FlinkInternals;
import dev.inlet.sources.generic.bounded.BacklogSource;
import dev.inlet.sources.generic.bounded.DataLossCheckingSource;
import dev.inlet.sources.generic.bounded.DeferredWatermarks;
import dev.inlet.sources.generic.bounded.SplitBounder;
import dev.inlet.sources.reader.EventTimeLimit;
import dev.inlet.sources.spi.QueueSource;
import dev.inlet.sources.status.StatusChannel;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.api.dag.Transformation;
import org.apache.flink.configuration.CheckpointingOptions;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.PipelineOptions;
import org.apache.flink.configuration.RestartStrategyOptions;
import org.apache.flink.streaming.api.graph.StreamGraph;
import org.apache.flink.streaming.api.transformations.SourceTransformation;
import org.apache.flink.table.data.RowData;

/** The sources of one run that are not Inlet's own, and what it takes to load each row once. */
final class ForeignSources {
  static final Duration NEVER = Duration.ofDays(365);
  private static final String WATERMARK_ASSIGNER = "WatermarkAssigner";

  private final List<Transformation<?>> sinks;
  private final Map<String, ForeignSource> bounded = new LinkedHashMap<>();
  private final Map<ForeignSource, SplitBounder> unbounded = new LinkedHashMap<>();

  /** Finds a job's foreign sources, and refuses one over which a refresh could not end. */
  ForeignSources(List<Transformation<?>> sinks) {
    this.sinks = sinks;
    JobOperators.identities(sinks)
        .forEach(
            (identity, operator) ->
                ForeignSource.of(operator).ifPresent(source -> add(identity, source)));
  }

  private void add(String identity, ForeignSource source) {
    if (source.isBounded()) {
      bounded.put(identity, source);
    } else {
      unbounded.put(source, source.splitBounder());
    }
  }

  boolean isEmpty() {
    return bounded.isEmpty() && unbounded.isEmpty();
  }

  /** Whether the job has only bounded sources, and so ends by itself. */
  boolean jobEnds() {
    return unbounded.isEmpty() && JobOperators.queues(sinks).isEmpty();
  }

  boolean boundedEndedIn(ResumePoint state) {
    return bounded.keySet().stream().allMatch(state::hasEnded);
  }

  /** Reports the finished sources, and rejects one that would restart from the beginning. */
  void checkResume(ResumePoint state, Consumer<String> notices) {
    bounded.forEach(
        (identity, source) -> {
          if (state.hasEnded(identity)) {
            notices.accept(alreadyLoaded(source));
          } else if (!source.isResumable()) {
            throw new InletException(
                ErrorCode.CANNOT_RESUME,
                "A refresh was cut short while it read '"
                    + source.identity()
                    + "', which keeps no position and would repeat its rows.",
                "Drop the table and create it again.");
          }
        });
  }

  void reportAllLoaded(Consumer<String> notices) {
    bounded.values().forEach(source -> notices.accept(alreadyLoaded(source)));
  }

  private static String alreadyLoaded(ForeignSource source) {
    return "'" + source.identity() + "' is bounded and was loaded once; it is not read again.";
  }

  Configuration jobSettings(boolean resuming, boolean continuous) {
    Configuration settings = new Configuration();
    // An endless source that is not wrapped gives its own watermarks only by the interval.
    boolean needsInterval = continuous && !unbounded.isEmpty();
    if (!needsInterval) {
      // With no interval, an assigner passes every advance on, and none is left behind at the stop.
      settings.set(PipelineOptions.AUTO_WATERMARK_INTERVAL, Duration.ZERO);
    }
    if (!resuming && !bounded.values().stream().allMatch(ForeignSource::isResumable)) {
      // Such a source would restart from the beginning, and repeat rows that are already committed.
      settings.set(RestartStrategyOptions.RESTART_STRATEGY, "none");
      if (jobEnds()) {
        // A single commit at the end makes the load atomic.
        settings.set(CheckpointingOptions.CHECKPOINTING_INTERVAL, NEVER);
      }
    }
    return settings;
  }

  /** Makes each unbounded source stop at the end of its backlog, and report to {@code monitor}. */
  void attach(StreamGraph graph, SourceMonitor monitor) {
    unbounded.forEach(
        (source, backlog) -> {
          var operator = scanOf(source);
          StatusChannel channel = monitor.awaitReaders(graph, operator.getId());
          JobOperators.replaceSource(
              graph,
              operator,
              new BacklogSource<>(
                  operator.getSource(), limitedWatermarks(graph, operator), backlog, channel),
              WatermarkStrategy.noWatermarks());
        });
    deferWatermarks(graph, operator -> true);
  }

  private static WatermarkStrategy<RowData> limitedWatermarks(
      StreamGraph graph, SourceTransformation<RowData, ?, ?> operator) {
    return EventTimeLimit.of(graph.getJobConfiguration()).on(operator.getWatermarkStrategy());
  }

  @SuppressWarnings("unchecked") // The planner's sources all give RowData.
  private static SourceTransformation<RowData, ?, ?> scanOf(ForeignSource source) {
    return (SourceTransformation<RowData, ?, ?>) source.operator();
  }

  /**
   * Leaves the unbounded sources unbounded. They never say that they have caught up, so nothing may
   * wait for that.
   */
  void attachContinuous(StreamGraph graph) {
    unbounded.forEach(
        (source, backlog) -> {
          var operator = scanOf(source);
          JobOperators.replaceSource(
              graph,
              operator,
              new DataLossCheckingSource<>(operator.getSource(), backlog),
              limitedWatermarks(graph, operator));
        });
    deferWatermarks(
        graph,
        operator ->
            unbounded.keySet().stream()
                .map(ForeignSource::operator)
                .noneMatch(operator.getTransitivePredecessors()::contains));
  }

  private void deferWatermarks(StreamGraph graph, Predicate<Transformation<?>> mayWait) {
    JobOperators.identities(sinks).values().stream()
        .filter(
            operator ->
                assignsWatermarks(operator) && readsFiles(operator) && mayWait.test(operator))
        .map(operator -> graph.getStreamNode(operator.getId()))
        .forEach(
            node ->
                FlinkInternals.replaceOperator(
                    node, DeferredWatermarks.of(node.getOperatorFactory())));
  }

  private static boolean assignsWatermarks(Transformation<?> operator) {
    return operator.getName().startsWith(WATERMARK_ASSIGNER);
  }

  /** Whether rows may come in any order, from sources that go idle when they have caught up. */
  private static boolean readsFiles(Transformation<?> operator) {
    List<Transformation<?>> inputs = operator.getTransitivePredecessors();
    return inputs.stream().anyMatch(input -> ForeignSource.of(input).isPresent())
        || inputs.stream()
            .allMatch(
                input ->
                    !(input instanceof SourceTransformation<?, ?, ?> source)
                        || (source.getSource() instanceof QueueSource<?> queue
                            && queue.handle().isUnordered()));
  }
}

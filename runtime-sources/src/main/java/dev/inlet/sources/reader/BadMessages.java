package dev.inlet.sources.reader;

import static java.util.Objects.requireNonNull;

import dev.inlet.errors.Causes;
import dev.inlet.errors.ErrorCode;
import dev.inlet.errors.InletException;
import dev.inlet.sources.option.SourceOptions;
import dev.inlet.sources.payload.value.BadValueException;
import dev.inlet.sources.status.StatusReporter;
import java.io.IOException;
import java.util.List;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.api.connector.source.Boundedness;
import org.apache.flink.api.connector.source.Source;
import org.apache.flink.api.connector.source.SourceOutput;
import org.apache.flink.api.connector.source.SourceReaderContext;
import org.apache.flink.api.dag.Transformation;
import org.apache.flink.configuration.ConfigOption;
import org.apache.flink.configuration.ConfigOptions;
import org.apache.flink.metrics.Counter;
import org.apache.flink.runtime.execution.SuppressRestartsException;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.api.functions.ProcessFunction;
import org.apache.flink.streaming.api.operators.SimpleUdfStreamOperatorFactory;
import org.apache.flink.streaming.api.transformations.OneInputTransformation;
import org.apache.flink.streaming.api.transformations.SideOutputTransformation;
import org.apache.flink.table.connector.ProviderContext;
import org.apache.flink.table.connector.source.DataStreamScanProvider;
import org.apache.flink.table.connector.source.ScanTableSource;
import org.apache.flink.table.connector.source.SourceProvider;
import org.apache.flink.table.data.GenericRowData;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.runtime.typeutils.InternalTypeInfo;
import org.apache.flink.table.types.logical.RowType;
import org.apache.flink.util.Collector;
import org.apache.flink.util.OutputTag;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Applies {@code on_error} to messages that can't be decoded. A Flink source has one output, so
 * under quarantine every record is a pair, of a row or a bad message, and the next operator splits
 * them.
 */
public final class BadMessages {
  public static final ConfigOption<String> ON_ERROR =
      ConfigOptions.key("onError").stringType().defaultValue("fail");

  /** The counter of the messages that were skipped. */
  public static final String SKIPPED = "inletSkippedMessages";

  /** More would crowd out the other notices. */
  private static final int MAX_SKIPPED_BY_NAME = 20;

  private static final Logger LOG = LoggerFactory.getLogger(BadMessages.class);

  public static final OutputTag<RowData> QUARANTINED =
      new OutputTag<>("quarantined", InternalTypeInfo.of(QuarantinedMessage.ROW));

  private enum Policy {
    FAIL,
    SKIP,
    QUARANTINE
  }

  private final Policy policy;
  private final boolean paired;
  private final @Nullable TableRun run;
  private final QueryGuard guard = QueryGuard.ofThread();
  private final StatusReporter reporter;
  private final Counter errors;
  private final Counter skipped;
  private final StatusReporter.CountedNotice furtherSkipped;
  private int skippedByName;
  private long[] times = new long[1];

  /** A job without a table skips what it would quarantine, if a user sees its warnings. */
  public BadMessages(
      SourceOptions options,
      @Nullable TableRun run,
      StatusReporter reporter,
      SourceReaderContext context) {
    this.reporter = reporter;
    paired = quarantines(options);
    this.run = run;
    if (run != null && run.replay() != null) {
      // A message that is skipped would be lost.
      policy = paired ? Policy.QUARANTINE : Policy.FAIL;
    } else {
      policy =
          !paired || run != null
              ? options.choice(ON_ERROR, Policy.class)
              : reporter.hasListener() ? Policy.SKIP : Policy.FAIL;
    }
    errors = context.metricGroup().getNumRecordsInErrorsCounter();
    skipped = context.metricGroup().counter(SKIPPED);
    furtherSkipped = reporter.counting("Further messages that were skipped");
  }

  /** Checks the option, and returns whether it asks for quarantine. */
  public static boolean quarantines(SourceOptions options) {
    return options.choice(ON_ERROR, Policy.class) == Policy.QUARANTINE;
  }

  public boolean hasQuarantine() {
    return paired;
  }

  public static boolean fails(SourceOptions options) {
    return options.choice(ON_ERROR, Policy.class) == Policy.FAIL;
  }

  /**
   * Refuses quarantine in a job that has no quarantine table, and would leave no trace of a
   * message.
   */
  public static void refuseQuarantine(SourceOptions options) {
    if (quarantines(options)) {
      throw new InletException(
          ErrorCode.INVALID_ARGUMENT,
          "on_error => 'quarantine' needs a streaming table, beside which bad messages are kept.",
          "Use 'fail' or 'skip' here.");
    }
  }

  /** Returns how the planner is to run a source whose rows have the type {@code produced}. */
  public static ScanTableSource.ScanRuntimeProvider provider(
      Source<RowData, ?, ?> source, SourceOptions options, RowType produced) {
    if (!quarantines(options)) {
      return SourceProvider.of(source);
    }
    return new DataStreamScanProvider() {
      @Override
      public DataStream<RowData> produceDataStream(
          ProviderContext context, StreamExecutionEnvironment environment) {
        return environment
            .fromSource(
                source,
                WatermarkStrategy.noWatermarks(),
                "Source",
                InternalTypeInfo.of(RowType.of(produced.copy(true), QuarantinedMessage.ROW)))
            .process(
                new QuarantineSplitter(produced.getFieldCount()), InternalTypeInfo.of(produced));
      }

      @Override
      public boolean isBounded() {
        return source.getBoundedness() == Boundedness.BOUNDED;
      }
    };
  }

  /** Returns the bad messages of each source that {@code rows} comes from. */
  public static List<DataStream<RowData>> quarantinedUpstreamOf(DataStream<RowData> rows) {
    return rows.getTransformation().getTransitivePredecessors().stream()
        .distinct()
        .filter(BadMessages::isSplitter)
        .map(
            operator ->
                new DataStream<>(
                    rows.getExecutionEnvironment(),
                    new SideOutputTransformation<>(operator, QUARANTINED)))
        .toList();
  }

  /** Whether an operator is the one after a source that quarantines. */
  public static boolean isSplitter(Transformation<?> operator) {
    return operator instanceof OneInputTransformation<?, ?> step
        && step.getOperatorFactory() instanceof SimpleUdfStreamOperatorFactory<?> factory
        && factory.getUserFunction() instanceof QuarantineSplitter;
  }

  /** Emits all of a message's rows or, if one has no event time or fails the query, none. */
  public void emit(
      List<RowData> rows,
      WatermarkTracker.PartitionWatermark partition,
      long queueTime,
      SourceOutput<RowData> output)
      throws IOException {
    if (times.length < rows.size()) {
      times = new long[rows.size()];
    }
    try {
      for (int i = 0; i < rows.size(); i++) {
        if (partition.lacksTime(rows.get(i))) {
          throw new BadValueException(
              "its event time is NULL, in the column that has the watermark");
        }
        times[i] = partition.timeOf(rows.get(i), queueTime);
      }
      if (!guard.isInstalled()) {
        observe(rows, partition, queueTime);
      }
    } catch (RuntimeException e) {
      BadValueException fault =
          new BadValueException(
              "its event time is missing or not valid (" + Causes.rootMessage(e) + ")");
      fault.initCause(e);
      throw fault;
    }
    if (guard.isInstalled()) {
      guard.emit(rows.size(), () -> collect(rows, output));
      // A message on which the query fails must not move the watermark.
      observe(rows, partition, queueTime);
    } else {
      collect(rows, output);
    }
  }

  private void observe(
      List<RowData> rows, WatermarkTracker.PartitionWatermark partition, long queueTime) {
    for (int i = 0; i < rows.size(); i++) {
      partition.observe(rows.get(i), times[i], queueTime);
    }
  }

  private void collect(List<RowData> rows, SourceOutput<RowData> output) {
    for (int i = 0; i < rows.size(); i++) {
      output.collect(paired ? GenericRowData.of(rows.get(i), null) : rows.get(i), times[i]);
    }
  }

  public void handle(QuarantinedMessage bad, IOException fault, SourceOutput<RowData> output) {
    errors.inc();
    String reason =
        fault instanceof BadValueException
            ? String.valueOf(fault.getMessage())
            : Causes.rootMessage(fault);
    String message = "message " + bad.position() + " of " + bad.origin();
    switch (policy) {
      case QUARANTINE ->
          output.collect(
              GenericRowData.of(
                  null, bad.from(requireNonNull(run).source()).toRow(run.flow(), reason)));
      case SKIP -> {
        skipped.inc();
        if (skippedByName < MAX_SKIPPED_BY_NAME) {
          skippedByName++;
          reporter.warn("Skipped the " + message + ": " + reason);
        } else {
          furtherSkipped.add(() -> "The log names each.");
          LOG.warn("Skipped the {}: {}", message, reason);
        }
      }
      case FAIL ->
          throw new SuppressRestartsException(
              new InletException(
                  ErrorCode.BAD_MESSAGE,
                  "The " + message + " can't be read: " + reason,
                  "It has not been acknowledged. Correct the schema or the format, or go on with"
                      + " on_error => 'quarantine' or 'skip'.",
                  fault));
    }
  }

  private static final class QuarantineSplitter extends ProcessFunction<RowData, RowData> {
    private static final long serialVersionUID = 1L;

    private final int arity;

    QuarantineSplitter(int arity) {
      this.arity = arity;
    }

    @Override
    public void processElement(RowData pair, Context context, Collector<RowData> out) {
      if (pair.isNullAt(0)) {
        context.output(QUARANTINED, pair.getRow(1, QuarantinedMessage.ROW.getFieldCount()));
      } else {
        out.collect(pair.getRow(0, arity));
      }
    }
  }
}

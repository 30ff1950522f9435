package dev.inlet.sources.pulsar;

import dev.inlet.sources.BadMessages;
import dev.inlet.sources.QueueSource;
import dev.inlet.sources.SourceOptions;
import dev.inlet.sources.StatusBoard;
import dev.inlet.sources.TableRun;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.connector.source.Boundedness;
import org.apache.flink.api.connector.source.Source;
import org.apache.flink.api.connector.source.SourceReader;
import org.apache.flink.api.connector.source.SourceReaderContext;
import org.apache.flink.api.connector.source.SplitEnumerator;
import org.apache.flink.api.connector.source.SplitEnumeratorContext;
import org.apache.flink.api.java.typeutils.ResultTypeQueryable;
import org.apache.flink.core.io.SimpleVersionedSerializer;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.runtime.typeutils.InternalTypeInfo;

/** The Flink source for Pulsar. */
final class PulsarSource
    implements Source<RowData, PartitionSplit, EnumeratorState>,
        QueueSource,
        ResultTypeQueryable<RowData> {
  private static final long serialVersionUID = 1L;

  private final PulsarPlan plan;

  PulsarSource(PulsarPlan plan) {
    this.plan = plan;
  }

  @Override
  public String identity() {
    return PulsarRules.identity(plan.options());
  }

  @Override
  public Map<String, String> options() {
    return plan.options().unresolved();
  }

  @Override
  public boolean isDestructive() {
    return false;
  }

  @Override
  public PulsarSource reporting(StatusBoard board, boolean onlyLooking, Consumer<String> notices) {
    if (!onlyLooking) {
      BadMessages.refuseQuarantine(plan.options());
    }
    PulsarPlan.Scope scope = plan.scope();
    // Fixed here, a wrong start point is an error of the statement and not of its job.
    List<PartitionSplit> start =
        scope.start() == null ? PinnedStart.asOfNow(plan.options()).splits() : scope.start();
    PulsarPlan.Scope pinned =
        new PulsarPlan.Scope(
            start, scope.ends(), scope.losses(), onlyLooking ? null : scope.subscription());
    return new PulsarSource(new PulsarPlan(plan.options(), plan.rows(), pinned, board, null));
  }

  @Override
  public String pinStart() {
    return PinnedStart.SERIALIZER.toText(PinnedStart.asOfNow(plan.options()));
  }

  @Override
  public String startOptions() {
    return plan.options().get(PulsarOptions.STARTING_OFFSETS).strip()
        + plan.options().find(PulsarOptions.STARTING_TIME).orElse("");
  }

  @Override
  public String noteFirstMessages(String pinnedStart, boolean boundedRun) {
    PinnedStart start = PinnedStart.SERIALIZER.fromText(pinnedStart);
    return PinnedStart.SERIALIZER.toText(
        start.withFirstLedgers(
            start.firstLedgers().noted(plan.options(), start.splits(), boundedRun)));
  }

  @Override
  public boolean stillHoldsAll(String pinnedStart) {
    PinnedStart start = PinnedStart.SERIALIZER.fromText(pinnedStart);
    return start.firstLedgers().allStillThere(plan.options(), start.splits());
  }

  @Override
  public String rewound(String pinnedStart) {
    return PinnedStart.SERIALIZER.toText(PinnedStart.SERIALIZER.fromText(pinnedStart).rewound());
  }

  @Override
  public PulsarSource feeding(TableRun run, String pinnedStart, Consumer<String> notices) {
    try (PulsarConnection connection = new PulsarConnection(plan.options())) {
      PinnedStart start = PinnedStart.SERIALIZER.fromText(pinnedStart);
      PulsarPlan.Scope scope =
          new RunPreparation(plan.options(), connection, start, notices).prepare(run);
      return new PulsarSource(new PulsarPlan(plan.options(), plan.rows(), scope, run.board(), run));
    }
  }

  /** Returns the source as the options alone describe it, which for a bounded one connects. */
  static PulsarSource of(SourceOptions options, PulsarPlan.Rows rows) {
    List<PartitionSplit> start = null;
    Map<String, Position> ends = null;
    if (options.get(PulsarOptions.BOUNDED)) {
      start = PinnedStart.asOfNow(options).splits();
      try (PulsarConnection connection = new PulsarConnection(options)) {
        ends = connection.endsOf(start.stream().map(PartitionSplit::partition).toList());
      }
    }
    String subscription = options.find(PulsarOptions.PREDEFINED_SUBSCRIPTION).orElse(null);
    return new PulsarSource(
        new PulsarPlan(
            options, rows, new PulsarPlan.Scope(start, ends, Map.of(), subscription), null, null));
  }

  @Override
  public TypeInformation<RowData> getProducedType() {
    return InternalTypeInfo.of(plan.rows().produced());
  }

  @Override
  public Boundedness getBoundedness() {
    return plan.finishes() ? Boundedness.BOUNDED : Boundedness.CONTINUOUS_UNBOUNDED;
  }

  @Override
  public SourceReader<RowData, PartitionSplit> createReader(SourceReaderContext context) {
    return new PulsarReader(plan, context);
  }

  @Override
  public SplitEnumerator<PartitionSplit, EnumeratorState> createEnumerator(
      SplitEnumeratorContext<PartitionSplit> context) {
    return restoreEnumerator(context, EnumeratorState.NEW);
  }

  @Override
  public SplitEnumerator<PartitionSplit, EnumeratorState> restoreEnumerator(
      SplitEnumeratorContext<PartitionSplit> context, EnumeratorState state) {
    return new PulsarEnumerator(plan, context, state);
  }

  @Override
  public SimpleVersionedSerializer<PartitionSplit> getSplitSerializer() {
    return PartitionSplit.SERIALIZER;
  }

  @Override
  public SimpleVersionedSerializer<EnumeratorState> getEnumeratorCheckpointSerializer() {
    return EnumeratorState.SERIALIZER;
  }
}

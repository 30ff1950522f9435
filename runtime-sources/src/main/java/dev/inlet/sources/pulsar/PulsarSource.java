package dev.inlet.sources.pulsar;

import dev.inlet.sources.QueueSource;
import dev.inlet.sources.StatusBoard;
import dev.inlet.sources.TableRun;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.apache.flink.api.connector.source.Boundedness;
import org.apache.flink.api.connector.source.Source;
import org.apache.flink.api.connector.source.SourceReader;
import org.apache.flink.api.connector.source.SourceReaderContext;
import org.apache.flink.api.connector.source.SplitEnumerator;
import org.apache.flink.api.connector.source.SplitEnumeratorContext;
import org.apache.flink.core.io.SimpleVersionedSerializer;
import org.apache.flink.table.data.RowData;

/** The Flink source for Pulsar. */
final class PulsarSource implements Source<RowData, PartitionSplit, EnumeratorState>, QueueSource {
  private static final long serialVersionUID = 1L;

  private final PulsarPlan plan;

  PulsarSource(PulsarPlan plan) {
    this.plan = plan;
  }

  @Override
  public String identity() {
    return "pulsar " + Topics.of(plan.options());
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
    return new PulsarSource(
        new PulsarPlan(
            plan.options(), plan.produced(), plan.watermarks(), board, null, null, Map.of()));
  }

  @Override
  public String pinStart() {
    try (PulsarConnection connection = new PulsarConnection(plan.options())) {
      List<String> partitions = Topics.of(plan.options()).partitions(connection);
      List<PartitionSplit> start = StartPoint.of(plan.options()).pin(partitions, connection);
      return EnumeratorState.SERIALIZER.toText(new EnumeratorState(true, partitions, start));
    }
  }

  @Override
  public PulsarSource feeding(TableRun run, String pinnedStart, Consumer<String> notices) {
    List<PartitionSplit> start = EnumeratorState.SERIALIZER.fromText(pinnedStart).unassigned();
    try (PulsarConnection connection = new PulsarConnection(plan.options())) {
      List<String> partitions = Topics.of(plan.options()).partitions(connection);
      Map<String, PartitionSplit> held = new LinkedHashMap<>();
      partitions.forEach(partition -> held.put(partition, PartitionSplit.fromBeginning(partition)));
      start.forEach(split -> held.replace(split.partition(), split));
      // A cursor never moves back, so this leaves a subscription that has advanced as it is.
      new BacklogHold(connection, run.tableId()).holdFrom(held.values());
      Map<String, Position> ends = run.bounded() ? connection.endsOf(partitions) : Map.of();
      return new PulsarSource(
          new PulsarPlan(
              plan.options(), plan.produced(), plan.watermarks(), run.board(), run, start, ends));
    }
  }

  @Override
  public Boundedness getBoundedness() {
    return Boundedness.CONTINUOUS_UNBOUNDED;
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

package dev.inlet.sources.pulsar;

import java.util.Map;
import java.util.TreeMap;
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
import org.jspecify.annotations.Nullable;

/** A bounded source fixes its end when it is made, and Flink's suite writes its data after that. */
final class PlannedOnFirstUse
    implements Source<RowData, PartitionSplit, EnumeratorState>, ResultTypeQueryable<RowData> {
  private static final long serialVersionUID = 1L;

  private final TreeMap<String, String> options;
  private @Nullable PulsarSource planned;

  PlannedOnFirstUse(Map<String, String> options) {
    this.options = new TreeMap<>(options);
  }

  private PulsarSource planned() {
    if (planned == null) {
      planned = TestSources.fromEarliest(options);
    }
    return planned;
  }

  @Override
  public TypeInformation<RowData> getProducedType() {
    return planned().getProducedType();
  }

  @Override
  public Boundedness getBoundedness() {
    return planned().getBoundedness();
  }

  @Override
  public SourceReader<RowData, PartitionSplit> createReader(SourceReaderContext context) {
    return planned().createReader(context);
  }

  @Override
  public SplitEnumerator<PartitionSplit, EnumeratorState> createEnumerator(
      SplitEnumeratorContext<PartitionSplit> context) {
    return planned().createEnumerator(context);
  }

  @Override
  public SplitEnumerator<PartitionSplit, EnumeratorState> restoreEnumerator(
      SplitEnumeratorContext<PartitionSplit> context, EnumeratorState state) {
    return planned().restoreEnumerator(context, state);
  }

  @Override
  public SimpleVersionedSerializer<PartitionSplit> getSplitSerializer() {
    return planned().getSplitSerializer();
  }

  @Override
  public SimpleVersionedSerializer<EnumeratorState> getEnumeratorCheckpointSerializer() {
    return planned().getEnumeratorCheckpointSerializer();
  }
}

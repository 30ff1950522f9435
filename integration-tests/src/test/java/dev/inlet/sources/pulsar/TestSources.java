package dev.inlet.sources.pulsar;

import dev.inlet.it.support.Pulsar;
import dev.inlet.sources.SourceOptions;
import java.util.HashMap;
import java.util.Map;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.RowType;
import org.apache.flink.table.types.logical.VarCharType;

/** Makes the source as Flink's DDL would, with the message's key as its one column. */
final class TestSources {
  static final RowType KEY_ONLY =
      RowType.of(new LogicalType[] {VarCharType.STRING_TYPE}, new String[] {"__key"});

  private TestSources() {}

  static PulsarSource fromEarliest(Map<String, String> options) {
    Map<String, String> all = new HashMap<>(options);
    all.put("serviceUrl", Pulsar.shared().url);
    all.put("startingOffsets", "earliest");
    return PulsarSource.of(
        new SourceOptions(all),
        new PulsarPlan.Rows(KEY_ONLY, new Payloads.Raw(RowType.of()), null));
  }
}

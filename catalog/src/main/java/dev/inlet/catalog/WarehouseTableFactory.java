package dev.inlet.catalog;

import dev.inlet.errors.ErrorCode;
import dev.inlet.errors.InletException;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import org.apache.flink.configuration.ConfigOption;
import org.apache.flink.table.catalog.ObjectPath;
import org.apache.flink.table.connector.sink.DynamicTableSink;
import org.apache.flink.table.connector.source.DynamicTableSource;
import org.apache.flink.table.factories.DynamicTableSinkFactory;
import org.apache.flink.table.factories.DynamicTableSourceFactory;
import org.apache.flink.table.factories.FactoryUtil;
import org.apache.paimon.flink.FlinkTableFactory;

/** Makes the sources and sinks of the warehouse's tables, and guards its streaming tables. */
final class WarehouseTableFactory implements DynamicTableSourceFactory, DynamicTableSinkFactory {
  private static final String PAIMON = "paimon";
  private static final String SCAN_BOUNDED = "scan.bounded";

  private final FlinkTableFactory paimon;

  WarehouseTableFactory(FlinkTableFactory paimon) {
    this.paimon = paimon;
  }

  static boolean isPaimon(Map<String, String> options) {
    return connector(options).equals(PAIMON);
  }

  private static String connector(Map<String, String> options) {
    return options.getOrDefault(FactoryUtil.CONNECTOR.key(), PAIMON);
  }

  static InletException readOnly(ObjectPath table) {
    return new InletException(
        ErrorCode.TABLE_READ_ONLY,
        table + " is a streaming table, which only its own refresh may change.",
        "To work on its rows, copy them: CREATE TABLE copy AS SELECT * FROM " + table + ".");
  }

  @Override
  public DynamicTableSource createDynamicTableSource(Context context) {
    Map<String, String> options = new HashMap<>(context.getCatalogTable().getOptions());
    if (!isPaimon(options)) {
      return FactoryUtil.discoverFactory(
              context.getClassLoader(), DynamicTableSourceFactory.class, connector(options))
          .createDynamicTableSource(context);
    }
    // A table named plainly is a snapshot, in a streaming query too.
    options.putIfAbsent(SCAN_BOUNDED, "true");
    options.putIfAbsent("scan.infer-parallelism", "false");
    if (context.getCatalogTable().isPartitioned()) {
      // A bounded source takes over filters on partitions, which only this kind of lookup applies.
      options.putIfAbsent("lookup.cache", "FULL");
    }
    return paimon.createDynamicTableSource(
        new FactoryUtil.DefaultDynamicTableContext(
            context.getObjectIdentifier(),
            context.getCatalogTable().copy(options),
            context.getEnrichmentOptions(),
            context.getConfiguration(),
            context.getClassLoader(),
            context.isTemporary()));
  }

  @Override
  public DynamicTableSink createDynamicTableSink(Context context) {
    Map<String, String> options = context.getCatalogTable().getOptions();
    if (!isPaimon(options)) {
      return FactoryUtil.discoverFactory(
              context.getClassLoader(), DynamicTableSinkFactory.class, connector(options))
          .createDynamicTableSink(context);
    }
    if (options.containsKey(StreamingTable.ID_OPTION)) {
      throw readOnly(context.getObjectIdentifier().toObjectPath());
    }
    return paimon.createDynamicTableSink(context);
  }

  @Override
  public String factoryIdentifier() {
    return "inlet-warehouse";
  }

  @Override
  public Set<ConfigOption<?>> requiredOptions() {
    return Set.of();
  }

  @Override
  public Set<ConfigOption<?>> optionalOptions() {
    return Set.of();
  }
}

package dev.inlet.catalog;

import dev.inlet.catalog.paimon.ColumnPaths;
import dev.inlet.catalog.table.StreamingTable;
import dev.inlet.errors.ErrorCode;
import dev.inlet.errors.InletException;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import org.apache.flink.configuration.ConfigOption;
import org.apache.flink.table.catalog.ObjectIdentifier;
import org.apache.flink.table.catalog.ObjectPath;
import org.apache.flink.table.connector.sink.DynamicTableSink;
import org.apache.flink.table.connector.source.DynamicTableSource;
import org.apache.flink.table.factories.DynamicTableSinkFactory;
import org.apache.flink.table.factories.DynamicTableSourceFactory;
import org.apache.flink.table.factories.FactoryUtil;
import org.apache.paimon.flink.FlinkTableFactory;
import org.apache.paimon.flink.source.DataTableSource;
import org.apache.paimon.table.FileStoreTable;

/** Makes the sources and sinks of the warehouse's tables, and guards its streaming tables. */
final class WarehouseTableFactory implements DynamicTableSourceFactory, DynamicTableSinkFactory {
  private static final String PAIMON = "paimon";
  private static final String SCAN_BOUNDED = "scan.bounded";

  /**
   * The factory for all other connectors' sources. It reads Parquet and Avro files with the types
   * in the file.
   */
  private static final String DECLARED = "inlet-declared";

  private final FlinkTableFactory paimon;

  private final Function<ObjectPath, Optional<ComputedTable>> computed;

  WarehouseTableFactory(
      FlinkTableFactory paimon, Function<ObjectPath, Optional<ComputedTable>> computed) {
    this.computed = computed;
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
        table
            + " is a streaming table or a materialized view, whose rows come from its definition.",
        "A streaming table takes more flows, DELETE and UPDATE. For anything else, copy it: CREATE"
            + " TABLE copy AS SELECT * FROM "
            + table
            + ".");
  }

  @Override
  public DynamicTableSource createDynamicTableSource(Context context) {
    Map<String, String> options = new HashMap<>(context.getCatalogTable().getOptions());
    if (connector(options).equals(ComputedTable.CONNECTOR)) {
      return computed
          .apply(context.getObjectIdentifier().toObjectPath())
          .orElseThrow()
          .toSource(context.getPhysicalRowDataType());
    } else if (!isPaimon(options)) {
      return FactoryUtil.discoverFactory(
              context.getClassLoader(), DynamicTableSourceFactory.class, DECLARED)
          .createDynamicTableSource(context);
    }
    // A table referenced without STREAM is read as a bounded snapshot, even in a streaming query.
    options.putIfAbsent(SCAN_BOUNDED, "true");
    options.putIfAbsent("scan.infer-parallelism", "false");
    if (context.getCatalogTable().isPartitioned()) {
      // A bounded source accepts pushed-down partition filters, and only a fully cached lookup
      // applies them.
      options.putIfAbsent("lookup.cache", "FULL");
    }
    return paimon.createDynamicTableSource(forPaimon(context, options));
  }

  /**
   * Escapes the table's name, since Paimon uses it in a regular expression to find the table's
   * options among the settings.
   */
  private static Context forPaimon(Context context, Map<String, String> options) {
    ObjectIdentifier name = context.getObjectIdentifier();
    return new FactoryUtil.DefaultDynamicTableContext(
        ObjectIdentifier.of(
            name.getCatalogName(), escaped(name.getDatabaseName()), escaped(name.getObjectName())),
        context.getCatalogTable().copy(options),
        context.getEnrichmentOptions(),
        context.getConfiguration(),
        context.getClassLoader(),
        context.isTemporary());
  }

  /** A dollar sign stays, since Paimon first cuts the name there. */
  private static String escaped(String name) {
    return name.replaceAll("[\\\\()\\[\\]{}*+?|^]", "\\\\$0");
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
    ColumnPaths.check(context.getPhysicalRowDataType().getLogicalType(), options);
    Context escaped = forPaimon(context, options);
    // Create a source first, since only a source exposes the table that Paimon has opened.
    return paimon.createDynamicTableSource(escaped) instanceof DataTableSource source
            && source.getTable() instanceof FileStoreTable table
        ? new ExactDeleteSink(table, escaped)
        : paimon.createDynamicTableSink(escaped);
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

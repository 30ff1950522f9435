package dev.inlet.catalog.paimon;

import static java.util.Objects.requireNonNull;

import java.util.Map;
import java.util.Set;
import org.apache.flink.configuration.ConfigOption;
import org.apache.flink.table.connector.source.DynamicTableSource;
import org.apache.flink.table.factories.DynamicTableSourceFactory;
import org.apache.paimon.CoreOptions;
import org.apache.paimon.flink.source.DataTableSource;
import org.apache.paimon.table.FileStoreTable;

/** Reads one snapshot of a table, with the columns that it had then. */
public final class SnapshotTableFactory implements DynamicTableSourceFactory {
  public static final String NAME = "inlet-snapshot";
  public static final String ID = "scan.snapshot-id";

  @Override
  public String factoryIdentifier() {
    return NAME;
  }

  @Override
  public Set<ConfigOption<?>> requiredOptions() {
    return Set.of();
  }

  @Override
  public Set<ConfigOption<?>> optionalOptions() {
    return Set.of();
  }

  @Override
  public DynamicTableSource createDynamicTableSource(Context context) {
    Map<String, String> options = context.getCatalogTable().getOptions();
    FileStoreTable table =
        PaimonCatalog.open(requireNonNull(options.get(CoreOptions.PATH.key())))
            .copy(Map.of(ID, requireNonNull(options.get(ID)), "scan.infer-parallelism", "false"));
    return new DataTableSource(context.getObjectIdentifier(), table, false, context);
  }
}

package dev.inlet.functions;

import dev.inlet.sources.FollowOptions;
import java.util.Map;
import org.apache.flink.table.catalog.CatalogTable;
import org.apache.flink.table.catalog.ContextResolvedTable;
import org.apache.flink.table.factories.FactoryUtil;

/** Tells the tables that Paimon stores from those of connectors, and from system tables. */
final class StoredTables {
  private StoredTables() {}

  static boolean isStored(ContextResolvedTable table) {
    Map<String, String> options = table.getResolvedTable().getOptions();
    return table.isPermanent()
        && table.getResolvedTable() instanceof CatalogTable
        && options.getOrDefault(FactoryUtil.CONNECTOR.key(), "paimon").equals("paimon")
        && options.containsKey(FollowOptions.PATH.key())
        && !table.getIdentifier().getObjectName().contains("$");
  }
}

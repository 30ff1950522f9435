package dev.inlet.refresh.define;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.inlet.catalog.paimon.TableName;
import dev.inlet.catalog.table.StoredSource;
import dev.inlet.catalog.table.StreamingTable;
import dev.inlet.catalog.table.TableDefinition;
import dev.inlet.catalog.table.Warehouse;
import dev.inlet.refresh.plan.TableSources;
import dev.inlet.sources.function.StoredTables;
import java.util.List;
import java.util.function.Consumer;
import org.apache.flink.table.catalog.listener.CatalogModificationEvent;
import org.apache.flink.table.catalog.listener.CatalogModificationListener;
import org.apache.flink.table.catalog.listener.DropDatabaseEvent;
import org.apache.flink.table.catalog.listener.DropTableEvent;

/** Warns when a table is dropped that streaming tables still read. */
public record DroppedUpstreams(Warehouse warehouse, Consumer<String> notices)
    implements CatalogModificationListener {

  @Override
  public void onEvent(CatalogModificationEvent event) {
    if (!event.context().getCatalogName().equals(TableName.CATALOG)) {
      return;
    }
    if (event instanceof DropTableEvent drop && !drop.isTemporary()) {
      warn(drop.identifier().getDatabaseName() + "." + drop.identifier().getObjectName(), false);
    } else if (event instanceof DropDatabaseEvent drop) {
      warn(drop.databaseName() + ".", true);
    }
  }

  public void warn(TableName dropped) {
    warn(dropped.toString(), false);
  }

  private void warn(String name, boolean isPrefix) {
    for (StreamingTable table : warehouse.streamingTables()) {
      String gone =
          upstreamsOf(table.definition()).stream()
              .map(TableName::toString)
              .filter(each -> isPrefix ? each.startsWith(name) : each.equals(name))
              .collect(joining(" and "));
      if (!gone.isEmpty()) {
        notices.accept(
            (table.definition().text().isMaterialized()
                    ? "The materialized view "
                    : "The streaming table ")
                + table.name()
                + " reads "
                + gone
                + ", which is now gone. It keeps its rows, but its refreshes will fail.");
      }
    }
  }

  public static List<TableName> upstreamsOf(TableDefinition definition) {
    return definition.version1() == null
        ? definition.dependencies()
        : definition.sources().values().stream()
            .map(StoredSource::options)
            .filter(options -> TableSources.upstreamOf(options).isPresent())
            .map(
                options ->
                    TableName.ofFolder(requireNonNull(options.get(StoredTables.FOLDER_OPTION))))
            .toList();
  }
}

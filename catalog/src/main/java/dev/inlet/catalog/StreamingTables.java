package dev.inlet.catalog;

import dev.inlet.catalog.paimon.TableName;
import java.util.List;
import java.util.Optional;
import org.apache.flink.table.catalog.TableChange;

/** What the catalog leaves to those who run the streaming tables. */
public interface StreamingTables {
  List<String> SYSTEM_TABLES = List.of("history", "lineage", "status");

  void drop(TableName name);

  void rename(TableName name, TableName newName);

  void alter(TableName name, List<TableChange> changes);

  /** Returns the table of the database sys that has this name, if there is one. */
  Optional<ComputedTable> systemTable(String name);
}

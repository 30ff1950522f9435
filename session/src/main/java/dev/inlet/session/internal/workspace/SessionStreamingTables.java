package dev.inlet.session.internal.workspace;

import static java.util.Objects.requireNonNull;

import dev.inlet.catalog.ComputedTable;
import dev.inlet.catalog.StreamingTables;
import dev.inlet.catalog.paimon.TableName;
import dev.inlet.refresh.change.Alterations;
import dev.inlet.refresh.define.LifecycleContext;
import dev.inlet.refresh.define.TableLifecycle;
import dev.inlet.refresh.status.StatusTables;
import java.util.List;
import java.util.Optional;
import org.apache.flink.table.catalog.TableChange;

/**
 * Does what Flink asks of the catalog about streaming tables, on behalf of the running statement.
 */
record SessionStreamingTables(Workspace workspace) implements StreamingTables {
  private LifecycleContext context() {
    return workspace.context(requireNonNull(workspace.running));
  }

  @Override
  public void drop(TableName name) {
    new TableLifecycle(context()).drop(name, false);
  }

  @Override
  public void rename(TableName name, TableName newName) {
    new Alterations(context()).rename(name, newName);
  }

  @Override
  public void alter(TableName name, List<TableChange> changes) {
    new Alterations(context()).alter(name, changes);
  }

  @Override
  public Optional<ComputedTable> systemTable(String name) {
    return new StatusTables(
            workspace.warehouse,
            () -> {
              if (workspace.running != null) {
                new TableLifecycle(context()).checkDetachedJobs();
              }
            })
        .find(name);
  }
}

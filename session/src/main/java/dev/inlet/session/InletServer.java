package dev.inlet.session;

import dev.inlet.catalog.Warehouse;
import dev.inlet.errors.InletException;
import dev.inlet.refresh.Cluster;
import dev.inlet.refresh.LocalCluster;
import dev.inlet.session.internal.Scheduler;
import dev.inlet.session.internal.Workspace;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.apache.flink.configuration.Configuration;

/**
 * Runs a warehouse's scheduled and continuous tables and its ASYNC refreshes, all on one cluster in
 * this process. {@link InletSession.Builder#serve} starts one.
 */
public final class InletServer implements AutoCloseable {
  private final Warehouse warehouse;
  private final Cluster cluster;
  private final Scheduler scheduler;

  InletServer(Path folder, Configuration settings, List<Path> jars, SessionListener listener) {
    warehouse = new Warehouse(folder);
    cluster = new LocalCluster(settings);
    try {
      // A jar that is missing fails the start, and not each table later.
      openWorkspace(settings, jars).close();
      scheduler = new Scheduler(warehouse, () -> openWorkspace(settings, jars), listener);
    } catch (RuntimeException e) {
      warehouse.close();
      throw e;
    }
  }

  private Workspace openWorkspace(Configuration settings, List<Path> jars) {
    Workspace workspace =
        Workspace.open(
            warehouse,
            cluster,
            settings,
            Map.of(),
            table -> {
              throw new IllegalStateException("A refresh drops no table");
            });
    try {
      jars.forEach(workspace::addJar);
      return workspace;
    } catch (InletException e) {
      workspace.close();
      throw e;
    }
  }

  /**
   * Completes when the server has been closed, or has itself failed. A table's failure is not that.
   */
  public CompletableFuture<?> ended() {
    return scheduler.ended();
  }

  /** Stops the tables cleanly, and returns when they have. The next server takes them up again. */
  @Override
  public void close() {
    scheduler.close();
    cluster.close();
    warehouse.close();
  }
}

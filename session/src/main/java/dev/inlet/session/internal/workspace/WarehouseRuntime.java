package dev.inlet.session.internal.workspace;

import dev.inlet.catalog.storage.Location;
import dev.inlet.catalog.storage.ObjectStores;
import dev.inlet.catalog.table.Warehouse;
import dev.inlet.errors.InletException;
import dev.inlet.refresh.cluster.Cluster;
import dev.inlet.refresh.cluster.LocalCluster;
import dev.inlet.refresh.cluster.RemoteCluster;
import dev.inlet.refresh.schedule.Scheduler;
import dev.inlet.session.SessionListener;
import dev.inlet.session.Statement;
import dev.inlet.session.internal.report.Execution;
import java.net.URI;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.apache.flink.configuration.Configuration;
import org.jspecify.annotations.Nullable;

/**
 * A warehouse with its cluster: what a session has to itself, and what a server's sessions share.
 */
public final class WarehouseRuntime implements AutoCloseable {
  /** The runtime's settings. With no {@code cluster}, one runs in this process. */
  public record Plan(
      String warehouse,
      @Nullable String cluster,
      Configuration settings,
      Map<String, String> variables,
      List<Path> jars) {}

  private final Plan plan;
  private final Warehouse warehouse;
  private final Cluster cluster;

  /** A server's own cluster is sized for hundreds of jobs. */
  public WarehouseRuntime(Plan plan, boolean server) {
    this.plan = plan;
    plan.settings().toMap().forEach(Settings::rememberIfSecret);
    Location folder = Location.of(plan.warehouse());
    ObjectStores.configure(folder, plan.settings());
    warehouse = new Warehouse(folder);
    String address = plan.cluster();
    cluster =
        address == null
            ? new LocalCluster(server ? LocalCluster.forManyJobs(plan.settings()) : plan.settings())
            : new RemoteCluster(address, plan.settings());
  }

  public Warehouse warehouse() {
    return warehouse;
  }

  public boolean hasVariable(String name) {
    return plan.variables().containsKey(name);
  }

  public URI webUi() {
    return cluster.webUi();
  }

  /** Begins starting a local cluster, so that the first query need not wait for it. */
  public void warmUp() {
    if (plan.cluster() == null) {
      cluster.warmUp();
    }
  }

  /** Opens a workspace with the runtime's jars, and with {@code more} on top of its settings. */
  public Workspace openWorkspace(Map<String, String> more) {
    Configuration settings = new Configuration(plan.settings());
    more.forEach(settings::setString);
    Workspace workspace = Workspace.open(warehouse, cluster, settings, plan.variables());
    try {
      plan.jars().forEach(workspace::addJar);
      return workspace;
    } catch (InletException e) {
      workspace.close();
      throw e;
    }
  }

  /** Becomes the warehouse's server. Each of its runs gets a workspace, and so jars, of its own. */
  public Scheduler startScheduler(SessionListener listener) {
    return new Scheduler(
        warehouse,
        listener::onNotice,
        (table, request, cancelled) -> {
          Execution execution =
              new Execution(
                  Statement.of("REFRESH STREAMING TABLE " + table), "", listener, cancelled);
          execution.reportingErrors(
              () -> {
                try (Workspace workspace = openWorkspace(Map.of())) {
                  workspace.lifecycle(execution).serve(table, request);
                  return table;
                }
              });
        });
  }

  @Override
  public void close() {
    cluster.close();
    warehouse.close();
  }
}

package dev.inlet.session.internal;

import dev.inlet.catalog.StreamingTable;
import dev.inlet.catalog.Warehouse;
import dev.inlet.catalog.WarehouseCatalog;
import dev.inlet.refresh.Cluster;
import java.net.URL;
import java.nio.file.Path;
import java.time.ZoneId;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.table.catalog.CatalogManager;
import org.apache.flink.table.catalog.CatalogStoreHolder;
import org.apache.flink.table.catalog.FunctionCatalog;
import org.apache.flink.table.catalog.GenericInMemoryCatalogStore;
import org.apache.flink.table.module.ModuleManager;
import org.apache.flink.table.resource.ResourceManager;
import org.apache.flink.util.IOUtils;

/** What lasts from one statement to the next: catalogs, functions, modules, jars and settings. */
public final class Workspace implements AutoCloseable {
  final Cluster cluster;
  final Settings settings;
  final ResourceManager resources;
  final ModuleManager modules = new ModuleManager();
  final CatalogManager catalogs;
  final FunctionCatalog functions;

  private final Warehouse warehouse;
  private final Consumer<StreamingTable> dropStreamingTable;

  private Workspace(
      Warehouse warehouse,
      Cluster cluster,
      Settings settings,
      ResourceManager resources,
      Consumer<StreamingTable> dropStreamingTable) {
    this.warehouse = warehouse;
    this.cluster = cluster;
    this.settings = settings;
    this.resources = resources;
    this.dropStreamingTable = dropStreamingTable;
    Configuration config = settings.effective();
    ClassLoader classLoader = resources.getUserClassLoader();
    catalogs =
        CatalogManager.newBuilder()
            .classLoader(classLoader)
            .config(config)
            .defaultCatalog(
                Warehouse.CATALOG_NAME,
                new WarehouseCatalog(
                    warehouse,
                    dropStreamingTable,
                    new SessionViews(() -> storedOnly(Warehouse.DEFAULT_DATABASE))))
            .catalogStoreHolder(
                CatalogStoreHolder.newBuilder()
                    .catalogStore(new GenericInMemoryCatalogStore())
                    .config(config)
                    .classloader(classLoader)
                    .build())
            .build();
    functions = new FunctionCatalog(config, resources, catalogs, modules);
  }

  public static Workspace open(
      Warehouse warehouse,
      Cluster cluster,
      Configuration initial,
      Map<String, String> variables,
      Consumer<StreamingTable> dropStreamingTable) {
    ResourceManager resources =
        ResourceManager.createResourceManager(
            new URL[0], Workspace.class.getClassLoader(), initial);
    return new Workspace(
        warehouse, cluster, new Settings(initial, variables), resources, dropStreamingTable);
  }

  /** Returns a workspace that has this one's jars and settings, but only what is stored. */
  Workspace storedOnly(String currentDatabase) {
    Workspace stored = new Workspace(warehouse, cluster, settings, resources, dropStreamingTable);
    if (stored.catalogs.schemaExists(Warehouse.CATALOG_NAME, currentDatabase)) {
      stored.catalogs.setCurrentDatabase(currentDatabase);
    }
    return stored;
  }

  public void addJar(Path jar) {
    new Jars(resources).add(jar);
  }

  public Optional<String> setting(String key) {
    return Optional.ofNullable(settings.chosen().getString(key, null));
  }

  public ZoneId timeZone() {
    return Settings.timeZone(settings.chosen());
  }

  @Override
  public void close() {
    catalogs.close();
    IOUtils.closeQuietly(resources);
  }
}

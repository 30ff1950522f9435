package dev.inlet.session.internal.workspace;

import static java.util.Objects.requireNonNull;

import dev.inlet.catalog.WarehouseCatalog;
import dev.inlet.catalog.paimon.TableName;
import dev.inlet.catalog.storage.Location;
import dev.inlet.catalog.table.Warehouse;
import dev.inlet.functions.spark.SparkDialect;
import dev.inlet.parser.spark.SparkStatement;
import dev.inlet.refresh.cluster.Cluster;
import dev.inlet.refresh.define.DroppedUpstreams;
import dev.inlet.refresh.define.LifecycleContext;
import dev.inlet.refresh.define.TableLifecycle;
import dev.inlet.session.internal.report.Execution;
import java.net.URL;
import java.nio.file.Path;
import java.time.ZoneId;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.flink.api.common.RuntimeExecutionMode;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.table.catalog.CatalogManager;
import org.apache.flink.table.catalog.CatalogStoreHolder;
import org.apache.flink.table.catalog.CatalogView;
import org.apache.flink.table.catalog.FunctionCatalog;
import org.apache.flink.table.catalog.GenericInMemoryCatalogStore;
import org.apache.flink.table.catalog.ObjectIdentifier;
import org.apache.flink.table.catalog.UnresolvedIdentifier;
import org.apache.flink.table.module.ModuleManager;
import org.apache.flink.table.resource.ResourceManager;
import org.apache.flink.util.IOUtils;
import org.jspecify.annotations.Nullable;

/** What lasts from one statement to the next: catalogs, functions, modules, jars and settings. */
public final class Workspace implements AutoCloseable {
  public final Cluster cluster;
  public final Settings settings;
  public final ResourceManager resources;
  final ModuleManager modules;
  public final CatalogManager catalogs;
  public final FunctionCatalog functions;

  public final Warehouse warehouse;

  /** The texts of its temporary views, which a dataset that reads one stores. */
  public final Map<TableName, WrittenDataset.WrittenView> temporaryViews = new HashMap<>();

  public final ReadColumns readColumns;

  /** The statement being run, for what Flink asks of the catalog on its behalf. */
  public @Nullable Execution running;

  private Workspace(
      Warehouse warehouse,
      Cluster cluster,
      Settings settings,
      ResourceManager resources,
      ReadColumns readColumns) {
    this.readColumns = readColumns;
    this.warehouse = warehouse;
    this.cluster = cluster;
    this.settings = settings;
    this.resources = resources;

    Configuration config = settings.effective();
    ClassLoader classLoader = resources.getUserClassLoader();
    catalogs =
        CatalogManager.newBuilder()
            .classLoader(classLoader)
            .config(config)
            .catalogModificationListeners(List.of(new DroppedUpstreams(warehouse, this::notice)))
            .defaultCatalog(
                TableName.CATALOG,
                new WarehouseCatalog(
                    warehouse,
                    new SessionStreamingTables(this),
                    new SessionViews(() -> storedOnly(TableName.DEFAULT_DATABASE))))
            .catalogStoreHolder(
                CatalogStoreHolder.newBuilder()
                    .catalogStore(new GenericInMemoryCatalogStore())
                    .config(config)
                    .classloader(classLoader)
                    .build())
            .build();
    modules = new SessionModules(catalogs);
    functions = new FunctionCatalog(config, resources, catalogs, modules);
  }

  private void notice(String text) {
    requireNonNull(running).notice(text);
  }

  public TableLifecycle lifecycle(Execution execution) {
    return new TableLifecycle(context(execution));
  }

  public LifecycleContext context(Execution execution) {
    return new LifecycleContext(
        warehouse,
        cluster,
        settings.userSettings(),
        new SessionTablePlanner(this, execution),
        execution);
  }

  /** Returns where the sources of a job that feeds no table can report. */
  public Location reportsFolder() {
    return cluster.remoteAddress().isPresent()
        ? warehouse.reportsFolder()
        : Location.of(System.getProperty("java.io.tmpdir"));
  }

  static Workspace open(
      Warehouse warehouse, Cluster cluster, Configuration initial, Map<String, String> variables) {
    ResourceManager resources =
        ResourceManager.createResourceManager(
            new URL[0], Workspace.class.getClassLoader(), initial);
    return new Workspace(
        warehouse, cluster, new Settings(initial, variables), resources, new ReadColumns());
  }

  /** Returns a workspace that has this one's jars and settings, but only what is stored. */
  Workspace storedOnly(String currentDatabase) {
    Workspace stored = new Workspace(warehouse, cluster, settings, resources, readColumns);
    stored.use(currentDatabase);
    return stored;
  }

  /** Makes a database of the warehouse the current one, whether or not it exists. */
  public void use(String database) {
    ((WarehouseCatalog) catalogs.getCatalogOrThrowException(TableName.CATALOG))
        .assumeDatabase(database);
    catalogs.setCurrentDatabase(database);
  }

  /** Returns the warehouse's table or view that a name would mean under a current database. */
  public Optional<TableName> resolve(
      List<String> name, String currentDatabase, boolean databricks) {
    CatalogManager names =
        catalogs.getCurrentDatabase().equals(currentDatabase)
            ? catalogs
            : storedOnly(currentDatabase).catalogs;
    return Optional.of(name)
        .filter(parts -> parts.size() <= 3 && parts.stream().noneMatch(String::isBlank))
        .map(
            parts ->
                databricks
                    ? SparkDialect.resolve(parts, names)
                    : names.qualifyIdentifier(UnresolvedIdentifier.of(parts)))
        .filter(id -> id.getCatalogName().equals(TableName.CATALOG))
        .map(id -> TableName.of(id.toObjectPath()));
  }

  /** Returns what the dialect databricks asks of Flink, for a statement that reads nothing. */
  SparkDialect.Planner planner() {
    return Environment.planner(
        this, () -> Environment.create(this, RuntimeExecutionMode.STREAMING, new Configuration()));
  }

  /** Returns the query of the stored view that has this name, if one has. */
  public Optional<String> storedViewQuery(TableName name) {
    return warehouse
        .views(new SessionViews(() -> this))
        .find(name.path())
        .map(CatalogView::getExpandedQuery);
  }

  /** Returns one of the session's temporary views as it was written. */
  public Optional<WrittenDataset.WrittenView> temporaryView(TableName name, List<String> written) {
    boolean isBare =
        settings.isDatabricks() && (written.size() == 1 || written.get(0).equalsIgnoreCase("live"));
    return Stream.concat(
            temporaryViews.keySet().stream()
                .filter(
                    view ->
                        isBare
                            && view.database().equals(SparkStatement.TEMPORARY_DATABASE)
                            && view.table().equalsIgnoreCase(name.table())),
            Stream.of(name))
        .filter(
            view ->
                catalogs.isTemporaryTable(
                    ObjectIdentifier.of(TableName.CATALOG, view.database(), view.table())))
        .findFirst()
        .map(temporaryViews::get);
  }

  void addJar(Path jar) {
    new Jars(resources).add(jar);
  }

  public Map<String, String> shownSettings() {
    return settings.shown();
  }

  public ZoneId timeZone() {
    return Settings.timeZone(settings.userSettings());
  }

  @Override
  public void close() {
    catalogs.close();
    IOUtils.closeQuietly(resources);
  }
}

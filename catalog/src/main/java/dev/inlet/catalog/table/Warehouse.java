package dev.inlet.catalog.table;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.inlet.catalog.control.ControlStore;
import dev.inlet.catalog.lease.Lease;
import dev.inlet.catalog.paimon.AlteredColumns;
import dev.inlet.catalog.paimon.Commits;
import dev.inlet.catalog.paimon.PaimonCatalog;
import dev.inlet.catalog.paimon.Quarantine;
import dev.inlet.catalog.paimon.TableLayout;
import dev.inlet.catalog.paimon.TableName;
import dev.inlet.catalog.storage.DiskLocation;
import dev.inlet.catalog.storage.JsonDocuments;
import dev.inlet.catalog.storage.Location;
import dev.inlet.catalog.view.ViewPolicy;
import dev.inlet.catalog.view.ViewStore;
import dev.inlet.errors.ErrorCode;
import dev.inlet.errors.InletException;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import org.apache.flink.table.catalog.exceptions.DatabaseNotExistException;
import org.apache.flink.util.function.FunctionUtils;
import org.apache.paimon.flink.FlinkCatalog;
import org.apache.paimon.schema.SchemaChange;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A folder of Paimon tables, with Inlet's own files under {@code .inlet}. */
public final class Warehouse implements AutoCloseable {

  private static final Logger LOG = LoggerFactory.getLogger(Warehouse.class);

  record PipelineDatasets(List<TableName> datasets) {}

  private final Location root;
  private final PaimonCatalog live;
  private final Map<TableName, Lease> lastLeases = new ConcurrentHashMap<>();
  private @Nullable PaimonCatalog staging;

  public Warehouse(Location folder) {
    try {
      folder.createFolder();
      root =
          folder instanceof DiskLocation disk ? new DiskLocation(disk.path().toRealPath()) : folder;
    } catch (IOException e) {
      throw JsonDocuments.failure("create the warehouse", folder, e);
    }
    live = new PaimonCatalog(root);
    finishReplacements();
  }

  /** Returns the folder of Inlet's own files. */
  Location internalFolder() {
    return root.resolve(".inlet");
  }

  /** Returns the folder for the status files of remote jobs that write to no table. */
  public Location reportsFolder() {
    return internalFolder().resolve("reports");
  }

  public ViewStore views(ViewPolicy policy) {
    return new ViewStore(internalFolder().resolve("views"), policy);
  }

  public FlinkCatalog paimon() {
    return live.catalog();
  }

  public PaimonCatalog live() {
    return live;
  }

  public synchronized PaimonCatalog staging() {
    if (staging == null) {
      staging = new PaimonCatalog(internalFolder().resolve("staging"));
    }
    return staging;
  }

  public boolean exists(TableName name) {
    return paimon().tableExists(name.path());
  }

  public Optional<StreamingTable> streamingTable(TableName name) {
    return find(live, name);
  }

  /** Returns the table that an unfinished full refresh is loading, to take this one's place. */
  public Optional<StreamingTable> successorOf(StreamingTable table) {
    return internalFolder().resolve("staging").exists()
        ? find(staging(), table.name())
        : Optional.empty();
  }

  private Optional<StreamingTable> find(PaimonCatalog catalog, TableName name) {
    return catalog
        .find(name)
        .map(table -> table.options().get(StreamingTable.ID_OPTION))
        .map(id -> new StreamingTable(name, id, filesOf(id), catalog, live, leaseCheck(name)));
  }

  /** Lists the streaming tables, except those whose schema or definition can't be read. */
  public List<StreamingTable> streamingTables() {
    List<StreamingTable> tables = new ArrayList<>();
    for (TableName name : tableNames()) {
      try {
        streamingTable(name)
            .filter(table -> table.definition().id().equals(table.id()))
            .ifPresent(tables::add);
      } catch (RuntimeException e) {
        LOG.warn("Passing over {}, whose files can't be read", name, e);
      }
    }
    return tables;
  }

  private List<TableName> tableNames() {
    List<TableName> names = new ArrayList<>();
    for (String database : paimon().listDatabases()) {
      try {
        paimon().listTables(database).forEach(name -> names.add(new TableName(database, name)));
      } catch (DatabaseNotExistException e) {
        // It was dropped just now.
      }
    }
    return names;
  }

  /** Returns a text that changes whenever the rows or columns of one of these tables do. */
  public String versionOf(List<TableName> names) {
    return names.stream()
        .map(name -> name + " " + live.find(name).map(Commits::version).orElse("is missing"))
        .collect(joining(", "));
  }

  /** Returns the {@link #versionOf version} of what a dataset reads. */
  public String inputVersionOf(TableName name) {
    return versionOf(
        streamingTable(name).map(table -> table.definition().dependencies()).orElse(List.of()));
  }

  /** Returns the datasets that a pipeline has made. */
  public List<TableName> datasetsOf(String pipeline) {
    return JsonDocuments.read(pipelineFile(pipeline), PipelineDatasets.class)
        .map(PipelineDatasets::datasets)
        .orElse(List.of());
  }

  public void saveDatasetsOf(String pipeline, List<TableName> datasets) {
    if (!datasets.equals(datasetsOf(pipeline))) {
      JsonDocuments.write(pipelineFile(pipeline), new PipelineDatasets(datasets));
    }
  }

  private Location pipelineFile(String pipeline) {
    return internalFolder()
        .resolve("pipelines")
        .resolve(UUID.nameUUIDFromBytes(pipeline.getBytes(UTF_8)) + ".json");
  }

  /** Whether the table, its quarantine or its unfinished full refresh has an unreadable schema. */
  public boolean hasDamagedSchema(TableName name) {
    return !damagedFolders(name).isEmpty();
  }

  /**
   * Deletes the folders with an unreadable schema. Returns the streaming tables that have or had
   * this name, whose remaining files must still be dropped. The caller holds the lease.
   */
  public List<StreamingTable> deleteDamaged(TableName name) {
    damagedFolders(name).forEach(JsonDocuments::deleteTree);
    return internalFolder().resolve("tables").folders().stream()
        .filter(
            files ->
                LastRefreshLocation.read(files.resolve(LastRefreshLocation.FILE))
                    .filter(home -> home.name().equals(name))
                    .isPresent())
        .map(files -> new StreamingTable(name, files.name(), files, live, live, leaseCheck(name)))
        .toList();
  }

  private List<Location> damagedFolders(TableName name) {
    List<Location> folders = new ArrayList<>();
    // Only a streaming table has control files, and only its quarantine is a part of it.
    boolean streaming = controls().names().contains(name);
    for (PaimonCatalog catalog : List.of(live, staging())) {
      for (TableName each : streaming ? List.of(name, name.quarantine()) : List.of(name)) {
        if (catalog.hasDamagedSchema(each)) {
          folders.add(catalog.folderOf(each));
        }
      }
    }
    return folders;
  }

  /** Acquires a table's lease, and finishes any replacement that a crashed holder had started. */
  public Lease lease(TableName name) {
    name.checkStorable();
    Lease lease =
        Lease.tryAcquire(
                internalFolder().resolve("leases").resolve(name.database()).resolve(name.table()))
            .orElseThrow(
                () ->
                    new InletException(
                        ErrorCode.TABLE_BUSY,
                        "Another refresh of " + name + " is running.",
                        "Wait for it to end, or end it with STOP STREAMING TABLE " + name + "."));
    lastLeases.put(name, lease);
    try {
      JsonDocuments.read(replacementFile(name), TableReplacement.class).ifPresent(this::finish);
      JsonDocuments.read(renameFile(name), TableRename.class)
          .ifPresent(rename -> finish(rename, lease::check));
      return lease;
    } catch (RuntimeException e) {
      lease.close();
      throw e;
    }
  }

  /** Returns the check of the lease that this process now has on a table, if any. */
  private Runnable leaseCheck(TableName name) {
    Lease lease = lastLeases.get(name);
    return lease == null ? () -> {} : lease::check;
  }

  /** Throws if another table already has the name of this table's quarantine. */
  public void checkQuarantineName(TableName name) {
    String owner = streamingTable(name).map(StreamingTable::id).orElse("");
    if (live.find(name.quarantine())
        .filter(table -> !StreamingTable.belongsTo(table, owner))
        .isPresent()) {
      throw Quarantine.nameTaken(name);
    }
  }

  /** Stores a new streaming table, and its database if that is missing. */
  public StreamingTable create(
      TableName name,
      TableLayout layout,
      TableDefinition definition,
      Map<String, String> literalSecrets) {
    return create(live, name, layout, Map.of(), definition, literalSecrets);
  }

  /**
   * Stores the table that a full refresh is to load, in the staging catalog, which readers don't
   * see.
   */
  public StreamingTable createSuccessor(
      TableName name,
      TableLayout layout,
      AlteredColumns altered,
      TableDefinition definition,
      Map<String, String> literalSecrets) {
    return create(staging(), name, layout, altered.options(), definition, literalSecrets);
  }

  /** The Paimon table comes last, so that a table never exists without its definition. */
  private StreamingTable create(
      PaimonCatalog catalog,
      TableName name,
      TableLayout layout,
      Map<String, String> options,
      TableDefinition definition,
      Map<String, String> literalSecrets) {
    layout.checkNew();
    StreamingTable table =
        new StreamingTable(
            name, definition.id(), filesOf(definition.id()), catalog, live, leaseCheck(name));
    try {
      table.save(definition, literalSecrets);
      table.recordLocation();
      Map<String, String> own = new HashMap<>(options);
      own.put(StreamingTable.ID_OPTION, definition.id());
      catalog.create(name, () -> layout.toPaimon(own));
      return table;
    } catch (InletException e) {
      JsonDocuments.deleteTree(filesOf(definition.id()));
      throw e;
    }
  }

  public void drop(StreamingTable table) {
    begin(new TableReplacement(table.name(), table.id(), ""));
  }

  public void replace(StreamingTable table, StreamingTable successor) {
    begin(new TableReplacement(table.name(), table.id(), successor.id()));
  }

  public void discardSuccessor(StreamingTable successor) {
    drop(successor);
  }

  public void begin(TableReplacement replacement) {
    leaseCheck(replacement.name()).run();
    JsonDocuments.write(replacementFile(replacement.name()), replacement);
    finish(replacement);
  }

  private void finish(TableReplacement replacement) {
    replacement.execute(live, staging(), this::filesOf, leaseCheck(replacement.name()));
    JsonDocuments.deleteTree(replacementFile(replacement.name()));
  }

  /** Renames a streaming table. The caller holds both names' leases. */
  public void rename(StreamingTable table, TableName to) {
    TableRename rename = new TableRename(table.name(), to, table.id());
    if (!live.find(table.name())
        .orElseThrow()
        .options()
        .containsKey(StreamingTable.FIRST_NAME_OPTION)) {
      table.alter(
          List.of(
              SchemaChange.setOption(StreamingTable.FIRST_NAME_OPTION, table.name().toString())));
    }
    controls().of(to).remove();
    JsonDocuments.write(renameFile(to), rename);
    JsonDocuments.write(renameFile(table.name()), rename);
    finish(rename, table::checkLease);
  }

  private void finish(TableRename rename, Runnable checkLease) {
    // With only the first of its two journals, it has not begun.
    if (JsonDocuments.read(renameFile(rename.from()), TableRename.class)
        .equals(Optional.of(rename))) {
      rename.execute(live, controls(), filesOf(rename.id()), checkLease);
      JsonDocuments.deleteTree(renameFile(rename.from()));
    }
    JsonDocuments.deleteTree(renameFile(rename.to()));
  }

  private Location renameFile(TableName name) {
    return internalFolder().resolve("renaming").resolve(replacementFile(name).name());
  }

  /**
   * Finishes interrupted replacements and renames. Otherwise readers would find those tables
   * missing.
   */
  public void finishReplacements() {
    finishAll("replacing", TableReplacement.class, TableReplacement::name);
    finishAll("renaming", TableRename.class, TableRename::from);
  }

  private <T> void finishAll(String folder, Class<T> kind, Function<T, TableName> table) {
    for (Location file : internalFolder().resolve(folder).files()) {
      try {
        Optional.of(file)
            .filter(each -> each.name().endsWith(".json"))
            .flatMap(each -> JsonDocuments.read(each, kind))
            .ifPresent(journal -> lease(table.apply(journal)).close());
      } catch (InletException e) {
        if (e.code() != ErrorCode.TABLE_BUSY) {
          // This process may have read-only access. Whoever next changes the table gets the error.
          LOG.warn("Could not finish the replacement in {}", file, e);
        }
      }
    }
  }

  private Location replacementFile(TableName name) {
    return internalFolder()
        .resolve("replacing")
        .resolve(
            UUID.nameUUIDFromBytes((name.database() + "/" + name.table()).getBytes(UTF_8))
                + ".json");
  }

  private Location filesOf(String id) {
    // Parsed, since an id becomes part of a path that DROP deletes.
    return internalFolder().resolve("tables").resolve(UUID.fromString(id).toString());
  }

  @Override
  public void close() {
    paimon().close();
  }

  public ControlStore controls() {
    return new ControlStore(internalFolder());
  }

  /** Returns the streaming table that has this name, or whose quarantine has. */
  public Optional<StreamingTable> ownerOf(TableName name) {
    return streamingTable(name)
        .or(
            () ->
                Optional.of(
                        new TableName(name.database(), name.table().replaceFirst("_[^_]*$", "")))
                    .filter(owner -> owner.quarantine().equals(name))
                    .flatMap(this::streamingTable)
                    .filter(owner -> owner.quarantineCommits().isPresent()));
  }

  /** Whether a path lies in a database's folder, or among Inlet's own files. */
  public boolean holds(Path path) {
    if (!(root instanceof DiskLocation disk)) {
      return false;
    }
    Path real = FunctionUtils.uncheckedSupplier(path.toFile()::getCanonicalFile).get().toPath();
    return real.startsWith(disk.path())
        && disk.path().relativize(real).getName(0).toString().matches("\\.inlet|.*\\.db");
  }
}

package dev.inlet.catalog.table;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.inlet.catalog.paimon.AlteredColumns;
import dev.inlet.catalog.paimon.Commits;
import dev.inlet.catalog.paimon.FencingFileIO;
import dev.inlet.catalog.paimon.LayoutChange;
import dev.inlet.catalog.paimon.PaimonCatalog;
import dev.inlet.catalog.paimon.Quarantine;
import dev.inlet.catalog.paimon.TableDefaults;
import dev.inlet.catalog.paimon.TableLayout;
import dev.inlet.catalog.paimon.TableMaintenance;
import dev.inlet.catalog.paimon.TableName;
import dev.inlet.catalog.storage.JsonDocuments;
import dev.inlet.catalog.storage.Location;
import dev.inlet.catalog.storage.ObjectStoreLocation;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.util.HashMap;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.apache.flink.table.types.logical.RowType;
import org.apache.paimon.schema.SchemaChange;
import org.apache.paimon.table.FileStoreTable;
import org.apache.paimon.table.source.ReadBuilder;
import org.jspecify.annotations.Nullable;

/** A streaming table's files: everything that Inlet stores beside the Paimon table. */
public final class StreamingTable {
  /** The Paimon option that marks a streaming table, and links it to its files. */
  public static final String ID_OPTION = "inlet.table-id";

  /** Gives an ordinary table an id while CREATE OR REPLACE TABLE swaps it. */
  public static final String REPLACEMENT_OPTION = "inlet.replacement-id";

  /**
   * The Paimon option with the name that a renamed table first had, by which its followers know it.
   */
  public static final String FIRST_NAME_OPTION = "inlet.first-name";

  record Literals(Map<String, String> values) {}

  record Confirmed(long checkpoint, long quarantineCheckpoint) {}

  /** The latest job, and the state that it resumed from, as a path relative to the state folder. */
  record Lineage(String job, String resumedFrom) {}

  private final TableName name;
  private final Runnable checkLease;
  private final String id;
  private final Location folder;
  private final PaimonCatalog catalog;
  private final PaimonCatalog live;
  private @Nullable FencingFileIO fence;

  StreamingTable(
      TableName name,
      String id,
      Location folder,
      PaimonCatalog catalog,
      PaimonCatalog live,
      Runnable checkLease) {
    this.live = live;
    this.checkLease = checkLease;
    this.name = name;
    this.id = id;
    this.folder = folder;
    this.catalog = catalog;
  }

  /**
   * Whether a Paimon table holds the rows, or the quarantine, of the streaming table with this id.
   */
  static boolean belongsTo(FileStoreTable table, String id) {
    return id.equals(table.options().get(ID_OPTION))
        || id.equals(table.options().get(Quarantine.OWNER_OPTION))
        || id.equals(table.options().get(REPLACEMENT_OPTION));
  }

  public TableName name() {
    return name;
  }

  public String id() {
    return id;
  }

  public TableDefinition definition() {
    Location file = folder.resolve("definition.json");
    return DefinitionFile.read(file)
        .orElseThrow(
            () -> JsonDocuments.failure("read", file, new NoSuchFileException("it is missing")));
  }

  /** Stores a definition, after the secrets that it refers to. */
  public void save(TableDefinition definition, Map<String, String> literalSecrets) {
    Map<String, String> oldAndNew = new HashMap<>(literalSecrets());
    oldAndNew.putAll(literalSecrets);
    saveLiteralSecrets(oldAndNew);
    DefinitionFile.write(folder.resolve("definition.json"), definition);
    saveLiteralSecrets(literalSecrets);
  }

  /** If this table is a copy, returns the original's folder, provided that it still exists. */
  public Optional<Location> original() {
    return home().flatMap(home -> home.originalOf(live.folderOf(name)));
  }

  /** Records the table's current location, so that a later copy can be detected. */
  public void recordLocation() {
    LastRefreshLocation here = new LastRefreshLocation(name, live.folderOf(name).url());
    if (!home().equals(Optional.of(here))) {
      JsonDocuments.write(locationFile(), here);
    }
  }

  private Optional<LastRefreshLocation> home() {
    return LastRefreshLocation.read(locationFile());
  }

  public Location locationFile() {
    return folder.resolve(LastRefreshLocation.FILE);
  }

  /** Returns the current folder of a table in the same warehouse, given its former folder. */
  public Location currentFolderOf(String formerFolder) {
    return live.folderOf(TableName.ofFolder(formerFolder));
  }

  /** Whether the table has no rows, and no operator state that could hold a message. */
  public boolean isEmpty() {
    return commits().lastCheckpoint() == 0
        || (commits().records() + quarantineCommits().map(Commits::records).orElse(0L) == 0
            && definition().statefulOperators().isEmpty());
  }

  public TableLayout layout() {
    return TableLayout.of(paimonTable());
  }

  public AlteredColumns altered() {
    return AlteredColumns.of(paimonTable());
  }

  /** Returns its layout as a definition that gives these columns sees it. */
  public TableLayout layoutFor(RowType wanted) {
    return altered()
        .asDefined(
            layout(),
            wanted,
            definition().text().flows().stream().anyMatch(flow -> flow.kind().isCdc()));
  }

  /** Changes the stored schema to hold a layout that has grown from {@link #layoutFor}. */
  public void apply(TableLayout defined) {
    alter(new LayoutChange(layout(), altered().asStored(defined, layout())).steps());
  }

  public void alter(List<SchemaChange> steps) {
    if (!steps.isEmpty()) {
      catalog.alter(name, steps);
    }
  }

  /** Returns the table, or its quarantine, for a DELETE, an UPDATE or upkeep. */
  public FileStoreTable forChange(boolean ofQuarantine) {
    FileStoreTable table = acquireFence(ofQuarantine ? quarantine().orElseThrow() : paimonTable());
    return table
        .copy(TableDefaults.forWriting(table.options()))
        .copy(
            Map.of(
                "commit.user-prefix",
                Commits.CHANGE_USER_PREFIX,
                "dynamic-partition-overwrite",
                "false"));
  }

  /** Returns the folder of a replay that has not ended. */
  public Location replayFolder() {
    return folder.resolve("replay");
  }

  /** Returns the secrets that were typed as literals, by their keys. */
  public Map<String, String> literalSecrets() {
    return JsonDocuments.read(folder.resolve("secrets.json"), Literals.class)
        .map(Literals::values)
        .orElse(Map.of());
  }

  private void saveLiteralSecrets(Map<String, String> secrets) {
    if (!secrets.equals(literalSecrets())) {
      JsonDocuments.writeSecret(folder.resolve("secrets.json"), new Literals(secrets));
    }
  }

  /** Whether the table or its quarantine is behind the last commit that a refresh saw. */
  public boolean hasLostCommits() {
    Confirmed seen =
        JsonDocuments.read(stateFolder().resolve("confirmed.json"), Confirmed.class)
            .orElse(new Confirmed(0, 0));
    // A quarantine without any commit of a refresh is one that the user has dropped or emptied.
    long quarantined = lastQuarantineCheckpoint();
    return commits().lastCheckpoint() < seen.checkpoint()
        || (quarantined > 0 && quarantined < seen.quarantineCheckpoint());
  }

  /** Throws if this process has lost the table's lease, and must not change its files. */
  public void checkLease() {
    checkLease.run();
  }

  /**
   * In an object store, records the new job so that other jobs' state is ignored. A job that has
   * lost its lease may still write state.
   */
  public void beginJob(String job, Optional<Location> resumedFrom) {
    if (folder instanceof ObjectStoreLocation) {
      checkLease();
      JsonDocuments.write(
          folder.resolve("lineage.json"),
          new Lineage(job, resumedFrom.map(this::relativeStatePath).orElse("")));
    }
  }

  /**
   * Returns a test for the checkpoints and savepoints that the table may resume from. Flink names
   * both after their job.
   */
  public Predicate<Location> resumableStateFilter() {
    Optional<Lineage> latest =
        folder instanceof ObjectStoreLocation
            ? JsonDocuments.read(folder.resolve("lineage.json"), Lineage.class)
            : Optional.empty();
    return state ->
        latest
            .map(
                lineage ->
                    relativeStatePath(state).equals(lineage.resumedFrom())
                        || relativeStatePath(state).startsWith(lineage.job())
                        || state.name().startsWith("savepoint-" + lineage.job().substring(0, 6)))
            .orElse(true);
  }

  private String relativeStatePath(Location state) {
    return state.url().substring(stateFolder().url().length() + 1);
  }

  public void confirmCheckpoint(long checkpoint) {
    checkLease();
    JsonDocuments.write(
        stateFolder().resolve("confirmed.json"),
        new Confirmed(checkpoint, lastQuarantineCheckpoint()));
  }

  private long lastQuarantineCheckpoint() {
    return quarantineCommits().map(Commits::lastCheckpoint).orElse(0L);
  }

  /** Returns the folder of the job's checkpoints and savepoints. */
  public Location stateFolder() {
    return folder.resolve("state");
  }

  /** Returns an empty folder for a running job's status files. */
  public Location newRunFolder() {
    JsonDocuments.deleteTree(runsFolder());
    return runsFolder().resolve(UUID.randomUUID().toString());
  }

  public Commits commits() {
    return new Commits(withFence(paimonTable()).snapshotManager(), commitUserPrefix());
  }

  /** Returns what has been committed to the quarantine table, if there is one. */
  public Optional<Commits> quarantineCommits() {
    return quarantine()
        .map(table -> new Commits(withFence(table).snapshotManager(), commitUserPrefix()));
  }

  /** Merges small files. The table's newest state must hold no pending commit. */
  public void mergeSmallFiles() throws Exception {
    TableMaintenance.mergeSmallFiles(acquireFence(paimonTable()));
    Optional<FileStoreTable> quarantine = quarantine();
    if (quarantine.isPresent()) {
      TableMaintenance.mergeSmallFiles(acquireFence(quarantine.get()));
    }
  }

  /** Returns the Paimon table configured for writing. Only the table's refresh may use it. */
  public FileStoreTable forWriting() {
    return forWriting(paimonTable());
  }

  /** Returns the quarantine table configured for writing, and creates it if it is missing. */
  public FileStoreTable quarantineForWriting() {
    if (catalog.find(name.quarantine()).isEmpty()) {
      catalog.create(
          name.quarantine(), () -> Quarantine.LAYOUT.toPaimon(Map.of(Quarantine.OWNER_OPTION, id)));
    }
    LayoutChange newer =
        new LayoutChange(
            TableLayout.of(quarantine().orElseThrow(() -> Quarantine.nameTaken(name))),
            Quarantine.LAYOUT);
    if (!newer.isEmpty()) {
      catalog.alter(name.quarantine(), newer.steps());
    }
    return forWriting(quarantine().orElseThrow());
  }

  /**
   * Returns the table, or its quarantine, for a batch job of this flow. Its one commit shows that
   * the job is done.
   */
  public FileStoreTable forBatch(FileStoreTable forWriting, String flow) {
    return forWriting.copy(
        Map.of(
            "commit.user-prefix", batchUserPrefix(flow), "dynamic-partition-overwrite", "false"));
  }

  /** Whether the batch job of a ONCE flow has committed to the table, or to its quarantine. */
  public boolean hasBatchCommit(String flow, boolean ofQuarantine) {
    return (ofQuarantine ? quarantine() : Optional.of(paimonTable()))
        .filter(
            table ->
                new Commits(table.snapshotManager(), batchUserPrefix(flow)).lastCheckpoint() != 0)
        .isPresent();
  }

  /** A flow that takes the name of a dropped one is another flow. */
  private String batchUserPrefix(String flow) {
    return "batch-"
        + UUID.nameUUIDFromBytes(
            (id
                    + " "
                    + definition().dropped().stream()
                        .filter(each -> each.name().equals(flow))
                        .count()
                    + " "
                    + flow)
                .getBytes(UTF_8));
  }

  /** Runs a job that is not the streaming one, without letting that one's last commit expire. */
  public void retainingLastCommit(Runnable job) {
    Supplier<Boolean> inQuarantine =
        () -> {
          job.run();
          return true;
        };
    boolean unused =
        TableMaintenance.retainingLastRefreshSnapshot(
            paimonTable(),
            () ->
                quarantine()
                    .map(
                        table -> TableMaintenance.retainingLastRefreshSnapshot(table, inQuarantine))
                    .orElseGet(inQuarantine));
  }

  /** Reads the BIGINT column at a defined position whole, and returns the range of its values. */
  public LongSummaryStatistics valuesOf(int position) {
    LongSummaryStatistics values = new LongSummaryStatistics();
    String column = altered().storedName(layout().columns(), position).orElse(null);
    if (column == null) {
      return values;
    }
    ReadBuilder read =
        paimonTable().newReadBuilder().withReadType(paimonTable().rowType().project(column));
    try {
      read.newRead()
          .createReader(read.newScan().plan())
          .forEachRemaining(
              row -> {
                if (!row.isNullAt(0)) {
                  values.accept(row.getLong(0));
                }
              });
      return values;
    } catch (IOException e) {
      throw live.folderOf(name).failure("read", e);
    }
  }

  private FileStoreTable forWriting(FileStoreTable table) {
    // Force a snapshot, or a checkpoint without rows would leave no record that it was committed.
    return acquireFence(table)
        .copy(TableDefaults.forWriting(table.options()))
        .copy(
            Map.of(
                "commit.user-prefix", commitUserPrefix(), "commit.force-create-snapshot", "true"));
  }

  private FileStoreTable acquireFence(FileStoreTable table) {
    checkLease();
    if (folder instanceof ObjectStoreLocation && fence == null) {
      fence = new FencingFileIO(folder.resolve("writer"));
    }
    return withFence(table);
  }

  private FileStoreTable withFence(FileStoreTable table) {
    return fence == null
        ? table
        : org.apache.paimon.table.FileStoreTableFactory.create(
            fence, table.location(), table.schema(), table.catalogEnvironment());
  }

  private FileStoreTable paimonTable() {
    return catalog.find(name).orElseThrow();
  }

  private Optional<FileStoreTable> quarantine() {
    return catalog.find(name.quarantine()).filter(table -> belongsTo(table, id));
  }

  private String commitUserPrefix() {
    return "inlet-" + id;
  }

  /** Returns the folder that has the status files of the job that runs, or ran last. */
  public Location runsFolder() {
    return folder.resolve("run");
  }

  /** Reads some rows of the quarantine, from its latest files. */
  public List<Quarantine.Sample> quarantineSample(int limit) {
    return quarantine().map(table -> Quarantine.sample(table, limit)).orElse(List.of());
  }
}

package dev.inlet.catalog;

import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import org.apache.paimon.table.FileStoreTable;

/** A streaming table's files: everything that Inlet stores beside the Paimon table. */
public final class StreamingTable {
  /** The Paimon option that marks a streaming table, and links it to its files. */
  public static final String ID_OPTION = "inlet.table-id";

  record Literals(Map<String, String> values) {}

  record Confirmed(long checkpoint, long quarantineCheckpoint) {}

  private final TableName name;
  private final String id;
  private final Path folder;
  private final Shelf shelf;

  StreamingTable(TableName name, String id, Path folder, Shelf shelf) {
    this.name = name;
    this.id = id;
    this.folder = folder;
    this.shelf = shelf;
  }

  /**
   * Whether a Paimon table holds the rows, or the quarantine, of the streaming table with this id.
   */
  static boolean belongsTo(FileStoreTable table, String id) {
    return id.equals(table.options().get(ID_OPTION))
        || id.equals(table.options().get(Quarantine.OWNER_OPTION));
  }

  public TableName name() {
    return name;
  }

  public String id() {
    return id;
  }

  public TableDefinition definition() {
    Path file = folder.resolve("definition.json");
    return Documents.read(file, TableDefinition.class)
        .orElseThrow(
            () -> Documents.failure("read", file, new NoSuchFileException("it is missing")));
  }

  /** Stores a definition, after the secrets that it refers to. */
  public void save(TableDefinition definition, Map<String, String> literalSecrets) {
    Map<String, String> oldAndNew = new HashMap<>(literalSecrets());
    oldAndNew.putAll(literalSecrets);
    saveLiteralSecrets(oldAndNew);
    Documents.write(folder.resolve("definition.json"), definition);
    saveLiteralSecrets(literalSecrets);
  }

  public TableLayout layout() {
    return TableLayout.of(data());
  }

  public void apply(LayoutChange change) {
    if (!change.isEmpty()) {
      shelf.alter(name, change.steps());
    }
  }

  /** Returns the secrets that were typed as literals, by their keys. */
  public Map<String, String> literalSecrets() {
    return Documents.read(folder.resolve("secrets.json"), Literals.class)
        .map(Literals::values)
        .orElse(Map.of());
  }

  private void saveLiteralSecrets(Map<String, String> secrets) {
    if (!secrets.equals(literalSecrets())) {
      Documents.write(
          folder.resolve("secrets.json"),
          new Literals(secrets),
          PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-------")));
    }
  }

  /** Whether the table or its quarantine is behind the last commit that a refresh saw. */
  public boolean hasLostCommits() {
    Confirmed seen =
        Documents.read(stateFolder().resolve("confirmed.json"), Confirmed.class)
            .orElse(new Confirmed(0, 0));
    // A quarantine without any commit of a refresh is one that the user has dropped or emptied.
    long quarantined = lastQuarantineCheckpoint();
    return commits().lastCheckpoint() < seen.checkpoint()
        || (quarantined > 0 && quarantined < seen.quarantineCheckpoint());
  }

  public void confirmCheckpoint(long checkpoint) {
    Documents.write(
        stateFolder().resolve("confirmed.json"),
        new Confirmed(checkpoint, lastQuarantineCheckpoint()));
  }

  private long lastQuarantineCheckpoint() {
    return quarantineCommits().map(Commits::lastCheckpoint).orElse(0L);
  }

  /** Returns the folder of the job's checkpoints and savepoints. */
  public Path stateFolder() {
    return folder.resolve("state");
  }

  /** Returns an empty folder for what a running job reports. */
  public Path newRunFolder() {
    Documents.deleteTree(folder.resolve("run"));
    return folder.resolve("run").resolve(UUID.randomUUID().toString());
  }

  public Commits commits() {
    return new Commits(data().snapshotManager(), commitUserPrefix());
  }

  /** Returns what has been committed to the quarantine table, if there is one. */
  public Optional<Commits> quarantineCommits() {
    return quarantine().map(table -> new Commits(table.snapshotManager(), commitUserPrefix()));
  }

  /** Merges small files. The table's newest state must hold no commit that is still to make. */
  public void mergeSmallFiles() throws Exception {
    Upkeep.mergeSmallFiles(data());
    Optional<FileStoreTable> quarantine = quarantine();
    if (quarantine.isPresent()) {
      Upkeep.mergeSmallFiles(quarantine.get());
    }
  }

  /** Returns the Paimon table as the table's refresh, and only that, writes to it. */
  public FileStoreTable forWriting() {
    return forWriting(data());
  }

  /** Returns the quarantine table in the same way, creating it if it is missing. */
  public FileStoreTable quarantineForWriting() {
    if (shelf.find(name.quarantine()).isEmpty()) {
      shelf.create(
          name.quarantine(), () -> Quarantine.LAYOUT.toPaimon(Map.of(Quarantine.OWNER_OPTION, id)));
    }
    return forWriting(quarantine().orElseThrow(() -> Quarantine.nameTaken(name)));
  }

  private FileStoreTable forWriting(FileStoreTable table) {
    // Unforced, a checkpoint without rows would leave no sign that it was committed.
    return table.copy(
        Map.of("commit.user-prefix", commitUserPrefix(), "commit.force-create-snapshot", "true"));
  }

  private FileStoreTable data() {
    return shelf.find(name).orElseThrow();
  }

  private Optional<FileStoreTable> quarantine() {
    return shelf.find(name.quarantine()).filter(table -> belongsTo(table, id));
  }

  private String commitUserPrefix() {
    return "inlet-" + id;
  }
}

package dev.inlet.catalog;

import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Map;
import java.util.UUID;
import java.util.function.Supplier;
import org.apache.paimon.table.FileStoreTable;

/** A streaming table's files: everything that Inlet stores beside the Paimon table. */
public final class StreamingTable {
  /** The Paimon option that marks a streaming table, and links it to its files. */
  static final String ID_OPTION = "inlet.table-id";

  /** A sink with this option set to the table's id is the table's own refresh. */
  static final String WRITER_OPTION = "inlet.writer";

  record Literals(Map<String, String> values) {}

  record Confirmed(long checkpoint) {}

  private final TableName name;
  private final String id;
  private final Path folder;
  private final Supplier<FileStoreTable> data;

  StreamingTable(TableName name, String id, Path folder, Supplier<FileStoreTable> data) {
    this.name = name;
    this.id = id;
    this.folder = folder;
    this.data = data;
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

  public void saveDefinition(TableDefinition definition) {
    Documents.write(folder.resolve("definition.json"), definition);
  }

  /** Returns the secrets that were typed as literals, by their keys. */
  public Map<String, String> literalSecrets() {
    return Documents.read(folder.resolve("secrets.json"), Literals.class)
        .map(Literals::values)
        .orElse(Map.of());
  }

  public void saveLiteralSecrets(Map<String, String> secrets) {
    if (!secrets.isEmpty()) {
      Documents.write(
          folder.resolve("secrets.json"),
          new Literals(secrets),
          PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-------")));
    }
  }

  /** Returns the last commit that a refresh saw. The table must never be behind it. */
  public long confirmedCheckpoint() {
    return Documents.read(stateFolder().resolve("confirmed.json"), Confirmed.class)
        .map(Confirmed::checkpoint)
        .orElse(0L);
  }

  public void confirmCheckpoint(long checkpoint) {
    Documents.write(stateFolder().resolve("confirmed.json"), new Confirmed(checkpoint));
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
    return new Commits(data.get().snapshotManager(), commitUserPrefix());
  }

  /** Returns the options with which the table's refresh, and only that, writes to it. */
  public Map<String, String> writerOptions() {
    return Map.of(
        WRITER_OPTION,
        id,
        "commit.user-prefix",
        commitUserPrefix(),
        // Otherwise a checkpoint without rows would leave no sign that it was committed.
        "commit.force-create-snapshot",
        "true");
  }

  private String commitUserPrefix() {
    return "inlet-" + id;
  }

  void deleteFiles() {
    Documents.deleteTree(folder);
  }
}

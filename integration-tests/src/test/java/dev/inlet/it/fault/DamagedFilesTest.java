package dev.inlet.it.fault;

import static dev.inlet.it.fault.LedgerTable.Kind.AGGREGATE;
import static org.assertj.core.api.Assertions.assertThat;

import dev.inlet.errors.ErrorCode;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.apache.flink.util.FileUtils;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** A table whose own files are lost or damaged refuses, keeps its rows, and has a way out. */
@Tag("heavy")
class DamagedFilesTest extends FaultCase {
  private LedgerTable table;
  private Path state;

  @BeforeEach
  void createTable() throws Exception {
    table = tableWithBacklog(AGGREGATE);
    state = table.stateFolder();
  }

  private void assertRefused(ErrorCode code) {
    assertThat(inlet.failure(table.refresh).code()).isEqualTo(code);
  }

  private void assertFullRepairs() {
    assertThat(table.assertWholeCommits()).isPositive().isLessThan(table.ledger.size());
    inlet.run(table.full);
    table.assertEachOnce();
  }

  @Test
  void state() throws Exception {
    Path metadata;
    try (Stream<Path> files = Files.walk(state)) {
      metadata = files.filter(file -> file.endsWith("_metadata")).findFirst().orElseThrow();
    }
    byte[] bytes = Files.readAllBytes(metadata);

    // Flink reads this without complaint: it is a letter in the stored commit user.
    bytes[new String(bytes, java.nio.charset.StandardCharsets.ISO_8859_1).lastIndexOf("inlet-")] ^=
        1;
    Files.write(metadata, bytes);
    assertRefused(ErrorCode.CANNOT_RESUME);
    Files.write(metadata, Arrays.copyOf(bytes, bytes.length / 2));
    assertRefused(ErrorCode.CANNOT_RESUME);
    FileUtils.deleteDirectory(state.toFile());
    assertRefused(ErrorCode.CANNOT_RESUME);

    assertFullRepairs();
  }

  @Test
  void stateFromAnOlderBackup() throws Exception {
    Path backup = inlet.warehouse.resolve("backup");
    Folders.copy(state, backup);
    inlet.run(table.refresh);
    table.ledger.publish(5);
    FileUtils.deleteDirectory(state.toFile());
    Files.move(backup, state);

    assertRefused(ErrorCode.CANNOT_RESUME);
    assertFullRepairs();
  }

  @Test
  void rowsFromAnOlderBackup() throws Exception {
    Path backup = inlet.warehouse.resolve("backup");
    Folders.copy(table.folder(), backup);
    inlet.run(table.refresh);
    FileUtils.deleteDirectory(table.folder().toFile());
    Files.move(backup, table.folder());

    assertRefused(ErrorCode.CANNOT_RESUME);
    assertFullRepairs();
  }

  @Test
  void aQuarantineFromAnOlderBackup() throws Exception {
    Path quarantine = table.quarantineFolder();
    Path backup = inlet.warehouse.resolve("backup");
    Folders.copy(quarantine, backup);
    inlet.run(table.refresh);
    FileUtils.deleteDirectory(quarantine.toFile());
    Files.move(backup, quarantine);

    assertRefused(ErrorCode.CANNOT_RESUME);
    assertFullRepairs();
  }

  @Test
  void confirmation() throws Exception {
    Path confirmed = state.resolve("confirmed.json");
    Files.delete(confirmed);
    assertRecovers(table);

    table.ledger.publish(5);
    Files.writeString(confirmed, "{\"checkp");
    assertRefused(ErrorCode.STORAGE_FAILED);
    assertFullRepairs();
  }

  @Test
  void definition() throws Exception {
    Path definition = state.resolveSibling("definition.json");
    for (String damaged : List.of("", "{\"formatVersion\": 1, \"id\"", "{}")) {
      Files.writeString(definition, damaged);
      assertRefused(ErrorCode.STORAGE_FAILED);
    }
    Files.delete(definition);
    assertRefused(ErrorCode.STORAGE_FAILED);
    assertThat(table.assertWholeCommits()).isPositive();

    assertThat(inlet.failure(table.drop).code()).isEqualTo(ErrorCode.STORAGE_FAILED);
    inlet.run(table.drop + " FORCE; " + table.create);
    table.assertEachOnce();
  }
}

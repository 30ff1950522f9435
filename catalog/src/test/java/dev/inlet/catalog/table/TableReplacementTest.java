package dev.inlet.catalog.table;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.inlet.catalog.lease.Lease;
import dev.inlet.catalog.paimon.AlteredColumns;
import dev.inlet.catalog.paimon.TableLayout;
import dev.inlet.catalog.paimon.TableName;
import dev.inlet.catalog.storage.DiskLocation;
import dev.inlet.catalog.storage.FaultyStore;
import dev.inlet.catalog.storage.Location;
import dev.inlet.catalog.storage.Storage;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.apache.flink.table.types.logical.IntType;
import org.apache.flink.table.types.logical.RowType;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** A replacement or a drop that is cut off at any step is finished by the next statement. */
class TableReplacementTest {
  private static final TableName NAME = new TableName("shop", "orders");
  private static final TableLayout LAYOUT =
      new TableLayout(RowType.of(new IntType()), List.of(), List.of(), "", Map.of());

  @TempDir Path folder;

  /** A table and its successor, each with a quarantine. */
  private record Tables(Warehouse warehouse, StreamingTable old, StreamingTable successor)
      implements AutoCloseable {
    static Tables in(Location root) {
      Warehouse warehouse = new Warehouse(root);
      StreamingTable old =
          warehouse.create(NAME, LAYOUT, DefinitionFileTest.definition("old"), Map.of());
      StreamingTable successor =
          warehouse.createSuccessor(
              NAME,
              LAYOUT,
              new AlteredColumns(List.of()),
              DefinitionFileTest.definition("new"),
              Map.of());
      old.quarantineForWriting();
      successor.quarantineForWriting();
      return new Tables(warehouse, old, successor);
    }

    void replace() {
      warehouse.replace(old, successor);
    }

    void assertLive(StreamingTable expected) {
      StreamingTable live = warehouse.streamingTable(NAME).orElseThrow();
      assertThat(live.id()).isEqualTo(expected.id());
      assertThat(live.definition().text().flows().get(0).query())
          .isEqualTo(expected.id().equals(old.id()) ? "old" : "new");
      assertThat(live.quarantineCommits()).isPresent();
    }

    void assertReplaced() {
      assertLive(successor);
      assertThat(warehouse.successorOf(successor)).isEmpty();
      assertFilesOfOnly(successor);
    }

    void assertFilesOfOnly(StreamingTable table) {
      assertThat(warehouse.internalFolder().resolve("tables").folders())
          .map(Location::name)
          .containsExactly(table.id());
      assertThat(warehouse.internalFolder().resolve("replacing").files()).isEmpty();
    }

    @Override
    public void close() {
      warehouse.close();
    }
  }

  @ParameterizedTest
  @EnumSource
  void readersSeeTheSuccessorOnlyOnceItHasReplacedTheTable(Storage storage) {
    try (Tables tables = Tables.in(storage.at(folder))) {
      tables.assertLive(tables.old());
      tables.replace();
      tables.assertReplaced();
    }
  }

  @Test
  void aDiscardedSuccessorLeavesTheTable() {
    try (Tables tables = Tables.in(new DiskLocation(folder))) {
      tables.warehouse().discardSuccessor(tables.successor());

      tables.assertLive(tables.old());
      tables.assertFilesOfOnly(tables.old());
    }
  }

  @Test
  void aReplacementInAnObjectStoreSurvivesAFaultAtEveryChange() {
    int changes = 0;
    for (boolean completed = false; !completed; changes++) {
      try (Tables tables = Tables.in(FaultyStore.at(folder.resolve("cut" + changes)))) {
        completed = FaultyStore.completesWithin(changes, tables::replace);
        tables.warehouse().finishReplacements();

        if (changes == 0) {
          // Not even the journal was written.
          tables.assertLive(tables.old());
        } else {
          tables.assertReplaced();
        }
      }
    }
    assertThat(changes).isGreaterThan(10);
  }

  @Test
  void soDoesADrop() {
    int changes = 1;
    for (boolean completed = false; !completed; changes++) {
      try (Tables tables = Tables.in(FaultyStore.at(folder.resolve("cut" + changes)))) {
        Warehouse warehouse = tables.warehouse();
        completed = FaultyStore.completesWithin(changes, () -> warehouse.drop(tables.old()));
        warehouse.finishReplacements();

        assertThat(warehouse.live().folderOf(NAME).exists()).isFalse();
        assertThat(warehouse.live().folderOf(NAME.quarantine()).exists()).isFalse();
        tables.assertFilesOfOnly(tables.successor());
      }
    }
    assertThat(changes).isGreaterThan(5);
  }

  @Test
  void onADiskItIsFinishedOnceItsHolderHasGone() throws IOException {
    try (Tables tables = Tables.in(new DiskLocation(folder))) {
      Warehouse warehouse = tables.warehouse();
      // A file where the old table is to go stops the replacement between the two moves.
      Location obstacle =
          warehouse.internalFolder().resolve("tables/" + tables.old().id() + "/retired/orders");
      obstacle.write(new byte[0]);
      try (Lease holder = warehouse.lease(NAME)) {
        assertThatThrownBy(tables::replace)
            .hasMessageStartingWith("[STORAGE_FAILED] Could not move");
        obstacle.delete();

        warehouse.finishReplacements();
        assertThat(warehouse.streamingTable(NAME).orElseThrow().id()).isEqualTo(tables.old().id());
      }
      warehouse.finishReplacements();
      tables.assertReplaced();
    }
  }

  @Test
  void aHolderThatHasLostItsLeaseMovesNothing() {
    try (Tables tables = Tables.in(FaultyStore.at(folder))) {
      Warehouse warehouse = tables.warehouse();
      TableReplacement replacement =
          new TableReplacement(NAME, tables.old().id(), tables.successor().id());

      assertThatThrownBy(
              () ->
                  replacement.execute(
                      warehouse.live(),
                      warehouse.staging(),
                      warehouse.internalFolder().resolve("tables")::resolve,
                      () -> {
                        throw Lease.lost();
                      }))
          .hasMessageStartingWith("[TABLE_BUSY]");
      tables.assertLive(tables.old());
    }
  }
}

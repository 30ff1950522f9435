package dev.inlet.it.fault;

import static org.assertj.core.api.Assertions.assertThat;

import dev.inlet.it.support.Pulsar;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.apache.paimon.fs.local.LocalFileIO;
import org.apache.paimon.table.FileStoreTable;
import org.apache.paimon.table.FileStoreTableFactory;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** What many commits leave on disk. Times are printed, and never asserted. */
@Tag("heavy")
class LongevityTest extends FaultCase {
  private static final int COMMITS = 1000;
  private static final int SHORT_REFRESHES = 35;

  @ParameterizedTest
  @EnumSource
  void filesStayBounded(LedgerTable.Kind kind) throws Exception {
    // Each checkpoint admits one entry, so that every commit has rows.
    String oneEntry = "maxBytesPerTrigger => 1, adminUrl => '" + Pulsar.shared().adminUrl + "'";
    LedgerTable table = new LedgerTable(inlet, kind, oneEntry);
    LedgerTable young = new LedgerTable(inlet, kind, oneEntry);
    inlet.run("SET 'execution.checkpointing.interval' = '10ms'");
    inlet.run(table.create + "; " + young.create);

    for (int i = 0; i < SHORT_REFRESHES; i++) {
      timedRefresh(table);
      assertThat(liveFiles(table.folder())).isLessThanOrEqualTo(20);
      assertThat(liveFiles(table.quarantineFolder())).isLessThanOrEqualTo(20);
    }
    report(kind + " after " + SHORT_REFRESHES + " short refreshes", table);

    while (commits(table.folder()) < COMMITS) {
      for (int i = 0; i < 50; i++) {
        table.ledger.publishPairs();
      }
      inlet.run(table.refresh);
      report(kind + " after a long refresh", table);
    }
    table.assertEachOnce();
    for (Path folder : List.of(table.folder(), table.quarantineFolder())) {
      assertThat(liveFiles(folder)).isLessThanOrEqualTo(20);
      assertThat(open(folder).snapshotManager().snapshotCount()).isLessThanOrEqualTo(501);
      // Each snapshot that is kept has its file, two lists, a manifest and a data file or two.
      assertThat(Folders.filesIn(folder).size()).isLessThan(501 * 7);
    }
    assertThat(table.stateFolder().toFile().list()).hasSize(2);

    // In turns, so that warming up and the machine's load favour neither.
    List<Long> old = new ArrayList<>();
    List<Long> fresh = new ArrayList<>();
    for (int i = 0; i < 7; i++) {
      old.add(timedRefresh(table));
      fresh.add(timedRefresh(young));
    }
    System.out.printf(
        "%s: a refresh takes %d ms, and %d ms on a new table%n", kind, median(old), median(fresh));
  }

  private long timedRefresh(LedgerTable table) throws Exception {
    table.ledger.publishPairs();
    long start = System.nanoTime();
    inlet.run(table.refresh);
    return Duration.ofNanos(System.nanoTime() - start).toMillis();
  }

  private static long median(List<Long> values) {
    return values.stream().sorted().toList().get(values.size() / 2);
  }

  private static FileStoreTable open(Path folder) {
    return FileStoreTableFactory.create(
        LocalFileIO.create(), new org.apache.paimon.fs.Path(folder.toString()));
  }

  private static long commits(Path folder) {
    return open(folder).snapshotManager().latestSnapshotId();
  }

  private static int liveFiles(Path folder) {
    return open(folder).store().newScan().plan().files().size();
  }

  private static void report(String when, LedgerTable table) throws IOException {
    for (Path folder : List.of(table.folder(), table.quarantineFolder())) {
      System.out.printf(
          "%s, %s: %d commits, %d live data files, %d snapshots, %d manifest files, %d files in"
              + " all%n",
          when,
          folder.getFileName(),
          commits(folder),
          liveFiles(folder),
          open(folder).snapshotManager().snapshotCount(),
          Folders.filesIn(folder.resolve("manifest")).size(),
          Folders.filesIn(folder).size());
    }
  }
}

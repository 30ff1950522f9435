package dev.inlet.it.fault;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.inlet.it.support.Sandbox;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.apache.flink.util.FileUtils;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A refresh on a small tmpfs, mounted over the warehouse for its process alone. Needs Linux. */
@Tag("heavy")
class FullDiskTest extends FaultCase {
  private static final String ON_A_SMALL_DISK =
      """
      set -e
      warehouse=$1 free=$2 copies=$3
      shift 3
      cp -a "$warehouse" "$copies/before"
      mount -t tmpfs -o size=16m tmpfs "$warehouse"
      cp -a "$copies/before/." "$warehouse"
      used=$(df -k --output=used "$warehouse" | tail -n 1)
      head -c "$((16384 - used - free))K" /dev/zero > "$warehouse/ballast"
      status=0
      "$@" || status=$?
      rm "$warehouse/ballast"
      cp -a "$warehouse" "$copies/after"
      exit $status
      """;

  @ParameterizedTest
  @CsvSource({"0, false", "24, false", "44, false", "64, true"})
  void failsClearlyAndGoesOnWhenThereIsRoom(int freeKibibytes, boolean full) throws Exception {
    assumeTrue(canMount(), "needs unshare and user namespaces");
    LedgerTable table = tableWithBacklog(LedgerTable.Kind.APPEND);
    Path copies = Sandbox.scratch("disk");
    List<String> command = new ArrayList<>(List.of("unshare", "-rm", "sh", "-c", ON_A_SMALL_DISK));
    command.addAll(List.of("sh", "" + inlet.warehouse, "" + freeKibibytes, "" + copies));
    command.addAll(InletJvm.command(inlet.warehouse, full ? table.full : table.refresh));

    Process process = InletJvm.start(command, copies.resolve("output"));

    assertThat(process.waitFor(3, TimeUnit.MINUTES)).isTrue();
    assertThat(copies.resolve("output"))
        .content(UTF_8)
        .contains("No space left on device")
        .doesNotContain("INTERNAL_ERROR");
    assertThat(process.exitValue()).isEqualTo(1);
    FileUtils.deleteDirectory(inlet.warehouse.toFile());
    Files.move(copies.resolve("after"), inlet.warehouse);
    table.assertWholeCommits();
    assertRecovers(table);
  }

  private static boolean canMount() throws Exception {
    String probe = "unshare -rm mount -t tmpfs tmpfs \"$0\"";
    return new ProcessBuilder("sh", "-c", probe, "" + Sandbox.scratch("probe")).start().waitFor()
        == 0;
  }
}

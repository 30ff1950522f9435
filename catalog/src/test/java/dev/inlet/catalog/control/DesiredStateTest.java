package dev.inlet.catalog.control;

import static org.assertj.core.api.Assertions.assertThat;

import dev.inlet.catalog.storage.DiskLocation;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class DesiredStateTest {
  private static final DesiredState HOURLY =
      new DesiredState(Schedule.every(1, "HOURS"), 5, false, 0, null);

  @TempDir Path folder;

  private TableControl control() {
    return new TableControl(new DiskLocation(folder));
  }

  @Test
  void stopIsCountedAndDropsTheRequestButNotTheSchedule() {
    assertThat(HOURLY.withRequest(true, true).stop().stop())
        .isEqualTo(new DesiredState(HOURLY.schedule(), 5, true, 2, null));
  }

  @Test
  void resumingRestartsOnlyAScheduleThatWasStopped() {
    DesiredState resumed = HOURLY.stop().resumed();

    assertThat(resumed)
        .isEqualTo(new DesiredState(HOURLY.schedule(), resumed.since(), false, 1, null));
    assertThat(resumed.since()).isGreaterThan(HOURLY.since());
    assertThat(HOURLY.resumed()).isEqualTo(HOURLY);
  }

  @Test
  void aLaterRequestKeepsTheFlagsOfAPendingOneAndOutlastsIt() {
    DesiredState first = HOURLY.withRequest(true, true);
    DesiredState second = first.withRequest(false, false);

    assertThat(second.request())
        .isEqualTo(new DesiredState.Request(second.request().id(), true, true));
    assertThat(second.withRequestCompleted(first.request())).isEqualTo(second);
    assertThat(second.withRequestCompleted(second.request())).isEqualTo(HOURLY);
  }

  @Test
  void aFullRefreshThatHasStartedIsNotStartedAgain() {
    DesiredState asked = HOURLY.withRequest(true, true);

    assertThat(asked.withFullRefreshStarted().request())
        .isEqualTo(new DesiredState.Request(asked.request().id(), false, false));
  }

  @Test
  void concurrentUpdatesAreAllKept() {
    IntStream.range(0, 8).parallel().forEach(i -> control().updateDesiredState(DesiredState::stop));

    assertThat(control().desiredState().stops()).isEqualTo(8);
  }

  @ParameterizedTest
  @ValueSource(strings = {"{", "{}", "{\"formatVersion\": 1, \"stops\": []}"})
  void onlyADamagedFileIsReset(String damaged) throws IOException {
    assertThat(control().resetIfDamaged()).isEmpty();
    control().updateDesiredState(state -> HOURLY);
    assertThat(control().resetIfDamaged()).isEmpty();
    assertThat(control().desiredState()).isEqualTo(HOURLY);

    Path file = Files.writeString(folder.resolve("orders.json"), damaged);

    assertThat(control().resetIfDamaged()).contains(new DiskLocation(file));
    assertThat(control().desiredState()).isEqualTo(DesiredState.NONE);
  }
}

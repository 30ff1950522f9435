package dev.inlet.sources.reader;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;

class CheckpointDemandTest {
  private long seconds;
  private final CheckpointDemand demand =
      new CheckpointDemand(Duration.ofSeconds(5), () -> TimeUnit.SECONDS.toNanos(seconds));

  private boolean asksAt(long second) {
    seconds = second;
    return demand.takeRequest();
  }

  @Test
  void asksAtEachIntervalUntilOneIsTaken() {
    assertThat(asksAt(4)).isFalse();
    assertThat(asksAt(5)).isTrue();
    assertThat(asksAt(9)).isFalse();
    assertThat(asksAt(10)).isTrue();
    assertThat(demand.isQuiet()).isFalse();
  }

  @Test
  void asksForNoneWhileIdleAndAtOnceAfterwards() {
    demand.checkpointTaken();
    assertThat(asksAt(600)).isFalse();
    assertThat(demand.isQuiet()).isTrue();

    demand.progressed();
    assertThat(demand.isQuiet()).isFalse();
    assertThat(asksAt(600)).isTrue();
    demand.checkpointTaken();
    demand.progressed();
    assertThat(asksAt(604)).isFalse();
    assertThat(asksAt(605)).isTrue();
  }
}

package dev.inlet.sources.pulsar.fetch;

import static org.assertj.core.api.Assertions.assertThat;

import dev.inlet.sources.pulsar.client.Entry;
import dev.inlet.sources.pulsar.client.Position;
import java.util.Random;
import org.apache.pulsar.common.api.proto.MessageMetadata;
import org.junit.jupiter.api.Test;

class FlowPermitsTest {
  private static final long BUDGET = 10_000_000;

  private final FlowPermits credit = new FlowPermits();

  @Test
  void asksForFewUntilItKnowsTheirSize() {
    assertThat(credit.toRequest(BUDGET)).isEqualTo(16);
    credit.requested(16);
    assertThat(credit.toRequest(BUDGET)).isZero();
    assertThat(credit.isExhausted()).isFalse();
  }

  @Test
  void asksAgainAfterALostConnection() {
    credit.requested(16);
    credit.connectionLost();
    assertThat(credit.isExhausted()).isTrue();
    assertThat(credit.toRequest(BUDGET)).isEqualTo(16);
  }

  @Test
  void oneLargeMessageShrinksTheWindowAtOnce() {
    receive(entry(1000, 1000));
    assertThat(credit.toRequest(BUDGET)).isEqualTo(100_000);
    receive(entry(1, 1_000_000));
    assertThat(credit.toRequest(BUDGET)).isEqualTo(9);
    receive(entry(1, 1));
    assertThat(credit.toRequest(BUDGET)).isLessThan(12);
  }

  @Test
  void aMessageOverTheBudgetPausesReadingUntilItIsConsumed() {
    Entry huge = entry(1, 5000);
    for (int i = 0; i < 2; i++) {
      receive(huge);
      credit.queued(huge);
    }
    assertThat(credit.toRequest(1000)).isZero();
    credit.consumed(huge);
    assertThat(credit.toRequest(1000)).isPositive();
  }

  @Test
  void neverStallsHoweverFarABatchOverdraws() {
    Random random = new Random(1);
    for (int round = 0; round < 2000; round++) {
      credit.requested(credit.toRequest(10_000));
      assertThat(credit.isExhausted()).as("round %d", round).isFalse();
      credit.delivered(entry(1 + random.nextInt(1000), random.nextInt(50_000)));
    }
  }

  @Test
  void aSmallBudgetCountsAWholeBatchForEachPermit() {
    receive(entry(100, 100_000));
    assertThat(credit.toRequest(500_000)).isEqualTo(4);
  }

  private void receive(Entry entry) {
    credit.requested(entry.messageCount());
    credit.delivered(entry);
  }

  private static Entry entry(int messages, int bytes) {
    return new Entry(
        new Position(1, 1, Position.WHOLE_ENTRY),
        new MessageMetadata().setNumMessagesInBatch(messages),
        new byte[bytes]);
  }
}

package dev.inlet.sources.reader;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.inlet.sources.status.StatusChannel;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;

class AcknowledgementsTest {
  private final AtomicLong committed = new AtomicLong();
  private final Acknowledgements<String> ofTable =
      new Acknowledgements<>(
          new TableRun(
              "id",
              new StatusChannel("unused", true),
              committed::get,
              true,
              null,
              null,
              "",
              "",
              null,
              null));

  @Test
  void aCompletedCheckpointWaitsForItsCommit() {
    ofTable.checkpointTaken(1, "a", false);
    ofTable.checkpointTaken(2, "b", false);
    ofTable.checkpointTaken(3, "c", false);
    ofTable.checkpointCompleted(3);
    assertThat(flush(ofTable)).isEmpty();
    committed.set(2);
    assertThat(flush(ofTable)).containsExactly("a", "b");
    assertThat(flush(ofTable)).isEmpty();
    committed.set(3);
    assertThat(flush(ofTable)).containsExactly("c");
  }

  @Test
  void withoutATableCompletionIsEnough() {
    Acknowledgements<String> ofQuery = new Acknowledgements<>(null);
    ofQuery.checkpointTaken(1, "a", false);
    assertThat(flush(ofQuery)).isEmpty();
    ofQuery.checkpointCompleted(1);
    assertThat(flush(ofQuery)).containsExactly("a");
  }

  @Test
  void aFailedAcknowledgementStaysPending() {
    commit(1, true);
    assertThatThrownBy(
            () ->
                ofTable.flush(
                    due -> {
                      throw new IllegalStateException("down");
                    }))
        .hasMessage("down");
    assertThat(ofTable.settled()).isFalse();
    assertThat(flush(ofTable)).containsExactly("1");
  }

  @Test
  void settlesWhenACaughtUpCheckpointIsAcknowledged() {
    commit(1, false);
    flush(ofTable);
    commit(2, true);
    assertThat(ofTable.settled()).isFalse();
    flush(ofTable);
    assertThat(ofTable.settled()).isTrue();
  }

  private void commit(long id, boolean caughtUp) {
    ofTable.checkpointTaken(id, Long.toString(id), caughtUp);
    ofTable.checkpointCompleted(id);
    committed.set(id);
  }

  private static List<String> flush(Acknowledgements<String> acknowledgements) {
    List<String> acknowledged = new ArrayList<>();
    acknowledgements.flush(acknowledged::addAll);
    return acknowledged;
  }
}

package dev.inlet.sources;

import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Posts a reader's status when it has changed: milestones at once, mere counts now and then. */
public final class StatusReporter {
  private static final long COUNTS_INTERVAL_NANOS = Duration.ofMillis(250).toNanos();
  private static final int MAX_NOTICES = 20;
  private static final Logger LOG = LoggerFactory.getLogger(StatusReporter.class);

  private final @Nullable StatusBoard board;
  private final int subtask;
  private final List<String> notices = new CopyOnWriteArrayList<>();
  private @Nullable ReaderStatus posted;
  private long postedAt;

  public StatusReporter(@Nullable StatusBoard board, int subtask) {
    this.board = board;
    this.subtask = subtask;
  }

  public void warn(String notice) {
    LOG.warn("{}", notice);
    if (notices.size() < MAX_NOTICES) {
      notices.add(notice);
    }
  }

  /** Whether a user will see the warnings. */
  boolean isHeard() {
    return board != null;
  }

  public List<String> notices() {
    return List.copyOf(notices);
  }

  public synchronized void report(ReaderStatus status) throws IOException {
    if (board == null || status.equals(posted)) {
      return;
    }
    if (posted == null) {
      board.checkShared();
    }
    boolean countsOnly =
        posted != null
            && posted.caughtUp() == status.caughtUp()
            && posted.settled() == status.settled()
            && posted.notices().equals(status.notices());
    if (!countsOnly || System.nanoTime() - postedAt > COUNTS_INTERVAL_NANOS) {
      board.post(subtask, status);
      posted = status;
      postedAt = System.nanoTime();
    }
  }
}

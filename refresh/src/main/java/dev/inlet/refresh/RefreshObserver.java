package dev.inlet.refresh;

import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;

/** Hears how a refresh is going, and may end it. */
public interface RefreshObserver {
  void notice(String text);

  /** Reports the messages read so far, and an estimate or a lower bound of those to come. */
  void progress(long messages, long remaining, boolean remainingIsLowerBound);

  /** Whether to end now: a failure for a bounded run, and a clean stop for a continuous one. */
  boolean isCancelled();

  /** Hears of a job, whose counts may be asked for until {@link #jobEnded} returns. */
  default void jobBegan(Supplier<RefreshOutcome> soFar) {}

  default void jobEnded() {}

  /** Hears why a source is stalled, if one is, and how far the sources are committed. */
  default void sourcesSeen(Optional<String> stallCause, Map<String, String> committedPositions) {}
}

package dev.inlet.refresh;

/** Hears how a refresh is going, and may end it. */
public interface RefreshObserver {
  void notice(String text);

  /** Reports the messages read so far, and an estimate or a lower bound of those to come. */
  void progress(long messages, long remaining, boolean remainingIsLowerBound);

  boolean isCancelled();
}

package dev.inlet.sources;

import java.util.List;

/**
 * What one reader of a source tells the process that runs the refresh.
 *
 * @param messages how many it has read in this run
 * @param remaining an estimate of how many more it has to read
 * @param remainingIsLowerBound whether there may be many more than that
 * @param caughtUp whether it has emitted all that the run is to load
 * @param settled whether all of that is also committed and acknowledged
 * @param notices what the user should hear
 */
public record ReaderStatus(
    long messages,
    long remaining,
    boolean remainingIsLowerBound,
    boolean caughtUp,
    boolean settled,
    List<String> notices) {
  public static final ReaderStatus STARTING = new ReaderStatus(0, 0, true, false, false, List.of());
}

package dev.inlet.session;

import java.time.Duration;

/**
 * How far a refresh has got.
 *
 * @param table the table's name
 * @param messages how many messages have been read
 * @param remaining an estimate of how many are still to read
 * @param remainingIsLowerBound whether there may be many more than {@code remaining}
 * @param elapsed the time since the job was submitted
 */
public record Progress(
    String table, long messages, long remaining, boolean remainingIsLowerBound, Duration elapsed) {}

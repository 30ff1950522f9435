package dev.inlet.benchmarks.tally;

import java.io.Serializable;

/** Adds up rows' checksums, and tells the runner of the first row and the last. */
public final class Total implements Serializable {
  public static final String FIRST = "first row";
  public static final String LAST = "last row ";

  private long rows;
  private long sum;

  /** Returns whether this was the last row. */
  public boolean add(long expectedRows, long checksum) {
    sum += checksum;
    if (++rows == 1) {
      System.out.println(FIRST);
    }
    if (rows == expectedRows) {
      System.out.println(LAST + sum);
    }
    return rows == expectedRows;
  }
}

package dev.inlet.sources.payload;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;

/** Searches text eight bytes at a time. Each search returns where a byte-wise one must go on. */
final class Words {
  private static final VarHandle LONGS =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
  private static final long ONES = 0x0101010101010101L;
  private static final long HIGH_BITS = ONES << 7;

  private Words() {}

  static long at(byte[] data, int index) {
    return (long) LONGS.get(data, index);
  }

  /** Passes over ASCII. */
  static int skipAscii(byte[] data, int from, int end) {
    int at = from;
    for (; at < end && at <= data.length - Long.BYTES; at += Long.BYTES) {
      long found = at(data, at) & HIGH_BITS;
      if (found != 0) {
        return Math.min(end, at + Long.numberOfTrailingZeros(found) / Byte.SIZE);
      }
    }
    return Math.min(end, at);
  }

  /** Passes over ASCII that is no quote, backslash or control character. */
  static int skipPlainJson(byte[] data, int from, int end) {
    int at = from;
    for (; at < end && at <= data.length - Long.BYTES; at += Long.BYTES) {
      long word = at(data, at);
      // A subtraction sets the high bit of a byte that was too small. It may spoil only later ones.
      long found =
          (word
                  | (word - ' ' * ONES)
                  | ((word ^ ('"' * ONES)) - ONES)
                  | ((word ^ ('\\' * ONES)) - ONES))
              & HIGH_BITS;
      if (found != 0) {
        return Math.min(end, at + Long.numberOfTrailingZeros(found) / Byte.SIZE);
      }
    }
    return Math.min(end, at);
  }
}

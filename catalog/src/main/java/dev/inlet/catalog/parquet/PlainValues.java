package dev.inlet.catalog.parquet;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.function.LongConsumer;
import org.apache.paimon.shade.org.apache.parquet.bytes.BytesInput;
import org.apache.paimon.shade.org.apache.parquet.column.statistics.Statistics;
import org.apache.paimon.shade.org.apache.parquet.io.api.Binary;
import org.apache.paimon.shade.org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName;

/** Values in Parquet's PLAIN encoding, but with a whole byte for a boolean. */
final class PlainValues {
  private static final VarHandle LONGS =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
  private static final VarHandle INTS =
      MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.LITTLE_ENDIAN);
  private static final long GOLDEN_RATIO = 0x9E3779B97F4A7C15L;

  private final PrimitiveTypeName type;

  /** A value's bytes, or 0 if it begins with their number. */
  private final int width;

  private final LongConsumer onGrowth;

  /** It has room for a long after any value, so that values are moved and hashed as longs. */
  private byte[] bytes = new byte[0];

  private int size;
  private int count;

  PlainValues(PrimitiveTypeName type, LongConsumer onGrowth) {
    this.type = type;
    this.onGrowth = onGrowth;
    width =
        switch (type) {
          case BOOLEAN -> 1;
          case INT32, FLOAT -> Integer.BYTES;
          case INT64, DOUBLE -> Long.BYTES;
          default -> 0;
        };
  }

  int size() {
    return size;
  }

  int count() {
    return count;
  }

  void addBits(long bits) {
    int at = append(width);
    LONGS.set(bytes, at, bits);
  }

  void addBytes(byte[] value) {
    int at = append(Integer.BYTES + value.length);
    INTS.set(bytes, at, value.length);
    System.arraycopy(value, 0, bytes, at + Integer.BYTES, value.length);
  }

  void addCopy(PlainValues other, int start, int end) {
    int at = append(end - start);
    System.arraycopy(other.bytes, start, bytes, at, end - start);
  }

  private int append(int length) {
    int at = size;
    if (bytes.length - at - Long.BYTES < length) {
      grow(Math.addExact(at + Long.BYTES, length));
    }
    size = at + length;
    count++;
    return at;
  }

  private void grow(int needed) {
    int capacity = Math.max(needed, bytes.length + bytes.length / 2 + 64);
    onGrowth.accept(capacity - bytes.length);
    bytes = Arrays.copyOf(bytes, capacity);
  }

  void truncate(int keptCount, int keptSize) {
    count = keptCount;
    size = keptSize;
  }

  /** Returns where the value at {@code start} ends. */
  int end(int start) {
    return start + (width > 0 ? width : Integer.BYTES + (int) INTS.get(bytes, start));
  }

  int hash(int start, int end) {
    long hash = 0;
    int at = start;
    for (; end - at > Long.BYTES; at += Long.BYTES) {
      hash = Long.rotateLeft((hash ^ (long) LONGS.get(bytes, at)) * GOLDEN_RATIO, 29);
    }
    hash ^= (long) LONGS.get(bytes, at) & (-1L >>> (Long.SIZE - Byte.SIZE * (end - at)));
    return (int) (((hash ^ (hash >>> 32)) * GOLDEN_RATIO) >>> 32);
  }

  boolean hasAt(int at, PlainValues other, int start, int end) {
    return Arrays.equals(bytes, at, end(at), other.bytes, start, end);
  }

  BytesInput encoded() {
    if (type != PrimitiveTypeName.BOOLEAN) {
      return BytesInput.from(bytes, 0, size);
    }
    byte[] bits = new byte[(size + 7) / 8];
    for (int i = 0; i < size; i++) {
      bits[i >>> 3] |= (byte) (bytes[i] << (i & 7));
    }
    return BytesInput.from(bits);
  }

  /** Notes the least and the greatest value. */
  void addTo(Statistics<?> statistics) {
    if (width == 0) {
      addBytesTo(statistics);
      return;
    }
    for (int at = 0; at < size; at += width) {
      switch (type) {
        case BOOLEAN -> statistics.updateStats(bytes[at] != 0);
        case INT32 -> statistics.updateStats((int) INTS.get(bytes, at));
        case FLOAT -> statistics.updateStats(Float.intBitsToFloat((int) INTS.get(bytes, at)));
        case DOUBLE -> statistics.updateStats(Double.longBitsToDouble((long) LONGS.get(bytes, at)));
        default -> statistics.updateStats((long) LONGS.get(bytes, at));
      }
    }
  }

  private void addBytesTo(Statistics<?> statistics) {
    int least = 0;
    int greatest = 0;
    for (int at = 0; at < size; at = end(at)) {
      if (compare(at, least) < 0) {
        least = at;
      } else if (compare(at, greatest) > 0) {
        greatest = at;
      }
    }
    for (int at : count == 0 ? new int[0] : new int[] {least, greatest}) {
      statistics.updateStats(
          Binary.fromReusedByteArray(bytes, at + Integer.BYTES, (int) INTS.get(bytes, at)));
    }
  }

  private int compare(int one, int other) {
    return Arrays.compareUnsigned(
        bytes, one + Integer.BYTES, end(one), bytes, other + Integer.BYTES, end(other));
  }
}

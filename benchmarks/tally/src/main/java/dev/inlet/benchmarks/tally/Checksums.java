package dev.inlet.benchmarks.tally;

import java.nio.ByteBuffer;
import org.apache.flink.table.data.StringData;

/** A row's checksum. Each is scrambled, so that a lost row and a repeated one don't cancel out. */
public final class Checksums {
  private Checksums() {}

  public static long of(long id, StringData customer) {
    return mix(id, customer.hashCode());
  }

  public static long of(
      long id,
      StringData customer,
      StringData product,
      int quantity,
      double amount,
      boolean paid,
      long orderedMs,
      StringData note) {
    long sum = mix(mix(of(id, customer), product.hashCode()), quantity);
    sum = mix(mix(sum, Double.doubleToLongBits(amount)), paid ? 1 : 0);
    return mix(mix(sum, orderedMs), note.hashCode());
  }

  /** Reads only the start, where the id is, since the bytes are not meant to be decoded. */
  public static long of(byte[] payload) {
    ByteBuffer bytes = ByteBuffer.wrap(payload);
    return mix(mix(bytes.getLong(0), bytes.getLong(Long.BYTES)), payload.length);
  }

  private static long mix(long sum, long value) {
    long mixed = (sum * 31 + value) * 0x9e3779b97f4a7c15L;
    return mixed ^ (mixed >>> 29);
  }
}

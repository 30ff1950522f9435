package dev.inlet.sources.payload;

import org.jspecify.annotations.Nullable;

/** Reads the one value that fills a range of bytes. One instance serves one thread. */
public interface ValueDecoder {
  /** Returns the value in Flink's internal form. Its text may point into {@code data}. */
  @Nullable Object decode(byte[] data, int start, int length) throws BadValueException;
}

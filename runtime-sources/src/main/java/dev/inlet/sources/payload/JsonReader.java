package dev.inlet.sources.payload;

import org.jspecify.annotations.Nullable;

/** Reads the next JSON value as one type. */
interface JsonReader {
  @Nullable Object read(JsonInput in) throws BadValueException;
}

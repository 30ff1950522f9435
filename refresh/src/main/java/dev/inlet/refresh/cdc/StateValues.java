package dev.inlet.refresh.cdc;

import static java.util.Objects.requireNonNull;

import dev.inlet.errors.ErrorCode;
import dev.inlet.errors.InletException;
import dev.inlet.sources.spark.value.Values;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.flink.core.memory.DataInputDeserializer;
import org.apache.flink.core.memory.DataOutputSerializer;
import org.apache.flink.table.types.logical.DecimalType;
import org.apache.flink.table.types.logical.DoubleType;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.RowType;
import org.apache.flink.types.StringValue;
import org.jspecify.annotations.Nullable;

/**
 * Writes Spark's values as bytes that say what they hold, so that state outlasts a new or widened
 * column. Equal values give equal bytes.
 */
final class StateValues {
  private static final int VERSION = 1;

  private StateValues() {}

  static boolean areEqual(@Nullable Object a, @Nullable Object b) {
    if (a instanceof List<?> one && b instanceof List<?> other) {
      int same = 0;
      while (same < one.size() && same < other.size() && areEqual(one.get(same), other.get(same))) {
        same++;
      }
      return same == one.size() && same == other.size();
    }
    return a instanceof Map<?, ?> ? Arrays.equals(encode(a), encode(b)) : Objects.deepEquals(a, b);
  }

  static String asKey(@Nullable Object value) {
    return new String(encode(value), StandardCharsets.ISO_8859_1);
  }

  static byte[] encode(@Nullable Object value) {
    DataOutputSerializer out = new DataOutputSerializer(256);
    try {
      out.writeByte(VERSION);
      write(value, out);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return out.getCopyOfBuffer();
  }

  private static void write(@Nullable Object value, DataOutputSerializer out) throws IOException {
    if (value == null || value instanceof Boolean) {
      out.writeByte(value == null ? '-' : value.equals(true) ? 'T' : 'F');
    } else if (value instanceof Long whole) {
      out.writeByte('L');
      out.writeLong(whole);
    } else if (value instanceof Double number) {
      out.writeByte('D');
      out.writeDouble(number);
    } else if (value instanceof byte[] bytes) {
      out.writeByte('B');
      out.writeInt(bytes.length);
      out.write(bytes);
    } else if (value instanceof List<?> items) {
      out.writeByte('[');
      out.writeInt(items.size());
      for (Object item : items) {
        write(item, out);
      }
    } else if (value instanceof Map<?, ?> map) {
      List<@Nullable Object> keys =
          map.keySet().stream().<@Nullable Object>map(key -> key).sorted(Values.ORDER).toList();
      out.writeByte('{');
      write(keys, out);
      write(Values.mapEach(keys, map::get), out);
    } else {
      out.writeByte(
          value instanceof String
              ? 'S'
              : value instanceof BigDecimal
                  ? 'N'
                  : value instanceof LocalDate ? 'd' : value instanceof Instant ? 'i' : 't');
      StringValue.writeString(value.toString(), out);
    }
  }

  static @Nullable Object decode(byte[] bytes) throws IOException {
    DataInputDeserializer in = new DataInputDeserializer(bytes);
    if (in.readByte() > VERSION) {
      throw new InletException(
          ErrorCode.NEWER_FORMAT,
          "The table's state was written by a later Inlet.",
          "Use the release that wrote it, or a later one.");
    }
    return read(in);
  }

  private static @Nullable Object read(DataInputDeserializer in) throws IOException {
    byte tag = in.readByte();
    return switch (tag) {
      case '-' -> null;
      case 'T', 'F' -> tag == 'T';
      case 'L' -> in.readLong();
      case 'D' -> in.readDouble();
      case 'B' -> {
        byte[] bytes = new byte[in.readInt()];
        in.readFully(bytes);
        yield bytes;
      }
      case '[' -> {
        List<@Nullable Object> items = new ArrayList<>();
        for (int left = in.readInt(); left > 0; left--) {
          items.add(read(in));
        }
        yield items;
      }
      case '{' ->
          Values.map(Values.list(requireNonNull(read(in))), Values.list(requireNonNull(read(in))));
      case 'S' -> StringValue.readString(in);
      case 'N' -> new BigDecimal(StringValue.readString(in));
      case 'd' -> LocalDate.parse(StringValue.readString(in));
      case 'i' -> Instant.parse(StringValue.readString(in));
      default -> LocalDateTime.parse(StringValue.readString(in));
    };
  }

  /**
   * Returns a value that was stored under an earlier form of its type. A table only appends fields,
   * and widens numbers.
   */
  static @Nullable Object widened(@Nullable Object value, LogicalType type) {
    if (value instanceof List<?> items && type instanceof RowType row) {
      List<@Nullable Object> fields = new ArrayList<>(row.getFieldCount());
      for (int i = 0; i < row.getFieldCount(); i++) {
        fields.add(i < items.size() ? widened(items.get(i), row.getTypeAt(i)) : null);
      }
      return fields;
    } else if (value instanceof List<?>) {
      return Values.mapEach(Values.list(value), item -> widened(item, type.getChildren().get(0)));
    } else if (value instanceof Map<?, ?> map) {
      return Values.map(
          new ArrayList<>(map.keySet()),
          Values.mapEach(
              new ArrayList<>(map.values()), item -> widened(item, type.getChildren().get(1))));
    }
    return value instanceof Number number && type instanceof DoubleType
        ? (Object) number.doubleValue()
        : value != null && type instanceof DecimalType
            ? Values.fit(Values.decimal(value), type)
            : value;
  }
}

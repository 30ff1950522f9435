package dev.inlet.refresh.plan;

import java.io.Serializable;
import java.time.LocalDate;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.flink.formats.common.TimestampFormat;
import org.apache.flink.formats.json.JsonFormatOptions;
import org.apache.flink.formats.json.JsonRowDataSerializationSchema;
import org.apache.flink.table.data.ArrayData;
import org.apache.flink.table.data.GenericArrayData;
import org.apache.flink.table.data.GenericMapData;
import org.apache.flink.table.data.GenericRowData;
import org.apache.flink.table.data.MapData;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.data.StringData;
import org.apache.flink.table.types.logical.ArrayType;
import org.apache.flink.table.types.logical.DateType;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.MapType;
import org.apache.flink.table.types.logical.RowType;
import org.apache.flink.table.types.logical.VarCharType;
import org.apache.flink.util.function.ThrowingRunnable;
import org.jspecify.annotations.Nullable;

/**
 * Writes a row as JSON, for a quarantine or an error. Flink's format takes only maps whose keys are
 * text, so others are turned into those.
 */
final class RowJson implements Serializable {
  private static final long serialVersionUID = 1L;
  private final RowType type;
  private transient @Nullable JsonRowDataSerializationSchema json;

  RowJson(RowType type) {
    this.type = type;
  }

  byte[] of(RowData row) {
    if (json == null) {
      JsonRowDataSerializationSchema made =
          new JsonRowDataSerializationSchema(
              (RowType) withTextKeys(type),
              TimestampFormat.ISO_8601,
              JsonFormatOptions.MapNullKeyMode.LITERAL,
              "null",
              true,
              false);
      ThrowingRunnable.unchecked(() -> made.open(null)).run();
      json = made;
    }
    return json.serialize((RowData) withTextKeys(row, type));
  }

  private static LogicalType withTextKeys(LogicalType type) {
    if (type instanceof RowType row) {
      return new RowType(
          row.getFields().stream()
              .map(field -> new RowType.RowField(field.getName(), withTextKeys(field.getType())))
              .toList());
    } else if (type instanceof ArrayType array) {
      return new ArrayType(withTextKeys(array.getElementType()));
    }
    return type instanceof MapType map
        ? new MapType(VarCharType.STRING_TYPE, withTextKeys(map.getValueType()))
        : type;
  }

  private static @Nullable Object withTextKeys(@Nullable Object value, LogicalType type) {
    if (value instanceof RowData row && type instanceof RowType) {
      List<LogicalType> fields = type.getChildren();
      return GenericRowData.of(
          IntStream.range(0, fields.size())
              .mapToObj(
                  i ->
                      withTextKeys(
                          RowData.createFieldGetter(fields.get(i).copy(true), i)
                              .getFieldOrNull(row),
                          fields.get(i)))
              .toArray());
    } else if (value instanceof ArrayData array && type instanceof ArrayType arrayType) {
      return new GenericArrayData(elements(array, arrayType.getElementType()));
    } else if (value instanceof MapData map && type instanceof MapType mapType) {
      @Nullable Object[] keys = elements(map.keyArray(), mapType.getKeyType());
      @Nullable Object[] values = elements(map.valueArray(), mapType.getValueType());
      Map<StringData, @Nullable Object> entries = new LinkedHashMap<>();
      for (int i = 0; i < keys.length; i++) {
        entries.put(
            StringData.fromString(
                String.valueOf(
                    keys[i] instanceof Integer days && mapType.getKeyType() instanceof DateType
                        ? LocalDate.ofEpochDay(days)
                        : keys[i])),
            values[i]);
      }
      return new GenericMapData(entries);
    }
    return value;
  }

  private static @Nullable Object[] elements(ArrayData array, LogicalType type) {
    ArrayData.ElementGetter getter = ArrayData.createElementGetter(type.copy(true));
    return IntStream.range(0, array.size())
        .mapToObj(i -> withTextKeys(getter.getElementOrNull(array, i), type))
        .toArray();
  }
}

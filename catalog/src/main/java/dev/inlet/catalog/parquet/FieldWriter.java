package dev.inlet.catalog.parquet;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.apache.paimon.data.DataGetters;
import org.apache.paimon.data.InternalArray;
import org.apache.paimon.data.InternalMap;
import org.apache.paimon.data.InternalRow;
import org.apache.paimon.format.parquet.ParquetSchemaConverter;
import org.apache.paimon.shade.org.apache.parquet.schema.GroupType;
import org.apache.paimon.shade.org.apache.parquet.schema.MessageType;
import org.apache.paimon.shade.org.apache.parquet.schema.Type;
import org.apache.paimon.types.ArrayType;
import org.apache.paimon.types.DataType;
import org.apache.paimon.types.DataTypeChecks;
import org.apache.paimon.types.DataTypeRoot;
import org.apache.paimon.types.MapType;
import org.apache.paimon.types.RowType;

/** Splits a field's values into its columns, with Parquet's repetition and definition levels. */
abstract class FieldWriter {
  private static final int MICROSECOND_PRECISION = 6;

  /**
   * A field's place in the schema.
   *
   * @param definition the definition level at which the field has a value
   * @param columns the columns that store it
   */
  private record Place(Type type, int repetition, int definition, List<ColumnEncoder> columns) {
    List<Place> children() {
      List<Place> children = new ArrayList<>();
      int first = 0;
      for (Type child : type.asGroupType().getFields()) {
        int count = new MessageType("", child).getColumns().size();
        children.add(
            new Place(
                child,
                repetition + (child.isRepetition(Type.Repetition.REPEATED) ? 1 : 0),
                definition + (child.isRepetition(Type.Repetition.REQUIRED) ? 0 : 1),
                columns.subList(first, first + count)));
        first += count;
      }
      return children;
    }
  }

  private final Type type;
  final ColumnEncoder[] columns;
  final int definition;

  private FieldWriter(Place place) {
    type = place.type();
    columns = place.columns().toArray(ColumnEncoder[]::new);
    definition = place.definition();
  }

  static boolean supports(DataType type) {
    return switch (type.getTypeRoot()) {
      case BOOLEAN,
          TINYINT,
          SMALLINT,
          INTEGER,
          BIGINT,
          FLOAT,
          DOUBLE,
          DATE,
          TIME_WITHOUT_TIME_ZONE,
          CHAR,
          VARCHAR,
          BINARY,
          VARBINARY ->
          true;
      case DECIMAL ->
          ParquetSchemaConverter.is32BitDecimal(DataTypeChecks.getPrecision(type))
              || ParquetSchemaConverter.is64BitDecimal(DataTypeChecks.getPrecision(type));
      case TIMESTAMP_WITHOUT_TIME_ZONE, TIMESTAMP_WITH_LOCAL_TIME_ZONE ->
          DataTypeChecks.getPrecision(type) <= MICROSECOND_PRECISION;
      case ARRAY, MAP, ROW ->
          !partsOf(type).isEmpty() && partsOf(type).stream().allMatch(FieldWriter::supports);
      default -> false;
    };
  }

  static Struct of(RowType row, GroupType schema, List<ColumnEncoder> columns) {
    return new Struct(row, new Place(schema, 0, 0, columns));
  }

  private static List<DataType> partsOf(DataType type) {
    if (type instanceof MapType map) {
      return List.of(map.getKeyType(), map.getValueType());
    }
    return type instanceof ArrayType array
        ? List.of(array.getElementType())
        : ((RowType) type).getFieldTypes();
  }

  private static FieldWriter[] writersOf(DataType parent, Place place) {
    List<DataType> types = partsOf(parent);
    List<Place> places = place.children();
    FieldWriter[] writers = new FieldWriter[types.size()];
    for (int i = 0; i < writers.length; i++) {
      DataType type = types.get(i);
      writers[i] =
          switch (type.getTypeRoot()) {
            case ROW -> new Struct(type, places.get(i));
            case ARRAY, MAP -> new Repeated(type, places.get(i));
            default -> new Scalar(type, places.get(i));
          };
    }
    return writers;
  }

  abstract void writeValue(DataGetters from, int index, int repetition) throws IOException;

  final void write(DataGetters from, int index, int repetition) throws IOException {
    if (!from.isNullAt(index)) {
      writeValue(from, index, repetition);
    } else if (type.isRepetition(Type.Repetition.REQUIRED)) {
      throw new IllegalArgumentException("The field " + type.getName() + " can't store a NULL.");
    } else {
      writeNothing(repetition, definition - 1);
    }
  }

  final void writeNothing(int repetition, int defined) throws IOException {
    for (ColumnEncoder column : columns) {
      column.addLevels(repetition, defined);
    }
  }

  static final class Struct extends FieldWriter {
    private final FieldWriter[] fields;

    private Struct(DataType type, Place place) {
      super(place);
      fields = writersOf(type, place);
    }

    @Override
    void writeValue(DataGetters from, int index, int repetition) throws IOException {
      writeFields(from.getRow(index, fields.length), repetition);
    }

    void writeFields(InternalRow row, int repetition) throws IOException {
      for (int i = 0; i < fields.length; i++) {
        fields[i].write(row, i, repetition);
      }
    }
  }

  /** An array's elements, or a map's keys and values. */
  private static final class Repeated extends FieldWriter {
    private final FieldWriter[] parts;
    private final int ownRepetition;

    Repeated(DataType type, Place place) {
      super(place);
      Place entry = place.children().get(0);
      parts = writersOf(type, entry);
      ownRepetition = entry.repetition();
    }

    @Override
    void writeValue(DataGetters from, int index, int repetition) throws IOException {
      if (parts.length == 1) {
        writeAll(parts[0], from.getArray(index), repetition);
      } else {
        InternalMap map = from.getMap(index);
        writeAll(parts[0], map.keyArray(), repetition);
        writeAll(parts[1], map.valueArray(), repetition);
      }
    }

    private void writeAll(FieldWriter part, InternalArray values, int repetition)
        throws IOException {
      int size = values.size();
      if (size == 0) {
        part.writeNothing(repetition, definition);
      }
      for (int i = 0; i < size; i++) {
        part.write(values, i, i == 0 ? repetition : ownRepetition);
      }
    }
  }

  private static final class Scalar extends FieldWriter {
    private final ColumnEncoder column = columns[0];
    private final DataTypeRoot root;
    private final int precision;
    private final int scale;

    Scalar(DataType type, Place place) {
      super(place);
      root = type.getTypeRoot();
      precision =
          root == DataTypeRoot.DECIMAL || root.name().startsWith("TIMESTAMP")
              ? DataTypeChecks.getPrecision(type)
              : 0;
      scale = root == DataTypeRoot.DECIMAL ? DataTypeChecks.getScale(type) : 0;
    }

    @Override
    void writeValue(DataGetters from, int index, int repetition) throws IOException {
      column.addLevels(repetition, definition);
      switch (root) {
        case CHAR, VARCHAR -> column.addBytes(from.getString(index).toBytes());
        case BINARY, VARBINARY -> column.addBytes(from.getBinary(index));
        default -> column.addBits(bitsOf(from, index));
      }
    }

    private long bitsOf(DataGetters from, int index) {
      return switch (root) {
        case BOOLEAN -> from.getBoolean(index) ? 1 : 0;
        case TINYINT -> from.getByte(index);
        case SMALLINT -> from.getShort(index);
        case INTEGER, DATE, TIME_WITHOUT_TIME_ZONE -> from.getInt(index);
        case BIGINT -> from.getLong(index);
        case FLOAT -> Float.floatToIntBits(from.getFloat(index));
        case DOUBLE -> Double.doubleToLongBits(from.getDouble(index));
        case DECIMAL -> from.getDecimal(index, precision, scale).toUnscaledLong();
        default ->
            precision <= 3
                ? from.getTimestamp(index, precision).getMillisecond()
                : from.getTimestamp(index, precision).toMicros();
      };
    }
  }
}

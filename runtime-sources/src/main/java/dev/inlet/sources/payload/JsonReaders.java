package dev.inlet.sources.payload;

import dev.inlet.errors.ErrorCode;
import dev.inlet.errors.InletException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.avro.Schema;
import org.apache.flink.table.data.GenericMapData;
import org.apache.flink.table.data.GenericRowData;
import org.apache.flink.table.types.logical.ArrayType;
import org.apache.flink.table.types.logical.BigIntType;
import org.apache.flink.table.types.logical.IntType;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.MapType;
import org.apache.flink.table.types.logical.MultisetType;
import org.apache.flink.table.types.logical.RowType;
import org.jspecify.annotations.Nullable;

/** Builds the reader for a type, guided by the topic's schemas if it has any. */
final class JsonReaders {
  private final JsonRules rules;

  JsonReaders(JsonRules rules) {
    this.rules = rules;
  }

  JsonReader of(LogicalType type, @Nullable AvroPair schemas) {
    JsonReader present = ofPresent(type, schemas == null ? null : schemas.withoutNull());
    JsonReader strict =
        in -> in.peek() == 'n' && in.take("null") ? Fit.absent(type) : present.read(in);
    return rules.ignoreErrors() && type.isNullable() ? orNull(strict) : strict;
  }

  /** Gives NULL for a value that is well formed but does not fit. */
  static JsonReader orNull(JsonReader strict) {
    return in -> {
      int start = in.position();
      try {
        return strict.read(in);
      } catch (BadValueException e) {
        in.rewind(start);
        in.scanValue();
        return null;
      }
    };
  }

  private JsonReader ofPresent(LogicalType type, @Nullable AvroPair schemas) {
    return switch (type.getTypeRoot()) {
      case BOOLEAN -> in -> JsonScalars.bool(in, type);
      case TINYINT, SMALLINT, INTEGER, BIGINT, DECIMAL -> in -> JsonScalars.exactNumber(in, type);
      case INTERVAL_YEAR_MONTH -> ofPresent(new IntType(), null);
      case INTERVAL_DAY_TIME -> ofPresent(new BigIntType(), null);
      case FLOAT, DOUBLE -> in -> JsonScalars.floatingNumber(in, type);
      case CHAR, VARCHAR -> in -> JsonScalars.text(in, type);
      case BINARY, VARBINARY -> in -> JsonScalars.base64(in, type);
      case DATE,
          TIME_WITHOUT_TIME_ZONE,
          TIMESTAMP_WITHOUT_TIME_ZONE,
          TIMESTAMP_WITH_LOCAL_TIME_ZONE ->
          new JsonTimes(type, rules, schemas == null ? null : schemas.unit());
      case ARRAY -> array((ArrayType) type, schemas == null ? null : schemas.element());
      case MAP ->
          map(
              type,
              ((MapType) type).getKeyType(),
              of(((MapType) type).getValueType(), schemas == null ? null : schemas.element()));
      case MULTISET ->
          map(type, ((MultisetType) type).getElementType(), of(new IntType(false), null));
      case ROW ->
          schemas != null && schemas.planned().isUnion()
              ? union((RowType) type, schemas.planned())
              : row((RowType) type, schemas);
      case NULL ->
          in -> {
            throw in.misfit(type);
          };
      default ->
          throw new InletException(
              ErrorCode.UNSUPPORTED,
              "JSON can't be read as " + type + ".",
              "Declare the column as STRING, which takes any value's JSON text.");
    };
  }

  JsonRowReader row(RowType type, @Nullable AvroPair schemas) {
    List<JsonRowReader.Column> columns = new ArrayList<>();
    for (RowType.RowField field : type.getFields()) {
      String name = field.getName();
      Schema.Field written = schemas == null ? null : schemas.writtenField(name);
      columns.add(
          new JsonRowReader.Column(
              field,
              written == null ? name : written.name(),
              of(field.getType(), schemas == null ? null : schemas.field(name)),
              schemas == null
                  ? null
                  : AvroDefaults.of(schemas.plannedField(name), field.getType())));
    }
    return new JsonRowReader(type, columns, rules.failOnMissing());
  }

  private JsonReader array(ArrayType type, @Nullable AvroPair schemas) {
    JsonReader element = of(type.getElementType(), schemas);
    return in -> {
      if (!in.take('[')) {
        throw in.misfit(type);
      }
      List<@Nullable Object> elements = new ArrayList<>();
      for (boolean more = !in.take(']'); more; more = in.hasMore(']')) {
        try {
          elements.add(element.read(in));
        } catch (BadValueException e) {
          throw e.inElement(elements.size() + 1);
        }
      }
      return Containers.array(elements, type.getElementType());
    };
  }

  private JsonReader map(LogicalType type, LogicalType keyType, JsonReader value) {
    // A key is a JSON string, and every scalar type can be read from one.
    JsonReader key = ofPresent(keyType, null);
    return in -> {
      if (!in.take('{')) {
        throw in.misfit(type);
      }
      Map<@Nullable Object, @Nullable Object> entries = new LinkedHashMap<>();
      for (boolean more = !in.take('}'); more; more = in.hasMore('}')) {
        Object name = in.peek() == '"' ? key.read(in) : null;
        if (name == null || !in.take(':')) {
          throw in.malformed("a key in double quotes, and ':'");
        }
        try {
          entries.put(name, value.read(in));
        } catch (BadValueException e) {
          throw e.inElement(name);
        }
      }
      return new GenericMapData(entries);
    };
  }

  /** JSON does not name a union's member, so the first one that takes the value gets it. */
  private JsonReader union(RowType type, Schema union) {
    List<Schema> members = AvroTypes.members(union);
    List<JsonReader> readers = new ArrayList<>();
    for (int i = 0; i < Math.min(members.size(), type.getFieldCount()); i++) {
      readers.add(of(type.getTypeAt(i), new AvroPair(members.get(i), members.get(i))));
    }
    return in -> {
      int start = in.position();
      for (int i = 0; i < readers.size(); i++) {
        boolean suits = suits(in, members.get(i));
        in.rewind(start);
        Object value = suits ? orNull(readers.get(i)).read(in) : null;
        if (value != null) {
          GenericRowData row = new GenericRowData(type.getFieldCount());
          row.setField(i, value);
          return row;
        }
        in.rewind(start);
      }
      throw in.misfit(type);
    };
  }

  private static boolean suits(JsonInput in, Schema member) throws BadValueException {
    int next = in.peek();
    return switch (member.getType()) {
      case BOOLEAN -> next == 't' || next == 'f';
      case INT, LONG, FLOAT, DOUBLE -> in.atNumber();
      case ARRAY -> next == '[';
      case MAP -> next == '{';
      case RECORD -> in.take('{') && hasOnlyKeysOf(member, in);
      default -> next == '"';
    };
  }

  private static boolean hasOnlyKeysOf(Schema record, JsonInput in) throws BadValueException {
    for (boolean more = !in.take('}'); more; more = in.hasMore('}')) {
      in.scanKey();
      if (record.getField(in.tokenText()) == null) {
        return false;
      }
      in.scanValue();
    }
    return true;
  }
}

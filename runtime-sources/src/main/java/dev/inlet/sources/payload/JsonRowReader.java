package dev.inlet.sources.payload;

import java.util.Arrays;
import java.util.List;
import org.apache.flink.table.data.GenericRowData;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.types.logical.RowType;
import org.jspecify.annotations.Nullable;

/** Reads a JSON object as a row. Keys come in any order, and those of no column are skipped. */
final class JsonRowReader implements JsonReader {
  /**
   * One field of the row.
   *
   * @param key its name in the JSON, which an older schema may spell otherwise
   * @param fallback its value when the key is missing
   */
  record Column(RowType.RowField field, String key, JsonReader reader, @Nullable Object fallback) {}

  private final RowType type;
  private final Column[] columns;
  private final JsonKeys keys;
  private final boolean[] seen;
  private final boolean failOnMissing;

  JsonRowReader(RowType type, List<Column> columns, boolean failOnMissing) {
    this.type = type;
    this.columns = columns.toArray(Column[]::new);
    this.failOnMissing = failOnMissing;
    keys = new JsonKeys(columns.stream().map(Column::key).toList());
    seen = new boolean[columns.size()];
  }

  @Override
  public RowData read(JsonInput in) throws BadValueException {
    if (!in.take('{')) {
      throw in.misfit(type);
    }
    GenericRowData row = new GenericRowData(columns.length);
    Arrays.fill(seen, false);
    int place = 0;
    for (boolean more = !in.take('}'); more; more = in.hasMore('}')) {
      int index = keys.take(in, place++);
      if (index < 0) {
        in.scanValue();
        continue;
      }
      try {
        row.setField(index, columns[index].reader().read(in));
      } catch (BadValueException e) {
        throw e.inField(columns[index].field().getName());
      }
      seen[index] = true;
    }
    for (int i = 0; i < columns.length; i++) {
      if (!seen[i]) {
        row.setField(i, missing(columns[i]));
      }
    }
    return row;
  }

  private @Nullable Object missing(Column column) throws BadValueException {
    String name = column.field().getName();
    if (failOnMissing) {
      throw new BadValueException("it is missing, and '" + JsonRules.FAIL_ON_MISSING + "' is set")
          .inField(name);
    }
    if (column.fallback() == null && !column.field().getType().isNullable()) {
      throw BadValueException.noValue().inField(name);
    }
    return column.fallback();
  }
}

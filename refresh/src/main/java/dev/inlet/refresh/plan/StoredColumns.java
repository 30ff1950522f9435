package dev.inlet.refresh.plan;

import dev.inlet.catalog.paimon.AlteredColumns;
import dev.inlet.catalog.table.StreamingTable;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.apache.flink.api.common.functions.MapFunction;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.datastream.SingleOutputStreamOperator;
import org.apache.flink.table.data.GenericRowData;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.data.StringData;
import org.apache.flink.table.runtime.typeutils.InternalTypeInfo;
import org.apache.flink.table.types.logical.RowType;

/**
 * Leaves out the columns that ALTER TABLE has dropped, and writes as text those that it has
 * widened.
 */
final class StoredColumns implements MapFunction<RowData, RowData> {
  private static final long serialVersionUID = 1L;
  private final RowData.FieldGetter[] getters;

  private StoredColumns(RowData.FieldGetter[] getters) {
    this.getters = getters;
  }

  static DataStream<RowData> of(DataStream<RowData> rows, RowType defined, StreamingTable table) {
    AlteredColumns altered = table.altered();
    if (altered.entries().stream().noneMatch(entry -> entry.dropped() || entry.asText())) {
      return rows;
    }
    List<RowData.FieldGetter> getters = new ArrayList<>();
    for (int i = 0; i < defined.getFieldCount(); i++) {
      RowData.FieldGetter getter = RowData.createFieldGetter(defined.getTypeAt(i).copy(true), i);
      if (altered.at(i).filter(AlteredColumns.Entry::asText).isPresent()) {
        getters.add(
            row -> StringData.fromString(Objects.toString(getter.getFieldOrNull(row), null)));
      } else if (altered.at(i).filter(AlteredColumns.Entry::dropped).isEmpty()) {
        getters.add(getter);
      }
    }
    SingleOutputStreamOperator<RowData> stored =
        rows.map(
                new StoredColumns(getters.toArray(RowData.FieldGetter[]::new)),
                InternalTypeInfo.of(table.layout().columns()))
            .name("StoredColumns");
    stored.getTransformation().setParallelism(rows.getParallelism(), false);
    return stored;
  }

  @Override
  public RowData map(RowData row) {
    GenericRowData stored = new GenericRowData(row.getRowKind(), getters.length);
    for (int i = 0; i < getters.length; i++) {
      stored.setField(i, getters[i].getFieldOrNull(row));
    }
    return stored;
  }
}

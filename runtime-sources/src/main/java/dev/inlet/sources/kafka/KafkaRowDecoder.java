package dev.inlet.sources.kafka;

import dev.inlet.sources.payload.value.PayloadDecoder;
import dev.inlet.sources.payload.value.ValueConversions;
import dev.inlet.sources.spi.Message;
import dev.inlet.sources.spi.ReaderContext;
import java.io.IOException;
import java.io.Serializable;
import java.util.List;
import java.util.Map;
import org.apache.flink.table.data.GenericRowData;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.types.logical.RowType;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.jspecify.annotations.Nullable;

/** Makes rows from a record, computing only the columns that the query selected. */
final class KafkaRowDecoder implements Message.Decoder<KafkaMessage> {
  /**
   * How a table's columns are computed.
   *
   * @param decoded the payload's columns that are read
   * @param format decodes them; without one, the only column is the value's bytes
   * @param dropsTombstones whether a record without a value gives no row, as in a changelog
   * @param readsEmpty whether the format has a meaning for an empty value
   */
  record Layout(
      RowType produced,
      Map<String, KafkaColumn> recordColumns,
      RowType decoded,
      PayloadDecoder.@Nullable Factory format,
      boolean dropsTombstones,
      boolean readsEmpty)
      implements Serializable {}

  private interface ColumnReader {
    @Nullable Object of(ConsumerRecord<byte[], byte[]> record, RowData payload);
  }

  private final Layout layout;
  private final @Nullable PayloadDecoder decoder;
  private final ColumnReader[] columns;
  private final boolean onlyPayload;

  KafkaRowDecoder(Layout layout, ReaderContext context) {
    this.layout = layout;
    decoder =
        layout.format() == null ? null : layout.format().open(context.flink(), context.matches());
    columns =
        layout.produced().getFieldNames().stream()
            .map(name -> columnReader(name, layout))
            .toArray(ColumnReader[]::new);
    onlyPayload = layout.produced().getFieldNames().equals(layout.decoded().getFieldNames());
  }

  private static ColumnReader columnReader(String name, Layout layout) {
    KafkaColumn column = layout.recordColumns().get(name);
    if (column != null) {
      return (record, payload) -> column.of(record);
    }
    int index = layout.decoded().getFieldIndex(name);
    RowData.FieldGetter getter =
        RowData.createFieldGetter(layout.decoded().getTypeAt(index), index);
    return (record, payload) -> getter.getFieldOrNull(payload);
  }

  @Override
  public void decode(KafkaMessage message, List<RowData> rows) throws IOException {
    byte[] value = message.record().value();
    if (decoder == null) {
      rows.add(GenericRowData.of((Object) value));
    } else if (value != null && (value.length > 0 || layout.readsEmpty())) {
      decoder.decode(value, 0, value.length, rows);
    } else if (!layout.dropsTombstones()) {
      rows.add(ValueConversions.tombstone(layout.decoded()));
    }
    for (int at = 0; !onlyPayload && at < rows.size(); at++) {
      RowData payload = rows.get(at);
      GenericRowData row = new GenericRowData(payload.getRowKind(), columns.length);
      for (int i = 0; i < columns.length; i++) {
        row.setField(i, columns[i].of(message.record(), payload));
      }
      rows.set(at, row);
    }
  }
}

package dev.inlet.sources.pulsar;

import static java.util.Objects.requireNonNullElse;

import dev.inlet.sources.payload.value.BadValueException;
import dev.inlet.sources.pulsar.client.MessageCursor;
import dev.inlet.sources.pulsar.client.PulsarConnection;
import dev.inlet.sources.pulsar.client.PulsarOptions;
import dev.inlet.sources.pulsar.fetch.ChunkAssembler;
import dev.inlet.sources.pulsar.schema.PulsarColumn;
import dev.inlet.sources.spi.Message;
import dev.inlet.sources.spi.ReaderContext;
import java.io.IOException;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.flink.table.data.GenericMapData;
import org.apache.flink.table.data.GenericRowData;
import org.apache.flink.table.data.MapData;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.data.StringData;
import org.apache.flink.table.data.TimestampData;
import org.apache.flink.table.types.logical.RowType;
import org.jspecify.annotations.Nullable;

/** Makes a row from a message, computing only the columns that the query selected. */
final class PulsarRowDecoder implements Message.Decoder<MessageCursor> {
  private static final MapData NO_PROPERTIES = new GenericMapData(Map.of());

  private interface ColumnReader {
    @Nullable Object of(MessageCursor message, RowData payload) throws BadValueException;
  }

  private final boolean keepNulls;
  private final PayloadMapping.Reader payloads;
  private final ColumnReader[] columnReaders;

  /** Whether the query selects just what is decoded, so that those rows need no copying. */
  private final boolean onlyPayload;

  private final Map<String, StringData> partitionNames = new HashMap<>();

  PulsarRowDecoder(PulsarHandle handle, PulsarConnection connection, ReaderContext context) {
    keepNulls = handle.options().get(PulsarOptions.KEEP_NULLS);
    payloads = handle.payloads().open(handle, connection, context);
    RowType decoded = handle.payloads().columns();
    List<String> selected = handle.produced().getFieldNames();
    columnReaders =
        selected.stream().map(name -> columnReader(name, decoded)).toArray(ColumnReader[]::new);
    onlyPayload = selected.equals(decoded.getFieldNames());
  }

  /** Adds the message's rows: one, unless a format gives none or several. */
  @Override
  public void decode(MessageCursor message, List<RowData> rows) throws IOException {
    ChunkAssembler.checkSize(message.payloadLength());
    int first = rows.size();
    payloads.read(message, rows);
    for (int at = first; !onlyPayload && at < rows.size(); at++) {
      RowData payload = rows.get(at);
      GenericRowData row = new GenericRowData(payload.getRowKind(), columnReaders.length);
      for (int i = 0; i < columnReaders.length; i++) {
        row.setField(i, columnReaders[i].of(message, payload));
      }
      rows.set(at, row);
    }
  }

  private ColumnReader columnReader(String name, RowType decoded) {
    return PulsarColumn.named(name).map(this::metadata).orElseGet(() -> payload(name, decoded));
  }

  private static ColumnReader payload(String name, RowType decoded) {
    int index = decoded.getFieldIndex(name);
    RowData.FieldGetter getter = RowData.createFieldGetter(decoded.getTypeAt(index), index);
    return (message, payload) -> getter.getFieldOrNull(payload);
  }

  private ColumnReader metadata(PulsarColumn column) {
    return switch (column) {
      case KEY -> (message, payload) -> key(message);
      case TOPIC ->
          (message, payload) ->
              partitionNames.computeIfAbsent(message.partition(), StringData::fromString);
      case MESSAGE_ID -> (message, payload) -> message.id();
      case PUBLISH_TIME ->
          (message, payload) -> TimestampData.fromEpochMillis(message.publishTime());
      case EVENT_TIME -> (message, payload) -> eventTime(message);
      case PROPERTIES -> (message, payload) -> properties(message);
    };
  }

  private @Nullable StringData key(MessageCursor message) {
    byte[] key = message.key();
    return key == null && keepNulls
        ? null
        : StringData.fromBytes(requireNonNullElse(key, new byte[0]));
  }

  private @Nullable TimestampData eventTime(MessageCursor message) {
    if (message.eventTime() != 0) {
      return TimestampData.fromEpochMillis(message.eventTime());
    }
    return keepNulls ? null : TimestampData.fromEpochMillis(message.publishTime());
  }

  private static MapData properties(MessageCursor message) throws BadValueException {
    Map<String, String> properties = message.properties();
    if (properties.isEmpty()) {
      return NO_PROPERTIES;
    }
    Map<StringData, StringData> map = new LinkedHashMap<>();
    properties.forEach(
        (key, value) -> map.put(StringData.fromString(key), StringData.fromString(value)));
    return new GenericMapData(map);
  }
}

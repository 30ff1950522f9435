package dev.inlet.sources.pulsar;

import static java.util.Objects.requireNonNullElse;

import java.io.IOException;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.flink.api.connector.source.SourceReaderContext;
import org.apache.flink.table.data.GenericMapData;
import org.apache.flink.table.data.GenericRowData;
import org.apache.flink.table.data.MapData;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.data.StringData;
import org.apache.flink.table.data.TimestampData;
import org.apache.pulsar.common.api.proto.KeyValue;
import org.jspecify.annotations.Nullable;

/** Makes a row from a message, computing only the columns that the query selected. */
final class RowMaker {
  private static final MapData NO_PROPERTIES = new GenericMapData(Map.of());

  private interface Cell {
    @Nullable Object of(MessageCursor message);
  }

  private final Cell[] cells;
  private final Map<String, StringData> partitionNames = new HashMap<>();

  RowMaker(PulsarPlan plan, PulsarConnection connection, SourceReaderContext context) {
    cells = plan.rows().produced().getFieldNames().stream().map(this::cell).toArray(Cell[]::new);
  }

  void make(MessageCursor message, List<RowData> rows) throws IOException {
    GenericRowData row = new GenericRowData(cells.length);
    for (int i = 0; i < cells.length; i++) {
      row.setField(i, cells[i].of(message));
    }
    rows.add(row);
  }

  private Cell cell(String name) {
    return PulsarColumn.named(name).map(this::metadata).orElse(RowMaker::payload);
  }

  private Cell metadata(PulsarColumn column) {
    return switch (column) {
      case KEY -> message -> StringData.fromBytes(requireNonNullElse(message.key(), new byte[0]));
      case TOPIC ->
          message -> partitionNames.computeIfAbsent(message.partition(), StringData::fromString);
      case MESSAGE_ID -> MessageCursor::id;
      case PUBLISH_TIME -> message -> TimestampData.fromEpochMillis(message.publishTime());
      case EVENT_TIME ->
          message ->
              TimestampData.fromEpochMillis(
                  message.eventTime() == 0 ? message.publishTime() : message.eventTime());
      case PROPERTIES -> RowMaker::properties;
    };
  }

  private static byte[] payload(MessageCursor message) {
    int start = message.payloadStart();
    return Arrays.copyOfRange(message.data(), start, start + message.payloadLength());
  }

  private static MapData properties(MessageCursor message) {
    List<KeyValue> properties = message.properties();
    if (properties.isEmpty()) {
      return NO_PROPERTIES;
    }
    Map<StringData, StringData> map = new LinkedHashMap<>();
    for (KeyValue property : properties) {
      map.put(StringData.fromString(property.getKey()), StringData.fromString(property.getValue()));
    }
    return new GenericMapData(map);
  }
}

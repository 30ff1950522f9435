package dev.inlet.session.internal.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.StreamWriteFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.cfg.JsonNodeFeature;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.BinaryNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.lang.reflect.Array;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.apache.flink.table.catalog.Column;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.LogicalTypeFamily;
import org.apache.flink.table.types.logical.utils.LogicalTypeChecks;
import org.apache.flink.types.Row;
import org.jspecify.annotations.Nullable;

/** A result's rows as JSON values, from which every format takes its text. */
public final class Cells {
  public static final ObjectMapper JSON =
      JsonMapper.builder()
          .enable(StreamWriteFeature.WRITE_BIGDECIMAL_AS_PLAIN)
          .disable(JsonNodeFeature.STRIP_TRAILING_BIGDECIMAL_ZEROES)
          .build();

  private static final JsonNodeFactory NODES = JSON.getNodeFactory();

  private final List<Column> columns;
  private final boolean updating;
  private final ZoneId zone;

  /** With {@code updating}, each row begins with its kind. */
  public Cells(List<Column> columns, boolean updating, ZoneId zone) {
    this.columns = columns;
    this.updating = updating;
    this.zone = zone;
  }

  public List<String> names() {
    List<String> names = new ArrayList<>(columns.stream().map(Column::getName).toList());
    if (updating) {
      String kind = "op";
      while (names.contains(kind)) {
        kind = "_" + kind;
      }
      names.add(0, kind);
    }
    return names;
  }

  public List<JsonNode> of(Row row) {
    List<JsonNode> cells = new ArrayList<>();
    if (updating) {
      cells.add(NODES.textNode(row.getKind().shortString()));
    }
    for (int i = 0; i < columns.size(); i++) {
      cells.add(value(row.getField(i), columns.get(i).getDataType().getLogicalType()));
    }
    return cells;
  }

  /** Returns a scalar's bare text, and anything nested as JSON. */
  public static String text(JsonNode cell) {
    return cell.isBigDecimal()
        ? cell.decimalValue().toPlainString()
        : cell.isValueNode() ? cell.asText() : cell.toString();
  }

  /**
   * Returns the text for people. Most payloads are text, so bytes that read as text are shown as
   * text.
   */
  public static String readable(JsonNode cell) {
    if (!(cell instanceof BinaryNode binary)) {
      return cell.isNull() ? "NULL" : text(cell);
    }
    String text = new String(binary.binaryValue(), UTF_8);
    boolean isText =
        text.chars()
            .noneMatch(
                c ->
                    c == '\uFFFD'
                        || (Character.isISOControl(c) && c != '\n' && c != '\r' && c != '\t'));
    return isText ? text : "x'" + HexFormat.of().formatHex(binary.binaryValue()) + "'";
  }

  private JsonNode value(@Nullable Object value, LogicalType type) {
    if (value == null) {
      return NODES.nullNode();
    } else if (value instanceof byte[] bytes && type.is(LogicalTypeFamily.BINARY_STRING)) {
      return NODES.binaryNode(bytes);
    } else if (value instanceof BigDecimal decimal) {
      return NODES.numberNode(decimal);
    } else if (value instanceof Number || value instanceof Boolean) {
      return JSON.valueToTree(value);
    } else if (value instanceof Instant instant) {
      return NODES.textNode(DateTimeFormatter.ISO_OFFSET_DATE_TIME.format(instant.atZone(zone)));
    } else if (value instanceof LocalDateTime time) {
      return NODES.textNode(DateTimeFormatter.ISO_LOCAL_DATE_TIME.format(time));
    } else if (value instanceof LocalTime time) {
      return NODES.textNode(DateTimeFormatter.ISO_LOCAL_TIME.format(time));
    } else if (value instanceof Row row) {
      return object(row, type);
    } else if (value instanceof Map<?, ?> map) {
      return object(map, type.getChildren());
    } else if (value.getClass().isArray()) {
      ArrayNode array = NODES.arrayNode();
      for (int i = 0; i < Array.getLength(value); i++) {
        array.add(value(Array.get(value, i), type.getChildren().get(0)));
      }
      return array;
    }
    return NODES.textNode(value.toString());
  }

  private JsonNode object(Row row, LogicalType type) {
    ObjectNode object = NODES.objectNode();
    List<String> names = LogicalTypeChecks.getFieldNames(type);
    for (int i = 0; i < names.size(); i++) {
      object.set(names.get(i), value(row.getField(i), type.getChildren().get(i)));
    }
    return object;
  }

  /** A multiset is a map too, with counts for values and only its element's type. */
  private JsonNode object(Map<?, ?> map, List<LogicalType> types) {
    Map<String, JsonNode> sorted = new TreeMap<>();
    map.forEach(
        (key, item) ->
            sorted.put(text(value(key, types.get(0))), value(item, types.get(types.size() - 1))));
    return NODES.objectNode().setAll(sorted);
  }
}

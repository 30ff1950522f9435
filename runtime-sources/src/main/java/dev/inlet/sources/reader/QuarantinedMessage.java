package dev.inlet.sources.reader;

import java.util.LinkedHashMap;
import java.util.Map;
import java.util.TreeMap;
import org.apache.flink.table.data.GenericMapData;
import org.apache.flink.table.data.GenericRowData;
import org.apache.flink.table.data.MapData;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.data.StringData;
import org.apache.flink.table.data.TimestampData;
import org.apache.flink.table.types.logical.LocalZonedTimestampType;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.MapType;
import org.apache.flink.table.types.logical.RowType;
import org.apache.flink.table.types.logical.VarBinaryType;
import org.apache.flink.table.types.logical.VarCharType;
import org.jspecify.annotations.Nullable;

/**
 * A row of a quarantine, without its reason. Stored replays hold these components' names.
 *
 * @param position null for a row of the query, whose payload is JSON
 * @param publishTime when the source received it, in epoch milliseconds
 */
@SuppressWarnings("ArrayRecordComponent") // They are never compared.
public record QuarantinedMessage(
    byte[] payload,
    String origin,
    @Nullable String position,
    @Nullable Long publishTime,
    Attributes attributes) {
  /** The detail that has the uid of the source that read a message. */
  public static final String SOURCE = "source";

  /** The detail that marks a late row. */
  public static final String LATE = "late";

  private static final LogicalType TEXTS =
      new MapType(VarCharType.STRING_TYPE, VarCharType.STRING_TYPE);

  /** The columns of a quarantine. */
  static final RowType ROW =
      RowType.of(
          new VarBinaryType(VarBinaryType.MAX_LENGTH),
          VarCharType.STRING_TYPE,
          VarCharType.STRING_TYPE,
          new LocalZonedTimestampType(3),
          VarCharType.STRING_TYPE,
          VarCharType.STRING_TYPE,
          VarCharType.STRING_TYPE,
          TEXTS,
          new LocalZonedTimestampType(3),
          TEXTS);

  /**
   * What a message has beside its payload. {@code details} is whatever else its source needs to
   * decode it again.
   */
  public record Attributes(
      @Nullable String key, Map<String, String> properties, Map<String, String> details) {
    public static final Attributes NONE = new Attributes(null, Map.of(), Map.of());
  }

  /** Returns a row of the query that is kept for this cause. */
  public static QuarantinedMessage ofRow(byte[] json, String origin, Map<String, String> details) {
    return new QuarantinedMessage(
        json, origin, null, null, new Attributes(null, Map.of(), details));
  }

  public @Nullable String detail(String name) {
    return attributes.details().get(name);
  }

  /** Returns it as read by a source. */
  QuarantinedMessage from(String source) {
    Map<String, String> details = new TreeMap<>(attributes.details());
    details.put(SOURCE, source);
    return new QuarantinedMessage(
        payload,
        origin,
        position,
        publishTime,
        new Attributes(attributes.key(), attributes.properties(), details));
  }

  public RowData toRow(String flow, String reason) {
    return GenericRowData.of(
        payload,
        StringData.fromString(origin),
        StringData.fromString(position),
        TimestampData.fromEpochMillis(System.currentTimeMillis()),
        StringData.fromString(reason),
        StringData.fromString(flow),
        StringData.fromString(attributes.key()),
        mapOf(attributes.properties()),
        publishTime == null ? null : TimestampData.fromEpochMillis(publishTime),
        mapOf(attributes.details()));
  }

  private static MapData mapOf(Map<String, String> texts) {
    Map<StringData, StringData> map = new LinkedHashMap<>();
    texts.forEach(
        (key, value) -> map.put(StringData.fromString(key), StringData.fromString(value)));
    return new GenericMapData(map);
  }
}

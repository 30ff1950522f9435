package dev.inlet.sources.kafka;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.inlet.sources.reader.QuarantinedMessage;
import dev.inlet.sources.spi.Message;
import java.util.Base64;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.common.header.internals.RecordHeaders;
import org.apache.kafka.common.record.TimestampType;
import org.jspecify.annotations.Nullable;

/**
 * A record, and its form in a quarantine. That shows key and headers as text, and has their bytes
 * among its details.
 */
record KafkaMessage(ConsumerRecord<byte[], byte[]> record) implements Message {
  @Override
  public long publishTime() {
    return record.timestamp();
  }

  @Override
  public String positionText() {
    return String.valueOf(record.offset());
  }

  @Override
  public byte[] copyOfPayload() {
    return requireNonNullElse(record.value(), new byte[0]);
  }

  @Override
  public QuarantinedMessage.Attributes attributes() {
    Map<String, String> properties = new LinkedHashMap<>();
    Map<String, String> details =
        new TreeMap<>(
            Map.of(
                "topic",
                record.topic(),
                "partition",
                String.valueOf(record.partition()),
                "timestampType",
                record.timestampType().name(),
                "tombstone",
                String.valueOf(record.value() == null)));
    putBytes(details, "key", record.key());
    Header[] headers = record.headers().toArray();
    for (int i = 0; i < headers.length; i++) {
      properties.put(
          headers[i].key(), new String(requireNonNullElse(headers[i].value(), new byte[0]), UTF_8));
      details.put("header." + i, headers[i].key());
      putBytes(details, "header." + i + ".value", headers[i].value());
    }
    return new QuarantinedMessage.Attributes(
        record.key() == null ? null : new String(record.key(), UTF_8), properties, details);
  }

  private static void putBytes(Map<String, String> details, String name, byte @Nullable [] bytes) {
    if (bytes != null) {
      details.put(name, Base64.getEncoder().encodeToString(bytes));
    }
  }

  private static byte @Nullable [] bytes(@Nullable String base64) {
    return base64 == null ? null : Base64.getDecoder().decode(base64);
  }

  static KafkaMessage of(QuarantinedMessage stored) {
    RecordHeaders headers = new RecordHeaders();
    for (int i = 0; stored.detail("header." + i) != null; i++) {
      headers.add(stored.detail("header." + i), bytes(stored.detail("header." + i + ".value")));
    }
    return new KafkaMessage(
        new ConsumerRecord<>(
            stored.detail("topic"),
            Integer.parseInt(requireNonNull(stored.detail("partition"))),
            Long.parseLong(requireNonNull(stored.position())),
            requireNonNull(stored.publishTime()),
            TimestampType.valueOf(requireNonNull(stored.detail("timestampType"))),
            -1,
            -1,
            bytes(stored.detail("key")),
            stored.payload().length == 0 && Boolean.parseBoolean(stored.detail("tombstone"))
                ? null
                : stored.payload(),
            headers,
            Optional.empty()));
  }
}

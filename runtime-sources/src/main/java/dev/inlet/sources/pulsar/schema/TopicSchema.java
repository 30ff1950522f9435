package dev.inlet.sources.pulsar.schema;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.inlet.sources.option.InvalidOptionException;
import dev.inlet.sources.payload.RecordSchema;
import dev.inlet.sources.pulsar.client.PulsarOptions;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Optional;
import org.apache.flink.table.api.DataTypes;
import org.apache.flink.table.types.DataType;
import org.apache.pulsar.client.impl.schema.KeyValueSchemaInfo;
import org.apache.pulsar.common.schema.KeyValue;
import org.apache.pulsar.common.schema.KeyValueEncodingType;
import org.apache.pulsar.common.schema.SchemaInfo;
import org.apache.pulsar.common.schema.SchemaType;

/**
 * One version of a topic's schema. Its text is stored with tables, so the names here are fixed.
 *
 * @param definition the definition of a structured schema, the charset of a STRING one, or the
 *     encoding of a KeyValue one
 * @param parts the schemas of a KeyValue's key and value
 */
public record TopicSchema(SchemaType type, String definition, List<TopicSchema> parts) {
  static final TopicSchema NONE = new TopicSchema(SchemaType.BYTES, "", List.of());
  static final String KEY = "key";
  public static final String VALUE = "value";
  static final List<String> PART_NAMES = List.of(KEY, VALUE);

  private static final ObjectMapper JSON = new ObjectMapper();

  static TopicSchema of(SchemaInfo info) {
    return switch (info.getType()) {
      case NONE, BYTES -> NONE;
      case KEY_VALUE -> {
        KeyValue<SchemaInfo, SchemaInfo> parts = KeyValueSchemaInfo.decodeKeyValueSchemaInfo(info);
        yield new TopicSchema(
            info.getType(),
            KeyValueSchemaInfo.decodeKeyValueEncodingType(info).name(),
            List.of(of(parts.getKey()), of(parts.getValue())));
      }
      case STRING ->
          new TopicSchema(
              info.getType(),
              info.getProperties().getOrDefault("__charset", UTF_8.name()),
              List.of());
      default -> new TopicSchema(info.getType(), new String(info.getSchema(), UTF_8), List.of());
    };
  }

  public static TopicSchema parse(String text) {
    try {
      return text.isEmpty() ? NONE : JSON.readValue(text, TopicSchema.class);
    } catch (IOException e) {
      throw new InvalidOptionException(
          PulsarOptions.TOPIC_SCHEMA.key(),
          "topicSchema is not what Inlet wrote there.",
          "Remove the option, so that Inlet reads the schema from the topic.");
    }
  }

  String text() {
    return equals(NONE) ? "" : JSON.valueToTree(this).toString();
  }

  boolean keyIsSeparate() {
    return type == SchemaType.KEY_VALUE && definition.equals(KeyValueEncodingType.SEPARATED.name());
  }

  /** Parses the definition, if this is the schema of Avro, JSON or native Protobuf messages. */
  Optional<RecordSchema> structure() {
    return switch (type) {
      case AVRO -> Optional.of(RecordSchema.avro(definition));
      case JSON -> Optional.of(RecordSchema.json(definition));
      case PROTOBUF_NATIVE -> Optional.of(protobuf());
      default -> Optional.empty();
    };
  }

  private RecordSchema protobuf() {
    try {
      JsonNode root = JSON.readTree(definition);
      return RecordSchema.protobuf(
          Base64.getDecoder().decode(root.path("fileDescriptorSet").asText()),
          root.path("rootMessageTypeName").asText());
    } catch (IOException e) {
      // The broker parses the same text before it accepts a schema.
      throw new UncheckedIOException(e);
    }
  }

  /** Returns the names of the columns that a message expands into: none, if it is one value. */
  List<String> fieldNames() {
    return parts.isEmpty()
        ? structure().map(RecordSchema::fieldNames).orElse(List.of())
        : PART_NAMES;
  }

  DataType dataType() {
    if (parts.isEmpty()) {
      return structure().map(RecordSchema::type).orElseGet(() -> PrimitiveValues.typeOf(type));
    }
    return DataTypes.ROW(
        DataTypes.FIELD(KEY, parts.get(0).dataType()),
        DataTypes.FIELD(VALUE, parts.get(1).dataType()));
  }

  /** Returns the top-level fields that {@code planned} lacks; in a KeyValue, as {@code value.x}. */
  List<String> fieldsUnknownTo(TopicSchema planned) {
    List<String> unknown = new ArrayList<>();
    for (int i = 0; i < Math.min(parts.size(), planned.parts.size()); i++) {
      for (String field : parts.get(i).fieldsUnknownTo(planned.parts.get(i))) {
        unknown.add(PART_NAMES.get(i) + "." + field);
      }
    }
    structure()
        .map(own -> planned.structure().map(own::fieldsUnknownTo).orElseGet(own::fieldNames))
        .ifPresent(unknown::addAll);
    return unknown;
  }
}

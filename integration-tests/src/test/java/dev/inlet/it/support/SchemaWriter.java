package dev.inlet.it.support;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Map;
import org.apache.avro.generic.GenericDatumReader;
import org.apache.avro.generic.GenericDatumWriter;
import org.apache.avro.io.DecoderFactory;
import org.apache.avro.io.EncoderFactory;
import org.apache.pulsar.client.api.Schema;
import org.apache.pulsar.common.schema.SchemaInfo;
import org.apache.pulsar.common.schema.SchemaType;
import org.jspecify.annotations.Nullable;

/** Lets a producer register any schema, and write values that a test spells as text. */
public final class SchemaWriter implements Schema<String> {
  /** Turns a test's text into a payload. */
  public interface Encoding {
    byte[] encode(String text) throws IOException;
  }

  private final SchemaType type;
  private final String definition;
  private final Encoding encoding;

  public SchemaWriter(SchemaType type, String definition, Encoding encoding) {
    this.type = type;
    this.definition = definition;
    this.encoding = encoding;
  }

  /** Takes values in Avro's JSON encoding. Here and in the fields, ' stands for a double quote. */
  public static SchemaWriter avro(String fields) {
    org.apache.avro.Schema schema = new org.apache.avro.Schema.Parser().parse(record(fields));
    return new SchemaWriter(
        SchemaType.AVRO,
        record(fields),
        text -> {
          Object datum =
              new GenericDatumReader<>(schema)
                  .read(null, DecoderFactory.get().jsonDecoder(schema, quoted(text)));
          ByteArrayOutputStream bytes = new ByteArrayOutputStream();
          new GenericDatumWriter<>(schema)
              .write(datum, EncoderFactory.get().directBinaryEncoder(bytes, null));
          return bytes.toByteArray();
        });
  }

  public static SchemaWriter json(String fields) {
    return new SchemaWriter(SchemaType.JSON, record(fields), text -> quoted(text).getBytes(UTF_8));
  }

  private static String record(String fields) {
    return quoted("{'type':'record','name':'R','fields':[" + fields + "]}");
  }

  private static String quoted(String text) {
    return text.replace('\'', '"');
  }

  @Override
  public byte @Nullable [] encode(@Nullable String text) {
    try {
      return text == null ? null : encoding.encode(text);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public SchemaInfo getSchemaInfo() {
    return SchemaInfo.builder()
        .name("")
        .type(type)
        .schema(definition.getBytes(UTF_8))
        .properties(Map.of())
        .build();
  }

  @Override
  public Schema<String> clone() {
    return this;
  }
}

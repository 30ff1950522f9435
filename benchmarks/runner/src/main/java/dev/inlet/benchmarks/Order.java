package dev.inlet.benchmarks;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.apache.flink.table.data.StringData.fromString;

import dev.inlet.benchmarks.tally.Checksums;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.SplittableRandom;
import org.apache.avro.SchemaBuilder;
import org.apache.avro.io.Encoder;
import org.apache.avro.io.EncoderFactory;

/** The benchmark's message: 8 fields, about 200 bytes as JSON, and determined by its id. */
record Order(
    long id,
    String customer,
    String product,
    int quantity,
    double amount,
    boolean paid,
    long orderedMs,
    String note) {
  static final String COLUMNS = "id, customer, product, quantity, amount, paid, ordered_ms, note";
  static final String SCHEMA =
      "id BIGINT NOT NULL, customer STRING NOT NULL, product STRING NOT NULL, quantity INT NOT"
          + " NULL, amount DOUBLE NOT NULL, paid BOOLEAN NOT NULL, ordered_ms BIGINT NOT NULL, note"
          + " STRING NOT NULL";
  static final String NULLABLE_SCHEMA = SCHEMA.replace(" NOT NULL", "");

  static final String AVRO_SCHEMA =
      SchemaBuilder.record("Order")
          .fields()
          .requiredLong("id")
          .requiredString("customer")
          .requiredString("product")
          .requiredInt("quantity")
          .requiredDouble("amount")
          .requiredBoolean("paid")
          .requiredLong("ordered_ms")
          .requiredString("note")
          .endRecord()
          .toString();

  private static final List<String> PRODUCTS =
      List.of("green tea", "stoneware mug", "kettle", "paper filters", "café crème");
  private static final List<String> NOTES =
      List.of(
          "Leave the parcel at the side door if nobody is in",
          "Wrap it as a gift, and leave the price off the note",
          "Ring twice and wait, the bell is hard to hear");

  static Order numbered(long id) {
    SplittableRandom random = new SplittableRandom(id);
    return new Order(
        id,
        "customer-" + random.nextInt(1_000_000),
        PRODUCTS.get(random.nextInt(PRODUCTS.size())),
        random.nextInt(1, 100),
        random.nextInt(100_000) / 100.0,
        random.nextBoolean(),
        1_800_000_000_000L + id,
        NOTES.get(random.nextInt(NOTES.size())) + " " + random.nextInt(10_000));
  }

  byte[] json() {
    return ("{\"id\":"
            + id
            + ",\"customer\":\""
            + customer
            + "\",\"product\":\""
            + product
            + "\",\"quantity\":"
            + quantity
            + ",\"amount\":"
            + amount
            + ",\"paid\":"
            + paid
            + ",\"ordered_ms\":"
            + orderedMs
            + ",\"note\":\""
            + note
            + "\"}")
        .getBytes(UTF_8);
  }

  byte[] csv() {
    return (id + "," + customer + "," + product + "," + quantity + "," + amount + "," + paid + ","
            + orderedMs + ",\"" + note + "\"")
        .getBytes(UTF_8);
  }

  byte[] avro() {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream(128);
    Encoder out = EncoderFactory.get().directBinaryEncoder(bytes, null);
    try {
      out.writeLong(id);
      out.writeString(customer);
      out.writeString(product);
      out.writeInt(quantity);
      out.writeDouble(amount);
      out.writeBoolean(paid);
      out.writeLong(orderedMs);
      out.writeString(note);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return bytes.toByteArray();
  }

  long checksum() {
    return Checksums.of(
        id,
        fromString(customer),
        fromString(product),
        quantity,
        amount,
        paid,
        orderedMs,
        fromString(note));
  }
}

package dev.inlet.sources.pulsar.client;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.inlet.sources.payload.value.BadValueException;
import dev.inlet.sources.reader.QuarantinedMessage;
import dev.inlet.sources.spi.Message;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.apache.pulsar.client.impl.BatchMessageIdImpl;
import org.apache.pulsar.client.impl.ChunkMessageIdImpl;
import org.apache.pulsar.client.impl.MessageIdImpl;
import org.apache.pulsar.common.api.proto.MessageMetadata;
import org.apache.pulsar.common.api.proto.SingleMessageMetadata;
import org.apache.pulsar.common.naming.TopicName;
import org.jspecify.annotations.Nullable;

/**
 * Steps through the messages of an entry without making an object for each. A batch is a series of
 * a four-byte length, that much protobuf metadata, and a payload.
 */
public final class MessageCursor implements Message {
  // Protobuf's wire types.
  private static final int VARINT = 0;
  private static final int FIXED_64 = 1;
  private static final int LENGTH_DELIMITED = 2;
  private static final int FIXED_32 = 5;

  // The tags of the fields of Pulsar's SingleMessageMetadata that every message needs.
  private static final int PROPERTY = 1 << 3 | LENGTH_DELIMITED;
  private static final int KEY = 2 << 3 | LENGTH_DELIMITED;
  private static final int PAYLOAD_SIZE = 3 << 3;
  private static final int COMPACTED_OUT = 4 << 3;
  private static final int EVENT_TIME = 5 << 3;
  private static final int KEY_IS_BASE64 = 6 << 3;
  private static final int NULL_VALUE = 9 << 3;

  private final String partition;
  private final int partitionIndex;
  private final Entry entry;
  private final @Nullable Position firstChunk;
  private final byte[] data;

  private int at;
  private int index = -1;
  private int metadataStart;
  private int payloadStart;
  private int payloadLength;
  private int keyStart;
  private int keyLength;
  private long eventTime;
  private boolean keyIsBase64;
  private boolean nullValue;
  private boolean compactedOut;
  private boolean hasProperties;
  private byte @Nullable [] storedId;

  public MessageCursor(
      String partition, int partitionIndex, Entry entry, @Nullable Position firstChunk) {
    this.partition = partition;
    this.partitionIndex = partitionIndex;
    this.entry = entry;
    this.firstChunk = firstChunk;
    data = entry.data();
  }

  /** Moves to the next message, and returns whether there is one. */
  public boolean next() {
    while (++index < entry.messageCount()) {
      if (!entry.isBatch()) {
        readWholeEntry();
        return true;
      }
      readFromBatch();
      if (!compactedOut) {
        return true;
      }
    }
    return false;
  }

  private void readWholeEntry() {
    MessageMetadata metadata = entry.metadata();
    payloadLength = data.length;
    eventTime = metadata.getEventTime();
    nullValue = metadata.isNullValue();
    keyIsBase64 = metadata.isPartitionKeyB64Encoded();
    hasProperties = metadata.getPropertiesCount() > 0;
  }

  private void readFromBatch() {
    metadataStart = payloadStart + payloadLength + Integer.BYTES;
    payloadStart = metadataStart + ByteBuffer.wrap(data).getInt(metadataStart - Integer.BYTES);
    payloadLength = -1;
    keyLength = -1;
    eventTime = 0;
    keyIsBase64 = false;
    nullValue = false;
    compactedOut = false;
    hasProperties = false;
    for (at = metadataStart; at < payloadStart; ) {
      int tag = (int) varint();
      long value =
          switch (tag & 7) {
            case VARINT, LENGTH_DELIMITED -> varint();
            case FIXED_64 -> at += Long.BYTES;
            case FIXED_32 -> at += Integer.BYTES;
            default ->
                throw new IndexOutOfBoundsException("No field has the wire type " + (tag & 7));
          };
      switch (tag) {
        case PROPERTY -> hasProperties = true;
        case KEY -> {
          keyStart = at;
          keyLength = (int) value;
        }
        case PAYLOAD_SIZE -> payloadLength = (int) value;
        // Pulsar's client takes only 1 for true, and so must see the same messages.
        case COMPACTED_OUT -> compactedOut = value == 1;
        case EVENT_TIME -> eventTime = value;
        case KEY_IS_BASE64 -> keyIsBase64 = value == 1;
        case NULL_VALUE -> nullValue = value == 1;
        default -> {}
      }
      if ((tag & 7) == LENGTH_DELIMITED) {
        at += Objects.checkIndex((int) value, data.length);
      }
    }
    Objects.checkFromIndexSize(payloadStart, payloadLength, data.length);

    Objects.checkFromToIndex(metadataStart, at, payloadStart);
  }

  private long varint() {
    long value = 0;
    for (int shift = 0; ; shift += 7) {
      byte next = data[at++];
      value |= (long) (next & 0x7f) << shift;
      if (next >= 0) {
        return value;
      }
    }
  }

  public String partition() {
    return partition;
  }

  public int index() {
    return index;
  }

  Position position() {
    return entry.isBatch() ? entry.position().withIndex(index) : entry.position();
  }

  /** Returns the array that holds the payload, among other things. */
  public byte[] data() {
    return data;
  }

  public int payloadStart() {
    return payloadStart;
  }

  public int payloadLength() {
    return payloadLength;
  }

  /** Whether the message has no payload at all, as a tombstone has. */
  public boolean isNull() {
    return nullValue;
  }

  /** Returns the version of the schema that the message was written with, if it had one. */
  public byte @Nullable [] schemaVersion() {
    return entry.metadata().hasSchemaVersion() ? entry.metadata().getSchemaVersion() : null;
  }

  @Override
  public String positionText() {
    return position().toString();
  }

  @Override
  public byte[] copyOfPayload() {
    return Arrays.copyOfRange(data(), payloadStart(), payloadStart() + payloadLength());
  }

  @Override
  public long publishTime() {
    return entry.metadata().getPublishTime();
  }

  /** Returns the event time, or 0 if the producer set none. */
  public long eventTime() {
    return eventTime;
  }

  /** Returns the key's text as UTF-8, which is base64 if the producer gave bytes. */
  public byte @Nullable [] key() {
    if (entry.isBatch()) {
      return keyLength < 0 ? null : Arrays.copyOfRange(data, keyStart, keyStart + keyLength);
    }
    MessageMetadata metadata = entry.metadata();
    return metadata.hasPartitionKey() ? metadata.getPartitionKey().getBytes(UTF_8) : null;
  }

  public boolean keyIsBase64() {
    return keyIsBase64;
  }

  /** Only a reader that needs them parses them, so a batch that damages them fails here. */
  public Map<String, String> properties() throws BadValueException {
    if (!hasProperties) {
      return Map.of();
    }
    Map<String, String> properties = new LinkedHashMap<>();
    try {
      (entry.isBatch() ? ownMetadata().getPropertiesList() : entry.metadata().getPropertiesList())
          .forEach(property -> properties.put(property.getKey(), property.getValue()));
    } catch (RuntimeException e) {
      BadValueException fault = new BadValueException("its properties are damaged");
      fault.initCause(e);
      throw fault;
    }
    return properties;
  }

  private SingleMessageMetadata ownMetadata() {
    SingleMessageMetadata metadata = new SingleMessageMetadata();
    metadata.parseFrom(Arrays.copyOfRange(data, metadataStart, payloadStart));
    return metadata;
  }

  /** Returns the id in the encoding of the client's {@code MessageId.toByteArray}. */
  public byte[] id() {
    if (storedId != null) {
      return storedId;
    }
    Position at = entry.position();
    if (entry.isBatch()) {
      return new BatchMessageIdImpl(
              at.ledger(), at.entry(), partitionIndex, index, entry.messageCount(), null)
          .toByteArray();
    }
    return (firstChunk == null ? id(at) : new ChunkMessageIdImpl(id(firstChunk), id(at)))
        .toByteArray();
  }

  private MessageIdImpl id(Position position) {
    return new MessageIdImpl(position.ledger(), position.entry(), partitionIndex);
  }

  @Override
  public QuarantinedMessage.Attributes attributes() {
    Map<String, String> properties;
    try {
      properties = properties();
    } catch (BadValueException damaged) {
      properties = Map.of();
    }
    Map<String, String> details =
        new TreeMap<>(
            Map.of(
                "id",
                HexFormat.of().formatHex(id()),
                "eventTime",
                String.valueOf(eventTime),
                "keyIsBase64",
                String.valueOf(keyIsBase64),
                "tombstone",
                String.valueOf(nullValue)));
    Optional.ofNullable(schemaVersion())
        .ifPresent(version -> details.put("schemaVersion", HexFormat.of().formatHex(version)));
    byte[] key = key();
    return new QuarantinedMessage.Attributes(
        key == null ? null : new String(key, UTF_8), properties, details);
  }

  /**
   * Returns a cursor at a quarantined message. One of version 1 has only its payload and position.
   */
  public static MessageCursor of(QuarantinedMessage stored) {
    MessageMetadata metadata =
        new MessageMetadata()
            .setPublishTime(requireNonNull(stored.publishTime()))
            .setEventTime(Long.parseLong(requireNonNullElse(stored.detail("eventTime"), "0")))
            .setPartitionKeyB64Encoded(Boolean.parseBoolean(stored.detail("keyIsBase64")))
            .setNullValue(
                stored.payload().length == 0 && Boolean.parseBoolean(stored.detail("tombstone")));
    Optional.ofNullable(stored.attributes().key()).ifPresent(metadata::setPartitionKey);
    Optional.ofNullable(stored.detail("schemaVersion"))
        .map(HexFormat.of()::parseHex)
        .ifPresent(metadata::setSchemaVersion);
    stored
        .attributes()
        .properties()
        .forEach((key, value) -> metadata.addProperty().setKey(key).setValue(value));
    long[] at =
        Stream.of(requireNonNull(stored.position()).split(":", -1))
            .mapToLong(Long::parseLong)
            .toArray();
    int partitionIndex = TopicName.getPartitionIndex(stored.origin());
    MessageCursor cursor =
        new MessageCursor(
            stored.origin(),
            partitionIndex,
            new Entry(new Position(at[0], at[1], Position.WHOLE_ENTRY), metadata, stored.payload()),
            null);
    cursor.next();
    cursor.storedId =
        Optional.ofNullable(stored.detail("id"))
            .map(HexFormat.of()::parseHex)
            .orElse(
                at.length > 2
                    ? new BatchMessageIdImpl(at[0], at[1], partitionIndex, (int) at[2])
                        .toByteArray()
                    : null);
    return cursor;
  }
}

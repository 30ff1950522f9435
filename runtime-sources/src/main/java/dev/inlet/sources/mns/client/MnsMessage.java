package dev.inlet.sources.mns.client;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.inlet.sources.reader.QuarantinedMessage;
import dev.inlet.sources.spi.Message;
import java.util.Map;

/**
 * One delivery of a message.
 *
 * @param id the same in every delivery
 * @param body the text on the wire
 * @param receipt what deletes it; a peeked message has none that works
 */
public record MnsMessage(
    String id,
    String body,
    long enqueueTime,
    int dequeueCount,
    Map<String, String> userProperties,
    Receipt receipt)
    implements Message {
  private static final String DEQUEUE_COUNT = "dequeueCount";

  /** A receipt handle, and when it expires by the local clock. */
  public record Receipt(String handle, long expiresAt) {
    public static final Receipt NONE = new Receipt("", 0);
  }

  @Override
  public long publishTime() {
    return enqueueTime;
  }

  @Override
  public String positionText() {
    return id;
  }

  @Override
  public byte[] copyOfPayload() {
    return body.getBytes(UTF_8);
  }

  @Override
  public QuarantinedMessage.Attributes attributes() {
    return new QuarantinedMessage.Attributes(
        null, userProperties, Map.of(DEQUEUE_COUNT, String.valueOf(dequeueCount)));
  }

  public static MnsMessage of(QuarantinedMessage stored) {
    return new MnsMessage(
        requireNonNull(stored.position()),
        new String(stored.payload(), UTF_8),
        requireNonNull(stored.publishTime()),
        Integer.parseInt(requireNonNullElse(stored.detail(DEQUEUE_COUNT), "1")),
        stored.attributes().properties(),
        Receipt.NONE);
  }
}

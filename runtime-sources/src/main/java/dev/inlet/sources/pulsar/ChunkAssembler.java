package dev.inlet.sources.pulsar;

import dev.inlet.errors.Causes;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.apache.pulsar.common.api.proto.MessageMetadata;
import org.apache.pulsar.common.compression.CompressionCodecProvider;
import org.apache.pulsar.shade.io.netty.buffer.ByteBuf;
import org.apache.pulsar.shade.io.netty.buffer.Unpooled;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Joins the chunks of large messages, which several producers may interleave in one partition. */
final class ChunkAssembler {
  private static final Logger LOG = LoggerFactory.getLogger(ChunkAssembler.class);

  /** A producer that has not finished a message this long after starting it has died. */
  private static final long ABANDONED_MILLIS = Duration.ofMinutes(10).toMillis();

  /** The largest message that is read, before and after decompression. */
  static final int MAX_MESSAGE_BYTES = 64 << 20;

  /** A whole message, as one entry at the place of its last chunk. */
  record Joined(Entry entry, Position firstChunk) {}

  private final Map<String, List<Entry>> incomplete = new LinkedHashMap<>();

  /**
   * Takes a chunk, and returns its message if that is now whole.
   *
   * @throws IOException if the message is too large or damaged; its other chunks are then ignored
   */
  @Nullable Joined add(Entry chunk) throws IOException {
    MessageMetadata metadata = chunk.metadata();
    String message = metadata.getUuid();
    if (metadata.getChunkId() == 0) {
      // A producer that reconnects starts its message again.
      incomplete.remove(message);
      checkSize(Math.max(metadata.getTotalChunkMsgSize(), metadata.getUncompressedSize()));
      incomplete.put(message, new ArrayList<>());
    }
    List<Entry> chunks = incomplete.get(message);
    if (chunks == null || metadata.getChunkId() != chunks.size()) {
      // A resent chunk, or the tail of a message that began before the start point.
      return null;
    }
    chunks.add(chunk);
    long missing =
        chunks.get(0).metadata().getTotalChunkMsgSize()
            - chunks.stream().mapToLong(part -> part.data().length).sum();
    if (missing < 0 || (missing > 0 && chunks.size() >= metadata.getNumChunksFromMsg())) {
      incomplete.remove(message);
      throw new IOException("its chunks do not add up to the size that it announced");
    }
    if (chunks.size() < metadata.getNumChunksFromMsg()) {
      return null;
    }
    incomplete.remove(message);
    return new Joined(
        new Entry(chunk.position(), metadata, join(chunks)), chunks.get(0).position());
  }

  /**
   * Returns the first chunk of the oldest message that may still be completed after {@code now}.
   */
  @Nullable Position oldestOpen(Entry now) {
    for (Iterator<List<Entry>> open = incomplete.values().iterator(); open.hasNext(); ) {
      Entry first = open.next().get(0);
      if (now.metadata().getPublishTime() - first.metadata().getPublishTime() < ABANDONED_MILLIS) {
        return first.position();
      }
      LOG.warn("The chunked message that begins at {} was never completed", first.position());
      open.remove();
    }
    return null;
  }

  static void checkSize(int bytes) throws IOException {
    if (bytes > MAX_MESSAGE_BYTES) {
      throw new IOException(
          String.format(
              Locale.ROOT,
              "it has %,d bytes, and the limit is %d MiB",
              bytes,
              MAX_MESSAGE_BYTES >> 20));
    }
  }

  private static byte[] join(List<Entry> chunks) throws IOException {
    MessageMetadata metadata = chunks.get(0).metadata();
    ByteBuffer whole = ByteBuffer.allocate(metadata.getTotalChunkMsgSize());
    chunks.forEach(chunk -> whole.put(chunk.data()));
    try {
      ByteBuf plain =
          CompressionCodecProvider.getCompressionCodec(metadata.getCompression())
              .decode(Unpooled.wrappedBuffer(whole.array()), metadata.getUncompressedSize());
      byte[] data = new byte[plain.readableBytes()];
      plain.readBytes(data).release();
      return data;
    } catch (IOException | RuntimeException e) {
      // Some codecs report damage with unchecked exceptions.
      throw new IOException(
          "it can't be decompressed as "
              + metadata.getCompression()
              + ": "
              + Causes.rootMessage(e));
    }
  }
}

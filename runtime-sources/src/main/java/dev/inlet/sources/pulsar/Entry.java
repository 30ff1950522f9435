package dev.inlet.sources.pulsar;

import org.apache.pulsar.common.api.proto.MessageMetadata;

/** One stored entry, decompressed but not split: the unit that passes from thread to thread. */
final class Entry {
  private final Position position;
  private final MessageMetadata metadata;
  private final byte[] data;
  private final long fetchedAt = System.currentTimeMillis();

  Entry(Position position, MessageMetadata metadata, byte[] data) {
    this.position = position;
    this.metadata = metadata;
    this.data = data;
  }

  Position position() {
    return position;
  }

  MessageMetadata metadata() {
    return metadata;
  }

  byte[] data() {
    return data;
  }

  long fetchedAt() {
    return fetchedAt;
  }

  int messageCount() {
    return metadata.getNumMessagesInBatch();
  }

  boolean isBatch() {
    return metadata.hasNumMessagesInBatch();
  }

  boolean isChunk() {
    return metadata.hasNumChunksFromMsg() && metadata.getNumChunksFromMsg() > 1;
  }

  String producer() {
    return metadata.getProducerName();
  }

  long firstSequence() {
    return metadata.getSequenceId();
  }

  long lastSequence() {
    return Math.max(metadata.getSequenceId() + messageCount() - 1, metadata.getHighestSequenceId());
  }
}

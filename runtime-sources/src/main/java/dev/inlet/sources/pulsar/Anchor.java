package dev.inlet.sources.pulsar;

import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.io.Serializable;

/**
 * The entry at which reading resumes. Pulsar skips trimmed messages without a word, so finding this
 * entry again is the proof that nothing after it was lost.
 *
 * @param position the entry, or the beginning if there is nothing to find again
 * @param producer the one producer seen in the partition, or empty if there were several or none
 * @param sequence that producer's sequence number at the end of the entry
 */
record Anchor(Position position, String producer, long sequence) implements Serializable {
  static final Anchor NONE = at(Position.BEGINNING);

  static Anchor at(Position position) {
    return new Anchor(position.withIndex(Position.WHOLE_ENTRY), "", -1);
  }

  static Anchor read(DataInput in) throws IOException {
    return new Anchor(Position.read(in), in.readUTF(), in.readLong());
  }

  void write(DataOutput out) throws IOException {
    position.write(out);
    out.writeUTF(producer);
    out.writeLong(sequence);
  }

  /** Returns the anchor for the entry that follows this one's. */
  Anchor movedTo(Entry entry) {
    boolean alone = sequence < 0 || producer.equals(entry.producer());
    return new Anchor(entry.position(), alone ? entry.producer() : "", entry.lastSequence());
  }

  /** Whether a read from here that begins with {@code first} has missed nothing. */
  boolean isContinuedBy(Entry first) {
    return position.equals(Position.BEGINNING)
        || position.inSameEntry(first.position())
        || (producer.equals(first.producer()) && first.firstSequence() == sequence + 1);
  }
}

package dev.inlet.sources.pulsar;

import dev.inlet.sources.StateSerializer;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.io.Serializable;
import org.apache.flink.api.connector.source.SourceSplit;

/**
 * One partition, and how far it has been read.
 *
 * @param partition its full name
 * @param last every message up to here is done with
 * @param anchor where to resume; before {@code last} while a chunked message is incomplete
 * @param notBefore messages published before this time are skipped
 */
record PartitionSplit(String partition, Position last, Anchor anchor, long notBefore)
    implements SourceSplit, Serializable {
  static final StateSerializer<PartitionSplit> SERIALIZER =
      new StateSerializer<>(1, PartitionSplit::write, (version, in) -> read(in));

  static PartitionSplit fromBeginning(String partition) {
    return after(partition, Position.BEGINNING);
  }

  static PartitionSplit after(String partition, Position last) {
    return new PartitionSplit(partition, last, Anchor.at(last), 0);
  }

  static PartitionSplit read(DataInput in) throws IOException {
    return new PartitionSplit(in.readUTF(), Position.read(in), Anchor.read(in), in.readLong());
  }

  void write(DataOutput out) throws IOException {
    out.writeUTF(partition);
    last.write(out);
    anchor.write(out);
    out.writeLong(notBefore);
  }

  @Override
  public String splitId() {
    return partition;
  }
}

package dev.inlet.sources.spi;

import dev.inlet.sources.reader.QuarantinedMessage;
import java.io.IOException;
import java.util.List;
import org.apache.flink.table.data.RowData;

/** A message as its source received it. It need be valid only while it is being emitted. */
public interface Message {
  /** Turns one kind of message into rows. One instance serves one thread. */
  interface Decoder<M extends Message> {
    /** Adds the message's rows, or throws if it is a bad message. */
    void decode(M message, List<RowData> rows) throws IOException;
  }

  /** Returns when the source received it, in epoch milliseconds. */
  long publishTime();

  /** Returns its offset or id. Called only for a bad message. */
  String positionText();

  /** Returns its bytes, for the quarantine. Called only for a bad message. */
  byte[] copyOfPayload();

  /** Returns its key and the like, for the quarantine. Called only for a bad message. */
  default QuarantinedMessage.Attributes attributes() {
    return QuarantinedMessage.Attributes.NONE;
  }
}

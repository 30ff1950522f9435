package dev.inlet.sources.mns;

import dev.inlet.errors.Causes;
import dev.inlet.errors.ErrorCode;
import dev.inlet.errors.InletException;
import dev.inlet.sources.payload.PayloadDecoder;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.apache.flink.api.connector.source.SourceReaderContext;
import org.apache.flink.runtime.execution.SuppressRestartsException;
import org.apache.flink.table.data.GenericRowData;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.data.utils.JoinedRowData;

/** Makes the rows of a message. */
final class MnsRows {
  private final String queue;
  private final BodyEncoding encoding;
  private final boolean json;
  private final boolean oss;
  private final List<MnsMetadata> metadata;
  private final PayloadDecoder decoder;
  private final MnsMetrics metrics;

  MnsRows(
      MnsSettings settings, MnsPlan.Rows shape, SourceReaderContext context, MnsMetrics metrics) {
    this.metrics = metrics;
    queue = settings.queueName();
    encoding = settings.bodyEncoding();
    json = settings.format().endsWith("json");
    oss = settings.messageType() == MnsSettings.MessageType.OSS;
    metadata = shape.metadata();
    decoder = shape.decoder().open(context);
  }

  List<RowData> of(MnsMessage message) {
    List<RowData> rows = new ArrayList<>(1);
    try {
      byte[] body = encoding.decode(message.body(), json);
      for (byte[] payload : oss ? OssEvents.split(body) : List.of(body)) {
        decoder.decode(payload, 0, payload.length, rows);
      }
    } catch (IOException e) {
      metrics.undecodable().inc();
      throw new SuppressRestartsException(
          new InletException(
              ErrorCode.BAD_MESSAGE,
              "The message "
                  + message.id()
                  + " of the queue "
                  + queue
                  + " can't be read: "
                  + Causes.rootMessage(e),
              "It is still in the queue. Check schema, format and body_encoding.",
              e));
    }
    if (!metadata.isEmpty()) {
      RowData extra =
          GenericRowData.of(metadata.stream().map(column -> column.of(message)).toArray());
      rows.replaceAll(row -> new JoinedRowData(row.getRowKind(), row, extra));
    }
    return rows;
  }
}

package dev.inlet.sources.spi;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.inlet.errors.Causes;
import dev.inlet.errors.ErrorCode;
import dev.inlet.errors.InletException;
import dev.inlet.sources.reader.QuarantinedMessage;
import dev.inlet.sources.reader.QueryGuard;
import dev.inlet.sources.reader.WatermarkTracker;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.apache.flink.api.common.eventtime.TimestampAssigner;
import org.apache.flink.table.data.RowData;

/**
 * Takes one partition's messages during a poll: decodes them, tracks their event times, and applies
 * {@code on_error}.
 */
public final class PartitionOutput {
  /** What {@link #emit(Message, Message.Decoder)} returns for a bad message. */
  public static final int REJECTED = -1;

  private final ReaderContext reader;
  private final String name;
  private final WatermarkTracker.PartitionWatermark partitionWatermark;
  private final List<RowData> rows = new ArrayList<>();

  PartitionOutput(
      ReaderContext reader, String name, WatermarkTracker.PartitionWatermark partitionWatermark) {
    this.reader = reader;
    this.name = name;
    this.partitionWatermark = partitionWatermark;
  }

  /** Emits all of a message's rows or none, and returns how many. */
  @SuppressWarnings("CanIgnoreReturnValueSuggester")
  public <M extends Message> int emit(M message, Message.Decoder<M> decoder) {
    reader.messages++;
    rows.clear();
    try {
      decoder.decode(message, rows);
      reader.badMessages.emit(
          rows, partitionWatermark, message.publishTime(), requireNonNull(reader.output));
      return rows.size();
    } catch (IOException e) {
      reject(message, e);
      return REJECTED;
    } catch (RuntimeException e) {
      throw QueryGuard.isValueError(e) ? failedOn(message, e) : e;
    }
  }

  /**
   * Emits a row that needs no decoding, and has no publish time. It is for a source that has no
   * {@code on_error}.
   */
  public void emit(RowData row) {
    reader.messages++;
    partitionWatermark.emit(row, TimestampAssigner.NO_TIMESTAMP, requireNonNull(reader.output));
  }

  /** Treats bytes that could not even be split into messages as one bad message. */
  public void reject(String position, byte[] payload, IOException fault) {
    reject(
        new QuarantinedMessage(payload, name, position, null, QuarantinedMessage.Attributes.NONE),
        fault);
  }

  /** Applies {@code on_error} to a message that the source could not decode. */
  public void reject(Message message, IOException fault) {
    long time = message.publishTime();
    reject(
        new QuarantinedMessage(
            message.copyOfPayload(),
            name,
            message.positionText(),
            time < 0 ? null : time,
            message.attributes()),
        fault);
  }

  void reject(QuarantinedMessage message, IOException fault) {
    reader.markProgress();
    reader.badMessages.handle(
        requireNonNullElse(reader.replaying, message), fault, requireNonNull(reader.output));
  }

  private InletException failedOn(Message message, RuntimeException failure) {
    Optional<InletException> own = InletException.findIn(failure);
    return new InletException(
        own.map(InletException::code).orElse(ErrorCode.JOB_FAILED),
        "The query failed on the message "
            + message.positionText()
            + " of "
            + name
            + ": "
            + own.map(InletException::problem).orElseGet(() -> Causes.rootMessage(failure)),
        own.map(error -> error.remedy() + " ").orElse("")
            + (reader.badMessages.hasQuarantine()
                ? "A message can be quarantined only before a join or an aggregate."
                : "In a streaming table, on_error => 'quarantine' sets such messages aside."),
        failure);
  }
}

package dev.inlet.sources.files.source;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.inlet.sources.files.common.BadRecordException;
import dev.inlet.sources.files.common.PartitionFolders;
import dev.inlet.sources.files.listing.ListedFile;
import dev.inlet.sources.files.text.FileRowReader;
import dev.inlet.sources.json.ToJson;
import dev.inlet.sources.option.SourceOptions;
import dev.inlet.sources.payload.value.BadValueException;
import dev.inlet.sources.payload.value.KeyMatchListener;
import dev.inlet.sources.reader.BadMessages;
import dev.inlet.sources.reader.QuarantinedMessage;
import dev.inlet.sources.spi.Message;
import dev.inlet.sources.spi.PartitionOutput;
import dev.inlet.sources.status.StatusReporter;
import java.io.Closeable;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Locale;
import java.util.Map;
import java.util.function.Supplier;
import java.util.function.ToLongFunction;
import org.apache.flink.api.common.eventtime.TimestampAssigner;
import org.apache.flink.core.fs.CloseableRegistry;
import org.apache.flink.table.data.GenericRowData;
import org.apache.flink.table.data.RowData;
import org.jspecify.annotations.Nullable;

/** One file that is being read. It resumes by passing over as many records as were read before. */
final class OpenFile implements Closeable, KeyMatchListener, Message {
  private final FilesHandle handle;
  private final ListedFile file;
  private final String path;
  private final KeyMatchListener matches;
  private final StatusReporter.CountedNotice corrupt;
  private final boolean permissive;
  private final boolean goesOn;
  private final CloseableRegistry resources = new CloseableRegistry();
  private long resumeAt;
  private byte @Nullable [] storedText;
  private @Nullable BadRecordException bad;
  private @Nullable FileRowReader rows;
  private @Nullable RowAssembler assembler;
  private long records;
  private @Nullable RowData current;

  OpenFile(
      FilesHandle handle,
      FileSplit split,
      KeyMatchListener matches,
      StatusReporter.CountedNotice corrupt) {
    this.handle = handle;
    this.matches = matches;
    this.corrupt = corrupt;
    file = split.file();
    path = handle.folder() + "/" + file.path();
    resumeAt = split.records();
    permissive = handle.options().get(FilesOptions.PERMISSIVE);
    goesOn = !BadMessages.fails(handle.options());
  }

  FileSplit split() {
    return new FileSplit(file, Math.max(records, resumeAt));
  }

  private FileRowReader open() throws IOException {
    SourceOptions options = handle.options();
    PartitionFolders folders =
        new PartitionFolders(
            options.get(FilesOptions.GENERIC) ? path : file.path(),
            options.get(FilesOptions.NULL_FOLDER));
    assembler = new RowAssembler(handle, path, file, folders, matches);
    PartitionFolders ofRecords =
        options.has(FilesOptions.PARTITION_COLUMNS) ? PartitionFolders.NONE : folders;
    return storedText != null
        ? handle.format().openRecord(path, storedText, ofRecords, this)
        : handle
            .format()
            .open(
                path,
                file,
                handle.shape().produced().getFieldNames(),
                ofRecords,
                goesOn,
                this,
                resources);
  }

  /** Reads one record, and returns whether there was one. */
  boolean emitNext(PartitionOutput output) {
    RowData read;
    try {
      if (rows == null) {
        rows = open();
      }
      bad = null;
      read = rows.next();
    } catch (BadRecordException e) {
      bad = e;
      if (records >= resumeAt) {
        handle(e, output);
      }
      records++;
      return true;
    } catch (IOException | RuntimeException e) {
      throw handle.format().failure(path, e);
    }
    if (read instanceof GenericRowData row) {
      if (records >= resumeAt && !isPending(read)) {
        emit(requireNonNull(assembler).of(row), output);
      }
      records++;
    }
    return read != null;
  }

  @SuppressWarnings("ReferenceEquality") // A row of no columns is equal to it.
  private static boolean isPending(RowData row) {
    return row == FileRowReader.PENDING;
  }

  private void handle(BadRecordException record, PartitionOutput output) {
    String place = positionText();
    RowData row = permissive ? requireNonNull(assembler).ofCorrupt(record) : null;
    if (row != null) {
      corrupt.add(
          () ->
              "One is at "
                  + place
                  + ": "
                  + record.getMessage()
                  + " on_error => 'fail', 'skip' or 'quarantine' keeps them out.");
      emit(row, output);
    } else if (goesOn) {
      output.reject(this, record);
    } else {
      throw record.asFailure(
          path, " on_error => 'quarantine' or 'skip' goes on without such records.");
    }
  }

  private void emit(RowData row, PartitionOutput output) {
    current = row;
    output.emit(this, (self, decoded) -> decoded.add(row));
  }

  @Override
  public long publishTime() {
    return TimestampAssigner.NO_TIMESTAMP;
  }

  @Override
  public String positionText() {
    return file.path()
        + ", "
        + (bad != null ? bad.place().toLowerCase(Locale.ROOT) : "record " + (records + 1));
  }

  @Override
  public QuarantinedMessage.Attributes attributes() {
    return new QuarantinedMessage.Attributes(
        null,
        Map.of(),
        Map.of(
            "file",
            file.path(),
            "size",
            String.valueOf(file.size()),
            "modified",
            String.valueOf(file.modified()),
            "record",
            String.valueOf(records),
            "preamble",
            rows == null ? "" : rows.preamble()));
  }

  /** Returns the file that a quarantined record came from, and how many records stood before it. */
  static FileSplit placeOf(QuarantinedMessage stored) {
    ToLongFunction<String> number = name -> Long.parseLong(requireNonNull(stored.detail(name)));
    return new FileSplit(
        new ListedFile(
            requireNonNull(stored.detail("file")),
            number.applyAsLong("size"),
            number.applyAsLong("modified")),
        number.applyAsLong("record"));
  }

  /**
   * Reads a quarantined record from its stored text, unless that holds none or several: a part of
   * it could fail after another has landed.
   */
  boolean emitStored(QuarantinedMessage stored, PartitionOutput output) throws IOException {
    storedText = (stored.detail("preamble") + new String(stored.payload(), UTF_8)).getBytes(UTF_8);
    FileRowReader trial = open();
    return hasNext(trial) && !hasNext(trial) && emitNext(output);
  }

  private static boolean hasNext(FileRowReader reader) throws IOException {
    try {
      return reader.next() != null;
    } catch (BadRecordException e) {
      return true;
    }
  }

  /** Reads on to one record, emits only that, and returns whether there was one. */
  boolean emitRecord(long index, PartitionOutput output) {
    resumeAt = index;
    boolean more = true;
    while (more && records <= index) {
      more = emitNext(output);
    }
    return more;
  }

  /** A record that has no text of its own is shown as JSON. */
  @Override
  public byte[] copyOfPayload() {
    String text = bad != null ? bad.text() : requireNonNull(rows).lastRecord();
    if (text != null) {
      return text.getBytes(UTF_8);
    }
    try {
      return requireNonNull(new ToJson(handle.shape().produced()).eval(current)).toBytes();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public void matched() {}

  @Override
  public void unmatched(Supplier<String> example) {}

  @Override
  public void rescuedField(String field) {
    if (records >= resumeAt) {
      matches.rescuedField(field + " in " + file.path());
    }
  }

  @Override
  public void misfit(BadValueException fault) {
    if (records >= resumeAt) {
      matches.misfit(fault);
    }
  }

  @Override
  public void close() throws IOException {
    resources.close();
  }
}

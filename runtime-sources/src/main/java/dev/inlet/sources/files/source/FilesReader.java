package dev.inlet.sources.files.source;

import dev.inlet.errors.Causes;
import dev.inlet.errors.ErrorCode;
import dev.inlet.errors.InletException;
import dev.inlet.sources.files.common.FileErrors;
import dev.inlet.sources.files.listing.FileStore;
import dev.inlet.sources.files.listing.ListedFile;
import dev.inlet.sources.option.SourceOptions;
import dev.inlet.sources.reader.AssignmentComplete;
import dev.inlet.sources.reader.ReplayFiles;
import dev.inlet.sources.spi.MessageReader;
import dev.inlet.sources.spi.PartitionOutput;
import dev.inlet.sources.spi.ReaderContext;
import dev.inlet.sources.status.StatusReporter;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.net.SocketException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.flink.api.connector.source.SourceEvent;
import org.apache.flink.configuration.ConfigOption;
import org.apache.flink.runtime.execution.SuppressRestartsException;
import org.apache.flink.util.IOUtils;
import org.jspecify.annotations.Nullable;

/** Reads the files that one subtask is given, and asks for more when it has none. */
final class FilesReader implements MessageReader<FileSplit, List<FileSplit>> {
  private static final int RECORDS_PER_POLL = 1000;

  private final FilesHandle handle;
  private final SourceOptions options;
  private final ReaderContext context;
  private final PartitionOutput output;
  private final StatusReporter.CountedNotice corrupt;
  private final Deque<FileSplit> waiting = new ArrayDeque<>();
  private @Nullable OpenFile current;
  private @Nullable OpenFile replayed;
  private boolean requested;
  private boolean drained;

  FilesReader(FilesHandle handle, ReaderContext context) {
    this.handle = handle;
    this.context = context;
    options = handle.options();
    output = context.addPartition(handle.displayName(), () -> !drained);
    corrupt =
        context.counting("Malformed records of " + handle.displayName() + ", read with NULLs");
  }

  @Override
  public void addSplits(List<FileSplit> splits) {
    waiting.addAll(splits);
    requested = false;
    drained = false;
  }

  @Override
  public void handleEvent(SourceEvent event) {
    if (event instanceof FileEnumerator.Notice notice) {
      context.warn(notice.text());
    }
    drained |= event instanceof AssignmentComplete;
  }

  @Override
  public boolean poll() throws IOException {
    context.setIdle(drained);
    if (current == null && !waiting.isEmpty()) {
      current = open(waiting.remove());
    }
    if (current != null && !read(current)) {
      current.close();
      current = null;
    }
    if (current != null || !waiting.isEmpty()) {
      return true;
    }
    if (!requested) {
      requested = true;
      context.flink().sendSplitRequest();
    }
    return false;
  }

  /** Returns whether the file has more. */
  private boolean read(OpenFile file) {
    try {
      for (int i = 0; i < RECORDS_PER_POLL; i++) {
        if (!file.emitNext(output)) {
          return false;
        }
      }
      return true;
    } catch (RuntimeException e) {
      InletException error =
          InletException.findIn(e)
              .filter(
                  each ->
                      each.code() == ErrorCode.BAD_FILE || each.code() == ErrorCode.LIMIT_EXCEEDED)
              .orElseThrow(() -> e);
      // A lost connection looks like damage, and must not cost a file.
      boolean mayPass =
          !FileStore.isLocal(handle.folder() + "/")
              && Causes.of(e).stream()
                  .anyMatch(
                      cause ->
                          cause instanceof SocketException
                              || cause instanceof InterruptedIOException
                              || cause.getClass().getName().matches(".*(amazon|s3a|\\.http\\.).*"));
      if (options.get(FilesOptions.IGNORE_CORRUPT) && !mayPass) {
        context.warn(
            "Warning: the rest of a file is passed over, since ignoreCorruptFiles is true. "
                + error.problem());
        return false;
      }
      InletException worded =
          options.get(FilesOptions.GENERIC) ? error : OptionNames.inArguments(error);
      throw e instanceof SuppressRestartsException ? new SuppressRestartsException(worded) : worded;
    }
  }

  /** Returns null for a file that is not to be read after all. */
  private @Nullable OpenFile open(FileSplit split) throws IOException {
    ListedFile listed = split.file();
    String path = handle.folder() + "/" + listed.path();
    FileStore.Entry now = FileStore.of(path).find(path).orElse(null);
    if (now == null) {
      return passOver(path, "it was deleted before it was read whole", FilesOptions.IGNORE_MISSING);
    }
    // An object store lists milliseconds, but tells only seconds of one file.
    long precision = FileStore.isLocal(path) ? 1 : 1000;
    if (now.size() == listed.size()
        && now.modified() / precision == listed.modified() / precision) {
      return new OpenFile(handle, split, context.matches(), corrupt);
    }
    if (options.get(FilesOptions.ALLOW_OVERWRITES) && !handle.isBounded()) {
      // The next listing finds its new version.
      return null;
    }
    return split.records() > 0
        ? passOver(
            path,
            "it has changed since its first " + split.records() + " records were loaded",
            FilesOptions.IGNORE_CORRUPT)
        : new OpenFile(
            handle,
            new FileSplit(new ListedFile(listed.path(), now.size(), now.modified()), 0),
            context.matches(),
            corrupt);
  }

  private @Nullable OpenFile passOver(String path, String why, ConfigOption<Boolean> permission) {
    if (!options.get(permission)) {
      throw FileErrors.badFile(
          path,
          why + ".",
          options.get(FilesOptions.GENERIC)
              ? "Put it back as it was, or refresh with FULL FORCE."
              : "Put it back as it was, or go on without the rest of it with "
                  + permission.key()
                  + " => true.");
    }
    context.warn("Warning: " + path + " is passed over: " + why + ".");
    return null;
  }

  /** JSON and CSV are read from the quarantine, and other formats from their file. */
  @Override
  public boolean replay(ReplayFiles.Item stored, PartitionOutput into) throws IOException {
    FileSplit place = OpenFile.placeOf(stored.message());
    ListedFile file = place.file();
    try {
      if (handle.format().hasTextRecords()) {
        try (OpenFile text =
            new OpenFile(handle, new FileSplit(file, 0), context.matches(), corrupt)) {
          return text.emitStored(stored.message(), into);
        }
      }
      if (replayed == null
          || !replayed.split().file().equals(file)
          || replayed.split().records() > place.records()) {
        IOUtils.closeQuietly(replayed);
        // Only a file that has been begun is checked for changes.
        replayed = open(new FileSplit(file, 1));
      }
      return replayed != null && replayed.emitRecord(place.records(), into);
    } catch (RuntimeException e) {
      context.warn(
          InletException.findIn(e)
              .filter(own -> own.code() == ErrorCode.BAD_FILE)
              .orElseThrow(() -> e)
              .problem());
      return false;
    }
  }

  @Override
  public boolean caughtUp() {
    return drained && handle.listsOnce();
  }

  /** Files are not in the order of their event times. */
  @Override
  public boolean holdsWatermark() {
    return !drained;
  }

  @Override
  public Snapshot<FileSplit, List<FileSplit>> snapshot() {
    return new Snapshot<>(
        Stream.concat(Stream.ofNullable(current).map(OpenFile::split), waiting.stream()).toList(),
        List.of());
  }

  @Override
  public Map<String, String> acknowledge(List<List<FileSplit>> committed) {
    return Map.of();
  }

  @Override
  public void close() throws IOException {
    IOUtils.closeQuietly(replayed);
    if (current != null) {
      current.close();
    }
  }
}

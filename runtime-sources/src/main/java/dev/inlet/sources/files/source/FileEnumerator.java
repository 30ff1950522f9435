package dev.inlet.sources.files.source;

import dev.inlet.errors.ErrorCode;
import dev.inlet.errors.InletException;
import dev.inlet.sources.files.listing.FileSelection;
import dev.inlet.sources.files.listing.FileStore;
import dev.inlet.sources.files.listing.ListedFile;
import dev.inlet.sources.option.SourceOptions;
import dev.inlet.sources.reader.AssignmentComplete;
import dev.inlet.sources.reader.CheckpointRequest;
import dev.inlet.sources.reader.StateSerializer;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import org.apache.flink.api.common.time.Deadline;
import org.apache.flink.api.connector.source.SourceEvent;
import org.apache.flink.api.connector.source.SplitEnumerator;
import org.apache.flink.api.connector.source.SplitEnumeratorContext;
import org.apache.flink.api.connector.source.SplitsAssignment;
import org.apache.flink.configuration.MemorySize;
import org.apache.flink.runtime.execution.SuppressRestartsException;
import org.jspecify.annotations.Nullable;

/**
 * Lists the files, and hands the new ones to the readers that ask. A file that no reader has yet is
 * in no checkpoint: the next listing finds it again.
 */
final class FileEnumerator implements SplitEnumerator<FileSplit, FileEnumerator.State> {
  /**
   * @param started whether there has been a first listing
   * @param returned the files that a failed reader gave back
   */
  record State(boolean started, FileLog.State log, List<FileSplit> returned) {
    static final State NEW = new State(false, FileLog.State.EMPTY, List.of());
    static final StateSerializer<State> SERIALIZER =
        new StateSerializer<>(
            1,
            (state, out) -> {
              out.writeBoolean(state.started);
              state.log.write(out);
              StateSerializer.writeList(state.returned, FileSplit::write, out);
            },
            (version, in) ->
                new State(
                    in.readBoolean(),
                    FileLog.State.read(version, in),
                    StateSerializer.readList(FileSplit::read, version, in)));
  }

  /** A warning for the user, which only a reader can pass on. */
  record Notice(String text) implements SourceEvent {}

  private record Found(UUID id, ListedFile file) {}

  private record Listing(List<Found> files, @Nullable Map<UUID, Long> restored) {}

  private static final Duration TICK = Duration.ofMillis(250);
  private static final Duration LISTING_TIMEOUT = Duration.ofMinutes(2);
  private static final int MAX_FILES_PER_ASSIGNMENT = 64;
  private static final long MAX_BYTES_PER_ASSIGNMENT = 4 << 20;

  /** Listing takes at most about a tenth of the time. */
  private static final int PAUSE_PER_LISTING_TIME = 10;

  private final FilesHandle handle;
  private final SourceOptions options;
  private final SplitEnumeratorContext<FileSplit> context;
  private final State restored;
  private final FileLog log;
  private final long maxFiles;
  private final long maxBytes;
  private final Deque<FileSplit> returned;
  private final Deque<Found> pending = new ArrayDeque<>();
  private final Set<Integer> waiting = new LinkedHashSet<>();
  private final Set<Integer> toldComplete = new HashSet<>();
  private @Nullable Notice notice;
  private long changedFiles;
  private boolean started;
  private boolean listed;
  private long filesSinceCheckpoint;
  private long bytesSinceCheckpoint;
  private boolean checkpointRequested;

  // Of the listing thread.
  private @Nullable Deadline nextListing;
  private Deadline giveUp = Deadline.fromNow(LISTING_TIMEOUT);

  FileEnumerator(FilesHandle handle, SplitEnumeratorContext<FileSplit> context, State restored) {
    this.handle = handle;
    this.context = context;
    this.restored = restored;
    options = handle.options();
    log = new FileLog(handle.stateFiles(), restored.log());
    returned = new ArrayDeque<>(restored.returned());
    started = restored.started();
    boolean commits = handle.stateFiles() != null;
    maxFiles = commits ? options.get(FilesOptions.MAX_FILES) : Long.MAX_VALUE;
    maxBytes =
        options
            .find(FilesOptions.MAX_BYTES)
            .filter(max -> commits)
            .map(MemorySize::getBytes)
            .orElse(Long.MAX_VALUE);
  }

  @Override
  public void start() {
    context.callAsync(this::listIfDue, this::onTick, 0, TICK.toMillis());
  }

  private Optional<Listing> listIfDue() {
    boolean first = nextListing == null;
    if (nextListing != null && (handle.listsOnce() || nextListing.hasTimeLeft())) {
      return Optional.empty();
    }
    long began = System.nanoTime();
    Duration interval =
        options
            .find(FilesOptions.POLL_INTERVAL)
            .orElse(
                Duration.ofSeconds(
                    FileStore.isLocal(options.get(FilesOptions.ABSOLUTE_PATH)) ? 1 : 10));
    nextListing = Deadline.fromNow(interval);
    List<Found> files;
    try {
      FileSelection selection = FilesOptions.selection(options);
      // The readers must agree on what the paths are relative to.
      files =
          selection.folder().equals(handle.folder())
              ? FilesOptions.list(options, selection).stream()
                  .map(file -> new Found(file.id(), file))
                  .toList()
              : List.of();
    } catch (InletException e) {
      if (first || e.code() != ErrorCode.SOURCE_UNREACHABLE || giveUp.isOverdue()) {
        throw e;
      }
      return Optional.empty();
    }
    giveUp = Deadline.fromNow(LISTING_TIMEOUT);
    nextListing =
        Deadline.fromNow(
            Collections.max(
                List.of(
                    interval,
                    Duration.ofNanos(System.nanoTime() - began)
                        .multipliedBy(PAUSE_PER_LISTING_TIME))));
    return Optional.of(
        new Listing(files, first ? FileLog.load(handle.stateFiles(), restored.log()) : null));
  }

  private void onTick(Optional<Listing> listing, @Nullable Throwable failure) {
    if (failure != null) {
      throw new SuppressRestartsException(failure);
    }
    listing.ifPresent(this::onListed);
    // Flink refuses a checkpoint until all tasks run, so it is asked again.
    checkpointRequested = false;
    assign();
  }

  private void onListed(Listing listing) {
    if (listing.restored() != null) {
      log.restore(listing.restored());
    }
    long existingUntil = started ? Long.MIN_VALUE : handle.existingUntil();
    boolean overwrites = options.get(FilesOptions.ALLOW_OVERWRITES);
    List<String> changed = new ArrayList<>();
    pending.clear();
    for (Found found : listing.files()) {
      Long version = log.versionOf(found.id());
      if (version == null && found.file().modified() <= existingUntil) {
        log.add(found.id(), found.file().version());
      } else if (version == null || (overwrites && version != found.file().version())) {
        pending.add(found);
      } else if (version != found.file().version()) {
        changed.add(found.file().path());
      }
    }
    if (changed.size() > changedFiles) {
      notice =
          new Notice(
              "Warning: files of "
                  + handle.displayName()
                  + " that have changed since they were found, and are not read again: "
                  + changed.size()
                  + ". One is "
                  + changed.get(changed.size() - 1)
                  + ". Write a file under a name that begins with . or _, and rename it when it is"
                  + " whole.");
    }
    changedFiles = changed.size();
    started = true;
    listed = true;
  }

  private void assign() {
    waiting.retainAll(context.registeredReaders().keySet());
    if (!listed || waiting.isEmpty()) {
      return;
    }
    if (notice != null) {
      context.sendEventToSourceReader(waiting.iterator().next(), notice);
      notice = null;
    }
    for (int reader : List.copyOf(waiting)) {
      List<FileSplit> splits = take();
      if (!splits.isEmpty()) {
        waiting.remove(reader);
        toldComplete.remove(reader);
        context.assignSplits(new SplitsAssignment<>(Map.of(reader, splits)));
      } else if (pending.isEmpty() && toldComplete.add(reader)) {
        context.sendEventToSourceReader(reader, new AssignmentComplete());
      }
    }
    if (!pending.isEmpty()
        && waiting.size() == context.currentParallelism()
        && !checkpointRequested) {
      checkpointRequested = true;
      new CheckpointRequest(false).grant(context);
    }
  }

  /** Small files go several at a time, since a request costs more than reading one. */
  private List<FileSplit> take() {
    List<FileSplit> splits = new ArrayList<>(returned);
    returned.clear();
    int most =
        Math.min(MAX_FILES_PER_ASSIGNMENT, 1 + pending.size() / (4 * context.currentParallelism()));
    for (long bytes = 0;
        splits.size() < most
            && bytes < MAX_BYTES_PER_ASSIGNMENT
            && !pending.isEmpty()
            && filesSinceCheckpoint < maxFiles
            && bytesSinceCheckpoint < maxBytes; ) {
      Found found = pending.remove();
      log.add(found.id(), found.file().version());
      splits.add(new FileSplit(found.file(), 0));
      bytes += found.file().size();
      bytesSinceCheckpoint += found.file().size();
      filesSinceCheckpoint++;
    }
    return splits;
  }

  @Override
  public void handleSplitRequest(int subtask, @Nullable String host) {
    waiting.add(subtask);
    assign();
  }

  @Override
  public void handleSourceEvent(int subtask, SourceEvent event) {
    if (event instanceof CheckpointRequest request) {
      request.grant(context);
    }
  }

  @Override
  public void addReader(int subtask) {
    waiting.remove(subtask);
    toldComplete.remove(subtask);
  }

  @Override
  public void addSplitsBack(List<FileSplit> splits, int subtask) {
    waiting.remove(subtask);
    returned.addAll(splits);
  }

  @Override
  public State snapshotState(long checkpointId) {
    filesSinceCheckpoint = 0;
    bytesSinceCheckpoint = 0;
    return new State(started, log.snapshot(checkpointId), List.copyOf(returned));
  }

  @Override
  public void notifyCheckpointComplete(long checkpointId) {
    log.checkpointCompleted(checkpointId);
    checkpointRequested = false;
    assign();
  }

  @Override
  public void close() {}
}

package dev.inlet.refresh.run;

import dev.inlet.catalog.storage.Location;
import dev.inlet.refresh.cluster.Cluster;
import dev.inlet.sources.status.ReaderStatus;
import dev.inlet.sources.status.StatusChannel;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.flink.api.common.time.Deadline;
import org.apache.flink.streaming.api.graph.StreamGraph;

/** Follows what the readers of one job report. */
final class SourceMonitor implements AutoCloseable {
  private record Reader(StatusChannel channel, int subtask) {}

  private static final Duration QUIET_TIME = Duration.ofSeconds(10);

  private final Map<Reader, ReaderStatus> statuses = new LinkedHashMap<>();
  private final List<Reader> noticeOnlyReaders = new ArrayList<>();
  private final Set<String> relayed = new HashSet<>();

  private final Semaphore posts = new Semaphore(0);
  private final Location folder;
  private final boolean inProcess;
  private Deadline quietFrom = Deadline.fromNow(QUIET_TIME);

  /** Readers on a remote cluster report in {@code folder}, which they must be able to reach. */
  SourceMonitor(Location folder, Cluster cluster) {
    this.folder = folder;
    inProcess = cluster.remoteAddress().isEmpty();
  }

  /** Opens the status channel of a source whose readers must catch up before a refresh ends. */
  StatusChannel awaitReaders(StreamGraph graph, int operatorId) {
    return open(graph, operatorId, reader -> statuses.put(reader, ReaderStatus.STARTING));
  }

  /** Opens the status channel of an operator that only posts notices. */
  StatusChannel listenTo(StreamGraph graph, int operatorId) {
    return open(graph, operatorId, noticeOnlyReaders::add);
  }

  private StatusChannel open(StreamGraph graph, int operatorId, Consumer<Reader> readers) {
    String url = folder.resolve("operator-" + operatorId).url();
    StatusChannel channel =
        inProcess ? StatusChannel.inProcess(url, posts::release) : StatusChannel.open(url);
    IntStream.range(0, graph.getStreamNode(operatorId).getParallelism())
        .forEach(subtask -> readers.accept(new Reader(channel, subtask)));
    return channel;
  }

  /** Waits until a reader in this process pushes a status, or at most for {@code timeout}. */
  void awaitPost(Duration timeout) {
    try {
      if (posts.tryAcquire(timeout.toNanos(), TimeUnit.NANOSECONDS)) {
        quietFrom = Deadline.fromNow(QUIET_TIME);
      }
      posts.drainPermits();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new CancellationException("Interrupted while waiting for a job");
    }
  }

  /** Whether readers in this process have had nothing to report for a while. */
  boolean isQuiet() {
    return inProcess && !statuses.isEmpty() && quietFrom.isOverdue();
  }

  /** Passes on the notices that are new. */
  void relayNotices(Consumer<String> listener) {
    statuses.replaceAll((reader, last) -> reader.channel().read(reader.subtask()).orElse(last));
    Stream.concat(
            statuses.values().stream(),
            noticeOnlyReaders.stream()
                .flatMap(reader -> reader.channel().read(reader.subtask()).stream()))
        .flatMap(status -> status.notices().stream())
        .filter(relayed::add)
        .forEach(listener);
  }

  /** Reads the statuses again, and passes on the progress and any new notices. */
  void update(RunRecorder recorder) {
    relayNotices(recorder::notice);
    Collection<ReaderStatus> all = statuses.values();
    recorder.progress(
        all.stream().mapToLong(ReaderStatus::messages).sum(),
        all.stream().mapToLong(ReaderStatus::remaining).sum(),
        all.stream().anyMatch(ReaderStatus::remainingIsLowerBound));
    Map<String, String> positions = new HashMap<>();
    // Positions from only some readers would make the other partitions look unread.
    if (acknowledged() > 0) {
      all.forEach(status -> positions.putAll(status.positions()));
    }
    recorder.updateSourceStatus(
        all.stream().map(ReaderStatus::stall).filter(cause -> !cause.isEmpty()).findFirst(),
        positions);
  }

  /** Returns the last checkpoint that every reader has acknowledged. */
  long acknowledged() {
    return statuses.values().stream()
        .mapToLong(ReaderStatus::acknowledged)
        .min()
        .orElse(Long.MAX_VALUE);
  }

  boolean caughtUp() {
    return statuses.values().stream().allMatch(ReaderStatus::caughtUp);
  }

  boolean settled() {
    return statuses.values().stream().allMatch(ReaderStatus::settled);
  }

  @Override
  public void close() {
    Stream.concat(statuses.keySet().stream(), noticeOnlyReaders.stream())
        .forEach(reader -> reader.channel().close());
  }
}

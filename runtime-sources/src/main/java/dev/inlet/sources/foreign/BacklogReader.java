package dev.inlet.sources.foreign;

import dev.inlet.sources.AssignmentComplete;
import dev.inlet.sources.EventClock;
import dev.inlet.sources.ReaderStatus;
import dev.inlet.sources.StatusReporter;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.apache.flink.api.connector.source.ReaderOutput;
import org.apache.flink.api.connector.source.SourceEvent;
import org.apache.flink.api.connector.source.SourceReader;
import org.apache.flink.api.connector.source.SourceSplit;
import org.apache.flink.core.io.InputStatus;
import org.apache.flink.table.data.RowData;

/**
 * A connector's reader that is given only splits which end. It has caught up when all have ended
 * and no more will come, and is settled once a completed checkpoint covers that.
 */
final class BacklogReader<S extends SourceSplit> implements SourceReader<RowData, S> {
  private static final int ROWS_PER_REPORT = 1024;
  private static final long NONE = Long.MAX_VALUE;

  private final SourceReader<RowData, S> reader;
  private final Backlog backlog;
  private final EventClock clock;
  private final StatusReporter reporter;
  private final List<Backlog.Stretch<S>> open = new ArrayList<>();
  private final List<S> forNextRun = new ArrayList<>();
  private final SplitOutputs outputs;
  private boolean assigned;
  private boolean polled;
  private long reportedRows;
  private long coveringCheckpoint = NONE;
  private boolean settled;

  BacklogReader(
      SourceReader<RowData, S> reader, Backlog backlog, EventClock clock, StatusReporter reporter) {
    this.reader = reader;
    this.backlog = backlog;
    this.clock = clock;
    this.reporter = reporter;
    outputs = new SplitOutputs(clock, () -> !assigned, this::onSplitEnded);
  }

  @Override
  public void start() {
    reader.start();
    report();
  }

  @Override
  public void addSplits(List<S> splits) {
    List<S> toRead = new ArrayList<>();
    for (Backlog.Stretch<S> stretch : backlog.cut(splits, reporter::warn)) {
      S now = stretch.now();
      if (now == null) {
        keepRest(stretch);
      } else {
        toRead.add(now);
        open.add(stretch);
        outputs.expect(stretch.splitId());
      }
    }
    coveringCheckpoint = NONE;
    settled = false;
    if (!toRead.isEmpty()) {
      reader.addSplits(toRead);
    }
  }

  private void onSplitEnded(String splitId) {
    Backlog.Stretch<S> ended =
        open.stream()
            .filter(stretch -> stretch.splitId().equals(splitId))
            .findFirst()
            .orElseThrow();
    open.remove(ended);
    keepRest(ended);
    report();
  }

  private void keepRest(Backlog.Stretch<S> stretch) {
    Optional.ofNullable(stretch.later()).ifPresent(forNextRun::add);
  }

  @Override
  public InputStatus pollNext(ReaderOutput<RowData> output) throws Exception {
    InputStatus status = reader.pollNext(outputs.into(output));
    if (!polled || outputs.rows() - reportedRows >= ROWS_PER_REPORT) {
      polled = true;
      report();
    }
    return status;
  }

  @Override
  public void handleSourceEvents(SourceEvent event) {
    if (event instanceof AssignmentComplete) {
      assigned = true;
      report();
    } else {
      reader.handleSourceEvents(event);
    }
  }

  private boolean caughtUp() {
    return polled && assigned && open.isEmpty();
  }

  /**
   * Moves the watermark first, so that a checkpoint taken on this report has due windows closed.
   */
  private void report() {
    if (polled) {
      clock.advance(outputs);
    }
    reportedRows = outputs.rows();
    try {
      reporter.report(
          new ReaderStatus(reportedRows, 0, !caughtUp(), caughtUp(), settled, reporter.notices()));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public List<S> snapshotState(long checkpoint) {
    if (caughtUp()) {
      coveringCheckpoint = Math.min(coveringCheckpoint, checkpoint);
    }
    List<S> state = new ArrayList<>(forNextRun);
    reader.snapshotState(checkpoint).forEach(split -> state.add(backlog.uncut(split)));
    return state;
  }

  @Override
  public void notifyCheckpointComplete(long checkpoint) throws Exception {
    reader.notifyCheckpointComplete(checkpoint);
    settled = checkpoint >= coveringCheckpoint;
    report();
  }

  @Override
  public CompletableFuture<Void> isAvailable() {
    return reader.isAvailable();
  }

  @Override
  public void notifyNoMoreSplits() {
    // Passed on, it would end the job's input, and with that close windows that are still open.
  }

  @Override
  public void close() throws Exception {
    reader.close();
  }
}

package dev.inlet.session.internal.result;

import dev.inlet.errors.ErrorCode;
import dev.inlet.errors.InletException;
import dev.inlet.functions.read.QueryProperties;
import dev.inlet.refresh.run.SourceNotices;
import dev.inlet.session.StatementResult;
import dev.inlet.session.internal.report.Execution;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.TimeUnit;
import org.apache.flink.api.common.time.Deadline;
import org.apache.flink.table.catalog.Column;
import org.apache.flink.table.operations.QueryOperation;
import org.apache.flink.types.Row;
import org.apache.flink.types.RowKind;
import org.jspecify.annotations.Nullable;

/**
 * The rows of a running query. A thread fetches them, so that waiting for rows can be cancelled.
 */
public final class QueryResult implements StatementResult {
  private static final int BUFFERED_ROWS = 2048;
  private static final long POLL_MILLIS = 50;
  private static final long UPDATE_NANOS = TimeUnit.MILLISECONDS.toNanos(200);
  private static final Duration SILENCE = Duration.ofSeconds(8);
  private static final long GAP_NANOS = TimeUnit.MILLISECONDS.toNanos(2);
  private static final long BURST_NANOS = TimeUnit.MILLISECONDS.toNanos(10);

  /**
   * How a query behaves: whether it reads a stream, changes its rows, ends at a row count, and
   * ranks its rows in an order.
   */
  public record Traits(
      boolean live,
      boolean startsAtLatest,
      boolean updating,
      OptionalLong limit,
      boolean ranking,
      Optional<Comparator<Row>> order) {
    public static Traits of(QueryOperation query, boolean updating) {
      return new Traits(
          QueryProperties.readsStream(query),
          QueryProperties.startsAtLatest(query),
          updating,
          QueryProperties.limit(query),
          QueryProperties.isTopN(query),
          QueryProperties.order(query));
    }
  }

  /**
   * A query's job: how to end it, and what to do before that if all its rows have been handed out.
   */
  public record Running(
      Iterator<Row> rows, SourceNotices notices, Runnable onAllShown, Runnable end) {}

  private final List<Column> columns;
  private final Running running;
  private final Traits traits;
  private final Execution execution;
  private final BlockingQueue<Row> buffer = new ArrayBlockingQueue<>(BUFFERED_ROWS);
  private final Thread fetcher;
  private @Nullable Deadline firstRowExpected;
  private volatile boolean exhausted;
  private volatile boolean limitMet;
  private volatile boolean closed;
  private volatile @Nullable Throwable failure;

  public QueryResult(List<Column> columns, Running running, Traits traits, Execution execution) {
    this.columns = columns;
    this.running = running;
    this.traits = traits;
    this.execution = execution;
    if (traits.live() && traits.ranking()) {
      execution.notice(
          "This ranking changes as rows arrive, and runs until it is stopped."
              + (traits.order().isPresent()
                  ? ""
                  : " To see it in order, select what it is ordered by."));
    }
    firstRowExpected = traits.startsAtLatest() ? Deadline.fromNow(SILENCE) : null;
    fetcher = new Thread(() -> fetch(running.rows()), "inlet-rows");
    fetcher.setDaemon(true);
    fetcher.start();
  }

  private void fetch(Iterator<Row> rows) {
    // Flink's LIMIT only drops later rows, and would leave the job running for ever.
    long limit = traits.live() ? traits.limit().orElse(Long.MAX_VALUE) : Long.MAX_VALUE;
    long present = 0;
    try {
      while (!closed && present < limit && rows.hasNext()) {
        Row row = rows.next();
        if (!traits.updating()) {
          // Paimon gives a snapshot's row the kind of the change that wrote it.
          row.setKind(RowKind.INSERT);
        }
        present += row.getKind() == RowKind.INSERT ? 1 : row.getKind() == RowKind.DELETE ? -1 : 0;
        buffer.put(row);
      }
      limitMet = present >= limit;
    } catch (Throwable t) {
      failure = t;
    } finally {
      exhausted = true;
    }
  }

  @Override
  public List<Column> columns() {
    return columns;
  }

  @Override
  public boolean isUpdating() {
    return traits.updating();
  }

  @Override
  public Optional<Comparator<Row>> order() {
    return traits.updating() ? traits.order() : Optional.empty();
  }

  @Override
  public boolean isQuery() {
    return true;
  }

  @Override
  public boolean isLive() {
    return traits.live();
  }

  @Override
  public List<Row> nextRows() {
    List<Row> rows = new ArrayList<>();
    try {
      while (rows.isEmpty()
          && !closed
          && !execution.isCancelled()
          && !(exhausted && buffer.isEmpty())) {
        Row row = buffer.poll(exhausted ? 0 : POLL_MILLIS, TimeUnit.MILLISECONDS);
        running.notices().relay();
        explainSilence(row != null);
        // Rows come in bursts; a short wait keeps a burst in one batch.
        long burstEnd = System.nanoTime() + BURST_NANOS;
        while (row != null) {
          rows.add(row);
          // Shown without its other half, an update would look like a delete.
          long timeout =
              exhausted
                  ? 0
                  : row.getKind() == RowKind.UPDATE_BEFORE
                      ? UPDATE_NANOS
                      : Math.min(GAP_NANOS, burstEnd - System.nanoTime());
          boolean hasRoom =
              rows.size() < BUFFERED_ROWS + (row.getKind() == RowKind.UPDATE_BEFORE ? 1 : 0);
          row = hasRoom ? buffer.poll(timeout, TimeUnit.NANOSECONDS) : null;
        }
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      execution.cancel();
    }
    if (rows.isEmpty()) {
      end();
    }
    return rows;
  }

  private void explainSilence(boolean hasRow) {
    if (firstRowExpected != null && (hasRow || firstRowExpected.isOverdue())) {
      firstRowExpected = null;
      if (!hasRow) {
        execution.notice(
            "No rows yet. This query reads only messages that are published from now on;"
                + " startingOffsets => 'earliest' reads those that are there too.");
      }
    }
  }

  private void end() {
    Throwable cause = closed ? null : failure;
    boolean cutShort = !closed && !exhausted && !traits.live();
    if (!closed && exhausted && cause == null && buffer.isEmpty()) {
      running.onAllShown().run();
      if (limitMet && traits.updating()) {
        execution.notice(
            "LIMIT ended this query while its rows were still changing, so its totals are partial."
                + " For a ranking that goes on, add ORDER BY.");
      }
    }
    close();
    if (cause != null) {
      throw execution.explain(cause);
    }
    if (cutShort) {
      throw execution.explain(
          new InletException(
              ErrorCode.CANCELLED,
              "The query was cancelled before its last row.",
              "Run it again."));
    }
  }

  @Override
  public synchronized void close() {
    if (closed) {
      return;
    }
    closed = true;
    fetcher.interrupt();
    try (SourceNotices notices = running.notices()) {
      running.end().run();
    }
  }
}

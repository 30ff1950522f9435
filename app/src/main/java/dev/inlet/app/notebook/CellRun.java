package dev.inlet.app.notebook;

import dev.inlet.app.output.CurrentRows;
import dev.inlet.app.output.Frame;
import dev.inlet.app.output.LiveRedrawer;
import dev.inlet.errors.ErrorCode;
import dev.inlet.errors.InletException;
import dev.inlet.session.InletSession;
import dev.inlet.session.Statement;
import dev.inlet.session.StatementResult;
import dev.inlet.session.internal.workspace.ClientOptions;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.types.Row;
import org.apache.flink.util.TimeUtils;
import org.dflib.jjava.jupyter.kernel.display.DisplayData;

/** Runs one cell's statements up to the first that fails, and shows their results. */
final class CellRun {
  private static final Duration REDRAW = Duration.ofMillis(250);
  private static final int ROWS_WHILE_RUNNING = 20;

  private final InletSession session;
  private final Outputs outputs;
  private final BooleanSupplier interrupted;

  CellRun(InletSession session, Outputs outputs, BooleanSupplier interrupted) {
    this.session = session;
    this.outputs = outputs;
    this.interrupted = interrupted;
  }

  void run(String code) {
    Cell cell = Cell.parse(code);
    for (Statement statement : session.split(cell.sql(), 1)) {
      CellStatementListener watch = new CellStatementListener(outputs, interrupted);
      try (StatementResult result = session.execute(statement, watch)) {
        watch.succeeded();
        if (!result.columns().isEmpty()) {
          show(result, cell, watch);
        }
      }
      if (interrupted.getAsBoolean()) {
        // A failure, so that "Run all" stops here too.
        throw new InletException(
            ErrorCode.CANCELLED,
            "The cell was interrupted.",
            "What it had committed stays, and a refresh goes on from there. The kernel is ready.");
      }
    }
  }

  private void show(StatementResult result, Cell cell, CellStatementListener watch) {
    Duration limit =
        cell.limit()
            .orElseGet(
                () ->
                    Configuration.fromMap(session.settings())
                        .get(ClientOptions.NOTEBOOK_TIME_LIMIT));
    if (result.isLive() && !limit.isZero()) {
      watch.endAfter(limit);
    }
    Optional<Plot> plot =
        cell.chart().filter(chart -> result.isQuery()).map(chart -> chart.over(result.columns()));
    Consumer<DisplayData> chartDisplay = outputs.newDisplay();
    Consumer<DisplayData> tableDisplay = outputs.newDisplay();
    BiConsumer<Frame, Boolean> draw =
        (frame, running) -> {
          plot.ifPresent(each -> chartDisplay.accept(each.draw(frame)));
          tableDisplay.accept(
              HtmlTable.of(running ? frame.limitedTo(ROWS_WHILE_RUNNING) : frame, running));
        };

    CurrentRows rows = new CurrentRows(result, session.timeZone());
    boolean tooMany = false;
    try (LiveRedrawer animation =
        new LiveRedrawer(rows, REDRAW, frame -> draw.accept(frame, true))) {
      for (List<Row> more = result.nextRows();
          !more.isEmpty();
          more = tooMany ? List.of() : result.nextRows()) {
        rows.apply(more);
        tooMany = !result.isLive() && !result.isUpdating() && rows.total() > CurrentRows.MAX_ROWS;
      }
    } finally {
      Frame last = rows.frame();
      draw.accept(tooMany ? last.withTotalOfKeptRows() : last, false);
    }
    if (tooMany) {
      outputs.notice(
          String.format(
              Locale.ROOT,
              "Stopped at the first %,d rows; the query has more.",
              CurrentRows.MAX_ROWS));
    } else if (watch.timedOut()) {
      outputs.notice(
          "Stopped after "
              + TimeUtils.formatWithHighestUnit(limit)
              + ". For longer, begin the cell with %limit 5min or %limit none.");
    }
  }
}

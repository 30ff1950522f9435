package dev.inlet.session.internal.statement;

import dev.inlet.catalog.paimon.ParquetFileWriter;
import dev.inlet.catalog.storage.DiskLocation;
import dev.inlet.catalog.storage.DiskSync;
import dev.inlet.catalog.storage.Location;
import dev.inlet.errors.Causes;
import dev.inlet.errors.ErrorCode;
import dev.inlet.errors.InletException;
import dev.inlet.parser.lexer.Positions;
import dev.inlet.parser.tree.SqlCopy;
import dev.inlet.refresh.define.RefreshMessages;
import dev.inlet.session.StatementResult;
import dev.inlet.session.internal.report.Execution;
import dev.inlet.session.internal.result.InternalRows;
import dev.inlet.session.internal.text.Cells;
import dev.inlet.session.internal.text.CsvPrinter;
import dev.inlet.session.internal.text.JsonPrinter;
import dev.inlet.session.internal.text.RowPrinter;
import dev.inlet.session.internal.workspace.Environment;
import dev.inlet.session.internal.workspace.Workspace;
import dev.inlet.sources.function.InferredSchemas;
import dev.inlet.sources.spark.value.SparkTypes;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.flink.api.common.RuntimeExecutionMode;
import org.apache.flink.table.operations.QueryOperation;
import org.apache.flink.table.types.logical.LogicalTypeFamily;
import org.apache.flink.table.types.logical.RowType;
import org.apache.flink.table.types.logical.utils.LogicalTypeChecks;
import org.apache.flink.types.Row;

/**
 * COPY. The rows come to this process, in the query's order, and the file appears only when it is
 * whole.
 */
record Export(Workspace workspace, Execution execution, SqlCopy copy) {
  private static final Map<String, String> FORMATS =
      Map.of("parquet", "parquet", "csv", "csv", "json", "json", "jsonl", "json", "ndjson", "json");

  void write(Supplier<SqlNode> parse, InferredSchemas inferred) {
    String written = SqlLiteral.unchain(copy.path()).getValueAs(String.class);
    Path file = target(written);
    String format =
        Optional.ofNullable(copy.format())
            .or(
                () ->
                    Optional.ofNullable(
                        FORMATS.get(
                            written.replaceFirst("(?s).*\\.", "").toLowerCase(Locale.ROOT))))
            .orElseThrow(
                () ->
                    refusal(
                        ErrorCode.INVALID_ARGUMENT,
                        "The file's name does not tell its format.",
                        "End it in .parquet, .csv or .json, or add (FORMAT csv)."));
    Path draft = file.resolveSibling("." + file.getFileName() + "." + UUID.randomUUID() + ".draft");
    try (StatementResult result = run(parse, inferred)) {
      new DiskLocation(file).createParent();
      long rows = write(result, format, draft);
      if (execution.isCancelled()) {
        throw new InletException(
            ErrorCode.CANCELLED, "COPY was cancelled, and wrote no file.", "Run it again.");
      }
      DiskSync.force(draft);
      DiskSync.move(draft, target(written));
      execution.notice("Wrote " + RefreshMessages.count(rows, "row") + " to " + file + ".");
    } catch (IOException e) {
      throw refusal(
          ErrorCode.STORAGE_FAILED,
          "Could not write " + file + ": " + Causes.rootMessage(e) + ".",
          "Check the folder's permissions and free space.");
    } finally {
      new DiskLocation(draft).deleteQuietly();
    }
  }

  private Path target(String written) {
    if (!(Location.of(written) instanceof DiskLocation disk)
        || written.isBlank()
        || written.endsWith("/")
        || Files.isDirectory(disk.path())) {
      throw refusal(
          ErrorCode.INVALID_ARGUMENT,
          "COPY writes one file, on a disk of the machine that runs the session.",
          "Give a path such as 'out/orders.parquet'.");
    }
    Path file = disk.path().toAbsolutePath().normalize();
    if (workspace.warehouse.holds(file)) {
      throw refusal(
          ErrorCode.INVALID_ARGUMENT,
          file + " is among the warehouse's own files.",
          "Choose a folder outside it.");
    } else if (Files.exists(file) && !copy.overwrites()) {
      throw refusal(
          ErrorCode.INVALID_ARGUMENT, file + " exists already.", "To replace it, add (OVERWRITE).");
    }
    return file;
  }

  private long write(StatementResult result, String format, Path draft) throws IOException {
    if (format.equals("parquet")) {
      AtomicLong count = new AtomicLong();
      RowType columns = (RowType) InternalRows.typeOf(result).getLogicalType();
      if (SparkTypes.contains(
          columns,
          type ->
              type.is(LogicalTypeFamily.TIMESTAMP) && LogicalTypeChecks.getPrecision(type) > 6)) {
        throw refusal(
            ErrorCode.UNSUPPORTED,
            "Parquet would get a timestamp with nanoseconds in an old form that readers take for"
                + " different times.",
            "CAST it to TIMESTAMP(6), or to STRING.");
      }
      ParquetFileWriter.write(
          draft, columns, InternalRows.of(result).peek(row -> count.incrementAndGet()).iterator());
      return count.get();
    }
    long count = 0;
    try (Writer out = Files.newBufferedWriter(draft)) {
      Cells cells = new Cells(result.columns(), false, workspace.timeZone());
      RowPrinter printer =
          format.equals("csv") ? new CsvPrinter(cells, out) : new JsonPrinter(cells, out);
      printer.begin(List.of());
      for (Iterator<Row> rows = result.rows().iterator(); rows.hasNext(); count++) {
        printer.print(rows.next());
      }
      if (printer instanceof CsvPrinter csv && csv.guarded() > 0) {
        execution.notice(
            "A spreadsheet would run "
                + RefreshMessages.count(csv.guarded(), "value")
                + " as a formula, so each has an apostrophe in front. Parquet and JSON keep every"
                + " text as it is.");
      }
    }
    return count;
  }

  /** Batch mode gives final rows. */
  private StatementResult run(Supplier<SqlNode> parse, InferredSchemas inferred) {
    workspace.cluster.warmUp();
    Environment environment =
        Environment.create(
            workspace,
            RuntimeExecutionMode.BATCH,
            JobStatements.querySettings(workspace.settings.userSettings()),
            inferred);
    try {
      return new JobStatements(workspace, execution)
          .query(environment, (QueryOperation) environment.operation(parse.get(), parse));
    } catch (RuntimeException e) {
      InletException error = execution.explain(e);
      throw error.code() == ErrorCode.STREAM_IN_BATCH_MODE
          ? error.reworded(
              "COPY needs a query that ends, and this one reads a stream.",
              "Load the stream into a streaming table, and copy from that.")
          : e;
    }
  }

  private InletException refusal(ErrorCode code, String problem, String remedy) {
    return Positions.error(copy.path(), code, problem, remedy);
  }
}

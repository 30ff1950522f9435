package dev.inlet.refresh.follow;

import dev.inlet.errors.ErrorCode;
import dev.inlet.errors.InletException;
import java.io.IOException;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.types.logical.RowType;
import org.apache.flink.table.types.logical.utils.LogicalTypeCasts;
import org.apache.flink.types.RowKind;
import org.apache.paimon.data.InternalRow;
import org.apache.paimon.flink.FlinkRowData;
import org.apache.paimon.flink.LogicalTypeConversion;
import org.apache.paimon.reader.RecordReaderIterator;
import org.apache.paimon.schema.TableSchema;
import org.apache.paimon.table.source.TableRead;
import org.jspecify.annotations.Nullable;

/** Reads a table's rows from a cursor on, a snapshot at a time. */
final class TableFeed implements AutoCloseable {
  private final FollowHandle handle;
  private final Upstream upstream;
  private final TableRead read;
  private volatile Cursor cursor;
  private @Nullable RecordReaderIterator<InternalRow> rows;

  TableFeed(FollowHandle handle, Cursor cursor) {
    this.handle = handle;
    this.cursor = cursor;
    upstream = handle.upstream();
    read =
        upstream
            .table()
            .newReadBuilder()
            .withReadType(upstream.table().rowType().project(handle.columns().getFieldNames()))
            .newRead();
  }

  Cursor cursor() {
    return cursor;
  }

  boolean inSnapshot() {
    return !cursor.splits().isEmpty();
  }

  /** Opens the next snapshot, and returns whether there was one. */
  boolean openNextSnapshot() {
    Cursor before = cursor;
    Long last = handle.lastSnapshot();
    try {
      cursor =
          upstream.advance(
              before,
              last == null ? upstream.latestSnapshot() : last,
              handle.options().get(FollowOptions.SKIP_CHANGES));
    } finally {
      // Checked afterwards, since the snapshot may belong to a replacement table. That is also the
      // best explanation of a failure.
      upstream.checkSameTable();
    }
    return cursor.nextSnapshot() != before.nextSnapshot();
  }

  /** Emits up to {@code limit} rows of the open snapshot, and returns how many. */
  int emit(int limit, Consumer<RowData> output) throws Exception {
    RecordReaderIterator<InternalRow> open = rows == null ? openSplit() : rows;
    rows = open;
    int emitted = 0;
    for (; emitted < limit && open.hasNext(); emitted++) {
      output.accept(toFlink(open.next()));
    }
    if (emitted < limit) {
      close();
      cursor = cursor.afterSplit();
    } else {
      cursor = cursor.after(emitted);
    }
    return emitted;
  }

  private RecordReaderIterator<InternalRow> openSplit() throws IOException {
    checkColumns(upstream.checkSameTable());
    upstream.checkRetained(cursor.oldestNeeded());
    RecordReaderIterator<InternalRow> split =
        new RecordReaderIterator<>(read.createReader(cursor.splits().get(0)));
    for (long skipped = 0; skipped < cursor.rowsRead(); skipped++) {
      split.next();
    }
    return split;
  }

  /**
   * Read with its planned types, a row would lose its new fields, and a widened number its digits.
   */
  private void checkColumns(TableSchema schema) {
    RowType now = LogicalTypeConversion.toLogicalType(schema.logicalRowType());
    List<String> known = handle.allColumns();
    Stream.concat(
            handle.columns().getFields().stream()
                .filter(
                    planned ->
                        now.getFieldIndex(planned.getName()) < 0
                            || !LogicalTypeCasts.supportsAvoidingCast(
                                now.getTypeAt(now.getFieldIndex(planned.getName())),
                                planned.getType()))
                .map(RowType.RowField::getName),
            now.getFieldNames().stream().filter(name -> known != null && !known.contains(name)))
        .findFirst()
        .ifPresent(
            name -> {
              throw new InletException(
                  ErrorCode.SCHEMA_CHANGED,
                  upstream.name() + " has a new or changed column, " + name + ".",
                  "Run the statement again.");
            });
  }

  private RowData toFlink(InternalRow stored) {
    RowData row = new FlinkRowData(stored);
    if (row.getRowKind() == RowKind.UPDATE_BEFORE) {
      // As a key's last record, it deletes the row. An upsert stream has no UPDATE_BEFORE.
      row.setRowKind(RowKind.DELETE);
    }
    return row;
  }

  @Override
  public void close() throws Exception {
    if (rows != null) {
      rows.close();
      rows = null;
    }
  }
}

package dev.inlet.refresh.follow;

import dev.inlet.catalog.table.StreamingTable;
import dev.inlet.sources.option.SourceOptions;
import dev.inlet.sources.reader.StateFiles;
import dev.inlet.sources.reader.TableRun;
import dev.inlet.sources.spi.MessageReader;
import dev.inlet.sources.spi.ReaderContext;
import dev.inlet.sources.spi.Replayable;
import dev.inlet.sources.spi.SourceHandle;
import dev.inlet.sources.spi.SplitAssignment;
import java.util.List;
import java.util.function.Consumer;
import org.apache.flink.table.types.logical.RowType;
import org.jspecify.annotations.Nullable;

/**
 * Reads a table's current rows, and then what each later commit adds.
 *
 * @param allColumns the table's columns at planning, if the query would take a new one
 * @param followerId the id of the streaming table that is fed, if any
 * @param lastSnapshot where a bounded run stops
 */
record FollowHandle(
    SourceOptions options,
    Upstream upstream,
    RowType columns,
    @Nullable List<String> allColumns,
    @Nullable String followerId,
    @Nullable Long lastSnapshot)
    implements SourceHandle<Cursor>, Replayable {

  @Override
  public String identity() {
    return "the table "
        + upstream.table().options().getOrDefault(StreamingTable.FIRST_NAME_OPTION, upstream.name())
        + " ("
        + upstream.incarnation()
        + ")";
  }

  /** A first run starts with the rows that the table has then, and so does a full refresh. */
  @Override
  public boolean canReplayFrom(String start, StateFiles files) {
    return true;
  }

  @Override
  public boolean isUnordered() {
    return true;
  }

  /** One reader keeps the table's commits in their order. */
  @Override
  public SplitAssignment<Cursor, ?> splits() {
    return SplitAssignment.single(Cursor.START, Cursor.SERIALIZER);
  }

  @Override
  public MessageReader<Cursor, ?> openReader(ReaderContext context) {
    return new FollowReader(this, context);
  }

  @Override
  public FollowHandle forTable(TableRun run, String start, Consumer<String> notices) {
    upstream.registerConsumer(run.tableId());
    return new FollowHandle(
        options,
        upstream,
        columns,
        allColumns,
        run.tableId(),
        run.bounded() ? upstream.latestSnapshot() : null);
  }
}

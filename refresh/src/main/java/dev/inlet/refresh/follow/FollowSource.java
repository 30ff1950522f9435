package dev.inlet.refresh.follow;

import dev.inlet.sources.QueueSource;
import dev.inlet.sources.SourceOptions;
import dev.inlet.sources.StatusBoard;
import dev.inlet.sources.TableRun;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.apache.flink.api.connector.source.Boundedness;
import org.apache.flink.api.connector.source.Source;
import org.apache.flink.api.connector.source.SourceReader;
import org.apache.flink.api.connector.source.SourceReaderContext;
import org.apache.flink.api.connector.source.SplitEnumerator;
import org.apache.flink.api.connector.source.SplitEnumeratorContext;
import org.apache.flink.core.io.SimpleVersionedSerializer;
import org.apache.flink.table.data.RowData;

/** The Flink source that gives a table's rows, and then what each later commit adds. */
public final class FollowSource implements Source<RowData, Cursor, List<Cursor>>, QueueSource {
  private static final long serialVersionUID = 1L;

  private final SourceOptions options;
  private final FollowPlan plan;

  FollowSource(SourceOptions options, FollowPlan plan) {
    this.options = options;
    this.plan = plan;
  }

  @Override
  public String identity() {
    return "the table " + plan.upstream().name() + " (" + plan.upstream().incarnation() + ")";
  }

  @Override
  public Map<String, String> options() {
    return options.unresolved();
  }

  @Override
  public boolean isDestructive() {
    return false;
  }

  @Override
  public FollowSource reporting(StatusBoard board, boolean onlyLooking, Consumer<String> notices) {
    return this;
  }

  @Override
  public String pinStart() {
    // The first run starts with the rows that the table has then.
    return "";
  }

  @Override
  public boolean stillHoldsAll(String pinnedStart) {
    return true;
  }

  @Override
  public FollowSource feeding(TableRun run, String pinnedStart, Consumer<String> notices) {
    Upstream upstream = plan.upstream();
    upstream.beginHold(run.tableId());
    Long last = run.bounded() ? upstream.latestSnapshot() : null;
    return new FollowSource(
        options, new FollowPlan(upstream, plan.columns(), plan.watermarks(), run, last));
  }

  @Override
  public Boundedness getBoundedness() {
    return Boundedness.CONTINUOUS_UNBOUNDED;
  }

  @Override
  public SourceReader<RowData, Cursor> createReader(SourceReaderContext context) {
    return new FollowReader(plan, context);
  }

  @Override
  public SplitEnumerator<Cursor, List<Cursor>> createEnumerator(
      SplitEnumeratorContext<Cursor> context) {
    return restoreEnumerator(context, List.of(Cursor.START));
  }

  @Override
  public SplitEnumerator<Cursor, List<Cursor>> restoreEnumerator(
      SplitEnumeratorContext<Cursor> context, List<Cursor> unassigned) {
    return new FollowEnumerator(context, unassigned);
  }

  @Override
  public SimpleVersionedSerializer<Cursor> getSplitSerializer() {
    return Cursor.SERIALIZER;
  }

  @Override
  public SimpleVersionedSerializer<List<Cursor>> getEnumeratorCheckpointSerializer() {
    return FollowEnumerator.SERIALIZER;
  }
}

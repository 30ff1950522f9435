package dev.inlet.refresh.follow;

import dev.inlet.sources.function.PlanningContext;
import dev.inlet.sources.function.ReadFunction;
import dev.inlet.sources.option.SourceOptions;
import dev.inlet.sources.reader.StateFiles;
import dev.inlet.sources.spi.QueueConnector;
import dev.inlet.sources.spi.QueueScan;
import dev.inlet.sources.spi.RowShape;
import dev.inlet.sources.spi.SourceHandle;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.Consumer;
import org.apache.flink.configuration.ConfigOption;
import org.apache.flink.table.connector.ChangelogMode;
import org.apache.flink.table.connector.source.DynamicTableSource;
import org.apache.flink.table.factories.FactoryUtil;
import org.apache.paimon.consumer.ConsumerManager;
import org.apache.paimon.fs.Path;
import org.jspecify.annotations.Nullable;

/** The connector {@code inlet-table}. */
public final class FollowConnector implements QueueConnector {
  @Override
  public String factoryIdentifier() {
    return FollowOptions.CONNECTOR;
  }

  @Override
  public Set<ConfigOption<?>> requiredOptions() {
    return Set.of(FollowOptions.TABLE, FollowOptions.PATH);
  }

  @Override
  public Set<ConfigOption<?>> optionalOptions() {
    return Set.of(FollowOptions.SKIP_CHANGES);
  }

  @Override
  public ReadFunction function() {
    return new ReadTable();
  }

  @Override
  public List<ReadFunction> otherFunctions() {
    return List.of(new ReadSnapshot());
  }

  @Override
  public Optional<String> upstreamTable(Map<String, String> options) {
    return Optional.ofNullable(options.get(FollowOptions.TABLE.key()));
  }

  @Override
  public QueueScan scan(SourceOptions options, Context context) {
    FactoryUtil.createTableFactoryHelper(this, context).validate();

    Upstream upstream =
        Upstream.open(options.get(FollowOptions.TABLE), options.get(FollowOptions.PATH));
    upstream.checkFollowable();
    return new Scan(
        options,
        upstream,
        context.getConfiguration().get(PlanningContext.TAKES_NEW_COLUMNS)
            ? List.copyOf(context.getCatalogTable().getResolvedSchema().getColumnNames())
            : null);
  }

  private record Scan(SourceOptions options, Upstream upstream, @Nullable List<String> allColumns)
      implements QueueScan {
    @Override
    public String summary() {
      return "STREAM " + upstream.name();
    }

    @Override
    public ChangelogMode changelogMode() {
      return upstream.hasKey() ? ChangelogMode.upsert() : ChangelogMode.insertOnly();
    }

    @Override
    public boolean supportsProjection() {
      return true;
    }

    @Override
    public SourceHandle<?> handle(RowShape shape, DynamicTableSource.Context context) {
      return new FollowHandle(options, upstream, shape.produced(), allColumns, null, null);
    }
  }

  /** A position is the first snapshot not yet begun, and the rows left of the one before it. */
  @Override
  public OptionalLong backlog(
      SourceOptions options, Map<String, String> positions, StateFiles files) {
    Upstream upstream =
        Upstream.open(options.get(FollowOptions.TABLE), options.get(FollowOptions.PATH));
    String position = positions.get(upstream.incarnation());
    if (position == null) {
      return OptionalLong.empty();
    }
    String[] parts = position.split(":", 2);
    return OptionalLong.of(
        upstream.recordsFrom(Long.parseLong(parts[0])) + Long.parseLong(parts[1]));
  }

  @Override
  public void release(SourceOptions options, String tableId, Consumer<String> notices) {
    // Without opening the table, which may have been dropped first.
    Path table = new Path(options.get(FollowOptions.PATH));
    new ConsumerManager(new org.apache.paimon.flink.FlinkFileIO(table), table)
        .deleteConsumer(Upstream.consumerOf(tableId));
  }
}

package dev.inlet.refresh.status;

import dev.inlet.catalog.ComputedTable;
import dev.inlet.catalog.HistoryTable;
import dev.inlet.catalog.table.StoredSource;
import dev.inlet.catalog.table.StreamingTable;
import dev.inlet.catalog.table.TableDefinition;
import dev.inlet.catalog.table.Warehouse;
import dev.inlet.refresh.define.DroppedUpstreams;
import dev.inlet.refresh.plan.TableSources;
import dev.inlet.sources.option.Secrets;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.flink.table.api.DataTypes;
import org.apache.flink.table.catalog.Column;
import org.apache.flink.types.Row;
import org.jspecify.annotations.Nullable;

/**
 * SHOW STREAMING TABLES, and the tables {@code sys.status}, {@code sys.history} and {@code
 * sys.lineage}. {@code beforeReading} brings the history up to date.
 */
public record StatusTables(Warehouse warehouse, Runnable beforeReading) {
  public static final List<Column> OVERVIEW_COLUMNS =
      List.of(
          text("name"),
          text("state"),
          text("schedule"),
          Column.physical("last_refresh", DataTypes.TIMESTAMP_LTZ(3)),
          count("row_count"),
          count("quarantined"),
          count("backlog"),
          text("last_error"),
          text("upstream"));

  private static Column text(String name) {
    return Column.physical(name, DataTypes.STRING());
  }

  private static Column count(String name) {
    return Column.physical(name, DataTypes.BIGINT());
  }

  public static List<Row> overview(Warehouse warehouse, @Nullable String database) {
    return new Statuses(warehouse).of(database).stream().map(StatusTables::overviewOf).toList();
  }

  private static Row overviewOf(DatasetStatus status) {
    return Row.of(
        status.name().toString(),
        status.state(),
        status.schedule(),
        status.lastRefresh(),
        status.rows(),
        status.quarantined(),
        status.backlog(),
        status.lastError(),
        status.upstream());
  }

  public Optional<ComputedTable> find(String name) {
    return switch (name) {
      case "status" ->
          table(
              OVERVIEW_COLUMNS,
              List.of(
                  text("kind"),
                  Column.physical("last_success", DataTypes.TIMESTAMP_LTZ(3)),
                  count("skipped"),
                  count("late"),
                  Column.physical(
                      "violations", DataTypes.MAP(DataTypes.STRING(), DataTypes.BIGINT()))),
              () ->
                  new Statuses(warehouse)
                      .of(null).stream()
                          .map(
                              status ->
                                  Row.join(
                                      overviewOf(status),
                                      Row.of(
                                          status.kind(),
                                          status.lastSuccess(),
                                          status.totals().skipped(),
                                          status.totals().late(),
                                          status.totals().violations()))));
      case "history" ->
          table(
              List.of(text("name")),
              HistoryTable.COLUMNS,
              () ->
                  warehouse.streamingTables().stream()
                      .flatMap(
                          table ->
                              HistoryTable.rows(warehouse.controls().of(table.name()).runs())
                                  .stream()
                                  .map(run -> Row.join(Row.of(table.name().toString()), run))));
      case "lineage" ->
          table(
              List.of(text("name")),
              List.of(text("input"), text("input_kind")),
              () -> warehouse.streamingTables().stream().flatMap(this::lineageOf));
      default -> Optional.empty();
    };
  }

  private Optional<ComputedTable> table(
      List<Column> first, List<Column> more, Supplier<Stream<Row>> rows) {
    return Optional.of(
        new ComputedTable(
            Stream.concat(first.stream(), more.stream()).toList(),
            () -> {
              beforeReading.run();
              return rows.get().toList();
            }));
  }

  private Stream<Row> lineageOf(StreamingTable table) {
    String name = table.name().toString();
    return Stream.concat(
        DroppedUpstreams.upstreamsOf(table.definition()).stream()
            .map(input -> Row.of(name, input.toString(), "table")),
        sourcesOf(table.definition()).stream().map(source -> Row.of(name, source, "source")));
  }

  /** Returns what a dataset reads outside the warehouse. */
  public static List<String> sourcesOf(TableDefinition definition) {
    return Stream.concat(
            definition.sources().values().stream()
                .filter(source -> TableSources.upstreamOf(source.options()).isEmpty())
                .map(StoredSource::identity),
            definition.otherSources().stream().map(TableSources::displayName))
        .map(Secrets::scrub)
        .distinct()
        .toList();
  }
}

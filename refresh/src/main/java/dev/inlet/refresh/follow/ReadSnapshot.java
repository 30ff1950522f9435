package dev.inlet.refresh.follow;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.inlet.catalog.paimon.PaimonCatalog;
import dev.inlet.catalog.paimon.SnapshotTableFactory;
import dev.inlet.sources.function.Argument;
import dev.inlet.sources.function.ArgumentType;
import dev.inlet.sources.function.PlanningContext;
import dev.inlet.sources.function.ReadCall;
import dev.inlet.sources.function.ReadFunction;
import dev.inlet.sources.function.StoredTables;
import dev.inlet.sources.function.Value;
import dev.inlet.sources.option.InvalidOptionException;
import dev.inlet.sources.option.SecretText;
import dev.inlet.sources.payload.value.ParsedDateTime;
import java.time.DateTimeException;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.flink.table.api.DataTypes;
import org.apache.flink.table.api.Schema;
import org.apache.flink.table.api.TableConfig;
import org.apache.flink.table.catalog.CatalogTable;
import org.apache.flink.table.catalog.ContextResolvedTable;
import org.apache.flink.table.factories.FactoryUtil;
import org.apache.paimon.Snapshot;
import org.apache.paimon.flink.LogicalTypeConversion;
import org.apache.paimon.schema.TableSchema;
import org.apache.paimon.table.FileStoreTable;
import org.apache.paimon.utils.SnapshotManager;

/**
 * {@code read_snapshot}, for which {@code t VERSION AS OF n} and {@code t TIMESTAMP AS OF time} are
 * short.
 */
final class ReadSnapshot implements ReadFunction {
  private static final Argument VERSION =
      Argument.of("version", ArgumentType.BIGINT, "A snapshot's id, as `table$snapshots` lists it.")
          .asLoose();
  private static final Argument TIMESTAMP =
      Argument.of(
          "timestamp",
          ArgumentType.STRING,
          "A time, as a text or a constant expression. The last snapshot up to then is read.");

  @Override
  public String name() {
    return "read_snapshot";
  }

  @Override
  public List<Argument> arguments() {
    return List.of(ReadTable.TABLE, VERSION, TIMESTAMP);
  }

  @Override
  public int positionalArguments() {
    return 1;
  }

  @Override
  public Streaming streaming(ReadCall call) {
    return Streaming.IF_ENDLESS;
  }

  @Override
  public boolean mayReadClock(Argument argument) {
    return argument.equals(TIMESTAMP);
  }

  @Override
  public void check(ReadCall call, PlanningContext planner) {
    if (!StoredTables.isStored(ReadTable.find(call, planner))) {
      throw new InvalidOptionException(
          ReadTable.TABLE.name(),
          "Only a table of the warehouse has versions.",
          "Name the table that the view or connector reads.");
    } else if (call.has(VERSION) == call.has(TIMESTAMP)) {
      throw new InvalidOptionException(
          VERSION.name(), "read_snapshot needs either version or timestamp.", "Give one of them.");
    }
  }

  @Override
  public ReadCall qualified(ReadCall call, PlanningContext planner) {
    return call.with(
        ReadTable.TABLE,
        new Value.Text(
            SecretText.plain(
                ReadTable.find(call, planner).getIdentifier().asSerializableString())));
  }

  @Override
  public CatalogTable table(ReadCall call, PlanningContext planner) {
    ContextResolvedTable current = ReadTable.find(call, planner);
    String path =
        requireNonNull(current.getResolvedTable().getOptions().get(StoredTables.FOLDER_OPTION));
    FileStoreTable table = PaimonCatalog.open(path);
    Snapshot snapshot =
        find(call, table.snapshotManager(), planner)
            .orElseThrow(
                () ->
                    new InvalidOptionException(
                        (call.has(VERSION) ? VERSION : TIMESTAMP).name(),
                        current.getIdentifier().toObjectPath() + " has no such version.",
                        Optional.ofNullable(table.snapshotManager().earliestSnapshot())
                            .map(
                                first ->
                                    "It has the versions "
                                        + first.id()
                                        + " to "
                                        + table.snapshotManager().latestSnapshotId()
                                        + ", since "
                                        + Instant.ofEpochMilli(first.timeMillis())
                                        + ".")
                            .orElse("Nothing has been written to it yet.")));
    TableSchema then = table.schemaManager().schema(snapshot.schemaId());
    return CatalogTable.newBuilder()
        .schema(
            Schema.newBuilder()
                .fromRowDataType(
                    DataTypes.of(LogicalTypeConversion.toLogicalType(then.logicalRowType())))
                .build())
        .options(
            Map.of(
                FactoryUtil.CONNECTOR.key(),
                SnapshotTableFactory.NAME,
                StoredTables.FOLDER_OPTION,
                path,
                SnapshotTableFactory.ID,
                String.valueOf(snapshot.id())))
        .build();
  }

  private static Optional<Snapshot> find(
      ReadCall call, SnapshotManager snapshots, PlanningContext planner) {
    if (call.has(VERSION)) {
      return call.string(VERSION)
          .map(Long::valueOf)
          .filter(snapshots::snapshotExists)
          .map(snapshots::snapshot);
    }
    try {
      ParsedDateTime time = ParsedDateTime.parse(call.string(TIMESTAMP).orElseThrow().strip());
      TableConfig settings = (TableConfig) planner.settings();
      long millis =
          time.local()
              .atZone(requireNonNullElse(time.zone(), settings.getLocalTimeZone()))
              .toInstant()
              .toEpochMilli();
      return Optional.ofNullable(snapshots.earlierOrEqualTimeMills(millis))
          .filter(snapshot -> snapshot.timeMillis() <= millis);
    } catch (DateTimeException e) {
      throw new InvalidOptionException(
          TIMESTAMP.name(),
          "This is not a time.",
          "Write it as '2026-01-31 10:00:00', with or without an offset.");
    }
  }
}

package dev.inlet.refresh.follow;

import static java.util.Objects.requireNonNull;

import dev.inlet.errors.ErrorCode;
import dev.inlet.errors.InletException;
import dev.inlet.sources.function.Argument;
import dev.inlet.sources.function.ArgumentType;
import dev.inlet.sources.function.PlanningContext;
import dev.inlet.sources.function.ReadCall;
import dev.inlet.sources.function.ReadFunction;
import dev.inlet.sources.function.StoredTables;
import dev.inlet.sources.function.Value;
import dev.inlet.sources.option.InvalidOptionException;
import dev.inlet.sources.option.SecretText;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.flink.table.catalog.CatalogTable;
import org.apache.flink.table.catalog.CatalogView;
import org.apache.flink.table.catalog.ContextResolvedTable;
import org.apache.flink.table.catalog.ObjectIdentifier;
import org.apache.flink.table.factories.FactoryUtil;

/** {@code read_table}, for which {@code STREAM t} is short. */
final class ReadTable implements ReadFunction {
  static final Argument TABLE =
      Argument.of(
              "table",
              ArgumentType.STRING,
              "The table's name as SQL writes it, such as `'shop.orders'`. May be given by"
                  + " position.")
          .asRequired();

  private static final Argument SKIP_CHANGES =
      Argument.of(
              FollowOptions.SKIP_CHANGES,
              ArgumentType.BOOLEAN,
              "Whether to pass by what a `DELETE`, an `UPDATE` or an overwrite does to the table.")
          .asLoose();

  @Override
  public String name() {
    return "read_table";
  }

  @Override
  public List<Argument> arguments() {
    return List.of(TABLE, SKIP_CHANGES);
  }

  @Override
  public int positionalArguments() {
    return 1;
  }

  @Override
  public void check(ReadCall call, PlanningContext planner) {
    ContextResolvedTable table = find(call, planner);
    String name = table.getIdentifier().toObjectPath().getFullName();
    if (!isView(table) && !StoredTables.isStored(table)) {
      throw new InletException(
          ErrorCode.NOT_A_STREAM,
          name + " is not a table of the warehouse, so STREAM can't follow it.",
          "Name it without STREAM.");
    } else if (isView(table) && call.has(SKIP_CHANGES)) {
      throw new InvalidOptionException(
          SKIP_CHANGES.name(),
          name + " is a view, which has no commits to skip.",
          "Give the option to the table that the view follows.");
    }
  }

  @Override
  public Optional<ObjectIdentifier> view(ReadCall call, PlanningContext planner) {
    return Optional.of(find(call, planner))
        .filter(ReadTable::isView)
        .map(ContextResolvedTable::getIdentifier);
  }

  private static boolean isView(ContextResolvedTable table) {
    return table.getResolvedTable() instanceof CatalogView;
  }

  @Override
  public ReadCall qualified(ReadCall call, PlanningContext planner) {
    return call.with(
        TABLE, new Value.Text(SecretText.plain(identifier(call, planner).asSerializableString())));
  }

  @Override
  public CatalogTable table(ReadCall call, PlanningContext planner) {
    ContextResolvedTable table = find(call, planner);
    Map<String, String> options = call.options();
    options.putAll(
        Map.of(
            FactoryUtil.CONNECTOR.key(),
            FollowOptions.CONNECTOR,
            FollowOptions.TABLE.key(),
            table.getIdentifier().toObjectPath().getFullName(),
            FollowOptions.PATH.key(),
            requireNonNull(table.getResolvedTable().getOptions().get(FollowOptions.PATH.key()))));
    return CatalogTable.newBuilder()
        .schema(table.getResolvedTable().getUnresolvedSchema())
        .options(options)
        .build();
  }

  static ContextResolvedTable find(ReadCall call, PlanningContext planner) {
    ObjectIdentifier name = identifier(call, planner);
    return planner
        .catalogs()
        .getTable(name)
        .orElseThrow(
            () ->
                new InletException(
                    ErrorCode.TABLE_NOT_FOUND,
                    "There is no table " + name.toObjectPath() + ".",
                    "Check the name with SHOW TABLES."));
  }

  private static ObjectIdentifier identifier(ReadCall call, PlanningContext planner) {
    String text = call.strings(TABLE).get(0);
    return planner
        .parseTableName(text)
        .orElseThrow(
            () ->
                new InvalidOptionException(
                    TABLE.name(),
                    "'" + text + "' is not a table's name.",
                    "Write table or database.table."));
  }
}

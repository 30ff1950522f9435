package dev.inlet.functions;

import static java.util.Objects.requireNonNull;

import dev.inlet.errors.ErrorCode;
import dev.inlet.errors.InletException;
import dev.inlet.sources.FollowOptions;
import dev.inlet.sources.InvalidOptionException;
import dev.inlet.sources.SecretText;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.parser.SqlParseException;
import org.apache.calcite.sql.parser.SqlParser;
import org.apache.flink.table.catalog.CatalogTable;
import org.apache.flink.table.catalog.CatalogView;
import org.apache.flink.table.catalog.ContextResolvedTable;
import org.apache.flink.table.catalog.ObjectIdentifier;
import org.apache.flink.table.catalog.UnresolvedIdentifier;
import org.apache.flink.table.factories.FactoryUtil;
import org.apache.flink.table.planner.calcite.FlinkContext;

/** {@code read_table}, for which {@code STREAM t} is short. */
final class ReadTable extends ReadFunction {
  private static final Argument TABLE =
      Argument.of(
              "table",
              ArgumentType.STRING,
              "The table's name as SQL writes it, such as `'shop.orders'`. May be given by"
                  + " position.")
          .asRequired();

  @Override
  public String name() {
    return "read_table";
  }

  @Override
  public List<Argument> arguments() {
    return List.of(TABLE);
  }

  @Override
  boolean takesFirstByPosition() {
    return true;
  }

  @Override
  void check(ReadCall call, FlinkContext flink) {
    ContextResolvedTable table = find(call, flink);
    String name = table.getIdentifier().toObjectPath().getFullName();
    if (!isView(table) && !StoredTables.isStored(table)) {
      throw new InletException(
          ErrorCode.NOT_A_STREAM,
          name + " is not a table of the warehouse, so STREAM can't follow it.",
          "Name it without STREAM.");
    }
  }

  @Override
  Optional<ObjectIdentifier> view(ReadCall call, FlinkContext flink) {
    return Optional.of(find(call, flink))
        .filter(ReadTable::isView)
        .map(ContextResolvedTable::getIdentifier);
  }

  private static boolean isView(ContextResolvedTable table) {
    return table.getResolvedTable() instanceof CatalogView;
  }

  @Override
  ReadCall qualified(ReadCall call, FlinkContext flink) {
    String name = identifier(call, flink).asSerializableString();
    return new ReadCall(this, Map.of(TABLE, new Value.Text(SecretText.plain(name))));
  }

  @Override
  CatalogTable table(ReadCall call, FlinkContext flink) {
    ContextResolvedTable table = find(call, flink);
    return CatalogTable.newBuilder()
        .schema(table.getResolvedTable().getUnresolvedSchema())
        .options(
            Map.of(
                FactoryUtil.CONNECTOR.key(),
                FollowOptions.CONNECTOR,
                FollowOptions.TABLE.key(),
                table.getIdentifier().toObjectPath().getFullName(),
                FollowOptions.PATH.key(),
                requireNonNull(
                    table.getResolvedTable().getOptions().get(FollowOptions.PATH.key()))))
        .build();
  }

  private static ContextResolvedTable find(ReadCall call, FlinkContext flink) {
    ObjectIdentifier name = identifier(call, flink);
    return flink
        .getCatalogManager()
        .getTable(name)
        .orElseThrow(
            () ->
                new InletException(
                    ErrorCode.TABLE_NOT_FOUND,
                    "There is no table " + name.toObjectPath() + " to follow.",
                    "Check the name with SHOW TABLES."));
  }

  private static ObjectIdentifier identifier(ReadCall call, FlinkContext flink) {
    String text = call.strings(TABLE).get(0);
    try {
      if (SqlParser.create(text + " ", ReadFunctions.DIALECT.config()).parseExpression()
              instanceof SqlIdentifier name
          && name.names.size() <= 3
          && !name.isStar()) {
        return flink.getCatalogManager().qualifyIdentifier(UnresolvedIdentifier.of(name.names));
      }
      throw notAName(text);
    } catch (SqlParseException e) {
      throw notAName(text);
    }
  }

  private static InvalidOptionException notAName(String text) {
    return new InvalidOptionException(
        TABLE.name(), "'" + text + "' is not a table's name.", "Write table or database.table.");
  }
}

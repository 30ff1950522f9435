package dev.inlet.functions;

import dev.inlet.errors.ErrorCode;
import dev.inlet.errors.InletException;
import dev.inlet.sources.InvalidOptionException;
import dev.inlet.sources.foreign.Connectors;
import dev.inlet.sources.foreign.GenericTableFactory;
import java.util.List;
import org.apache.flink.table.api.Schema;
import org.apache.flink.table.catalog.CatalogTable;
import org.apache.flink.table.planner.calcite.FlinkContext;

/** {@code read_generic}. */
final class ReadGeneric extends ReadFunction {
  private static final Argument CONNECTOR =
      Argument.of(
              "connector",
              ArgumentType.STRING,
              "The connector's name, as in `WITH ('connector' = ...)`. May be given by position.")
          .asRequired();
  private static final Argument PRIMARY_KEY =
      Argument.of(
          "primary_key",
          ArgumentType.NAMES,
          "The key's column or columns, for a connector that needs one. They become `NOT NULL`.");
  private static final Argument OPTIONS =
      Argument.of(
          "options",
          ArgumentType.MAP,
          "The connector's and its format's options, as in `WITH (...)`.");
  private static final List<Argument> ARGUMENTS =
      List.of(
          CONNECTOR,
          TableShape.SCHEMA.asRequired(),
          PRIMARY_KEY,
          TableShape.COMPUTED_COLUMNS,
          TableShape.WATERMARK,
          OPTIONS);

  @Override
  public String name() {
    return "read_generic";
  }

  @Override
  public List<Argument> arguments() {
    return ARGUMENTS;
  }

  @Override
  boolean takesFirstByPosition() {
    return true;
  }

  @Override
  boolean alwaysStreams() {
    return false;
  }

  @Override
  void check(ReadCall call, FlinkContext flink) {
    for (String key : call.entries(OPTIONS).keySet()) {
      if (key.equalsIgnoreCase(CONNECTOR.name()) || key.equals(GenericTableFactory.TARGET)) {
        throw new InvalidOptionException(
            OPTIONS.name(),
            "The key '" + key + "' is reserved, and can't be among the options.",
            "Name the connector in the first argument, as in read_generic('datagen', ...).");
      }
    }
    schema(call, flink);
    checkKnown(call.strings(CONNECTOR).get(0), flink);
  }

  private static void checkKnown(String connector, FlinkContext flink) {
    List<String> known = Connectors.known(flink.getClassLoader());
    if (!known.contains(connector)) {
      throw new InvalidOptionException(
          CONNECTOR.name(),
          new InletException(
              ErrorCode.UNKNOWN_CONNECTOR,
              "No connector named '"
                  + connector
                  + "' can be read. The known ones are "
                  + String.join(", ", known)
                  + ".",
              Spelling.closest(connector, known)
                      .map(name -> "Did you mean '" + name + "'? ")
                      .orElse("")
                  + "Add a connector's jar with --jar FILE or ADD JAR 'file'."));
    }
  }

  @Override
  CatalogTable table(ReadCall call, FlinkContext flink) {
    return CatalogTable.newBuilder()
        .schema(schema(call, flink))
        .options(GenericTableFactory.wrap(call.strings(CONNECTOR).get(0), call.entries(OPTIONS)))
        .build();
  }

  private static Schema schema(ReadCall call, FlinkContext flink) {
    List<String> key = call.strings(PRIMARY_KEY);
    List<Schema.UnresolvedColumn> columns =
        TableShape.columns(call, flink).stream()
            .map(column -> key.contains(column.getName()) ? notNull(column) : column)
            .toList();
    Schema.Builder schema = TableShape.schema(columns, call, flink);
    if (call.has(PRIMARY_KEY)) {
      TableShape.blaming(
          PRIMARY_KEY,
          "Name one or more plain columns of schema, each once.",
          () -> TableShape.resolve(schema.primaryKey(key), flink));
    }
    return schema.build();
  }

  private static Schema.UnresolvedColumn notNull(Schema.UnresolvedColumn column) {
    return column instanceof Schema.UnresolvedPhysicalColumn physical
        ? new Schema.UnresolvedPhysicalColumn(
            column.getName(), physical.getDataType().notNull(), column.getComment().orElse(null))
        : column;
  }
}

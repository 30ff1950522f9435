package dev.inlet.sources.function;

import dev.inlet.errors.Causes;
import dev.inlet.errors.ErrorCode;
import dev.inlet.errors.InletException;
import dev.inlet.sources.option.InvalidOptionException;
import java.util.List;
import java.util.function.Supplier;
import org.apache.flink.table.api.DataTypes;
import org.apache.flink.table.api.Schema;
import org.apache.flink.table.api.ValidationException;
import org.apache.flink.table.catalog.ResolvedSchema;
import org.apache.flink.table.types.logical.RowType;
import org.jspecify.annotations.Nullable;

/** The arguments with which a call declares its own columns and event time. */
public final class SchemaArguments {
  public static final Argument SCHEMA =
      Argument.of(
          "schema",
          ArgumentType.STRING,
          "The columns as in `CREATE TABLE`, such as `'id BIGINT, name STRING'`.");

  /** The same, for a function that can infer its columns. */
  public static final Argument SCHEMA_OR_AUTO =
      Argument.of(
              SCHEMA.name(),
              ArgumentType.STRING,
              "The payload's columns, such as `'id BIGINT, name STRING'`, or `'auto'` to"
                  + " [infer](inference.md) them.")
          .offering("auto");

  public static final Argument COMPUTED_COLUMNS =
      Argument.of(
          "computed_columns",
          ArgumentType.MAP,
          "Further columns, in this order: each name with an expression over those of `schema`.");
  public static final Argument WATERMARK =
      Argument.of(
          "watermark", ArgumentType.PAIR, "The event-time column, and its watermark's expression.");

  private SchemaArguments() {}

  /** Checks the three arguments. Without a schema, {@link #schema} checks the other two later. */
  public static void check(ReadCall call, PlanningContext planner) {
    if (call.has(SCHEMA) && !isAuto(call)) {
      schema(columns(call, planner), call, planner);
    }
  }

  public static boolean isAuto(ReadCall call) {
    return call.string(SCHEMA).filter(text -> text.strip().equalsIgnoreCase("auto")).isPresent();
  }

  public static List<Schema.UnresolvedColumn> columns(RowType row) {
    return Schema.newBuilder().fromRowDataType(DataTypes.of(row)).build().getColumns();
  }

  /** Adds a STRING column at the end, unless its name is null or already a STRING column's. */
  public static List<Schema.UnresolvedColumn> withTextColumn(
      List<Schema.UnresolvedColumn> columns, @Nullable String name) {
    Schema.Builder schema = Schema.newBuilder().fromColumns(columns);
    if (name != null
        && columns.stream()
            .noneMatch(
                column ->
                    column.getName().equals(name)
                        && column instanceof Schema.UnresolvedPhysicalColumn physical
                        && physical.getDataType().equals(DataTypes.STRING()))) {
      schema.column(name, DataTypes.STRING());
    }
    return schema.build().getColumns();
  }

  /** Returns the columns of the schema argument, or none if it is absent. */
  public static List<Schema.UnresolvedColumn> columns(ReadCall call, PlanningContext planner) {
    if (!call.has(SCHEMA)) {
      return List.of();
    }
    return attributeErrorsTo(
        SCHEMA,
        "Write names and types as in 'id BIGINT, tags ARRAY<STRING>'.",
        () -> planner.parseColumns(call.strings(SCHEMA).get(0)));
  }

  /** Returns these columns with the call's computed columns and watermark, all checked. */
  public static Schema.Builder schema(
      List<Schema.UnresolvedColumn> columns, ReadCall call, PlanningContext planner) {
    Schema.Builder schema = Schema.newBuilder().fromColumns(columns);
    // Resolved after each step, so that an error names the argument that caused it.
    attributeErrorsTo(
        SCHEMA,
        "Write names and types as in 'id BIGINT, name STRING, tags ARRAY<STRING>'.",
        () -> resolve(schema, planner));
    if (call.has(COMPUTED_COLUMNS)) {
      attributeErrorsTo(
          COMPUTED_COLUMNS,
          "Give each column a new name, and an expression over the columns of schema.",
          () -> {
            call.entries(COMPUTED_COLUMNS)
                .forEach(
                    (name, sql) -> schema.columnByExpression(name, new Value.Text(sql).plain()));
            return resolve(schema, planner);
          });
    }
    if (call.has(WATERMARK)) {
      attributeErrorsTo(
          WATERMARK,
          "Name a TIMESTAMP(3) or TIMESTAMP_LTZ(3) column, then an expression of the same type."
              + (call.has(SCHEMA) && !isAuto(call) ? "" : " schemaHints gives a column that type."),
          () -> {
            List<String> pair = call.strings(WATERMARK);
            return resolve(schema.watermark(pair.get(0), pair.get(1)), planner);
          });
    }
    return schema;
  }

  public static ResolvedSchema resolve(Schema.Builder schema, PlanningContext planner) {
    return schema.build().resolve(planner.catalogs().getSchemaResolver());
  }

  /** Runs {@code work}, and reports its failure as an error in {@code argument}. */
  @SuppressWarnings("CanIgnoreReturnValueSuggester")
  public static <T> T attributeErrorsTo(Argument argument, String remedy, Supplier<T> work) {
    String opening = argument.name() + " is not valid: ";
    try {
      return work.get();
    } catch (InvalidOptionException attributed) {
      throw attributed;
    } catch (InletException e) {
      // Its position, if any, is in the argument's string and not in the statement.
      throw e.code() == ErrorCode.SECRET_NOT_ALLOWED
          ? new InvalidOptionException(argument.name(), e)
          : new InvalidOptionException(argument.name(), opening + e.problem(), e.remedy());
    } catch (RuntimeException e) {
      // Flink's outer message names the column, and the innermost says what is wrong with it.
      String root = Causes.rootMessage(e).lines().findFirst().orElse("");
      String context =
          e instanceof ValidationException && e.getCause() != null ? e.getMessage() + " " : "";
      throw new InvalidOptionException(argument.name(), opening + context + root, remedy);
    }
  }
}

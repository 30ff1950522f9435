package dev.inlet.session.internal.statement;

import dev.inlet.functions.read.ReadFunctions;
import dev.inlet.functions.read.ScalarFunctions;
import dev.inlet.functions.spark.SparkDialect;
import dev.inlet.parser.spark.DialectSetting;
import dev.inlet.session.StatementResult;
import dev.inlet.session.internal.result.InMemoryResult;
import dev.inlet.sources.function.Argument;
import dev.inlet.sources.function.ReadFunction;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.apache.flink.sql.parser.dql.SqlShowFunctions;
import org.apache.flink.table.api.DataTypes;
import org.apache.flink.table.catalog.Column;
import org.apache.flink.table.catalog.ResolvedSchema;
import org.apache.flink.table.functions.SqlLikeUtils;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.types.Row;

/**
 * The statements that tell what there is: SHOW FUNCTIONS, DESCRIBE FUNCTION and DESCRIBE of a
 * query.
 */
final class Descriptions {
  private static final String SECRET = "secret";

  private Descriptions() {}

  /**
   * Adds Inlet's functions to Flink's list, unless only the user's own were asked for. In the
   * dialect databricks, only {@code usersOwn} stay of that list.
   */
  static StatementResult functions(
      SqlShowFunctions show, StatementResult flinks, Optional<List<String>> usersOwn) {
    if (show.requireUser()) {
      return flinks;
    }
    Set<String> names = new TreeSet<>();
    flinks.nextRows().forEach(row -> names.add(String.valueOf(row.getField(0))));
    usersOwn.ifPresent(names::retainAll);
    Stream.of(
            ReadFunctions.ALL.stream().map(ReadFunction::name),
            usersOwn.isPresent()
                ? SparkDialect.functions().keySet().stream()
                : ScalarFunctions.ALL.stream().map(ScalarFunctions.Declared::name),
            Stream.of(SECRET))
        .flatMap(group -> group)
        .filter(name -> !show.isWithLike() || matches(name, show) != show.isNotLike())
        .forEach(names::add);
    return new InMemoryResult(flinks.columns(), names.stream().map(Row::of).toList());
  }

  private static boolean matches(String name, SqlShowFunctions show) {
    return "ILIKE".equalsIgnoreCase(show.getLikeType())
        ? SqlLikeUtils.ilike(name, show.getLikeSqlPattern(), "\\")
        : SqlLikeUtils.like(name, show.getLikeSqlPattern(), "\\");
  }

  /** Describes one of Inlet's functions, or returns nothing for any other name. */
  static Optional<StatementResult> function(String name) {
    Optional<List<Row>> rows =
        ReadFunctions.named(name)
            .map(function -> function.arguments().stream().map(Descriptions::argument).toList())
            .or(
                () ->
                    ScalarFunctions.ALL.stream()
                        .filter(function -> function.name().equalsIgnoreCase(name))
                        .findFirst()
                        .map(
                            function ->
                                function.arguments().stream().map(Descriptions::argument).toList()))
            .or(
                () ->
                    Optional.of(
                            Stream.of("scope", "key")
                                .map(each -> argument(Map.entry(each, "STRING")))
                                .toList())
                        .filter(all -> name.equalsIgnoreCase(SECRET)));
    List<Column> columns =
        List.of(
            text("argument"),
            text("type"),
            Column.physical("required", DataTypes.BOOLEAN()),
            text("default"),
            text("description"));
    return rows.map(found -> new InMemoryResult(columns, found));
  }

  static Optional<StatementResult> sparkFunction(String name) {
    return Optional.ofNullable(SparkDialect.functions().get(name.toLowerCase(Locale.ROOT)))
        .map(
            usage ->
                new InMemoryResult(
                    List.of(text("form")), Stream.of(usage.split("; ", -1)).map(Row::of).toList()));
  }

  private static Row argument(Argument argument) {
    return Row.of(
        argument.name(),
        argument.type().sqlName(),
        argument.required(),
        argument.defaultValue().orElse(null),
        argument.description());
  }

  private static Row argument(Map.Entry<String, String> nameAndType) {
    return Row.of(
        nameAndType.getKey().replace("?", ""),
        nameAndType.getValue(),
        !nameAndType.getKey().endsWith("?"),
        null,
        null);
  }

  static StatementResult query(ResolvedSchema schema) {
    List<Row> rows = new ArrayList<>();
    for (Column column : schema.getColumns()) {
      LogicalType type = column.getDataType().getLogicalType();
      rows.add(Row.of(column.getName(), type.copy(true).asSummaryString(), type.isNullable()));
    }
    return new InMemoryResult(
        List.of(text("name"), text("type"), Column.physical("null", DataTypes.BOOLEAN())), rows);
  }

  private static Column text(String name) {
    return Column.physical(name, DataTypes.STRING());
  }

  /** Answers HELP. */
  static StatementResult statements() {
    return new InMemoryResult(
        List.of(text("statement"), text("does")),
        List.of(
            Row.of(
                "SELECT * FROM STREAM read_pulsar(...)",
                "Follows a queue; also read_kafka, read_mns, read_files"),
            Row.of("DESCRIBE FUNCTION read_pulsar", "Lists a function's arguments"),
            Row.of("DESCRIBE t, DESCRIBE SELECT ...", "Lists the columns"),
            Row.of("SHOW TABLES, DATABASES, FUNCTIONS", "Lists what there is"),
            Row.of("CREATE STREAMING TABLE t AS SELECT ...", "Loads each message once"),
            Row.of("REFRESH STREAMING TABLE t", "Loads what is new"),
            Row.of("CREATE MATERIALIZED VIEW v AS SELECT ...", "Stores a query's result"),
            Row.of("SELECT * FROM sys.status", "Shows each table's state and last error"),
            Row.of("REPLAY QUARANTINE t", "Tries a table's bad messages again"),
            Row.of("COPY (SELECT ...) TO 'file.csv'", "Exports rows"),
            Row.of("SET 'inlet.output' = 'json'", "Prints whole values; also csv and table"),
            Row.of(DialectSetting.SWITCH, "Reads SQL as Databricks does"),
            Row.of("quit", "Leaves the shell")));
  }
}

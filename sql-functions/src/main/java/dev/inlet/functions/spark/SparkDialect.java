package dev.inlet.functions.spark;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.inlet.errors.InletException;
import dev.inlet.functions.read.ReadFunctions;
import dev.inlet.parser.spark.LoweredSql;
import dev.inlet.parser.spark.Span;
import dev.inlet.parser.spark.SparkStatement;
import dev.inlet.parser.spark.Term;
import dev.inlet.sources.spark.function.Calls;
import dev.inlet.sources.spark.function.Expression;
import dev.inlet.sources.spark.function.Expression.Literal;
import dev.inlet.sources.spark.function.Expression.Native;
import dev.inlet.sources.spark.function.SparkFunction;
import dev.inlet.sources.spark.function.SparkFunctions;
import dev.inlet.sources.spark.value.Coercion;
import dev.inlet.sources.spark.value.SparkTypes;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.BinaryOperator;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.flink.table.catalog.CatalogManager;
import org.apache.flink.table.catalog.ObjectIdentifier;
import org.apache.flink.table.catalog.ResolvedSchema;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.RowType;
import org.apache.flink.table.types.logical.VarCharType;
import org.apache.flink.table.types.logical.VariantType;
import org.apache.flink.table.utils.EncodingUtils;
import org.jspecify.annotations.Nullable;

/** Lowers the statements of the dialect databricks. */
public final class SparkDialect {
  /** What the analysis asks of Flink. */
  public interface Planner {
    ResolvedSchema columnsOf(String query);

    boolean isUserFunction(String name);
  }

  private final Analysis analysis;
  private final Map<Span, String> replacements =
      new TreeMap<>(Comparator.comparingInt(Span::start));

  /** The columns of the statement's query or table, by their bare names. */
  private List<Column> columns = List.of();

  private List<Column> targets = List.of();

  private SparkDialect(Analysis analysis) {
    this.analysis = analysis;
  }

  /** Returns each function's name with what it takes. */
  public static Map<String, String> functions() {
    Map<String, String> all = new TreeMap<>();
    families().values().forEach(all::putAll);
    return all;
  }

  /** Returns the same by the manual's headings. */
  public static Map<String, Map<String, String>> families() {
    Map<String, Map<String, String>> families = new LinkedHashMap<>();
    SparkFunctions.FAMILIES.forEach(
        (heading, functions) -> {
          Map<String, String> family = new TreeMap<>();
          functions.stream()
              .filter(function -> !function.traits().contains(SparkFunction.Trait.INTERNAL))
              .forEach(function -> family.put(function.name(), function.usage()));
          SparkFunctions.ALIASES.forEach(
              (alias, name) ->
                  Optional.ofNullable(family.get(name))
                      .ifPresent(usage -> family.put(alias, usage)));
          families.put(heading, family);
        });
    requireNonNull(families.get("JSON")).put("schema_of_json", "string -> string");
    families.put("Aggregates", described(Aggregates.NAMES, Aggregates::usage));
    families.put(
        "Window functions",
        described(
            WindowFunctions.NAMES,
            name ->
                name.matches("lag|lead") ? "any, int?, any?" : name.equals("ntile") ? "int" : ""));
    families.put(
        "Generators",
        described(
            Generators.NAMES,
            name -> name.equals("range") ? "bigint, bigint?, bigint?" : "array or map"));
    families.put(
        "Windows of time",
        described(
            Set.of("window", "session_window"),
            name -> name.equals("window") ? "time, size, slide?, start?" : "time, gap"));
    return families;
  }

  private static Map<String, String> described(Set<String> names, UnaryOperator<String> usage) {
    return new TreeMap<>(names.stream().collect(Collectors.toMap(name -> name, usage)));
  }

  /**
   * Lowers a statement that is to run. A dataset's queries and expressions are left out, since they
   * are planned with its own settings.
   */
  public static LoweredSql lowerStatement(
      String sql, ZoneId zone, CatalogManager catalogs, Planner planner) {
    SparkStatement statement = parse(sql);
    return new SparkDialect(
            new Analysis(sql, zone, new TableNames(catalogs, !statement.definesDataset()), planner))
        .lowerAll(statement.parts(), statement.definesDataset());
  }

  /** Lowers only a statement's names and clauses, and creates nothing. */
  public static LoweredSql lowerOutline(String sql, CatalogManager catalogs, Planner planner) {
    return of(sql, ZoneOffset.UTC, catalogs, planner).lowerAll(parse(sql).parts(), true);
  }

  /**
   * Lowers a query, whose columns take the names and types of the {@code declared} ones, or a
   * view's statement. It creates nothing.
   */
  public static LoweredSql lowerQuery(
      String sql,
      List<RowType.RowField> declared,
      ZoneId zone,
      CatalogManager catalogs,
      Planner planner) {
    SparkDialect dialect = of(sql, zone, catalogs, planner);
    dialect.targets = bare(declared);
    return dialect.lowerAll(parse(sql).parts(), false);
  }

  /**
   * Lowers an expression over a row's columns, whose value is to be stored as {@code type} if that
   * is given.
   */
  public static LoweredSql lowerExpression(
      String sql,
      RowType row,
      @Nullable LogicalType type,
      ZoneId zone,
      CatalogManager catalogs,
      Planner planner) {
    SparkDialect dialect = of(sql, zone, catalogs, planner);
    Term term = SparkStatement.parseExpression(sql, name -> false);
    return LoweredSql.of(
        sql,
        Map.of(
            new Span(0, sql.length()),
            dialect.analysis.at(
                term.at(),
                () -> {
                  Expression value =
                      new TermAnalyzer(dialect.analysis, Scope.EMPTY.under(bare(row.getFields())))
                          .perRow(term);
                  return dialect
                      .analysis
                      .flink()
                      .result(
                          type == null
                              ? value
                              : dialect.assigned(value, bare("value", SparkTypes.of(type))));
                })));
  }

  /**
   * Returns what a table's name would mean without temporary views, whether or not there is such a
   * table.
   */
  public static ObjectIdentifier resolve(List<String> name, CatalogManager catalogs) {
    return new TableNames(catalogs, false).identifier(name, true);
  }

  private static SparkDialect of(
      String sql, ZoneId zone, CatalogManager catalogs, Planner planner) {
    return new SparkDialect(new Analysis(sql, zone, new TableNames(catalogs, false), planner));
  }

  private static List<Column> bare(List<RowType.RowField> fields) {
    return fields.stream()
        .map(field -> bare(field.getName(), SparkTypes.of(field.getType())))
        .toList();
  }

  /** Whether the text has a query, and all its queries have this dialect's syntax. */
  public static boolean parses(String sql) {
    try {
      return parse(sql).parts().stream()
          .anyMatch(
              part ->
                  part instanceof SparkStatement.Result || part instanceof SparkStatement.Insert);
    } catch (InletException e) {
      return false;
    }
  }

  private static SparkStatement parse(String sql) {
    return SparkStatement.parse(sql, name -> ReadFunctions.named(name).isPresent());
  }

  private LoweredSql lowerAll(List<SparkStatement.Part> parts, boolean leavesQueryOut) {
    // The clauses before a query speak of its columns.
    for (SparkStatement.Part part :
        parts.stream()
            .sorted(Comparator.comparing(each -> !(each instanceof SparkStatement.Result)))
            .toList()) {
      boolean leftOut =
          leavesQueryOut
              && (part instanceof SparkStatement.Result || part instanceof SparkStatement.Value);
      replacements.put(
          part.at(),
          leftOut
              ? (part instanceof SparkStatement.Result ? "SELECT TRUE" : "TRUE")
              : analysis.at(part.at(), () -> lower(part, parts)));
    }
    return LoweredSql.of(analysis.sql, replacements);
  }

  private String lower(SparkStatement.Part part, List<SparkStatement.Part> all) {
    if (part instanceof SparkStatement.Respelled respelled) {
      return respelled.text();
    } else if (part instanceof SparkStatement.DatabaseName database) {
      return analysis.tables.database(database.name());
    } else if (part instanceof SparkStatement.DroppedView view) {
      return (analysis.tables.isTemporary(view.name()) ? "TEMPORARY VIEW " : "VIEW ")
          + (view.ifExists() ? "IF EXISTS " : "")
          + analysis.tables.table(view.name(), false);
    } else if (part instanceof SparkStatement.CatalogName catalog) {
      return analysis.tables.defaultDatabaseOf(catalog.name());
    } else if (part instanceof SparkStatement.Result result) {
      return result(result);
    } else if (part instanceof SparkStatement.Insert insert) {
      return insert(insert);
    } else if (part instanceof SparkStatement.ColumnName column) {
      return EncodingUtils.escapeIdentifier(
          find(columns, column.name()).map(Column::name).orElse(column.name()));
    } else if (part instanceof SparkStatement.Quarantine owner) {
      String table = analysis.tables.existing(owner.name());
      if (all.stream().anyMatch(SparkStatement.Value.class::isInstance)) {
        columns =
            columnsOf(
                table.endsWith("_quarantine`") ? table : table.replaceFirst("`$", "_quarantine`"));
      }
      return table;
    } else if (part instanceof SparkStatement.TableName table) {
      if (!table.creates() && all.stream().anyMatch(SparkStatement.Value.class::isInstance)) {
        columns = columnsOf(analysis.tables.existing(table.name()));
      }
      return analysis.tables.table(table.name(), table.creates());
    }
    SparkStatement.Value value = (SparkStatement.Value) part;
    TermAnalyzer terms = new TermAnalyzer(analysis, Scope.EMPTY.under(columns));
    return value.column() == null
        ? analysis.flink().condition(terms.condition(value.term()))
        : analysis
            .flink()
            .value(assigned(terms.perRow(value.term()), named(columns, value.column())));
  }

  private static Optional<Column> find(List<Column> columns, String name) {
    return columns.stream().filter(column -> column.name().equalsIgnoreCase(name)).findFirst();
  }

  private static Column named(List<Column> columns, String name) {
    return find(columns, name)
        .orElseThrow(
            () ->
                Analysis.invalid(
                    "The table has no column " + name + ".",
                    columns.stream().map(Column::name).collect(joining(", ", "It has ", "."))));
  }

  private static Column bare(String name, LogicalType type) {
    return new Column(name, new Native(EncodingUtils.escapeIdentifier(name), type));
  }

  private List<Column> columnsOf(String table) {
    return analysis.probe("SELECT * FROM " + table).getColumns().stream()
        .map(column -> bare(column.getName(), SparkTypes.of(column.getDataType().getLogicalType())))
        .toList();
  }

  private Expression assigned(Expression value, Column target) {
    // A variant's column holds its JSON text, in which a string has quotes.
    Expression stored =
        value.type() instanceof VariantType && target.value().type() instanceof VarCharType
            ? analysis.calls.call("to_json", value)
            : value;
    if (!Coercion.isAssignable(stored.type(), target.value().type())) {
      throw Analysis.invalid(
          SparkTypes.name(value.type())
              + " can't be stored in the column "
              + target.name()
              + " of "
              + SparkTypes.name(target.value().type())
              + ".",
          "CAST it.");
    }
    return analysis.calls.cast(stored, target.value().type());
  }

  /**
   * Puts the fields of a value's structs in the order of a type's. {@code depth} counts the
   * enclosing arrays.
   */
  private Expression byName(Expression value, LogicalType type, int depth) {
    Calls calls = analysis.calls;
    if (value.type().equals(type)
        || value.type().getTypeRoot() != type.getTypeRoot()
        || !SparkTypes.contains(type, RowType.class::isInstance)) {
      return value;
    } else if (type instanceof RowType row) {
      List<Column> given = new TermAnalyzer(analysis, Scope.EMPTY).fields(value);
      given.forEach(field -> named(bare(row.getFields()), field.name()));
      return calls.onlyIf(
          calls.call("isnotnull", value),
          calls.struct(
              row.getFieldNames(),
              row.getFields().stream()
                  .map(
                      field ->
                          find(given, field.getName())
                              .map(each -> byName(each.value(), field.getType(), depth))
                              .orElse(Literal.NULL))
                  .toList()));
    }
    List<LogicalType> parts = value.type().getChildren();
    List<Expression> variables =
        IntStream.range(0, parts.size())
            .<Expression>mapToObj(i -> new Expression.Variable(2 * depth + i, parts.get(i)))
            .toList();
    Expression item =
        byName(
            variables.get(parts.size() - 1), type.getChildren().get(parts.size() - 1), depth + 1);
    return calls.call(
        parts.size() == 1 ? "transform" : "transform_values",
        value,
        new Expression.Lambda(
            item.type(), Stream.concat(Stream.of(item), variables.stream()).toList()));
  }

  private String result(SparkStatement.Result result) {
    Relation rows = new QueryAnalyzer(analysis, Scope.EMPTY).query(result.query());
    List<Column> declared =
        Stream.concat(
                targets.stream(),
                result.declared().entrySet().stream()
                    .map(column -> bare(column.getKey(), SparkTypes.parse(column.getValue()))))
            .toList();
    List<Column> outputs =
        rows.columns().stream()
            .map(
                column ->
                    find(declared, column.name())
                        .map(
                            target ->
                                target.with(
                                    assigned(
                                        byName(column.value(), target.value().type(), 0), target)))
                        .orElse(column))
            .toList();
    columns =
        outputs.stream()
            .map(column -> bare(column.name(), SparkTypes.shown(column.value().type())))
            .toList();
    return rows.select(
        outputs.stream()
            .map(
                column ->
                    analysis.flink().result(column.value())
                        + " AS "
                        + EncodingUtils.escapeIdentifier(column.name()))
            .toList());
  }

  private String insert(SparkStatement.Insert insert) {
    String table =
        analysis.at(insert.table().at(), () -> analysis.tables.existing(insert.table().parts()));
    List<Column> all = columnsOf(table);
    Relation rows = new QueryAnalyzer(analysis, Scope.EMPTY).query(insert.query());
    BinaryOperator<Expression> ordered =
        (value, target) -> insert.byName() ? byName(value, target.type(), 0) : value;
    List<String> names =
        insert.byName() ? rows.columns().stream().map(Column::name).toList() : insert.columns();
    List<Column> targets =
        names.isEmpty() ? all : names.stream().map(name -> named(all, name)).toList();
    if (targets.size() != rows.columns().size() || Set.copyOf(targets).size() < targets.size()) {
      throw Analysis.invalid(
          "The query has "
              + rows.columns().size()
              + " columns, for "
              + Set.copyOf(targets).size()
              + " of the table.",
          "Give each of those one value.");
    }
    List<String> values =
        all.stream()
            .map(
                column ->
                    analysis
                        .flink()
                        .result(
                            assigned(
                                targets.contains(column)
                                    ? ordered.apply(
                                        rows.columns().get(targets.indexOf(column)).value(),
                                        column.value())
                                    : Literal.NULL,
                                column)))
            .toList();
    // Paimon would keep the partitions that get no rows.
    return table
        + (insert.overwrites() ? " /*+ OPTIONS('dynamic-partition-overwrite' = 'false') */ " : " ")
        + rows.select(values);
  }
}

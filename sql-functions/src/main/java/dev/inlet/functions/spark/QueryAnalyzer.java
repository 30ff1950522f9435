package dev.inlet.functions.spark;

import static java.util.stream.Collectors.joining;

import dev.inlet.functions.read.ReadFunctions;
import dev.inlet.parser.spark.Query;
import dev.inlet.parser.spark.SparkText;
import dev.inlet.parser.spark.Term;
import dev.inlet.sources.function.Argument;
import dev.inlet.sources.function.FormatOptions;
import dev.inlet.sources.function.ReadFunction;
import dev.inlet.sources.spark.function.Calls;
import dev.inlet.sources.spark.function.Evaluator;
import dev.inlet.sources.spark.function.Expression;
import dev.inlet.sources.spark.function.Expression.Native;
import dev.inlet.sources.spark.function.StoredExpression;
import dev.inlet.sources.spark.value.Coercion;
import dev.inlet.sources.spark.value.SparkTypes;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.utils.LogicalTypeChecks;
import org.apache.flink.table.utils.EncodingUtils;

/** Lowers queries and the relations in their FROM clauses. {@code outer} is what encloses them. */
record QueryAnalyzer(Analysis analysis, Scope outer) {
  private static final Pattern GIVES_TIME_ZONE =
      Pattern.compile("(?i)time_?zone`?\\s*=>|'time_?zone'");

  private static final int MAX_PART_LENGTH = 30_000;

  /** Returns a query's rows, with only its own columns. */
  Relation query(Query query) {
    if (query instanceof Query.With with) {
      return withDefinitions(with).query(with.body());
    } else if (query instanceof Query.Select select) {
      return new SelectAnalyzer(this, select, null).lower();
    } else if (query instanceof Query.Ordered ordered) {
      return new SelectAnalyzer(
              this,
              ordered.query() instanceof Query.Select select ? select : allOf(ordered),
              ordered)
          .lower();
    }
    Relation relation = relation(query);
    return relation.with(relation.visible());
  }

  private static Query.Select allOf(Query.Ordered ordered) {
    return new Query.Select(
        false,
        List.of(new Term.Star(ordered.at(), List.of(), List.of())),
        ordered.query(),
        null,
        List.of(),
        List.of(),
        null,
        Map.of(),
        null);
  }

  private QueryAnalyzer withDefinitions(Query.With with) {
    QueryAnalyzer current = this;
    for (Query.Aliased definition : with.definitions()) {
      Relation defined = current.relation(definition);
      Map<String, Supplier<Relation>> queries = new HashMap<>(current.outer.queries());
      // Each use needs an alias of its own.
      queries.put(definition.name().toLowerCase(Locale.ROOT), () -> defined.nested(analysis));
      current =
          new QueryAnalyzer(
              analysis,
              new Scope(outer.columns(), outer.fallback(), queries, Map.of(), outer.variables()));
    }
    return current;
  }

  TermAnalyzer terms(Relation relation) {
    return new TermAnalyzer(analysis, outer.under(relation.columns()));
  }

  /** Returns a relation that has no clauses after its FROM. */
  Relation relation(Query query) {
    if (query instanceof Query.Table table) {
      return analysis.at(table.name().at(), () -> table(table));
    } else if (query instanceof Query.Snapshot snapshot) {
      return analysis.at(snapshot.name().at(), () -> snapshot(snapshot));
    } else if (query instanceof Query.Read read) {
      return analysis.at(
          read.at(),
          () ->
              source(
                  withTimeZone(read),
                  List.of(),
                  ReadFunctions.named(read.function()).orElseThrow().hiddenColumns().keySet()));
    } else if (query instanceof Query.Aliased aliased) {
      return analysis.at(aliased.at(), () -> renamed(relation(aliased.relation()), aliased));
    } else if (query instanceof Query.Join join) {
      return analysis.at(join.at(), () -> new JoinAnalyzer(this, join).lower());
    } else if (query instanceof Query.Generate generate) {
      return generated(
          generate.input() == null ? Relation.ONE_ROW : relation(generate.input()), generate);
    } else if (query instanceof Query.Values values) {
      return analysis.at(values.at(), () -> values(values));
    } else if (query instanceof Query.SetOperation operation) {
      return analysis.at(operation.at(), () -> combined(operation));
    } else if (query instanceof Query.Watermark watermark) {
      return analysis.at(watermark.time().at(), () -> new TimeWindows(this).watermarked(watermark));
    }
    return query(query).nested(analysis);
  }

  Relation generated(Relation input, Query.Generate generate) {
    return analysis.at(
        generate.call().at(),
        () ->
            Generators.apply(
                input,
                Generators.rows(generate.call(), generate.outer(), terms(input)),
                List.of(generate.name()),
                generate.columns(),
                analysis));
  }

  private Relation table(Query.Table table) {
    List<String> name = table.name().parts();
    Supplier<Relation> defined =
        name.size() == 1 ? outer.queries().get(name.get(0).toLowerCase(Locale.ROOT)) : null;
    return defined != null
        ? defined.get()
        : source(
            (table.streamed() ? "STREAM " : "") + analysis.tables.existing(name) + table.options(),
            analysis.tables.qualifier(name),
            Set.of());
  }

  /** A hidden column is read only if the statement has its name. */
  private Relation source(String sql, List<String> qualifier, Set<String> mayHide) {
    List<String> hidden =
        mayHide.stream().filter(analysis.sql.toLowerCase(Locale.ROOT)::contains).toList();
    String from =
        hidden.isEmpty() ? sql : "(SELECT *, " + String.join(", ", hidden) + " FROM " + sql + ")";
    String alias = analysis.newAlias();
    List<Column> columns = new ArrayList<>();
    for (org.apache.flink.table.catalog.Column column :
        analysis.probe("SELECT * FROM " + from).getColumns()) {
      LogicalType stored = column.getDataType().getLogicalType();
      Expression value =
          new Native(
              alias + "." + EncodingUtils.escapeIdentifier(column.getName()),
              SparkTypes.of(stored));
      if (LogicalTypeChecks.canBeTimeAttributeType(stored)
          && LogicalTypeChecks.getPrecision(stored) <= 3) {
        analysis.coarseTimes.add(value);
        if (LogicalTypeChecks.isRowtimeAttribute(stored)) {
          analysis.eventTimes.put(value, value);
        }
      }
      columns.add(
          new Column(
              qualifier,
              column.getName(),
              value,
              hidden.contains(column.getName())
                  ? Column.Visibility.HIDDEN
                  : Column.Visibility.VISIBLE));
    }
    return new Relation(from + " AS " + alias, columns);
  }

  private static Relation renamed(Relation relation, Query.Aliased alias) {
    if (!alias.columns().isEmpty() && alias.columns().size() != relation.visible().size()) {
      throw Analysis.invalid(
          alias.name()
              + " has "
              + relation.visible().size()
              + " columns, and "
              + alias.columns().size()
              + " names.",
          "Name each column once.");
    }
    Iterator<String> names = alias.columns().iterator();
    return relation.with(
        relation.columns().stream()
            .filter(column -> column.visibility() != Column.Visibility.QUALIFIED)
            .map(
                column ->
                    new Column(
                        List.of(alias.name()),
                        column.isVisible() && names.hasNext() ? names.next() : column.name(),
                        column.value(),
                        column.visibility()))
            .toList());
  }

  private Relation values(Query.Values values) {
    TermAnalyzer terms = terms(Relation.ONE_ROW);
    List<List<Expression>> rows =
        values.rows().stream().map(row -> row.stream().map(terms::perRow).toList()).toList();
    List<LogicalType> types = commonTypes(rows, false);
    List<String> parts =
        rows.stream().flatMap(List::stream).allMatch(Expression::isConstant) && rows.size() > 1
            ? constantRows(rows, types)
            : rows.stream().map(row -> side(Relation.ONE_ROW, row, types)).toList();
    return numbered(
        String.join(" UNION ALL ", parts),
        IntStream.rangeClosed(1, types.size()).mapToObj(i -> "col" + i).toList(),
        types);
  }

  /**
   * Flink numbers the rows, which keeps their order, and the values keep their exact types. They
   * come in parts, since Java limits a literal's length.
   */
  private List<String> constantRows(List<List<Expression>> rows, List<LogicalType> types) {
    List<String> parts = new ArrayList<>();
    for (int first = 0, end = 0, length = 0; first < rows.size(); first = end, length = 0) {
      while (end < rows.size() && length < MAX_PART_LENGTH) {
        length +=
            StoredExpression.of(
                    analysis.calls.call("struct", cast(rows.get(end++), types)),
                    analysis.calls.zone())
                .text()
                .length();
      }
      List<List<Expression>> part = rows.subList(first, end);
      String alias = analysis.newAlias();
      parts.add(
          side(
              new Relation(
                  IntStream.range(0, part.size())
                      .mapToObj(i -> "(" + i + ")")
                      .collect(joining(", ", "(VALUES ", ") AS " + alias + " (n)")),
                  List.of()),
              IntStream.range(0, types.size())
                  .mapToObj(
                      i ->
                          analysis.calls.call(
                              "nth",
                              Stream.concat(
                                      Stream.of(new Native(alias + ".n", SparkTypes.INT)),
                                      part.stream()
                                          .map(
                                              row -> analysis.calls.cast(row.get(i), types.get(i))))
                                  .toList()))
                  .toList(),
              types));
    }
    return parts;
  }

  private Relation combined(Query.SetOperation operation) {
    List<Relation> sides = List.of(query(operation.left()), query(operation.right()));
    List<List<Expression>> rows =
        sides.stream().map(side -> side.columns().stream().map(Column::value).toList()).toList();
    List<LogicalType> types = commonTypes(rows, true);
    boolean compares = !operation.operator().equals("UNION ALL");
    return numbered(
        IntStream.range(0, 2)
            .mapToObj(
                i ->
                    side(
                        sides.get(i),
                        cast(rows.get(i), types).stream()
                            .map(value -> compares ? analysis.flink().key(value, false) : value)
                            .toList(),
                        types))
            .collect(joining(" " + operation.operator() + " ")),
        sides.get(0).columns().stream().map(Column::name).toList(),
        types);
  }

  /** Unlike UNION, VALUES parses no strings. */
  private static List<LogicalType> commonTypes(List<List<Expression>> rows, boolean parsesText) {
    if (rows.stream().map(List::size).distinct().count() > 1) {
      throw Analysis.invalid(
          "The rows have different numbers of columns.", "Give each the same columns.");
    }
    return IntStream.range(0, rows.get(0).size())
        .mapToObj(
            i -> {
              List<LogicalType> types = rows.stream().map(row -> row.get(i).type()).toList();
              LogicalType common = Calls.common(types);
              if (!parsesText && Coercion.common(types, false).isEmpty()) {
                throw Analysis.invalid(
                    "Column " + (i + 1) + " has both strings and other values.",
                    "Write them all in one way.");
              }
              return common;
            })
        .toList();
  }

  private List<Expression> cast(List<Expression> row, List<LogicalType> types) {
    return IntStream.range(0, row.size())
        .mapToObj(i -> analysis.calls.cast(row.get(i), types.get(i)))
        .toList();
  }

  private String side(Relation relation, List<Expression> row, List<LogicalType> types) {
    List<Expression> values = cast(row, types);
    return "("
        + relation.select(
            IntStream.range(0, values.size())
                .mapToObj(i -> analysis.flink().value(values.get(i)) + " AS c" + i)
                .toList())
        + ")";
  }

  private Relation numbered(String sql, List<String> names, List<LogicalType> types) {
    String alias = analysis.newAlias();
    return new Relation(
        "(" + sql + ") AS " + alias,
        IntStream.range(0, names.size())
            .mapToObj(i -> new Column(names.get(i), new Native(alias + ".c" + i, types.get(i))))
            .toList());
  }

  /**
   * Spark reads an instant without an offset in the session's zone. A stored view must keep that
   * zone.
   */
  private String withTimeZone(Query.Read read) {
    String sql = read.sql();
    ReadFunction function = ReadFunctions.named(read.function()).orElseThrow();
    Argument zone = FormatOptions.TIME_ZONE;
    return sql.contains("TIMESTAMP_LTZ")
            && !GIVES_TIME_ZONE.matcher(sql).find()
            && (function.arguments().contains(zone)
                || function.openArgument(zone.name()).equals(Optional.of(zone)))
        ? sql.substring(0, sql.length() - 1)
            + ", "
            + zone.name()
            + " => "
            + SparkText.flinkString(analysis.zone.getId())
            + ")"
        : sql;
  }

  private Relation snapshot(Query.Snapshot snapshot) {
    List<String> name = snapshot.name().parts();
    boolean byVersion = snapshot.argument().equals("VERSION");
    StoredExpression constant =
        StoredExpression.of(
            analysis.calls.cast(
                terms(Relation.ONE_ROW).perRow(snapshot.value()),
                byVersion ? SparkTypes.BIGINT : SparkTypes.TIMESTAMP),
            analysis.zone);
    Evaluator evaluator = new Evaluator(constant.expression(), constant.natives(), analysis.zone);
    evaluator.readFrom(clock -> Instant.now());
    Object value =
        constant.natives().stream()
                .allMatch(each -> analysis.flink().value(each).equals("CURRENT_TIMESTAMP"))
            ? evaluator.evaluate()
            : null;
    if (value == null) {
      throw Analysis.invalid(
          "AS OF needs a constant that is not NULL.",
          "Write a number, a time, or one that is computed from current_timestamp().");
    }
    return source(
        "read_snapshot("
            + SparkText.flinkString(analysis.tables.existing(name))
            + ", `"
            + snapshot.argument()
            + "` => "
            + SparkText.flinkString(value.toString())
            + ")",
        analysis.tables.qualifier(name),
        Set.of());
  }
}

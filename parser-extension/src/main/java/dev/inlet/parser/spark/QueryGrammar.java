package dev.inlet.parser.spark;

import dev.inlet.errors.InletException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/** Queries and their FROM clauses. */
final class QueryGrammar {
  private static final int MAX_CUBE_KEYS = 10;

  final TermGrammar terms;
  private final Cursor in;
  private final Predicate<String> isReadFunction;

  QueryGrammar(Cursor in, Predicate<String> isReadFunction) {
    this.in = in;
    this.isReadFunction = isReadFunction;
    terms = new TermGrammar(in, this);
  }

  boolean atQuery() {
    int ahead = 0;
    while (in.is(ahead, "(")) {
      ahead++;
    }
    return in.is(ahead, "SELECT WITH VALUES FROM TABLE");
  }

  /** Tells {@code ((SELECT 1) UNION ...)} from {@code ((SELECT 1) + 1)}. */
  boolean atSubquery() {
    if (!in.at("(") || !atQuery()) {
      return false;
    }
    int ahead = 1;
    for (int depth = 0;
        in.peek(ahead).kind() != Cursor.Kind.END && (depth > 0 || (ahead == 1 && in.is(1, "(")));
        ahead++) {
      depth += in.is(ahead, "(") ? 1 : in.is(ahead, ")") ? -1 : 0;
    }
    return ahead == 1 || in.is(ahead, "UNION EXCEPT MINUS INTERSECT ORDER LIMIT )");
  }

  Query query() {
    if (in.accept("WITH")) {
      if (in.at("RECURSIVE") && !in.is(1, "AS")) {
        throw in.unsupported(
            "WITH RECURSIVE", "Write out the levels, or use sequence and explode.");
      }
      return new Query.With(in.list(this::definition), query());
    }
    int start = in.start();
    Query query =
        setOperations("UNION EXCEPT MINUS", () -> setOperations("INTERSECT", this::primary));
    List<Term.Order> order = in.accept("ORDER", "BY") ? in.list(terms::order) : List.of();
    if (in.at("SORT CLUSTER DISTRIBUTE", "BY")) {
      throw in.unsupported(in.peek().text() + " BY", "Write ORDER BY.");
    }
    Term limit = in.accept("LIMIT") && !in.accept("ALL") ? terms.term() : null;
    Term offset = in.accept("OFFSET") ? terms.term() : null;
    return order.isEmpty() && limit == null && offset == null
        ? query
        : new Query.Ordered(in.from(start), query, order, limit, offset);
  }

  private Query.Aliased definition() {
    Span at = in.peek().at();
    String name = in.name();
    List<String> columns = in.at("(") && !atQuery() ? in.names() : List.of();
    in.skip("AS");
    return new Query.Aliased(at, in.bracketed(this::query), name, columns);
  }

  private Query setOperations(String words, Supplier<Query> operand) {
    Query left = operand.get();
    while (in.at(words)) {
      Span at = in.peek().at();
      String operator = in.keyword().replace("MINUS", "EXCEPT") + (in.accept("ALL") ? " ALL" : "");
      in.skip("DISTINCT");
      left = new Query.SetOperation(at, operator, left, operand.get());
    }
    return left;
  }

  private Query primary() {
    int start = in.start();
    if (in.at("(")) {
      return in.bracketed(this::query);
    } else if (in.at("VALUES")) {
      return aliased(values());
    } else if (in.accept("TABLE")) {
      return new Query.Table(in.dottedName(), false, "");
    }
    Query from = in.accept("FROM") ? from() : null;
    boolean distinct = false;
    List<Term> items = List.of(new Term.Star(in.from(start), List.of(), List.of()));
    if (from == null || in.at("SELECT")) {
      in.expect("SELECT");
      distinct = !in.accept("ALL") && in.accept("DISTINCT");
      items = in.list(terms::named);
      from = from == null && in.accept("FROM") ? from() : from;
    }
    Term where = in.accept("WHERE") ? terms.term() : null;
    List<Term> keys = new ArrayList<>();
    List<List<Integer>> sets = in.accept("GROUP", "BY") ? groupBy(keys) : List.of();
    Term having = in.accept("HAVING") ? terms.term() : null;
    Map<String, Term.Window> windows = new HashMap<>();
    for (boolean more = in.accept("WINDOW"); more; more = in.accept(",")) {
      String name = in.name().toLowerCase(Locale.ROOT);
      in.expect("AS");
      windows.put(name, new CallGrammar(in, terms, this).window());
    }
    return new Query.Select(
        distinct,
        items,
        from,
        where,
        keys,
        sets,
        having,
        windows,
        in.accept("QUALIFY") ? terms.term() : null);
  }

  /** Adds the keys, and returns the grouping sets. */
  private List<List<Integer>> groupBy(List<Term> keys) {
    Supplier<Integer> key =
        () -> {
          keys.add(terms.term());
          return keys.size() - 1;
        };
    if (in.accept("GROUPING", "SETS")) {
      return in.bracketed(
          () ->
              in.list(
                  () ->
                      in.accept("(", ")")
                          ? List.of()
                          : in.at("(") ? in.bracketed(() -> in.list(key)) : List.of(key.get())));
    }
    String form = in.at("ROLLUP CUBE", "(") ? in.keyword() : "";
    List<Integer> all = form.isEmpty() ? in.list(key) : in.bracketed(() -> in.list(key));
    form = form.isEmpty() && in.accept("WITH") && in.at("ROLLUP CUBE") ? in.keyword() : form;
    if (form.equals("CUBE") && all.size() > MAX_CUBE_KEYS) {
      throw in.unsupported(
          "A CUBE of more than " + MAX_CUBE_KEYS + " keys",
          "Name the GROUPING SETS that you need.");
    }
    return form.isEmpty()
        ? List.of()
        : form.equals("ROLLUP")
            ? IntStream.rangeClosed(0, all.size()).mapToObj(count -> all.subList(0, count)).toList()
            : IntStream.range(0, 1 << all.size())
                .mapToObj(bits -> all.stream().filter(i -> (bits >> i & 1) == 1).toList())
                .toList();
  }

  private Query values() {
    int start = in.start();
    in.expect("VALUES");
    List<List<Term>> rows =
        in.list(
            () -> {
              boolean bracketed = in.at("(");
              Term row = terms.term();
              // A struct in brackets of its own is one value.
              return row instanceof Term.Call call
                      && call.name().equals("struct")
                      && (!bracketed || in.sql.charAt(call.at().start()) == '(')
                  ? call.arguments()
                  : List.of(row);
            });
    return new Query.Values(in.from(start), rows);
  }

  private Query from() {
    Query relation = joins();
    while (in.at(",") || in.at("LATERAL", "VIEW")) {
      Span at = in.peek().at();
      relation =
          in.accept(",")
              ? new Query.Join(at, Query.JoinKind.INNER, relation, joins(), null, List.of(), false)
              : lateralView(relation);
    }
    if (in.at("PIVOT UNPIVOT TABLESAMPLE")) {
      throw in.unsupported(
          in.peek().text(), "Write it with aggregates and FILTER, with explode, or with rand().");
    }
    return relation;
  }

  private Query lateralView(Query input) {
    in.expect("LATERAL", "VIEW");
    boolean outer = in.accept("OUTER");
    Term.Call call = generator();
    String name = in.at("AS") ? "" : in.name();
    return new Query.Generate(
        input,
        call,
        outer,
        name,
        in.accept("AS") || (in.isName(0) && !in.at(TermGrammar.CLAUSE_WORDS))
            ? in.list(in::name)
            : List.of());
  }

  private Term.Call generator() {
    if (!in.is(1, "(") || !(terms.primary() instanceof Term.Call call)) {
      throw in.unexpected("Write a generator, such as explode(items).");
    }
    return call;
  }

  private Query joins() {
    Query left = relation();
    while (in.at("JOIN INNER CROSS LEFT RIGHT FULL SEMI ANTI NATURAL")) {
      int start = in.start();
      boolean natural = in.accept("NATURAL");
      if (in.is(1, "SEMI ANTI")) {
        in.expect("LEFT");
      }
      Query.JoinKind kind =
          in.accept("CROSS") || in.at("JOIN")
              ? Query.JoinKind.INNER
              : in.at("INNER LEFT RIGHT FULL SEMI ANTI")
                  ? Query.JoinKind.valueOf(in.keyword())
                  : Query.JoinKind.INNER;
      in.skip("OUTER");
      in.expect("JOIN");
      Span at = in.from(start);
      Query right = relation();
      Term on = in.accept("ON") ? terms.term() : null;
      left =
          new Query.Join(
              at,
              kind,
              left,
              right,
              on,
              on == null && in.accept("USING") ? in.names() : List.of(),
              natural);
    }
    return left;
  }

  private Query relation() {
    if (in.at("LATERAL", "(")) {
      throw in.unsupported("A LATERAL subquery", "Write a join, or a subquery in the select list.");
    }
    in.skip("LATERAL");
    // The clause may stand on either side of the alias.
    return watermarked(aliased(watermarked(unaliased())));
  }

  private Query unaliased() {
    int start = in.start();
    if (in.at("VALUES")) {
      return values();
    } else if (in.at("(")) {
      return atSubquery()
          ? new Query.Aliased(in.peek().at(), in.bracketed(this::query), "", List.of())
          : in.bracketed(this::from);
    }
    boolean streamed =
        in.at("STREAM")
            && (in.is(1, "(") || (in.isName(1) && !in.is(1, TermGrammar.CLAUSE_WORDS)))
            && in.accept("STREAM");
    boolean bracketed = streamed && in.accept("(");
    Query source;
    if (in.is(1, "(") && isReadFunction.test(in.peek().text())) {
      String function = in.name();
      String arguments = readArguments();
      source =
          new Query.Read(
              in.from(start), function, (streamed ? "STREAM " : "") + function + arguments);
    } else if (in.is(1, "(") && !streamed) {
      source = new Query.Generate(null, generator(), false, "", List.of());
    } else {
      Term.Name name = in.dottedName();
      if (!streamed
          && (in.at("VERSION TIMESTAMP", "AS", "OF")
              || in.at("FOR", "VERSION TIMESTAMP", "AS", "OF"))) {
        in.skip("FOR");
        String argument = in.keyword();
        in.expect("AS", "OF");
        return new Query.Snapshot(name, argument, terms.term());
      }
      source = new Query.Table(name, streamed, "");
    }
    if (bracketed) {
      in.expect(")");
    }
    if (streamed && source instanceof Query.Table table && in.at("WITH", "(")) {
      in.take();
      return new Query.Table(table.name(), true, " WITH " + readArguments());
    }
    return source;
  }

  /**
   * They are constants, which Flink works out. Only their strings and the types in a schema are
   * respelled.
   */
  private String readArguments() {
    StringBuilder sql = new StringBuilder();
    boolean isSchema = false;
    int depth = 0;
    do {
      if (in.atEnd()) {
        throw in.unexpected("Close the bracket.");
      }
      int end = in.from(0).end();
      sql.append(in.start() > end ? " " : "");
      depth += in.at("(") ? 1 : in.at(")") ? -1 : 0;
      if (in.peek().kind() == Cursor.Kind.STRING) {
        String value = in.string();
        sql.append(SparkText.flinkString(isSchema ? respelledSchema(value) : value));
        isSchema = value.matches("(?i)(cloudFiles\\.)?schema(Hints)?") && in.at(",");
      } else {
        String text = in.take().text();
        isSchema =
            text.matches("(?i)`?(cloudFiles\\.)?schema(Hints)?`?")
                || (isSchema && text.matches("=>|,"));
        sql.append(text);
      }
    } while (depth > 0);
    return sql.toString();
  }

  /** The read function reports a schema that is not valid. */
  private static String respelledSchema(String text) {
    try {
      return TypeGrammar.inSchema(text);
    } catch (InletException e) {
      return text;
    }
  }

  private Query aliased(Query relation) {
    if (!in.accept("AS") && !(in.isName(0) && !in.at(TermGrammar.CLAUSE_WORDS))) {
      return relation;
    }
    Span at = in.peek().at();
    String name = in.name();
    List<String> columns = in.at("(") ? in.names() : List.of();
    return relation instanceof Query.Generate generate && generate.input() == null
        ? new Query.Generate(null, generate.call(), false, name, columns)
        : new Query.Aliased(at, relation, name, columns);
  }

  private Query watermarked(Query relation) {
    if (!in.accept("WATERMARK")) {
      return relation;
    }
    Term time = terms.named();
    in.expect("DELAY", "OF");
    return new Query.Watermark(relation, time, terms.primary());
  }
}

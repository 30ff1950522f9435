package dev.inlet.parser.spark;

import dev.inlet.errors.ErrorCode;
import dev.inlet.errors.InletException;
import dev.inlet.parser.lexer.SyntaxErrors;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import org.apache.flink.table.utils.EncodingUtils;
import org.jspecify.annotations.Nullable;

/**
 * Finds a statement's queries, names, types and strings. Flink's parser checks the rest afterwards.
 */
final class StatementGrammar {
  private final Cursor in;
  private final QueryGrammar queries;
  private final List<SparkStatement.Part> parts = new ArrayList<>();
  private final Map<String, String> declared = new LinkedHashMap<>();
  private boolean dataset;

  StatementGrammar(Cursor in, Predicate<String> isReadFunction) {
    this.in = in;
    queries = new QueryGrammar(in, isReadFunction);
  }

  SparkStatement statement() {
    if (in.accept("EXPLAIN")) {
      in.skip("PLAN", "FOR");
      respell("", "EXTENDED FORMATTED");
    } else if (in.accept("DESCRIBE DESC")) {
      in.skip("QUERY");
      if (!in.at("SELECT WITH VALUES FROM (")) {
        describe();
      }
    }
    if (queries.atQuery()) {
      result();
    } else if (in.at("APPLY AUTO", "CHANGES CDC")) {
      flow();
    } else if (in.at("CREATE REPLACE DROP ALTER REFRESH STOP TRUNCATE SHOW ANALYZE")) {
      definition();
    } else if (in.accept("USE")) {
      use();
    } else if (in.accept("DELETE", "FROM") || in.accept("UPDATE")) {
      change();
    } else if (in.accept("OPTIMIZE VACUUM")) {
      table(false);
    } else if (in.accept("REPLAY", "QUARANTINE")) {
      Term.Name name = in.dottedName();
      parts.add(new SparkStatement.Quarantine(name.at(), name.parts()));
      if (in.accept("WHERE")) {
        value(null);
      }
    } else if (in.accept("COPY", "(")) {
      int start = in.start();
      Query query = queries.query();
      parts.add(new SparkStatement.Result(in.from(start), query, declared));
    } else if (in.at("MERGE")) {
      throw in.unsupported(
          "MERGE", "Insert into a table with a primary key, made in the dialect flink.");
    }
    while (!in.atEnd()) {
      if (in.accept("INSERT")) {
        insert();
      } else if (in.sql.matches("(?is)\\s*SHOW\\b.*") && in.accept("LIKE")) {
        int start = in.start();
        if (in.peek().text().contains("|")) {
          throw in.unsupported("A pattern with |", "Show each by itself.");
        }
        respelled(start, SparkText.flinkString(in.string().replace('*', '%')));
      } else if (in.at("SELECT")) {
        throw in.unsupported("A query in this statement", "Run it in the dialect flink.");
      } else {
        copy();
      }
    }
    return new SparkStatement(parts, dataset);
  }

  private void copy() {
    int start = in.start();
    if (in.peek().kind() == Cursor.Kind.STRING) {
      respelled(start, SparkText.flinkString(in.string()));
    } else {
      in.take();
    }
  }

  private void respelled(int start, String text) {
    parts.add(new SparkStatement.Respelled(in.from(start), text));
  }

  private void respell(String text, String... sequence) {
    int start = in.start();
    if (in.accept(sequence)) {
      respelled(start, text);
    }
  }

  private void table(boolean creates) {
    Term.Name name = in.dottedName();
    parts.add(new SparkStatement.TableName(name.at(), name.parts(), creates));
  }

  private void database() {
    Term.Name name = in.dottedName();
    parts.add(new SparkStatement.DatabaseName(name.at(), name.parts()));
  }

  private void result() {
    result(query -> query);
  }

  private void result(UnaryOperator<Query> change) {
    int start = in.start();
    Query query = change.apply(lastQuery());
    parts.add(new SparkStatement.Result(in.from(start), query, declared));
  }

  private Query lastQuery() {
    Query query = queries.query();
    if (!in.atEnd() && !in.at(";")) {
      throw in.unexpected(SyntaxErrors.GENERAL_REMEDY);
    }
    return query;
  }

  private void describe() {
    if (in.at("FUNCTION") && in.isName(1) && !in.is(2, ".")) {
      in.take();
      in.skip("EXTENDED");
      int start = in.start();
      respelled(start, EncodingUtils.escapeIdentifier(in.name()));
      return;
    }
    respell("", "TABLE");
    if (in.isName(1)) {
      in.skip("HISTORY EXTENDED DETAIL");
    }
    if (in.isName(0) && !in.at("FUNCTION CATALOG JOB MODEL DATABASE SCHEMA")) {
      table(false);
    }
  }

  private void use() {
    int start = in.start();
    if (in.at("CATALOG") && in.isName(1)) {
      in.take();
      String name = in.name();
      parts.add(new SparkStatement.CatalogName(in.from(start), name));
    } else if (!in.at("MODULES")) {
      if (in.isName(1)) {
        respell("", "SCHEMA DATABASE");
      }
      database();
    }
  }

  private void definition() {
    String verb = in.keyword();
    boolean creates = verb.matches("CREATE|REPLACE");
    int start = in.start();
    Set<String> words = new HashSet<>();
    while (in.at(
        "OR REPLACE REFRESH STREAMING INCREMENTAL LIVE MATERIALIZED PRIVATE TEMPORARY TEMP"
            + " CREATE")) {
      words.add(in.keyword().replaceFirst("^TEMP$", "TEMPORARY"));
    }
    boolean isView = in.at("VIEW") && !words.contains("MATERIALIZED");
    dataset =
        !isView && words.stream().anyMatch(word -> word.matches("STREAMING|LIVE|MATERIALIZED"));
    boolean isLive = words.contains("LIVE") || words.contains("STREAMING");
    if (isView && verb.equals("DROP")) {
      in.take();
      boolean ifExists = in.accept("IF", "EXISTS");
      List<String> name = in.dottedName().parts();
      parts.add(new SparkStatement.DroppedView(in.from(start), name, ifExists));
      return;
    } else if (isView && creates && !words.isEmpty()) {
      respelled(
          start,
          (isLive || words.contains("OR") ? "OR REPLACE " : "")
              + (isLive || words.contains("TEMPORARY") ? "TEMPORARY" : ""));
    } else if (words.contains("TEMPORARY")) {
      respelled(start, in.from(start).in(in.sql).replaceFirst("(?i)\\bTEMP\\b", "TEMPORARY"));
    }
    if (in.accept("FLOW")) {
      namedFlow(creates);
      return;
    }
    boolean ofDatabase = in.at("SCHEMA DATABASE");
    if (in.at("SCHEMAS")) {
      respell("DATABASES", "SCHEMAS");
    } else if (in.accept("TABLES VIEWS", "IN FROM")) {
      database();
    } else if (ofDatabase || in.accept("TABLE VIEW")) {

      if (ofDatabase) {
        respell("DATABASE", "SCHEMA DATABASE");
      }
      if (!in.accept("IF", "NOT", "EXISTS")) {
        in.skip("IF", "EXISTS");
      }
      if (ofDatabase) {
        database();
        return;
      }
      if (isView && creates && (isLive || words.contains("TEMPORARY")) && !in.is(1, ".")) {
        parts.add(
            new SparkStatement.TableName(
                in.peek().at(), List.of(SparkStatement.TEMPORARY_DATABASE, in.name()), false));
      } else {
        table(creates);
      }
      if (isView && creates) {
        view();
      } else {
        clauses();
      }
    }
  }

  private void namedFlow(boolean creates) {
    in.skip("IF", "EXISTS");
    Term.Name name = in.dottedName();
    respelled(
        name.at().start(),
        EncodingUtils.escapeIdentifier(name.parts().get(name.parts().size() - 1)));
    if (creates) {
      if (in.accept("COMMENT")) {
        copy();
      }
      in.expect("AS");
      flow();
    } else if (in.accept("ON")) {
      table(false);
    }
  }

  /** Reads a flow from its INSERT or AUTO CDC on. In its table's own statement it has no INTO. */
  private void flow() {
    dataset = true;
    boolean cdc = in.accept("AUTO APPLY", "CDC CHANGES");
    if (!cdc) {
      in.expect("INSERT");
    }
    in.skip("ONCE");
    if (in.accept("INTO")) {
      if (!in.is(1, "BY .")) {
        in.skip("ONCE");
      }
      table(false);
    }
    if (!cdc) {
      in.expect("BY", "NAME");
      result();
      return;
    }
    int start = in.start();
    in.expect("FROM");
    while (!in.atEnd()) {
      in.take();
    }
    // CdcClauses reads them from the original text.
    respelled(start, "FROM changes");
  }

  /** A view's names and expectations become parts of its query. */
  private void view() {
    int start = in.start();
    List<String> names = new ArrayList<>();
    List<Term> conditions = new ArrayList<>();
    if (in.at("(") && !queries.atQuery()) {
      in.take();
      do {
        if (in.accept("CONSTRAINT")) {
          viewExpectation().ifPresent(conditions::add);
        } else {
          names.add(in.name());
        }
        if (!in.at(", ) COMMENT")) {
          String unused = new TypeGrammar(in).type();
        }
        if (in.accept("COMMENT")) {
          String unused = in.string();
        }
      } while (in.accept(","));
      in.expect(")");
      respelled(start, "");
    }
    while (in.at("COMMENT TBLPROPERTIES")) {
      int clause = in.start();
      if (in.accept("COMMENT")) {
        copy();
        continue;
      }
      while (!in.atEnd() && !in.accept(")")) {
        in.take();
      }
      respelled(clause, "");
    }
    if (!in.accept("AS")) {
      parts.add(new SparkStatement.Respelled(new Span(in.from(0).end(), in.from(0).end()), "AS"));
    }
    Span at = in.peek().at();
    result(
        query ->
            names.isEmpty() && conditions.isEmpty()
                ? query
                : new Query.Select(
                    false,
                    List.of(new Term.Star(at, List.of(), List.of())),
                    new Query.Aliased(at, query, "", names),
                    conditions.stream()
                        .reduce((a, b) -> new Term.Call(b.at(), "and", List.of(a, b)))
                        .orElse(null),
                    List.of(),
                    List.of(),
                    null,
                    Map.of(),
                    null));
  }

  /** Returns what a row must meet to stay. A view has no history in which to count the others. */
  private Optional<Term> viewExpectation() {
    int start = in.start();
    String name = in.name();
    in.expect("EXPECT");
    Term condition = in.bracketed(queries.terms::term);
    if (in.accept("ON", "VIOLATION", "FAIL", "UPDATE")) {
      return Optional.of(
          queries.terms.call(
              start,
              "isnull",
              queries.terms.call(
                  start,
                  "assert_true",
                  condition,
                  queries.terms.literal(start, "STRING", "A row breaks the constraint " + name))));
    }
    return in.accept("ON", "VIOLATION", "DROP", "ROW") ? Optional.of(condition) : Optional.empty();
  }

  private void clauses() {
    if (in.at("(")) {
      elements();
    }
    while (!in.atEnd()) {
      if (in.accept("AS") || (in.at("SELECT WITH") && !in.is(1, "ROW ("))) {
        result();
      } else if (dataset && in.accept("FLOW")) {
        flow();
      } else if (in.at("USING", "DELTA PARQUET") && !dataset) {
        respell("", "USING", "DELTA PARQUET");
      } else if (in.accept("PARTITIONED", "BY")) {
        columnNames();
      } else if (!dataset
          && (in.at("RENAME DROP", "COLUMN COLUMNS") || in.at("SET", "TBLPROPERTIES"))) {
        in.take();
        respell("", "COLUMN COLUMNS TBLPROPERTIES");
      } else if (in.at("ALTER CHANGE", "COLUMN") && (in.is(3, "TYPE") || in.is(4, "DATA"))) {
        in.take();
        in.take();
        in.take();
        in.skip("SET", "DATA");
        in.expect("TYPE");
        int start = in.start();
        respelled(start, TypeGrammar.stored(new TypeGrammar(in).type()));
      } else if (in.accept("RENAME", "TO") || in.accept("LIKE")) {
        table(false);
      } else if (!dataset && in.accept("ADD MODIFY")) {
        respell("", "COLUMN COLUMNS");
        if (in.at("(")) {
          elements();
        } else {
          element();
        }
      } else {
        copy();
      }
    }
  }

  private void columnNames() {
    List<Boolean> unused =
        in.bracketed(
            () ->
                in.list(() -> parts.add(new SparkStatement.ColumnName(in.peek().at(), in.name()))));
  }

  private void elements() {
    in.expect("(");
    do {
      element();
    } while (in.accept(","));
    in.expect(")");
  }

  private void element() {
    if (in.at("CONSTRAINT") && in.is(2, "EXPECT")) {
      in.take();
      in.take();
      in.expect("EXPECT", "(");
      value(null);
      in.expect(")");
    } else if (in.at("PRIMARY", "KEY") || (in.at("CONSTRAINT") && in.is(2, "PRIMARY"))) {
      primaryKey();
    } else if (in.at("WATERMARK", "FOR") || in.is(1, "AS")) {
      throw in.unsupported("This clause of Flink's", "Create the table in the dialect flink.");
    } else if (in.isName(0) && !in.at("CONSTRAINT FOREIGN")) {
      int start = in.start();
      String name = in.name();
      String type = new TypeGrammar(in).type();
      if (declared.keySet().stream().anyMatch(name::equalsIgnoreCase)) {
        throw in.from(start)
            .locate(
                new InletException(ErrorCode.INVALID_QUERY, name + " is named twice.", "Keep one."),
                in.sql);
      }
      declared.put(name, type);
      respelled(start, EncodingUtils.escapeIdentifier(name) + " " + TypeGrammar.stored(type));
    }
    for (int depth = 0; !in.atEnd() && (depth > 0 || !in.at(", )")); ) {
      depth += in.at("(") ? 1 : in.at(")") ? -1 : 0;
      if (in.at("PRIMARY", "KEY") && !dataset) {
        respell("", "PRIMARY", "KEY");
        respell("", "NOT", "ENFORCED");
      } else if (dataset && in.accept("ALWAYS", "AS", "(")) {
        value(null);
        in.expect(")");
      } else if (dataset && !in.is(1, "AS") && in.accept("DEFAULT")) {
        value(null);
      } else {
        copy();
      }
    }
  }

  /**
   * It is only a label, so a plain table gets none. A dataset decides when its query is planned.
   */
  private void primaryKey() {
    int comma = in.from(0).end() - 1;
    if (in.accept("CONSTRAINT")) {
      in.take();
    }
    in.expect("PRIMARY", "KEY");
    if (dataset) {
      columnNames();
      return;
    }
    List<String> unused = in.names();
    in.skip("NOT", "ENFORCED");
    in.skip("RELY");
    if (in.sql.charAt(comma) != ',') {
      throw in.unsupported("A key before the columns", "Write it after them.");
    }
    respelled(comma, "");
  }

  private void value(@Nullable String column) {
    int start = in.start();
    Term term = queries.terms.term();
    parts.add(new SparkStatement.Value(in.from(start), term, column));
  }

  private void change() {
    table(false);
    for (boolean more = in.accept("SET"); more; more = in.accept(",")) {
      Span at = in.peek().at();
      String column = in.name();
      parts.add(new SparkStatement.ColumnName(at, column));
      in.expect("=");
      value(column);
    }
    if (in.accept("WHERE")) {
      value(null);
    }
    if (!in.atEnd()) {
      throw in.unexpected("Write only the table's name, SET and WHERE.");
    }
  }

  private void insert() {
    boolean overwrites = in.at("OVERWRITE");
    in.expect("INTO OVERWRITE");
    int start = in.start();
    in.skip("TABLE");
    Term.Name table = in.dottedName();
    if (in.at("PARTITION REPLACE")) {
      throw in.unsupported(
          "INSERT with " + in.peek().text(), "Select the partition's columns with the others.");
    }
    List<String> columns = in.at("(") && !queries.atQuery() ? in.names() : List.of();
    boolean byName = in.accept("BY", "NAME");
    Query query = lastQuery();
    parts.add(new SparkStatement.Insert(in.from(start), table, columns, byName, overwrites, query));
  }
}

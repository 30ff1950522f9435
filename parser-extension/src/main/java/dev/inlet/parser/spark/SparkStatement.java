package dev.inlet.parser.spark;

import dev.inlet.parser.lexer.SyntaxErrors;
import dev.inlet.parser.lexer.TextLimits;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The parts of a statement that the dialect gives another meaning. The rest is Flink's, or Inlet's
 * own.
 */
public record SparkStatement(List<Part> parts, boolean definesDataset) {
  /**
   * Where the temporary views are, since they belong to no database and hide no table from a
   * qualified name.
   */
  public static final String TEMPORARY_DATABASE = "@temporary";

  public sealed interface Part {
    Span at();
  }

  public record Respelled(Span at, String text) implements Part {}

  public record TableName(Span at, List<String> name, boolean creates) implements Part {}

  /** A streaming table's name, in a statement whose condition is over its quarantine. */
  public record Quarantine(Span at, List<String> name) implements Part {}

  /** All that follows DROP in DROP VIEW. */
  public record DroppedView(Span at, List<String> name, boolean ifExists) implements Part {}

  public record DatabaseName(Span at, List<String> name) implements Part {}

  /** What follows USE CATALOG, from that word on. */
  public record CatalogName(Span at, String name) implements Part {}

  /** A query, whose columns take the names and the types that were declared for them. */
  public record Result(Span at, Query query, Map<String, String> declared) implements Part {}

  /** All that follows INSERT INTO or OVERWRITE. */
  public record Insert(
      Span at,
      Term.Name table,
      List<String> columns,
      boolean byName,
      boolean overwrites,
      Query query)
      implements Part {}

  /** A name in a clause, of a column of the statement's query or table. */
  public record ColumnName(Span at, String name) implements Part {}

  /** A condition over those columns or, with a {@code column}, the value that it is set to. */
  public record Value(Span at, Term term, @Nullable String column) implements Part {}

  /** Parses a whole text as one expression. */
  public static Term parseExpression(String sql, Predicate<String> isReadFunction) {
    Cursor in = new Cursor(sql);
    Term term = new QueryGrammar(in, isReadFunction).terms.term();
    if (!in.atEnd()) {
      throw in.unexpected(SyntaxErrors.GENERAL_REMEDY);
    }
    return term;
  }

  public static SparkStatement parse(String sql, Predicate<String> isReadFunction) {
    TextLimits.check(sql);
    return new StatementGrammar(new Cursor(sql), isReadFunction).statement();
  }
}

package dev.inlet.parser.spark;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A query, or what stands in a FROM clause, as it was written. */
public sealed interface Query {
  record With(List<Aliased> definitions, Query body) implements Query {}

  /** A grouping set has the indexes of its keys. A plain GROUP BY has no sets. */
  record Select(
      boolean distinct,
      List<Term> items,
      @Nullable Query from,
      @Nullable Term where,
      List<Term> keys,
      List<List<Integer>> groupingSets,
      @Nullable Term having,
      Map<String, Term.Window> windows,
      @Nullable Term qualify)
      implements Query {}

  record Ordered(
      Span at, Query query, List<Term.Order> order, @Nullable Term limit, @Nullable Term offset)
      implements Query {}

  /** The operator is in Flink's spelling, such as UNION ALL. */
  record SetOperation(Span at, String operator, Query left, Query right) implements Query {}

  record Values(Span at, List<List<Term>> rows) implements Query {}

  record Table(Term.Name name, boolean streamed, String options) implements Query {}

  /** A table as it was. {@code argument} is version or timestamp. */
  record Snapshot(Term.Name name, String argument, Term value) implements Query {}

  /** A call of a read function, in Flink's spelling. */
  record Read(Span at, String function, String sql) implements Query {}

  record Aliased(Span at, Query relation, String name, List<String> columns) implements Query {}

  enum JoinKind {
    INNER,
    LEFT,
    RIGHT,
    FULL,
    SEMI,
    ANTI
  }

  record Join(
      Span at,
      JoinKind kind,
      Query left,
      Query right,
      @Nullable Term on,
      List<String> using,
      boolean natural)
      implements Query {}

  /** A generator such as explode, which may read the columns of {@code input}. */
  record Generate(
      @Nullable Query input, Term.Call call, boolean outer, String name, List<String> columns)
      implements Query {}

  record Watermark(Query relation, Term time, Term delay) implements Query {}
}

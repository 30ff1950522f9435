package dev.inlet.functions.spark;

import dev.inlet.errors.Causes;
import dev.inlet.errors.ErrorCode;
import dev.inlet.errors.InletException;
import dev.inlet.functions.read.ValidationErrors;
import dev.inlet.parser.spark.Span;
import dev.inlet.sources.function.NameSuggestions;
import dev.inlet.sources.spark.function.Calls;
import dev.inlet.sources.spark.function.Expression;
import java.time.ZoneId;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import org.apache.flink.table.api.ValidationException;
import org.apache.flink.table.catalog.ResolvedSchema;

/** What the parts of one statement's analysis share. */
final class Analysis {
  final String sql;
  final ZoneId zone;
  final Calls calls;
  final TableNames tables;
  final SparkDialect.Planner planner;

  /** The parts that are aggregates, and those that have OVER. */
  final Set<Expression> aggregates = new HashSet<>();

  final Set<Expression> windows = new HashSet<>();

  /** For each column that has a watermark, Flink's time attribute: itself, or its milliseconds. */
  final Map<Expression, Expression> eventTimes = new HashMap<>();

  /** The timestamp columns that have no more than milliseconds. */
  final Set<Expression> coarseTimes = new HashSet<>();

  /** The INT values that Flink has as BIGINT: the rankings. */
  final Set<Expression> wideIntegers = new HashSet<>();

  private int aliases;

  Analysis(String sql, ZoneId zone, TableNames tables, SparkDialect.Planner planner) {
    this.sql = sql;
    this.tables = tables;
    this.planner = planner;
    this.zone = zone;
    calls = new Calls(zone);
  }

  String newAlias() {
    return "t" + ++aliases;
  }

  FlinkSql flink() {
    return new FlinkSql(calls, eventTimes, wideIntegers);
  }

  /** Runs {@code work}, and gives its failure a place unless it has one. */
  <T> T at(Span place, Supplier<T> work) {
    try {
      return work.get();
    } catch (InletException e) {
      throw place.locate(e, sql);
    } catch (IllegalArgumentException | ArithmeticException | ValidationException e) {
      throw place.locate(
          invalid(
              Causes.rootMessage(e).replaceFirst("\\.?$", "."),
              "Give a value that fits this place, or CAST it to the type that is needed."),
          sql);
    }
  }

  /** Has Flink plan a query, whose positions mean nothing to the user. */
  ResolvedSchema probe(String query) {
    try {
      return planner.columnsOf(query);
    } catch (RuntimeException e) {
      throw InletException.findIn(e)
          .orElseGet(() -> ValidationErrors.invalid(Causes.rootMessage(e), e))
          .showing(null, "");
    }
  }

  static InletException invalid(String problem, String remedy) {
    return new InletException(ErrorCode.INVALID_QUERY, problem, remedy);
  }

  static InletException unsupported(String what, String remedy) {
    return new InletException(
        ErrorCode.UNSUPPORTED, what + " is not supported in the dialect databricks.", remedy);
  }

  /** Returns a question about the nearest of some names, or else {@code otherwise}. */
  String suggestion(String written, Collection<String> names, String otherwise) {
    return NameSuggestions.similar(written, names.stream().sorted().toList())
        .map(name -> "Did you mean " + name + "?")
        .orElse(otherwise);
  }
}

package dev.inlet.session.internal.statement;

import dev.inlet.functions.read.QueryProperties;
import dev.inlet.parser.lexer.Lexeme;
import dev.inlet.parser.spark.DialectSetting;
import dev.inlet.session.internal.report.Execution;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.flink.table.operations.QueryOperation;

/** Tells a session of the dialect flink where the dialect databricks would do otherwise. */
final class DialectHints {
  private final Set<String> told = new HashSet<>();

  void noticeDifferences(List<QueryOperation> queries, Execution execution) {
    Stream<String> escapes =
        !queries.isEmpty()
                && Lexeme.scan(execution.sql()).stream()
                    .anyMatch(
                        lexeme -> lexeme.text().startsWith("'") && lexeme.text().contains("\\\\"))
            ? Stream.of("a backslash in '...' escapes nothing")
            : Stream.empty();
    Stream.concat(queries.stream().flatMap(QueryProperties::differencesFromSpark), escapes)
        .filter(told::add)
        .forEach(
            difference ->
                execution.notice(
                    "In the dialect flink, "
                        + difference
                        + ". For Databricks' meaning, run "
                        + DialectSetting.SWITCH
                        + "."));
  }
}

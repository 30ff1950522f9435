package dev.inlet.session.internal.report;

import static java.util.Objects.requireNonNullElse;

import dev.inlet.errors.ErrorCode;
import dev.inlet.errors.InletException;
import dev.inlet.functions.read.ReadFunctions;
import dev.inlet.functions.read.ValidationErrors;
import dev.inlet.functions.spark.SparkDialect;
import dev.inlet.parser.lexer.SyntaxErrors;
import dev.inlet.parser.spark.DialectSetting;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Gives an error that came from a parser or from Flink the words and the remedy that a user needs.
 */
record Remedies(String sql, SessionNames names) {
  private static final Rules FLINK_MESSAGES = Rules.load("flink-messages.txt");
  private static final int MAX_MESSAGE_LENGTH = 4000;
  private static final Pattern JOB_FAILURE =
      Pattern.compile("(?s)(The job failed: |The query failed on the message .*?: )?(.*)");
  private static final Pattern UNKNOWN_FUNCTION =
      Pattern.compile("No match found for function signature (\\w+)\\(");
  private static final Pattern STRICTER =
      Pattern.compile("; did you mean '|Cannot apply '[-+*/<=>]|implicit type conversion");
  private static final Pattern GROUP_BY_SHORTHAND =
      Pattern.compile("(?i)\\bGROUP\\s+BY\\s+(\\d|ALL\\b)");

  /** The error points at {@code offset}. */
  InletException improve(InletException error, int offset) {
    return switch (error.code()) {
      case SYNTAX_ERROR -> syntax(error, offset);
      case INVALID_QUERY, JOB_FAILED, INTERNAL_ERROR, UNSUPPORTED -> flink(error);
      case TABLE_NOT_FOUND ->
          new UnknownNames(sql, names)
              .similarTable(error.problem())
              .filter(table -> !error.problem().endsWith(table + "."))
              .map(
                  table ->
                      error.reworded(
                          error.problem(), UnknownNames.didYouMean(table) + " " + error.remedy()))
              .orElse(error);
      default -> error;
    };
  }

  private InletException syntax(InletException error, int offset) {
    SyntaxRepairs repairs = new SyntaxRepairs(sql, offset);
    Optional<InletException> habit =
        repairs.habit().map(advice -> error.reworded(advice.problem(), advice.remedy()));
    if (!names.isDatabricks() && SparkDialect.parses(sql)) {
      return habit.orElseGet(() -> withSwitch(error));
    }
    boolean vague =
        error.remedy().equals(SyntaxErrors.GENERAL_REMEDY)
            || error
                .remedy()
                .matches("(Expected |If \\w+ is meant as a name|Write a value here).*");
    return habit
        .or(
            () ->
                vague
                    ? repairs
                        .repair(this::parses)
                        .map(remedy -> error.reworded(error.problem(), remedy))
                    : Optional.empty())
        .orElse(error);
  }

  private boolean parses(String edited) {
    try {
      return (names.isDatabricks() && SparkDialect.parses(edited))
          || ReadFunctions.DIALECT.parse(edited) != null;
    } catch (InletException stillWrong) {
      return false;
    }
  }

  private InletException flink(InletException error) {
    Matcher parts = JOB_FAILURE.matcher(error.problem());
    if (error.problem().length() > MAX_MESSAGE_LENGTH || !parts.matches()) {
      return error;
    }
    String opening = requireNonNullElse(parts.group(1), "");
    String message =
        withSqlTypes(
            error.code() == ErrorCode.INTERNAL_ERROR
                ? parts.group(2).replaceFirst("^\\w+: ", "")
                : parts.group(2));
    Optional<Advice> advice =
        (error.remedy().equals(ValidationErrors.GENERAL_REMEDY)
                ? new UnknownNames(sql, names).explain(message)
                : Optional.<Advice>empty())
            .or(() -> FLINK_MESSAGES.find(message));
    InletException advised =
        advice
            .map(
                found ->
                    new InletException(
                        error.code() == ErrorCode.INTERNAL_ERROR
                            ? ErrorCode.INVALID_QUERY
                            : error.code(),
                        opening + found.problem(),
                        found.remedy()
                            + (opening.startsWith("The query") ? " " + error.remedy() : ""),
                        error))
            .orElse(error);
    return worksInDatabricks(message, advised) ? withSwitch(advised) : advised;
  }

  /** Calcite has its own names for types. */
  private static String withSqlTypes(String message) {
    return message
        .replace("VARCHAR(2147483647)", "STRING")
        .replace("TIMESTAMP_WITH_LOCAL_TIME_ZONE", "TIMESTAMP_LTZ")
        .replaceAll("<([A-Z][A-Z_ (),\\d]*)>", "$1")
        .replace("'\n'", "' or '")
        .replace("'default_catalog.", "'");
  }

  /** It connects to nothing, and so can't know that the whole statement would run. */
  private boolean worksInDatabricks(String message, InletException advised) {
    boolean mayRun =
        STRICTER.matcher(message).find()
            || advised.remedy().startsWith("An alias")
            || (message.endsWith("is not being grouped") && GROUP_BY_SHORTHAND.matcher(sql).find())
            || UNKNOWN_FUNCTION
                .matcher(message)
                .results()
                .anyMatch(
                    name ->
                        SparkDialect.functions()
                            .containsKey(name.group(1).toLowerCase(Locale.ROOT)));
    return mayRun && !names.isDatabricks() && SparkDialect.parses(sql);
  }

  private static InletException withSwitch(InletException error) {
    return error.reworded(
        error.problem(),
        error.remedy() + " For SQL from Databricks, first run " + DialectSetting.SWITCH + ".");
  }
}

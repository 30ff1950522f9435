package dev.inlet.app.notebook;

import static java.util.stream.Collectors.joining;

import dev.inlet.errors.ErrorCode;
import dev.inlet.errors.InletException;
import dev.inlet.session.Completion;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.flink.util.TimeUtils;

/**
 * A notebook cell's SQL, and the settings from its leading {@code %} directives.
 *
 * @param sql the cell with the directives blanked, so that error positions stay correct
 * @param limit how long to follow a live query, where zero is for ever
 */
record Cell(String sql, Optional<Chart> chart, Optional<Duration> limit) {
  private static final Pattern HEAD = Pattern.compile("(?:\\s*+(?:%|--)[^\\r\\n]*+)*+");

  static Cell parse(String code) {
    Optional<Chart> chart = Optional.empty();
    Optional<Duration> limit = Optional.empty();
    for (String line :
        head(code).lines().map(String::strip).filter(each -> each.startsWith("%")).toList()) {
      List<String> words = List.of(line.replaceFirst("--.*", "").split("[\\s,;]+", 0));
      List<String> arguments = words.subList(1, words.size());
      switch (words.get(0).toLowerCase(Locale.ROOT)) {
        case "%chart" -> chart = Optional.of(Chart.of(arguments));
        case "%limit" -> limit = Optional.of(duration(String.join(" ", arguments)));
        case "%sql", "%%sql" -> {
          // Databricks starts a SQL cell with this directive. Nothing else may be on its line.
          if (!arguments.isEmpty()) {
            throw misuse("SQL can't stand on the line of %sql.", "Begin it on the next line.");
          }
        }
        default ->
            throw misuse("There is no directive " + words.get(0) + ".", "Use %chart or %limit.");
      }
    }
    return new Cell(withoutDirectives(code), chart, limit);
  }

  private static final List<String> DIRECTIVES =
      List.of("%chart line", "%chart bar", "%limit 10s", "%limit 5min", "%limit none");

  /** Returns nothing unless the cursor is in the line of a directive. */
  static Optional<Completion> completeDirective(String code, int offset) {
    int start = code.lastIndexOf('\n', offset - 1) + 1;
    String typed = code.substring(start, offset).toLowerCase(Locale.ROOT);
    return offset <= head(code).length() && typed.startsWith("%")
        ? Optional.of(
            new Completion(
                start,
                offset,
                DIRECTIVES.stream().filter(directive -> directive.startsWith(typed)).toList()))
        : Optional.empty();
  }

  private static Duration duration(String text) {
    if (text.equalsIgnoreCase("none")) {
      return Duration.ZERO;
    } else if (text.matches("\\d{1,9} ?(?i:ms|s|sec|seconds?|min|minutes?|h|hours?)")) {
      return TimeUtils.parseDuration(text);
    }
    throw misuse(
        "%limit takes a time, or none.",
        "Write %limit 10s or %limit 5min. To limit rows, use SQL's LIMIT.");
  }

  static String withoutDirectives(String code) {
    String head = head(code);
    return head.chars()
            .mapToObj(c -> c == '\r' || c == '\n' ? Character.toString(c) : " ")
            .collect(joining())
        + code.substring(head.length());
  }

  private static String head(String code) {
    Matcher head = HEAD.matcher(code);
    return head.lookingAt() ? head.group() : "";
  }

  static InletException misuse(String problem, String remedy) {
    return new InletException(ErrorCode.INVALID_ARGUMENT, problem, remedy);
  }
}

package dev.inlet.session.internal.report;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Advice by pattern, from a resource. Each paragraph has three lines: a regular expression for the
 * whole text, the problem, and the remedy. The last two may use its groups.
 */
record Rules(List<Rule> rules) {
  private record Rule(Pattern pattern, Advice advice) {}

  static Rules load(String resource) {
    try (InputStream in = requireNonNull(Rules.class.getResourceAsStream(resource))) {
      return new Rules(
          Stream.of(new String(in.readAllBytes(), UTF_8).split("\\R\\R", -1))
              .filter(paragraph -> !paragraph.startsWith("#"))
              .map(paragraph -> paragraph.lines().toList())
              .map(
                  lines ->
                      new Rule(
                          Pattern.compile(lines.get(0), Pattern.DOTALL),
                          new Advice(lines.get(1), lines.get(2))))
              .toList());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  Optional<Advice> find(String text) {
    for (Rule rule : rules) {
      Matcher match = rule.pattern().matcher(text);
      if (match.matches()) {
        return Optional.of(
            new Advice(
                expand(match, text, rule.advice().problem()),
                expand(match, text, rule.advice().remedy())));
      }
    }
    return Optional.empty();
  }

  private static String expand(Matcher match, String text, String template) {
    StringBuilder expanded = new StringBuilder();
    if (match.reset(text).matches()) {
      match.appendReplacement(expanded, template);
    }
    return expanded.toString();
  }
}

package dev.inlet.session.internal.report;

import dev.inlet.parser.lexer.Lexeme;
import dev.inlet.sources.function.NameSuggestions;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Finds the remedy for a syntax error: another database's habit, or a small edit after which the
 * statement parses.
 */
final class SyntaxRepairs {
  private static final Rules HABITS = Rules.load("syntax-habits.txt");

  /** Each edit is parsed again, and the habits' patterns backtrack. */
  private static final int MAX_TOKENS = 1500;

  private static final List<String> OFTEN_MISSING =
      List.of(",", ")", "END", "BY", "FROM", "AS", "THEN", "AND", "=", "INTO", "TABLE", "SELECT");

  private record Edit(int start, int end, String text, String remedy) {}

  private final String sql;
  private final List<Lexeme> tokens;
  private final int fault;

  /** The parser stopped at {@code offset}. */
  SyntaxRepairs(String sql, int offset) {
    this.sql = sql;
    tokens = Lexeme.scan(sql);
    fault = (int) tokens.stream().filter(token -> token.end() <= offset).count();
  }

  Optional<Advice> habit() {
    List<String> words =
        new ArrayList<>(
            tokens.stream()
                .map(
                    token ->
                        token.kind() == Lexeme.Kind.STRING
                            ? "''"
                            : token.text().toUpperCase(Locale.ROOT))
                .toList());
    words.add(fault, "^");
    return tokens.size() > MAX_TOKENS ? Optional.empty() : HABITS.find(String.join(" ", words));
  }

  Optional<String> repair(Predicate<String> parses) {
    return tokens.size() > MAX_TOKENS
        ? Optional.empty()
        : edits()
            .filter(
                edit ->
                    parses.test(
                        sql.substring(0, edit.start())
                            + " "
                            + edit.text()
                            + " "
                            + sql.substring(edit.end())))
            .map(Edit::remedy)
            .findFirst();
  }

  /**
   * Lists the likeliest first. A misspelt keyword is often taken for an alias, so the parser stops
   * a little after it.
   */
  private Stream<Edit> edits() {
    List<Lexeme> near =
        IntStream.of(fault, fault - 1, fault - 2, fault + 1, 0)
            .filter(i -> i >= 0 && i < tokens.size())
            .distinct()
            .mapToObj(tokens::get)
            .toList();
    Stream<Edit> respelled =
        near.stream()
            .filter(token -> token.text().matches("[A-Za-z]{3,}"))
            .flatMap(
                token ->
                    Keywords.ALL.stream()
                        .filter(
                            keyword ->
                                !token.is(keyword)
                                    && NameSuggestions.similar(token.text(), List.of(keyword))
                                        .isPresent())
                        .map(
                            keyword ->
                                new Edit(
                                    token.start(),
                                    token.end(),
                                    keyword,
                                    "Did you mean " + keyword + " for " + token.text() + "?")));
    Stream<Edit> removed =
        near.stream()
            .limit(2)
            .filter(token -> token.is(",") || token.is(")"))
            .map(
                token ->
                    new Edit(
                        token.start(),
                        token.end(),
                        "",
                        token.is(",")
                            ? "Remove the comma that has nothing after it."
                            : "Remove the bracket, which closes nothing."));
    Stream<Edit> added =
        OFTEN_MISSING.stream()
            .flatMap(
                text ->
                    IntStream.of(text.equals(",") ? fault - 1 : -1, fault)
                        .filter(i -> i > 0)
                        .mapToObj(i -> insertion(text, i)));
    return Stream.of(respelled, removed, added).flatMap(group -> group);
  }

  private Edit insertion(String text, int index) {
    String name = text.equals(",") ? "a comma" : text.equals(")") ? "a closing bracket" : text;
    if (index == tokens.size()) {
      return new Edit(
          sql.length(), sql.length(), "\n" + text, "Is " + name + " missing at the end?");
    }
    Lexeme next = tokens.get(index);
    return new Edit(
        next.start(),
        next.start(),
        text,
        "Is "
            + name
            + " missing before "
            + (next.kind() == Lexeme.Kind.STRING ? "the string" : next.text())
            + "?");
  }
}

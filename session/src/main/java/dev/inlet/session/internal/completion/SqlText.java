package dev.inlet.session.internal.completion;

import dev.inlet.functions.read.ReadFunctions;
import dev.inlet.parser.lexer.Lexeme;
import dev.inlet.parser.lexer.SecretLiteral;
import dev.inlet.session.internal.report.Keywords;
import dev.inlet.sources.option.Secrets;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** What an editor needs to know of SQL that may not parse. */
public final class SqlText {

  private static final Pattern COMMENT_TEXT = Pattern.compile("([-/*\\s]*+)(.+)");
  private static final Pattern BARE_SET =
      Pattern.compile("(?is)(\\bSET\\s+([^\\s='\"]+)\\s*=\\s*)[^;]+");

  /** The kinds of text that are highlighted differently. */
  public enum Role {
    KEYWORD,
    FUNCTION,
    STRING,
    NUMBER
  }

  /** A range of text, from {@code start} up to {@code end}. */
  public record Span(int start, int end, Role role) {}

  private SqlText() {}

  public static List<Span> spans(String sql) {
    return Lexeme.scan(sql).stream()
        .flatMap(
            lexeme ->
                roleOf(lexeme).map(role -> new Span(lexeme.start(), lexeme.end(), role)).stream())
        .toList();
  }

  private static Optional<Role> roleOf(Lexeme lexeme) {
    if (lexeme.kind() == Lexeme.Kind.STRING) {
      return Optional.of(Role.STRING);
    } else if (Character.isDigit(lexeme.text().charAt(0))) {
      return Optional.of(Role.NUMBER);
    } else if (Keywords.ALL.contains(lexeme.text().toUpperCase(Locale.ROOT))) {
      return Optional.of(Role.KEYWORD);
    }
    return ReadFunctions.named(lexeme.text()).map(function -> Role.FUNCTION);
  }

  /**
   * Masks the values of options named like secrets, and every secret that this process has seen.
   */
  public static String withoutSecrets(String sql) {
    // What lies between lexemes is blank or a comment, and may be an option that is commented out.
    StringBuilder text = new StringBuilder();
    int at = 0;
    for (Lexeme lexeme : Lexeme.scan(sql)) {
      text.append(maskComments(sql.substring(at, lexeme.start()))).append(lexeme.text());
      at = lexeme.end();
    }
    return mask(text + maskComments(sql.substring(at)));
  }

  private static String maskComments(String gap) {
    return COMMENT_TEXT
        .matcher(gap)
        .replaceAll(line -> Matcher.quoteReplacement(line.group(1) + mask(line.group(2))));
  }

  private static String mask(String sql) {
    StringBuilder shown = new StringBuilder();
    int at = 0;
    for (SecretLiteral literal : ReadFunctions.secretsIn(sql)) {
      shown.append(sql, at, Math.max(at, literal.start())).append("'" + Secrets.MASK + "'");
      at = Math.max(at, literal.end());
    }
    return Secrets.scrub(
        BARE_SET
            .matcher(shown.append(sql, at, sql.length()))
            .replaceAll(
                set -> SecretLiteral.isSecretName(set.group(2)) ? "$1" + Secrets.MASK : "$0"));
  }
}

package dev.inlet.parser.lexer;

import static java.util.stream.Collectors.joining;

import dev.inlet.errors.Causes;
import dev.inlet.errors.ErrorCode;
import dev.inlet.errors.InletException;
import java.util.Collection;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.calcite.sql.parser.SqlParseException;
import org.apache.flink.sql.parser.impl.ParseException;
import org.apache.flink.sql.parser.impl.Token;
import org.apache.flink.sql.parser.impl.TokenMgrError;

/** Turns the generated parser's errors, which list every possible token, into short ones. */
public final class SyntaxErrors {
  /** For an error that the parser knows no more of. */
  public static final String GENERAL_REMEDY =
      "A keyword, comma, bracket or quote is missing or misspelt at the caret, or just before it.";

  public static final String ENDS_EARLY = "The statement ends too early.";
  private static final Pattern AT_KEYWORD =
      Pattern.compile("Incorrect syntax near the keyword '(\\w+)'");
  private static final int MAX_SUGGESTIONS = 6;

  private SyntaxErrors() {}

  public static InletException explain(SqlParseException e) {
    Optional<InletException> own = InletException.findIn(e);
    if (own.isPresent()) {
      return own.get();
    }
    if (Causes.find(e, StackOverflowError.class).isPresent()) {
      return new InletException(
          ErrorCode.LIMIT_EXCEEDED,
          "Too many operators are chained in this statement.",
          "Group the terms in brackets, about 100 in each.");
    }
    Optional<Token> found =
        Causes.find(e, ParseException.class).map(p -> p.currentToken).map(token -> token.next);
    if (found.isPresent()) {
      return unexpected(found.get(), remedy(e.getExpectedTokenNames(), found.get()));
    }
    String cause = Causes.rootMessage(e);
    Matcher keyword = AT_KEYWORD.matcher(cause);
    String problem =
        Causes.find(e, TokenMgrError.class).isPresent()
            ? "This character is not SQL, or a quote or a comment is left open."
            : keyword.lookingAt()
                ? "Unexpected " + keyword.group(1) + "."
                : cause.startsWith("Non-query expression")
                    ? "No statement begins like this."
                    : cause;
    InletException error =
        new InletException(
            ErrorCode.SYNTAX_ERROR,
            problem,
            cause.startsWith("Non-query expression")
                ? "Expected a statement such as SELECT, CREATE or SHOW; help lists them."
                : GENERAL_REMEDY);
    return e.getPos() == null ? error : error.orAt(Positions.range(e.getPos()));
  }

  public static InletException unexpected(Token found, String remedy) {
    // A string's text stays out of the message, since it may be a secret.
    String problem =
        Tokens.isEnd(found)
            ? ENDS_EARLY
            : found.image.equals("'")
                ? "This string has no closing quote."
                : "Unexpected " + (found.image.contains("'") ? "string" : found.image) + ".";
    return new InletException(ErrorCode.SYNTAX_ERROR, problem, remedy)
        .orAt(Positions.range(Tokens.position(found)));
  }

  private static String remedy(Collection<String> expected, Token found) {
    if (found.image.equals("'")) {
      return "Close it with '. A quote inside a string is written twice.";
    } else if (expected.contains("<IDENTIFIER>") && Tokens.isKeyword(found)) {
      return "If " + found.image + " is meant as a name, write `" + found.image + "`.";
    }
    if (expected.isEmpty() || expected.size() > MAX_SUGGESTIONS) {
      return GENERAL_REMEDY;
    }
    return "Expected "
        + expected.stream()
            .filter(name -> !name.matches("\"(\\?|DECIMAL)\""))
            .map(SyntaxErrors::plain)
            .distinct()
            .collect(joining(" or "))
        + ".";
  }

  private static String plain(String tokenName) {
    return !tokenName.matches("<\\w+>")
        ? tokenName
        : tokenName.contains("IDENTIFIER")
            ? "a name"
            : tokenName.contains("STRING")
                ? "a string"
                : tokenName.contains("LITERAL") ? "a number" : "the end";
  }
}

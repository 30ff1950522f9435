package dev.inlet.parser.rewrite;

import dev.inlet.parser.lexer.TokenList;
import dev.inlet.parser.lexer.Tokens;
import java.util.ArrayList;
import java.util.List;
import org.apache.flink.sql.parser.impl.Token;

/**
 * Rewrites {@code t VERSION AS OF n} and {@code t TIMESTAMP AS OF time} to calls of {@code
 * read_snapshot}.
 */
public final class TimeTravelRule implements TokenRule {
  @Override
  public List<Token> apply(TokenList tokens) {
    List<Token> result = new ArrayList<>();
    int next = 0;
    while (next < tokens.size()) {
      int last = Relations.endOfName(tokens, next);
      int kind = tokens.is(last + 1, "FOR") ? last + 2 : last + 1;
      if (!(tokens.is(next - 1, "FROM", "JOIN", ",", "(")
          && Tokens.isWord(tokens.get(next))
          && tokens.is(kind, "VERSION", "TIMESTAMP")
          && tokens.is(kind + 1, "AS")
          && tokens.is(kind + 2, "OF"))) {
        result.add(tokens.get(next++));
        continue;
      }
      int end = endOfValue(tokens, kind + 3);
      Token name = tokens.get(next);
      result.addAll(
          List.of(
              Tokens.identifier("read_snapshot", name),
              Tokens.symbol("(", name),
              Tokens.stringLiteral(
                  StreamTableRule.quotedName(tokens, next, last), tokens.get(last)),
              Tokens.symbol(",", name),
              Tokens.identifier(tokens.get(kind).image, tokens.get(kind)),
              Tokens.symbol("=>", tokens.get(kind))));
      result.addAll(tokens.range(kind + 3, end + 1));
      result.add(Tokens.symbol(")", tokens.get(end)));
      if (Relations.lacksAlias(tokens, next, end)) {
        result.addAll(Relations.alias(Tokens.name(tokens.get(last)), tokens.get(end)));
      }
      next = end + 1;
    }
    return result;
  }

  /** A constant has no names but those of functions, so another name is an alias. */
  private static int endOfValue(TokenList tokens, int first) {
    int i = first;
    while (!Tokens.isEnd(tokens.get(i))
        && !tokens.is(i, Relations.AFTER_A_RELATION)
        && !tokens.is(i, "AS")
        && (i == first || !Tokens.isIdentifier(tokens.get(i)) || tokens.is(i + 1, "("))) {
      i = Math.max(i, tokens.closingBracket(i)) + 1;
    }
    return i - 1;
  }
}

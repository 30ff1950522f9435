package dev.inlet.parser.rewrite;

import dev.inlet.parser.lexer.TokenList;
import dev.inlet.parser.lexer.Tokens;
import java.util.ArrayList;
import java.util.List;
import org.apache.flink.sql.parser.impl.Token;
import org.apache.flink.table.utils.EncodingUtils;

/** Rewrites {@code STREAM t} and {@code STREAM(t)} to {@code STREAM read_table('t') AS t}. */
public final class StreamTableRule implements TokenRule {
  @Override
  public List<Token> apply(TokenList tokens) {
    List<Token> result = new ArrayList<>();
    int next = 0;
    while (next < tokens.size()) {
      result.add(tokens.get(next));
      boolean beginsRelation =
          tokens.is(next, "STREAM") && tokens.is(next - 1, "FROM", "JOIN", ",", "(", "TABLE", "=>");
      next = beginsRelation ? addCall(tokens, next, result) : next + 1;
    }
    return result;
  }

  /** Adds the call for the name after {@code stream}, if any, and returns the next index. */
  private static int addCall(TokenList tokens, int stream, List<Token> result) {
    boolean bracketed = tokens.is(stream + 1, "(");
    int first = stream + (bracketed ? 2 : 1);
    int last = Relations.endOfName(tokens, first);
    if (!Tokens.isWord(tokens.get(first))
        || (bracketed ? !tokens.is(last + 1, ")") : tokens.is(last + 1, "("))) {
      return stream + 1;
    }
    int named = bracketed ? last + 1 : last;
    boolean hasOptions =
        tokens.is(named + 1, "WITH")
            && tokens.is(named + 2, "(")
            && tokens.closingBracket(named + 2) != TokenList.NONE;
    int end = hasOptions ? tokens.closingBracket(named + 2) : named;
    Token name = tokens.get(first);
    if (first == last && CteNames.isDefined(tokens, first)) {
      result.add(Tokens.identifier(RewrittenFunctions.VIEW_STREAM, name));
      result.addAll(Tokens.symbols("( ( SELECT * FROM", name));
      result.addAll(List.of(name, Tokens.symbol(")", name)));
    } else {
      result.add(Tokens.identifier("read_table", name));
      result.add(Tokens.symbol("(", name));
      result.add(Tokens.stringLiteral(quotedName(tokens, first, last), tokens.get(last)));
      if (hasOptions) {
        addOptions(tokens, named + 3, end, result);
      }
    }
    result.add(Tokens.symbol(")", tokens.get(end)));
    if (Relations.lacksAlias(tokens, stream, end)) {
      result.addAll(Relations.alias(Tokens.name(tokens.get(last)), tokens.get(end)));
    }
    return end + 1;
  }

  /** Turns {@code WITH (a, b = 1)} into the arguments {@code a => TRUE, b => 1}. */
  private static void addOptions(TokenList tokens, int first, int end, List<Token> result) {
    for (int i = first; i < end; i++) {
      Token token = tokens.get(i);
      if (i == first || tokens.is(i - 1, ",")) {
        result.add(Tokens.symbol(",", token));
        result.add(
            Tokens.identifier(
                Tokens.isString(token) ? token.image.replace("'", "") : Tokens.name(token), token));
        result.addAll(Tokens.symbols(tokens.is(i + 1, ",", ")") ? "=> TRUE" : "=>", token));
      } else if (!tokens.is(i, ",", "=")) {
        result.add(token);
      }
    }
  }

  static String quotedName(TokenList tokens, int first, int last) {
    List<String> parts = new ArrayList<>();
    for (int i = first; i <= last; i += 2) {
      parts.add(EncodingUtils.escapeIdentifier(Tokens.name(tokens.get(i))));
    }
    return String.join(".", parts);
  }
}

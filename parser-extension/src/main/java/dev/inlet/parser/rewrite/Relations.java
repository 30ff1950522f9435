package dev.inlet.parser.rewrite;

import dev.inlet.parser.lexer.TokenList;
import dev.inlet.parser.lexer.Tokens;
import java.util.List;
import org.apache.flink.sql.parser.impl.Token;

/** Helpers for the token rules that replace a relation with a derived table. */
final class Relations {
  static final String[] AFTER_A_RELATION =
      ("; ) , WHERE GROUP HAVING WINDOW QUALIFY ORDER LIMIT OFFSET FETCH UNION EXCEPT INTERSECT"
              + " MINUS JOIN INNER LEFT RIGHT FULL CROSS NATURAL OUTER ON USING TABLESAMPLE")
          .split(" ", -1);

  private Relations() {}

  /** Whether the tokens from {@code first} to {@code last} could take an alias, and have none. */
  static boolean lacksAlias(TokenList tokens, int first, int last) {
    if (tokens.is(first - 1, "(")) {
      // Alone in brackets, or as a function's argument, it can't take one.
      return tokens.is(last + 1, "JOIN", "INNER", "LEFT", "RIGHT", "FULL", "CROSS", "NATURAL");
    }
    return tokens.is(first - 1, "FROM", "JOIN", ",")
        && (Tokens.isEnd(tokens.get(last + 1)) || tokens.is(last + 1, AFTER_A_RELATION));
  }

  static List<Token> alias(String name, Token at) {
    return List.of(Tokens.symbol("AS", at), Tokens.identifier(name, at));
  }

  /** Returns the index of the last word of the dotted name that begins at {@code first}. */
  static int endOfName(TokenList tokens, int first) {
    int last = first;
    while (tokens.is(last + 1, ".") && Tokens.isWord(tokens.get(last + 2))) {
      last += 2;
    }
    return last;
  }
}

package dev.inlet.parser;

import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.apache.flink.sql.parser.impl.Token;

/** In a bare list of columns, any word may name one: {@code user STRING, timestamp BIGINT}. */
final class ColumnNames implements TokenRule {
  @Override
  public List<Token> apply(TokenList tokens) {
    Set<Integer> names = new HashSet<>(Set.of(0));
    int depth = 0;
    for (int i = 0; i < tokens.size(); i++) {
      if (tokens.is(i, "(", "<")) {
        depth++;
      } else if (tokens.is(i, ")", ">")) {
        depth--;
      } else if (depth == 0 && tokens.is(i, ",")) {
        names.add(i + 1);
      }
    }
    return tokens.withNames(names::contains);
  }
}

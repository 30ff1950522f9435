package dev.inlet.parser.rewrite;

import dev.inlet.parser.lexer.TokenList;
import dev.inlet.parser.lexer.Tokens;
import java.util.ArrayList;
import java.util.List;
import org.apache.flink.sql.parser.impl.Token;

/**
 * Respells Databricks' ways to rename a table, and to rename, drop or retype a column, as Flink's
 * ALTER TABLE.
 */
public final class AlterColumnRule implements TokenRule {
  @Override
  public List<Token> apply(TokenList tokens) {
    int first =
        tokens.is(1, "TABLE")
            ? 2
            : (tokens.is(1, "STREAMING") && tokens.is(2, "TABLE"))
                    || (tokens.is(1, "MATERIALIZED") && tokens.is(2, "VIEW"))
                ? 3
                : 0;
    int verb = Relations.endOfName(tokens, first) + 1;
    if (!tokens.is(0, "ALTER")
        || first == 0
        || !tokens.is(verb, "RENAME", "DROP", "ALTER", "CHANGE", "MODIFY")
        || (first == 3 && tokens.is(verb + 1, "SCHEDULE", "TRIGGER"))) {
      return tokens.range(0, tokens.size());
    }
    List<Token> result =
        new ArrayList<>(List.of(tokens.get(0), Tokens.symbol("TABLE", tokens.get(first - 1))));
    result.addAll(tokens.range(first, verb));
    int column =
        tokens.is(verb + 1, "COLUMN")
                || (tokens.is(verb + 1, "COLUMNS") && tokens.is(verb + 2, "("))
            ? verb + 2
            : verb + 1;
    int type =
        tokens.is(column + 1, "SET") && tokens.is(column + 2, "DATA") ? column + 3 : column + 1;
    boolean retypes = tokens.is(verb, "ALTER", "CHANGE") && tokens.is(type, "TYPE");
    result.addAll(
        retypes
            ? List.of(Tokens.symbol("MODIFY", tokens.get(verb)), tokens.get(column))
            : List.of(tokens.get(verb)));
    result.addAll(tokens.range(retypes ? type + 1 : column, tokens.size()));
    return result;
  }
}

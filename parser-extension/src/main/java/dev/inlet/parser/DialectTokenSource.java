package dev.inlet.parser;

import java.util.ArrayList;
import java.util.List;
import org.apache.flink.sql.parser.impl.FlinkSqlParserImplTokenManager;
import org.apache.flink.sql.parser.impl.Token;

/** Stands between Flink's lexer and its grammar, and applies the dialect's rules. */
final class DialectTokenSource extends FlinkSqlParserImplTokenManager {
  private final FlinkSqlParserImplTokenManager lexer;
  private final List<TokenRule> rules;
  private List<Token> tokens = new ArrayList<>();
  private int next;

  DialectTokenSource(FlinkSqlParserImplTokenManager lexer, List<TokenRule> rules) {
    super(null);
    this.lexer = lexer;
    this.rules = rules;
  }

  @Override
  public void SwitchTo(int lexicalState) {
    lexer.SwitchTo(lexicalState);
  }

  @Override
  public Token getNextToken() {
    if (tokens.isEmpty()) {
      do {
        tokens.add(lexer.getNextToken());
      } while (!Tokens.isEnd(tokens.get(tokens.size() - 1)));
      for (TokenRule rule : rules) {
        tokens = rule.apply(new TokenList(tokens));
      }
    }
    // The parser links the tokens that it is given, so each further end of input must be new.
    return next < tokens.size() ? tokens.get(next++) : lexer.getNextToken();
  }
}

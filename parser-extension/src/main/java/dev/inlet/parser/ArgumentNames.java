package dev.inlet.parser;

import java.util.List;
import org.apache.flink.sql.parser.impl.Token;

/** Any word may name an argument: {@code schema => ...}, {@code watermark => ...}. */
final class ArgumentNames implements TokenRule {
  @Override
  public List<Token> apply(TokenList tokens) {
    return tokens.withNames(i -> tokens.is(i + 1, "=>"));
  }
}

package dev.inlet.parser;

import java.util.List;
import org.apache.flink.sql.parser.impl.Token;

/** One piece of the dialect: presents a spelling to Flink's grammar as tokens that it accepts. */
interface TokenRule {
  /** Returns the tokens to parse in place of {@code tokens}; both end with the end of input. */
  List<Token> apply(TokenList tokens);
}

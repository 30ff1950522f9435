package dev.inlet.parser;

import java.util.List;
import org.apache.flink.sql.parser.impl.Token;
import org.jspecify.annotations.Nullable;

/** An operator written after its operand, which Flink's grammar is shown as a call around it. */
interface Postfix {
  /**
   * What to put around the operand.
   *
   * @param next the index after the operator
   * @param name the column's name if nothing else names it, or null to keep the operand's
   */
  record Wrapping(List<Token> before, List<Token> after, int next, @Nullable Token name) {}

  /** Reads the operator that begins at {@code start}, or returns null if none does. */
  @Nullable Wrapping read(TokenList tokens, int start);
}

package dev.inlet.parser;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Objects;
import org.apache.flink.sql.parser.impl.Token;
import org.jspecify.annotations.Nullable;

/** Applies the postfix operators, which bind tighter than any other and from left to right. */
final class Postfixes implements TokenRule {
  private static final List<Postfix> OPERATORS = List.of(new DoubleColonCast(), new ColonPath());

  /** Each link nests the call one level deeper. */
  private static final int MAX_CHAIN = 20;

  @Override
  public List<Token> apply(TokenList tokens) {
    List<Token> result = new ArrayList<>();
    // Where each of the given tokens, or the call that now begins with it, stands in the result.
    int[] places = new int[tokens.size()];
    BitSet itemStarts = Operands.selectItemStarts(tokens);
    int chainStart = TokenList.NONE;
    int chainEnd = TokenList.NONE;
    int links = 0;
    Token name = null;
    for (int i = 0; i < tokens.size(); ) {
      Postfix.Wrapping wrapping = read(tokens, i);
      if (wrapping == null) {
        if (i == chainEnd
            && name != null
            && itemStarts.get(chainStart)
            && Operands.endsSelectItem(tokens, i)) {
          result.addAll(List.of(Tokens.symbol("AS", name), name));
        }
        places[i] = result.size();
        result.add(tokens.get(i++));
        continue;
      }
      if (i != chainEnd) {
        chainStart = Operands.startOf(tokens, i);
        name = Operands.nameOf(tokens, i);
        links = 0;
      }
      if (++links > MAX_CHAIN) {
        throw TextLimits.tooDeep(Positions.range(Tokens.position(tokens.get(i))));
      }
      Token first = tokens.get(chainStart);
      result.addAll(
          places[chainStart],
          wrapping.before().stream().map(token -> Tokens.moved(token, first)).toList());
      result.addAll(wrapping.after());
      name = wrapping.name() == null ? name : wrapping.name();
      // A later operand may reach back over this one, as in x::array<int>[1]::string.
      Arrays.fill(places, chainStart, wrapping.next(), places[chainStart]);
      i = wrapping.next();
      chainEnd = i;
    }
    return result;
  }

  private static Postfix.@Nullable Wrapping read(TokenList tokens, int start) {
    return tokens.is(start, ":")
        ? OPERATORS.stream()
            .map(operator -> operator.read(tokens, start))
            .filter(Objects::nonNull)
            .findFirst()
            .orElse(null)
        : null;
  }
}

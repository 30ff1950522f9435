package dev.inlet.parser;

import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.flink.sql.parser.impl.ParseException;

/** The steps from which the dialect's statements are parsed. Its keywords are not reserved. */
final class Productions {
  private final InletSqlParser parser;

  Productions(InletSqlParser parser) {
    this.parser = parser;
  }

  boolean atEnd() {
    return Tokens.isEnd(parser.getToken(1));
  }

  /** Whether these words or symbols come next. */
  boolean at(String... words) {
    for (int i = 0; i < words.length; i++) {
      if (!Tokens.is(parser.getToken(i + 1), words[i])) {
        return false;
      }
    }
    return true;
  }

  /** Takes these words or symbols if they all come next. */
  boolean accept(String... words) {
    if (!at(words)) {
      return false;
    }
    for (int i = 0; i < words.length; i++) {
      parser.getNextToken();
    }
    return true;
  }

  void expect(String remedy, String... words) {
    for (String word : words) {
      if (!accept(word)) {
        throw SyntaxErrors.unexpected(parser.getToken(1), remedy);
      }
    }
  }

  void skipAll(String symbol) {
    while (at(symbol)) {
      parser.getNextToken();
    }
  }

  SqlIdentifier tableName() throws ParseException {
    return parser.CompoundIdentifier();
  }

  SqlNode query() throws ParseException {
    return parser.query();
  }

  SqlParserPos nextPosition() {
    return Tokens.position(parser.getToken(1));
  }

  /** Returns the stretch from {@code start} to the last token taken. */
  SqlParserPos since(SqlParserPos start) {
    return start.plus(Tokens.position(parser.getToken(0)));
  }
}

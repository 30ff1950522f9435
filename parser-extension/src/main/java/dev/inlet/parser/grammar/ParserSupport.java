package dev.inlet.parser.grammar;

import dev.inlet.errors.ErrorCode;
import dev.inlet.errors.InletException;
import dev.inlet.parser.lexer.Positions;
import dev.inlet.parser.lexer.SyntaxErrors;
import dev.inlet.parser.lexer.Tokens;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.StringJoiner;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.calcite.sql.SqlDataTypeSpec;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.calcite.sql.parser.SqlParserUtil;
import org.apache.flink.sql.parser.impl.ParseException;
import org.apache.flink.sql.parser.impl.Token;

/** Recursive-descent helpers for the dialect's statements, whose keywords are not reserved. */
final class ParserSupport {
  private final InletSqlParser parser;

  ParserSupport(InletSqlParser parser) {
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

  /** Consumes these words or symbols if they all come next. */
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
        throw unexpected(remedy);
      }
    }
  }

  void skipAll(String symbol) {
    while (at(symbol)) {
      parser.getNextToken();
    }
  }

  void skipToEnd() {
    while (!endsAfter(0)) {
      parser.getNextToken();
    }
  }

  InletException unexpected(String remedy) {
    return SyntaxErrors.unexpected(parser.getToken(1), remedy);
  }

  InletException unsupported(String what, String remedy) {
    return new InletException(ErrorCode.UNSUPPORTED, what + " is not supported.", remedy)
        .orAt(Positions.range(nextPosition()));
  }

  /**
   * Throws an error that names the clause if one of these unsupported Databricks clauses is next.
   */
  void rejectUnsupported(List<String> clauses) {
    for (String clause : clauses) {
      if (at(clause.split(" ", -1))) {
        throw unsupported(
            clause,
            "Remove the clause. docs/reference/streaming-tables.md lists those that a table"
                + " takes.");
      }
    }
  }

  /** Whether the statement ends in this word, after a name that is complete without it. */
  boolean endsWithExtraWord(String word) {
    int last = 1;
    while (!Tokens.isEnd(parser.getToken(last + 1)) && !Tokens.is(parser.getToken(last + 1), ";")) {
      last++;
    }
    return Tokens.is(parser.getToken(last), word)
        && !Tokens.is(parser.getToken(last - 1), ".", "TABLE", "EXISTS");
  }

  /** Whether the statement has exactly this many tokens left. */
  boolean endsAfter(int tokens) {
    Token next = parser.getToken(tokens + 1);
    return Tokens.isEnd(next) || Tokens.is(next, ";");
  }

  /** Returns up to two next words, to name a clause in an error message. */
  String nextKeywords() {
    return Stream.of(parser.getToken(1), parser.getToken(2))
        .takeWhile(token -> token.image.matches("[A-Za-z]+"))
        .map(token -> token.image.toUpperCase(Locale.ROOT))
        .collect(Collectors.joining(" "));
  }

  /** Consumes a token whose text matches a regular expression. */
  String consumeMatching(String pattern, String remedy) {
    if (!parser.getToken(1).image.matches(pattern)) {
      throw unexpected(remedy);
    }
    return parser.getNextToken().image;
  }

  /** Parses an identifier, which here may also be a keyword. */
  SqlIdentifier name() throws ParseException {
    if (Tokens.isKeyword(parser.getToken(1))) {
      Token word = parser.getNextToken();
      return new SqlIdentifier(word.image, Tokens.position(word));
    }
    return parser.SimpleIdentifier();
  }

  SqlNodeList names() throws ParseException {
    String form = "Write the columns' names in brackets, with commas between them.";
    SqlParserPos start = nextPosition();
    List<SqlNode> names = new ArrayList<>();
    expect(form, "(");
    do {
      names.add(name());
    } while (accept(","));
    expect(form, ")");
    return new SqlNodeList(names, spanFrom(start));
  }

  SqlDataTypeSpec type() throws ParseException {
    return parser.ExtendedDataType();
  }

  SqlNode string() throws ParseException {
    return parser.StringLiteral();
  }

  SqlNode expression() throws ParseException {
    return parser.expression();
  }

  /** Parses a property's key or value: a string, a number, or words with dots between them. */
  String propertyText(String remedy) throws ParseException {
    Token next = parser.getToken(1);
    if (next.image.startsWith("'")) {
      return SqlParserUtil.parseString(parser.getNextToken().image);
    } else if (next.image.matches("\\d[\\d.]*")) {
      return parser.getNextToken().image;
    } else if (!Tokens.isWord(next)) {
      throw unexpected(remedy);
    }
    StringJoiner words = new StringJoiner(".");
    do {
      words.add(name().getSimple());
    } while (accept("."));
    return words.toString();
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

  /** Returns the position that spans from {@code start} to the last consumed token. */
  SqlParserPos spanFrom(SqlParserPos start) {
    return start.plus(Tokens.position(parser.getToken(0)));
  }
}

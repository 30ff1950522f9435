package dev.inlet.parser;

import dev.inlet.errors.ErrorCode;
import dev.inlet.parser.grammar.ColumnListGrammar;
import dev.inlet.parser.grammar.InletSqlParser;
import dev.inlet.parser.lexer.Positions;
import dev.inlet.parser.lexer.SyntaxErrors;
import dev.inlet.parser.lexer.TextLimits;
import dev.inlet.parser.rewrite.AlterColumnRule;
import dev.inlet.parser.rewrite.ArgumentNameRule;
import dev.inlet.parser.rewrite.BooleanChainRule;
import dev.inlet.parser.rewrite.ContextVariableRule;
import dev.inlet.parser.rewrite.NiladicFunctionRule;
import dev.inlet.parser.rewrite.PostfixOperatorRule;
import dev.inlet.parser.rewrite.ReadCallRule;
import dev.inlet.parser.rewrite.StarExceptRule;
import dev.inlet.parser.rewrite.StreamTableRule;
import dev.inlet.parser.rewrite.TimeTravelRule;
import dev.inlet.parser.rewrite.TokenRule;
import dev.inlet.parser.rewrite.TypeNameRule;
import dev.inlet.parser.rewrite.ValueIdentifierRule;
import dev.inlet.parser.rewrite.WatermarkClauseRule;
import java.io.StringReader;
import java.util.List;
import java.util.Set;
import org.apache.calcite.config.Lex;
import org.apache.calcite.runtime.CalciteContextException;
import org.apache.calcite.sql.SqlDialect;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.parser.SqlAbstractParserImpl;
import org.apache.calcite.sql.parser.SqlParseException;
import org.apache.calcite.sql.parser.SqlParser;
import org.apache.flink.sql.parser.ddl.SqlTableColumn;
import org.apache.flink.sql.parser.impl.ParseException;
import org.apache.flink.sql.parser.impl.TokenMgrError;
import org.apache.flink.sql.parser.validate.FlinkSqlConformance;
import org.jspecify.annotations.Nullable;

/** The parser configuration that adds Inlet's syntax to Flink's. */
public final class Dialect {

  /** Flink's own limit. */
  private static final int MAX_IDENTIFIER_LENGTH = 256;

  /** Unparses nodes so that Flink can parse them. Calcite's default escapes non-ASCII text. */
  private static final SqlDialect UNPARSE_DIALECT =
      new SqlDialect(SqlDialect.EMPTY_CONTEXT.withIdentifierQuoteString("`")) {
        @Override
        public void quoteStringLiteral(StringBuilder out, @Nullable String charset, String text) {
          out.append('\'').append(text.replace("'", "''")).append('\'');
        }
      };

  private final SqlParser.Config config;

  /** Creates the dialect. The {@code readFunctions}, in lower case, may be used as tables. */
  public Dialect(Set<String> readFunctions) {
    List<TokenRule> rules =
        List.of(
            new AlterColumnRule(),
            new ArgumentNameRule(),
            new TypeNameRule(false),
            new ValueIdentifierRule(),
            new ContextVariableRule(),
            new NiladicFunctionRule(),
            new PostfixOperatorRule(),
            new StarExceptRule(),
            new WatermarkClauseRule(),
            new StreamTableRule(),
            new TimeTravelRule(),
            new ReadCallRule(readFunctions),
            new BooleanChainRule());
    config =
        SqlParser.config()
            .withParserFactory(reader -> new InletSqlParser(reader, rules))
            .withConformance(FlinkSqlConformance.DEFAULT)
            .withLex(Lex.JAVA)
            .withIdentifierMaxLength(MAX_IDENTIFIER_LENGTH);
  }

  public SqlParser.Config config() {
    return config;
  }

  /** Parses names with types, as in the column list of CREATE TABLE. */
  public List<SqlTableColumn> parseColumns(String text) {
    TextLimits.check(text);
    // The lexer can't take an empty text.
    InletSqlParser parser =
        new InletSqlParser(new StringReader(text + " "), List.of(new TypeNameRule(true)));
    parser.setTabSize(1);
    parser.setQuotedCasing(config.quotedCasing());
    parser.setUnquotedCasing(config.unquotedCasing());
    parser.setIdentifierMaxLength(config.identifierMaxLength());
    parser.setConformance(config.conformance());
    parser.switchTo(SqlAbstractParserImpl.LexicalState.forConfig(config));
    try {
      return ColumnListGrammar.parse(parser);
    } catch (ParseException | TokenMgrError | CalciteContextException e) {
      throw SyntaxErrors.explain(parser.normalizeException(e));
    }
  }

  /** Returns SQL that parses back to the same nodes. */
  public static String sqlOf(SqlNode node) {
    return node.toSqlString(UNPARSE_DIALECT).getSql();
  }

  /** Parses one statement, which may end in a semicolon. */
  public SqlNode parse(String sql) {
    TextLimits.check(sql);
    SqlNodeList statements;
    try {
      statements = SqlParser.create(sql.isEmpty() ? " " : sql, config).parseStmtList();
    } catch (SqlParseException e) {
      throw SyntaxErrors.explain(e);
    }
    if (statements.size() > 1) {
      throw Positions.error(
          statements.get(1),
          ErrorCode.SYNTAX_ERROR,
          "The text holds more than one statement.",
          "Run the statements one at a time.");
    }
    return statements.get(0);
  }
}

package dev.inlet.parser.grammar;

import static java.util.Objects.requireNonNull;

import dev.inlet.errors.InletException;
import dev.inlet.parser.lexer.SyntaxErrors;
import dev.inlet.parser.rewrite.DialectTokenSource;
import dev.inlet.parser.rewrite.ReadCallRule;
import dev.inlet.parser.rewrite.StarExceptRule;
import dev.inlet.parser.rewrite.TokenRule;
import dev.inlet.parser.tree.SqlStarExcept;
import dev.inlet.parser.tree.SqlStreamOperator;
import java.io.Reader;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlFunctionCategory;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.parser.Span;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.calcite.util.SourceStringReader;
import org.apache.flink.sql.parser.impl.FlinkSqlParserImpl;
import org.apache.flink.sql.parser.impl.ParseException;
import org.apache.flink.table.expressions.Expression;
import org.apache.flink.util.function.SupplierWithException;
import org.jspecify.annotations.Nullable;

/** Flink's parser, with the dialect's token rules and statements. */
public final class InletSqlParser extends FlinkSqlParserImpl {
  private final DialectTokenSource tokens;

  public InletSqlParser(Reader reader, List<TokenRule> rules) {
    // Flink's own lexer is replaced before it has read anything.
    super(Reader.nullReader());
    tokens = new DialectTokenSource(reader, rules);
    token_source = tokens;
    if (reader instanceof SourceStringReader source) {
      setOriginalSql(source.getSourceString());
    }
  }

  @Override
  public SqlNodeList parseSqlStmtList() throws Exception {
    return withReservedNames(this::statements);
  }

  @Override
  public SqlNode parseSqlStmtEof() throws Exception {
    return withReservedNames(this::SqlStmtEof);
  }

  @Override
  public SqlNode parseSqlExpressionEof() throws Exception {
    return withReservedNames(this::SqlExpressionEof);
  }

  private <T> T withReservedNames(SupplierWithException<T, ParseException> production)
      throws Exception {
    ReservedNames.Attempt<T> best =
        ReservedNames.parse(tokens::tokens, names -> attempt(production, names));
    if (best.failure() != null) {
      throw best.failure();
    }
    return requireNonNull(best.result());
  }

  private <T> ReservedNames.Attempt<T> attempt(
      SupplierWithException<T, ParseException> production, Set<Integer> names) {
    tokens.rewind(names);
    ReInit(tokens);
    nDynamicParams = 0;
    // Run the token rules outside the try block, so that their errors are not mistaken for parse
    // failures and retried.
    getToken(1);
    try {
      return new ReservedNames.Attempt<>(production.get(), 0, null);
    } catch (ParseException | InletException e) {
      return new ReservedNames.Attempt<>(null, tokens.indexOf(getToken(1)), e);
    }
  }

  private SqlNodeList statements() throws ParseException {
    ParserSupport grammar = new ParserSupport(this);
    List<SqlNode> statements = new ArrayList<>();
    do {
      SqlNode inletStatement = new StreamingTableGrammar(grammar).statement();
      inletStatement =
          inletStatement == null ? DescribeQueryGrammar.parse(grammar) : inletStatement;
      statements.add(inletStatement == null ? SqlStmt() : inletStatement);
      if (!grammar.atEnd()) {
        grammar.expect(SyntaxErrors.GENERAL_REMEDY, ";");
      }
      grammar.skipAll(";");
    } while (!grammar.atEnd());
    return new SqlNodeList(statements, Span.of(statements).pos());
  }

  @Override
  protected SqlCall createCall(
      SqlIdentifier name,
      SqlParserPos pos,
      SqlFunctionCategory category,
      @Nullable SqlLiteral quantifier,
      SqlNode[] operands) {
    int last = name.names.size() - 1;
    if (name.names.get(last).equals(StarExceptRule.FUNCTION)) {
      return SqlStarExcept.INSTANCE.createCall(
          pos, name.setName(last, ""), new SqlNodeList(List.of(operands), pos));
    }
    if (name.names.size() == 2 && name.names.get(0).equals(ReadCallRule.STREAM_QUALIFIER)) {
      SqlCall call = super.createCall(name.getComponent(1), pos, category, quantifier, operands);
      return SqlStreamOperator.INSTANCE.createCall(pos, call);
    }
    return super.createCall(name, pos, category, quantifier, operands);
  }

  SqlNode expression() throws ParseException {
    return Expression(ExprContext.ACCEPT_SUB_QUERY);
  }

  SqlNode query() throws ParseException {
    return OrderedQueryOrExpr(ExprContext.ACCEPT_QUERY);
  }
}

package dev.inlet.parser;

import java.io.Reader;
import java.util.ArrayList;
import java.util.List;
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
import org.jspecify.annotations.Nullable;

/** Flink's parser, with the dialect's token rules and statements. */
final class InletSqlParser extends FlinkSqlParserImpl {
  InletSqlParser(Reader reader, List<TokenRule> rules) {
    super(reader);
    token_source = new DialectTokenSource(token_source, rules);
    if (reader instanceof SourceStringReader source) {
      setOriginalSql(source.getSourceString());
    }
  }

  @Override
  public SqlNodeList parseSqlStmtList() throws ParseException {
    Productions grammar = new Productions(this);
    List<SqlNode> statements = new ArrayList<>();
    do {
      SqlNode own = new StreamingTableGrammar(grammar).statement();
      statements.add(own == null ? SqlStmt() : own);
      if (!grammar.atEnd()) {
        grammar.expect("Check the statement at and just before the caret.", ";");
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
    if (name.names.size() == 2 && name.names.get(0).equals(ReadCalls.STREAM_QUALIFIER)) {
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

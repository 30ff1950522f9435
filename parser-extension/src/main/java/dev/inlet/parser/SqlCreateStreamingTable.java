package dev.inlet.parser;

import dev.inlet.errors.TextRange;
import java.util.List;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlWriter;
import org.apache.calcite.sql.parser.SqlParserPos;

/** {@code CREATE STREAMING TABLE [IF NOT EXISTS] name AS query}. */
public final class SqlCreateStreamingTable extends SqlInletStatement {
  private final SqlIdentifier name;
  private final boolean ifNotExists;
  private final SqlNode query;
  private final TextRange queryText;

  SqlCreateStreamingTable(
      SqlParserPos pos,
      SqlIdentifier name,
      boolean ifNotExists,
      SqlNode query,
      TextRange queryText) {
    super(pos, "CREATE STREAMING TABLE");
    this.name = name;
    this.ifNotExists = ifNotExists;
    this.query = query;
    this.queryText = queryText;
  }

  public SqlIdentifier name() {
    return name;
  }

  public boolean ifNotExists() {
    return ifNotExists;
  }

  public SqlNode query() {
    return query;
  }

  /** Returns where the whole query stands in the statement's text. */
  public TextRange queryText() {
    return queryText;
  }

  @Override
  public List<SqlNode> getOperandList() {
    return List.of(name, SqlLiteral.createBoolean(ifNotExists, pos), query);
  }

  @Override
  public void unparse(SqlWriter writer, int leftPrec, int rightPrec) {
    writer.keyword(getOperator().getName());
    if (ifNotExists) {
      writer.keyword("IF NOT EXISTS");
    }
    name.unparse(writer, 0, 0);
    writer.keyword("AS");
    writer.newlineAndIndent();
    query.unparse(writer, 0, 0);
  }
}

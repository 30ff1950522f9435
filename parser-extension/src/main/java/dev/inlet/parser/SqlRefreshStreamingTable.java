package dev.inlet.parser;

import java.util.List;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlWriter;
import org.apache.calcite.sql.parser.SqlParserPos;

/** {@code REFRESH STREAMING TABLE name [FULL [FORCE]]}. */
public final class SqlRefreshStreamingTable extends SqlInletStatement {
  private final SqlIdentifier name;

  private final Reload reload;

  SqlRefreshStreamingTable(SqlParserPos pos, SqlIdentifier name, Reload reload) {
    super(pos, "REFRESH STREAMING TABLE");
    this.name = name;
    this.reload = reload;
  }

  public Reload reload() {
    return reload;
  }

  public SqlIdentifier name() {
    return name;
  }

  @Override
  public List<SqlNode> getOperandList() {
    return List.of(name, SqlLiteral.createSymbol(reload, pos));
  }

  @Override
  public void unparse(SqlWriter writer, int leftPrec, int rightPrec) {
    writer.keyword(getOperator().getName());
    name.unparse(writer, 0, 0);
    reload.unparse(writer);
  }
}

package dev.inlet.parser.tree;

import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.jspecify.annotations.Nullable;

/** {@code REPLAY QUARANTINE table [WHERE condition]}. */
public final class SqlReplay extends SqlTableCommand {
  private final @Nullable SqlNode condition;

  public SqlReplay(SqlParserPos pos, SqlIdentifier name, @Nullable SqlNode condition) {
    super(pos, "REPLAY QUARANTINE", name);
    this.condition = condition;
  }

  public @Nullable SqlNode condition() {
    return condition;
  }
}

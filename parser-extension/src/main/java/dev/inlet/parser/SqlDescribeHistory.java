package dev.inlet.parser;

import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.parser.SqlParserPos;

/** {@code DESCRIBE HISTORY name}. */
public final class SqlDescribeHistory extends SqlTableCommand {
  SqlDescribeHistory(SqlParserPos pos, SqlIdentifier name) {
    super(pos, "DESCRIBE HISTORY", name);
  }
}

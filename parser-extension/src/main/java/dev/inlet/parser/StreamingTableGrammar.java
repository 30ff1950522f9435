package dev.inlet.parser;

import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.flink.sql.parser.impl.ParseException;
import org.jspecify.annotations.Nullable;

/** The statements that define and refresh streaming tables. */
final class StreamingTableGrammar {
  private final Productions in;

  StreamingTableGrammar(Productions in) {
    this.in = in;
  }

  /** Parses a statement of this grammar, or returns null and takes nothing. */
  @Nullable SqlNode statement() throws ParseException {
    SqlParserPos start = in.nextPosition();
    if (in.accept("CREATE", "STREAMING")) {
      return create(start);
    }
    if (in.accept("REFRESH")) {
      in.skipAll("STREAMING");
      in.expect("Write REFRESH STREAMING TABLE name.", "TABLE");
      SqlIdentifier name = in.tableName();
      return new SqlRefreshStreamingTable(in.since(start), name);
    }
    return null;
  }

  private SqlNode create(SqlParserPos start) throws ParseException {
    String form = "Write CREATE STREAMING TABLE name AS SELECT ...";
    in.expect(form, "TABLE");
    boolean ifNotExists = in.accept("IF", "NOT", "EXISTS");
    SqlIdentifier name = in.tableName();
    in.expect(form, "AS");
    SqlParserPos queryStart = in.nextPosition();
    SqlNode query = in.query();
    return new SqlCreateStreamingTable(
        in.since(start), name, ifNotExists, query, Positions.range(in.since(queryStart)));
  }
}

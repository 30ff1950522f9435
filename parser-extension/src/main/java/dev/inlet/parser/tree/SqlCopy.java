package dev.inlet.parser.tree;

import java.util.List;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.jspecify.annotations.Nullable;

/** {@code COPY (query) TO 'path'}. */
public final class SqlCopy extends SqlInletStatement {
  private final SqlNode query;
  private final SqlNode path;
  private final @Nullable String format;
  private final boolean overwrites;

  public SqlCopy(
      SqlParserPos pos, SqlNode query, SqlNode path, @Nullable String format, boolean overwrites) {
    super(pos, "COPY");
    this.query = query;
    this.path = path;
    this.format = format;
    this.overwrites = overwrites;
  }

  public SqlNode query() {
    return query;
  }

  public SqlNode path() {
    return path;
  }

  public @Nullable String format() {
    return format;
  }

  public boolean overwrites() {
    return overwrites;
  }

  @Override
  public List<SqlNode> getOperandList() {
    return List.of(query, path);
  }
}

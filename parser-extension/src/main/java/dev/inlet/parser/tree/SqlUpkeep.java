package dev.inlet.parser.tree;

import java.time.Duration;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.parser.SqlParserPos;

/** {@code OPTIMIZE}, {@code VACUUM} or {@code DESCRIBE DETAIL}. */
public final class SqlUpkeep extends SqlTableCommand {
  /** Which of them it is. */
  public enum Action {
    OPTIMIZE,
    VACUUM,
    DESCRIBE_DETAIL
  }

  private final Action action;
  private final Duration retained;

  public SqlUpkeep(SqlParserPos pos, Action action, SqlIdentifier name, Duration retained) {
    super(pos, action.name().replace('_', ' '), name);
    this.action = action;
    this.retained = retained;
  }

  public Action action() {
    return action;
  }

  public Duration retained() {
    return retained;
  }
}

package dev.inlet.parser.grammar;

import dev.inlet.parser.tree.ScheduleClause;
import dev.inlet.parser.tree.SqlAlterSchedule;
import dev.inlet.parser.tree.SqlDescribeHistory;
import dev.inlet.parser.tree.SqlShowStreamingTables;
import dev.inlet.parser.tree.SqlStopStreamingTable;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.flink.sql.parser.impl.ParseException;
import org.jspecify.annotations.Nullable;

/** The statements that schedule, stop and inspect streaming tables. */
final class TableControlGrammar {
  private static final String ALTER_USAGE =
      "ALTER STREAMING TABLE takes ADD, ALTER or DROP SCHEDULE, RENAME TO, and RENAME, DROP or"
          + " ALTER COLUMN. Change anything else with CREATE OR REFRESH.";

  private final ParserSupport in;

  TableControlGrammar(ParserSupport in) {
    this.in = in;
  }

  /** Parses a statement of this grammar, or returns null and consumes nothing. */
  @Nullable SqlNode statement() throws ParseException {
    SqlParserPos start = in.nextPosition();
    if (in.accept("ALTER", "MATERIALIZED", "VIEW")) {
      return alter(start, in.tableName());
    } else if (in.accept("STOP", "MATERIALIZED", "VIEW")) {
      SqlIdentifier name = in.tableName();
      return new SqlStopStreamingTable(in.spanFrom(start), name);
    } else if (in.accept("ALTER", "STREAMING")) {
      in.expect(ALTER_USAGE, "TABLE");
      return alter(start, in.tableName());
    } else if (in.accept("STOP", "STREAMING")) {
      in.expect("Write STOP STREAMING TABLE name.", "TABLE");
      SqlIdentifier name = in.tableName();
      return new SqlStopStreamingTable(in.spanFrom(start), name);
    } else if (in.accept("SHOW", "STREAMING")) {
      in.expect("Write SHOW STREAMING TABLES [IN database].", "TABLES");
      SqlIdentifier database = in.accept("IN") || in.accept("FROM") ? in.tableName() : null;
      return new SqlShowStreamingTables(in.spanFrom(start), database);
    } else if (acceptHistory("DESCRIBE") || acceptHistory("DESC")) {
      SqlIdentifier name = in.tableName();
      return new SqlDescribeHistory(in.spanFrom(start), name);
    }
    return new UpkeepGrammar(in).statement();
  }

  /** A table or a database may itself be named history. */
  private boolean acceptHistory(String verb) {
    return in.at(verb, "HISTORY")
        && !in.at(verb, "HISTORY", ".")
        && !in.endsAfter(2)
        && in.accept(verb, "HISTORY");
  }

  private SqlNode alter(SqlParserPos start, SqlIdentifier name) {
    for (SqlAlterSchedule.Action action : SqlAlterSchedule.Action.values()) {
      boolean triggers = in.accept(action.name(), "TRIGGER");
      if (triggers || in.accept(action.name(), "SCHEDULE")) {
        ScheduleClause schedule =
            action == SqlAlterSchedule.Action.DROP
                ? null
                : triggers ? ScheduleGrammar.trigger(in) : ScheduleGrammar.parse(in);
        return new SqlAlterSchedule(in.spanFrom(start), name, action, schedule);
      }
    }
    String clause = in.nextKeywords();
    throw clause.isEmpty() ? in.unexpected(ALTER_USAGE) : in.unsupported(clause, ALTER_USAGE);
  }
}

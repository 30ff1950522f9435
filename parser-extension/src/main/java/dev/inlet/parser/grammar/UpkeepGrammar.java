package dev.inlet.parser.grammar;

import dev.inlet.parser.tree.SqlCopy;
import dev.inlet.parser.tree.SqlReplay;
import dev.inlet.parser.tree.SqlUpkeep;
import java.time.Duration;
import java.util.Locale;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.flink.sql.parser.impl.ParseException;
import org.jspecify.annotations.Nullable;

/** The statements that look after a table's files, replay its quarantine, and export rows. */
final class UpkeepGrammar {
  private static final String COPY_USAGE =
      "Write COPY (query) TO 'file.parquet' [(FORMAT parquet | csv | json, OVERWRITE)].";
  private final ParserSupport in;

  UpkeepGrammar(ParserSupport in) {
    this.in = in;
  }

  /** Parses a statement of this grammar, or returns null and consumes nothing. */
  @Nullable SqlNode statement() throws ParseException {
    SqlParserPos start = in.nextPosition();
    if (in.accept("OPTIMIZE")) {
      SqlIdentifier name = in.tableName();
      in.skipAll("FULL");
      expectEnd("Write OPTIMIZE table. It merges all small files, and sorts nothing.");
      return new SqlUpkeep(in.spanFrom(start), SqlUpkeep.Action.OPTIMIZE, name, Duration.ZERO);
    } else if (in.accept("VACUUM")) {
      return vacuum(start);
    } else if (acceptDetail("DESCRIBE") || acceptDetail("DESC")) {
      SqlIdentifier name = in.tableName();
      return new SqlUpkeep(
          in.spanFrom(start), SqlUpkeep.Action.DESCRIBE_DETAIL, name, Duration.ZERO);
    } else if (in.accept("REPLAY")) {
      in.expect("Write REPLAY QUARANTINE table [WHERE condition].", "QUARANTINE");
      SqlIdentifier name = in.tableName();
      SqlNode condition = in.accept("WHERE") ? in.expression() : null;
      return new SqlReplay(in.spanFrom(start), name, condition);
    }
    return in.accept("COPY") ? copy(start) : null;
  }

  private boolean acceptDetail(String verb) {
    return !in.at(verb, "DETAIL", ".") && !in.endsAfter(2) && in.accept(verb, "DETAIL");
  }

  private void expectEnd(String usage) {
    if (!in.endsAfter(0)) {
      throw in.unexpected(usage);
    }
  }

  private SqlNode vacuum(SqlParserPos start) throws ParseException {
    String usage = "Write VACUUM table [RETAIN n HOURS].";
    SqlIdentifier name = in.tableName();
    Duration retained = Duration.ZERO;
    if (in.accept("RETAIN")) {
      retained = Duration.ofHours(Long.parseLong(in.consumeMatching("\\d{1,6}", usage)));
      in.expect(usage, "HOURS");
    }
    expectEnd(usage);
    return new SqlUpkeep(in.spanFrom(start), SqlUpkeep.Action.VACUUM, name, retained);
  }

  private SqlNode copy(SqlParserPos start) throws ParseException {
    in.expect(COPY_USAGE, "(");
    SqlNode query = in.query();
    in.expect(COPY_USAGE, ")", "TO");
    SqlNode path = in.string();
    String format = null;
    boolean overwrites = false;
    if (in.accept("(")) {
      do {
        if (in.accept("OVERWRITE")) {
          overwrites = true;
        } else if (in.accept("FORMAT")) {
          format =
              in.consumeMatching("(?i)'?(parquet|csv|json)'?", COPY_USAGE)
                  .replace("'", "")
                  .toLowerCase(Locale.ROOT);
        } else {
          in.expect(COPY_USAGE, "HEADER");
        }
      } while (in.accept(","));
      in.expect(COPY_USAGE, ")");
    }
    return new SqlCopy(in.spanFrom(start), query, path, format, overwrites);
  }
}

package dev.inlet.parser.grammar;

import dev.inlet.errors.ErrorCode;
import dev.inlet.errors.InletException;
import dev.inlet.errors.TextRange;
import dev.inlet.parser.lexer.Positions;
import dev.inlet.parser.tree.ScheduleClause;
import dev.inlet.parser.tree.TableClauses;
import dev.inlet.parser.tree.TableElement;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.calcite.sql.SqlDataTypeSpec;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.flink.sql.parser.impl.ParseException;
import org.jspecify.annotations.Nullable;

/** The column list and the clauses of CREATE STREAMING TABLE. */
final class TableClausesGrammar {
  private static final List<String> UNSUPPORTED_CLAUSES =
      List.of("DEFAULT COLLATION", "WITH ROW FILTER");
  private static final List<String> UNSUPPORTED_IN_COLUMNS =
      List.of("CHECK", "UNIQUE", "MASK", "COLLATE", "WATERMARK FOR");

  private final ParserSupport in;
  private final List<TableElement> elements = new ArrayList<>();
  private final Map<String, String> properties = new LinkedHashMap<>();
  private final List<TextRange> texts = new ArrayList<>();
  private final Set<String> labels = new LinkedHashSet<>();
  private final Set<String> seen = new HashSet<>();
  private SqlNodeList partitionedBy = SqlNodeList.EMPTY;
  private @Nullable SqlNode comment;
  private @Nullable ScheduleClause schedule;

  TableClausesGrammar(ParserSupport in, boolean isPrivate) {
    this.in = in;
    if (isPrivate) {
      labels.add("PRIVATE");
    }
  }

  TableClauses result() {
    return new TableClauses(
        elements,
        partitionedBy,
        comment,
        properties,
        schedule,
        seen.contains("ON"),
        List.copyOf(labels),
        texts);
  }

  /** Parses the column list or a clause, if one comes next. */
  boolean clause() throws ParseException {
    in.rejectUnsupported(UNSUPPORTED_CLAUSES);
    SqlParserPos start = in.nextPosition();
    if (texts.isEmpty() && schedule == null && in.accept("(")) {
      do {
        element();
      } while (in.accept(","));
      in.rejectUnsupported(UNSUPPORTED_IN_COLUMNS);
      in.expect("Put a comma between the columns and constraints.", ")");
    } else if (acceptOnce("PARTITIONED", "BY")) {
      partitionedBy = in.names();
    } else if (acceptOnce("COMMENT")) {
      comment = in.string();
    } else if (acceptOnce("TBLPROPERTIES")) {
      properties();
    } else if (acceptOnce("CLUSTER", "BY")) {
      labels.add("CLUSTER BY");
      if (!in.accept("AUTO") && !in.accept("NONE")) {
        skipNames();
      }
    } else if (acceptOnce("ON", "LATE")) {
      in.expect("Write ON LATE ROW QUARANTINE.", in.at("ROWS") ? "ROWS" : "ROW", "QUARANTINE");
    } else if (acceptOnce("LOCATION")) {
      labels.add("LOCATION");
      SqlNode unused = in.string();
    } else if (in.accept("USING", "DELTA")) {
      labels.add("USING DELTA");
    } else if (schedule == null && in.accept("TRIGGER")) {
      schedule = ScheduleGrammar.trigger(in);
      return true;
    } else if (acceptOnce("SCHEDULE")) {
      if (schedule != null) {
        throw in.unexpected("Give either SCHEDULE or TRIGGER.");
      }
      schedule = ScheduleGrammar.parse(in);
      return true;
    } else {
      return false;
    }
    texts.add(Positions.range(in.spanFrom(start)));
    return true;
  }

  private boolean acceptOnce(String... words) {
    if (in.at(words) && !seen.add(words[0])) {
      throw in.unexpected("Give " + String.join(" ", words) + " only once.");
    }
    return in.accept(words);
  }

  private void skipNames() throws ParseException {
    in.expect("Write the columns' names in brackets.", "(");
    do {
      String unused = in.propertyText("Write a column's name.");
    } while (in.accept(","));
    in.expect("Put a comma between the names.", ")");
  }

  private void references() throws ParseException {
    in.expect("Write FOREIGN KEY (columns) REFERENCES table.", "REFERENCES");
    labels.add("FOREIGN KEY");
    SqlIdentifier unused = in.tableName();
    if (in.at("(")) {
      skipNames();
    }
    skipEnforcement();
  }

  private TableElement.Generation generation() throws ParseException {
    if (in.accept("DEFAULT")) {
      return new TableElement.Generation(false, expression(), 0, 0);
    }
    String usage =
        "Write GENERATED ALWAYS AS (expression), or GENERATED ALWAYS | BY DEFAULT AS IDENTITY"
            + " [(START WITH n INCREMENT BY n)].";
    boolean always = !in.accept("GENERATED", "BY", "DEFAULT", "AS");
    if (always) {
      in.expect(usage, "GENERATED", "ALWAYS", "AS");
    }
    if (always && in.accept("(")) {
      TextRange text = expression();
      in.expect(usage, ")");
      return new TableElement.Generation(true, text, 0, 0);
    }
    in.expect(usage, "IDENTITY");
    boolean bracketed = in.accept("(");
    long start = bracketed && in.accept("START", "WITH") ? number("\\d{1,18}") : 1;
    long step = bracketed && in.accept("INCREMENT", "BY") ? number("[1-9]\\d{0,8}") : 1;
    if (bracketed) {
      in.expect(usage, ")");
    }
    return new TableElement.Generation(always, null, start, step);
  }

  private long number(String digits) {
    return (in.accept("-") ? -1 : 1)
        * Long.parseLong(in.consumeMatching(digits, "Write a whole number; a step can't be 0."));
  }

  private TextRange expression() throws ParseException {
    SqlParserPos start = in.nextPosition();
    SqlNode unused = in.expression();
    return Positions.range(in.spanFrom(start));
  }

  private void element() throws ParseException {
    SqlIdentifier constraint = in.accept("CONSTRAINT") ? in.name() : null;
    if (constraint != null || in.at("WATERMARK", "FOR")) {
      in.rejectUnsupported(UNSUPPORTED_IN_COLUMNS);
    }
    if (in.accept("PRIMARY", "KEY")) {
      primaryKey(in.names());
    } else if (in.accept("FOREIGN", "KEY")) {
      skipNames();
      references();
    } else if (constraint != null) {
      expectation(constraint);
    } else {
      column();
    }
  }

  private void column() throws ParseException {
    SqlIdentifier name = in.name();
    SqlDataTypeSpec type = in.type();
    SqlNode description = null;
    boolean key = false;
    TableElement.Generation generation = null;
    while (Stream.of("COMMENT", "PRIMARY", "GENERATED", "DEFAULT", "REFERENCES", "NOT")
        .anyMatch(in::at)) {
      if (generation == null && (in.at("GENERATED") || in.at("DEFAULT"))) {
        generation = generation();
      } else if (in.at("REFERENCES")) {
        references();
      } else if (in.accept("NOT", "NULL")) {
        type = type.withNullable(false);
      } else if (description == null && in.accept("COMMENT")) {
        description = in.string();
      } else {
        in.expect("Give each of a column's clauses only once.", "PRIMARY", "KEY");
        key = true;
        skipEnforcement();
      }
    }
    elements.add(new TableElement.Column(name, type, description, generation));
    if (key) {
      primaryKey(SqlNodeList.of(name));
    }
  }

  private void primaryKey(SqlNodeList columns) {
    if (!seen.add("PRIMARY KEY")) {
      throw Positions.error(
          columns.get(0),
          ErrorCode.SYNTAX_ERROR,
          "A table has only one primary key.",
          "Write PRIMARY KEY (a, b).");
    }
    skipEnforcement();
    elements.add(new TableElement.PrimaryKey(columns));
  }

  /**
   * Skips Flink's NOT ENFORCED and Databricks' RELY. Both say that a duplicate key is not an error,
   * which is always true here.
   */
  private void skipEnforcement() {
    in.accept("NOT", "ENFORCED");
    in.skipAll("RELY");
  }

  private void expectation(SqlIdentifier name) throws ParseException {
    String usage =
        "Write CONSTRAINT name EXPECT (condition) [ON VIOLATION DROP ROW | FAIL UPDATE |"
            + " QUARANTINE].";
    in.expect(usage, "EXPECT", "(");
    SqlParserPos start = in.nextPosition();
    SqlNode condition = in.expression();
    TextRange text = Positions.range(in.spanFrom(start));
    in.expect(usage, ")");
    TableElement.OnViolation action = TableElement.OnViolation.KEEP;
    if (in.accept("ON", "VIOLATION")) {
      action =
          Arrays.stream(TableElement.OnViolation.values())
              .skip(1)
              .filter(each -> in.accept(each.name().split("_", -1)))
              .findFirst()
              .orElseThrow(() -> in.unexpected(usage));
    }
    elements.add(new TableElement.Expect(name, condition, text, action));
  }

  private void properties() throws ParseException {
    String usage = "Write TBLPROPERTIES ('key' = 'value', ...).";
    in.expect(usage, "(");
    do {
      SqlParserPos start = in.nextPosition();
      String key = in.propertyText(usage);
      in.skipAll("=");
      if (properties.put(key, in.propertyText(usage)) != null) {
        throw new InletException(
                ErrorCode.SYNTAX_ERROR, "The property '" + key + "' is given twice.", "Keep one.")
            .orAt(Positions.range(start));
      }
    } while (in.accept(","));
    in.expect(usage, ")");
  }
}

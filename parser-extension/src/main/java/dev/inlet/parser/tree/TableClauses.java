package dev.inlet.parser.tree;

import dev.inlet.errors.TextRange;
import java.util.List;
import java.util.Map;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlWriter;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.jspecify.annotations.Nullable;

/**
 * The clauses of CREATE STREAMING TABLE between the table's name and its query.
 *
 * @param labels the clauses that have no effect
 * @param texts the ranges of these clauses in the statement's text, in order, except for the
 *     schedule, which is stored separately
 */
public record TableClauses(
    List<TableElement> elements,
    SqlNodeList partitionedBy,
    @Nullable SqlNode comment,
    Map<String, String> properties,
    @Nullable ScheduleClause schedule,
    boolean keepsLateRows,
    List<String> labels,
    List<TextRange> texts) {

  public <T extends TableElement> List<T> elements(Class<T> kind) {
    return elements.stream().filter(kind::isInstance).map(kind::cast).toList();
  }

  void unparse(SqlWriter writer) {
    if (!elements.isEmpty()) {
      SqlWriter.Frame frame = writer.startList("(", ")");
      for (TableElement element : elements) {
        writer.sep(",");
        element.unparse(writer);
      }
      writer.endList(frame);
    }
    if (!partitionedBy.isEmpty()) {
      writer.keyword("PARTITIONED BY");
      writer.list(SqlWriter.FrameTypeEnum.PARENTHESES, SqlWriter.COMMA, partitionedBy);
    }
    if (comment != null) {
      writer.keyword("COMMENT");
      comment.unparse(writer, 0, 0);
    }
    if (keepsLateRows) {
      writer.keyword("ON LATE ROW QUARANTINE");
    }
    if (schedule != null) {
      schedule.unparse(writer);
    }
    if (!properties.isEmpty()) {
      writer.keyword("TBLPROPERTIES");
      SqlWriter.Frame frame = writer.startList("(", ")");
      properties.forEach(
          (key, value) -> {
            writer.sep(",");
            SqlLiteral.createCharString(key, SqlParserPos.ZERO).unparse(writer, 0, 0);
            writer.keyword("=");
            SqlLiteral.createCharString(value, SqlParserPos.ZERO).unparse(writer, 0, 0);
          });
      writer.endList(frame);
    }
  }
}

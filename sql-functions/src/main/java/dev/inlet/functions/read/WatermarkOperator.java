package dev.inlet.functions.read;

import dev.inlet.errors.ErrorCode;
import dev.inlet.errors.InletException;
import dev.inlet.parser.lexer.Positions;
import dev.inlet.parser.rewrite.RewrittenFunctions;
import java.math.BigDecimal;
import java.util.List;
import org.apache.calcite.avatica.util.TimeUnit;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.logical.LogicalTableFunctionScan;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeFactory;
import org.apache.calcite.rel.type.RelDataTypeField;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlCallBinding;
import org.apache.calcite.sql.SqlCharStringLiteral;
import org.apache.calcite.sql.SqlIntervalQualifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNumericLiteral;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.apache.calcite.sql.validate.SqlValidator;
import org.apache.flink.table.planner.calcite.FlinkCalciteSqlValidator;
import org.apache.flink.table.planner.calcite.FlinkTypeFactory;
import org.apache.flink.table.planner.plan.nodes.calcite.LogicalWatermarkAssigner;
import org.apache.flink.table.planner.utils.ShortcutUtils;

/** {@code with_watermark((query), 'column', millis)}, which a WATERMARK clause is rewritten to. */
final class WatermarkOperator extends QueryFunction {
  static final WatermarkOperator INSTANCE = new WatermarkOperator();

  private static final int MILLISECOND_PRECISION = 3;

  private WatermarkOperator() {
    super(RewrittenFunctions.WATERMARK);
  }

  @Override
  public SqlNode rewriteCall(SqlValidator validator, SqlCall call) {
    if (call.operandCount() == 3
        && call.operand(0).isA(SqlKind.QUERY)
        && call.operand(1) instanceof SqlCharStringLiteral
        && call.operand(2) instanceof SqlNumericLiteral delay
        && delay.isInteger()
        && delay.longValue(true) > 0) {
      return call;
    }
    throw invalid(
        call,
        getName() + " takes a query, a column's name and a number of milliseconds.",
        "Write relation WATERMARK column DELAY OF INTERVAL ... instead.");
  }

  @Override
  RelNode replace(LogicalTableFunctionScan call) {
    RelNode input = call.getInput(0);
    if (ShortcutUtils.unwrapContext(call).isBatchMode()) {
      return input;
    }
    List<RexNode> operands = ((RexCall) call.getCall()).getOperands();
    int column = call.getRowType().getFieldNames().indexOf(RexLiteral.stringValue(operands.get(1)));
    RexBuilder rex = call.getCluster().getRexBuilder();
    RexNode delay =
        rex.makeIntervalLiteral(
            ((RexLiteral) operands.get(2)).getValueAs(BigDecimal.class),
            new SqlIntervalQualifier(TimeUnit.SECOND, null, SqlParserPos.ZERO));
    RexNode watermark =
        rex.makeCall(SqlStdOperatorTable.MINUS, rex.makeInputRef(input, column), delay);
    // Flink moves this into the source where it can.
    return LogicalWatermarkAssigner.create(call.getCluster(), input, List.of(), column, watermark);
  }

  @Override
  RelDataType rowType(SqlCallBinding call) {
    FlinkCalciteSqlValidator validator = (FlinkCalciteSqlValidator) call.getValidator();
    RelDataType input = validator.getValidatedNodeType(call.operand(0));
    RelDataTypeField time = timeColumn(input, call.operand(1));
    if (ShortcutUtils.unwrapContext(validator.getRelOptCluster()).isBatchMode()) {
      return input;
    }
    FlinkTypeFactory types = (FlinkTypeFactory) validator.getTypeFactory();
    RelDataType eventTime =
        types.createRowtimeIndicatorType(
            time.getType().isNullable(),
            time.getType().getSqlTypeName() == SqlTypeName.TIMESTAMP_WITH_LOCAL_TIME_ZONE);
    RelDataTypeFactory.Builder row = types.builder();
    input
        .getFieldList()
        .forEach(
            field -> row.add(field.getName(), field.equals(time) ? eventTime : field.getType()));
    return row.build();
  }

  private static RelDataTypeField timeColumn(RelDataType input, SqlNode written) {
    String name = ((SqlLiteral) written).getValueAs(String.class);
    RelDataTypeField column = input.getField(name, true, false);
    if (column == null) {
      throw invalid(
          written,
          "The relation has no column " + name + ".",
          "Name one of " + String.join(", ", input.getFieldNames()) + ".");
    }

    for (RelDataTypeField field : input.getFieldList()) {
      if (FlinkTypeFactory.isRowtimeIndicatorType(field.getType())) {
        throw invalid(
            written,
            "The relation has a watermark already, on " + field.getName() + ".",
            "Keep one of the two.");
      }
    }
    RelDataType type = column.getType();
    if (!SqlTypeUtil.isTimestamp(type)
        || type.getPrecision() > MILLISECOND_PRECISION
        || FlinkTypeFactory.isProctimeIndicatorType(type)) {
      throw invalid(
          written,
          "An event time is a timestamp of at most millisecond precision, and "
              + name
              + " is "
              + FlinkTypeFactory.toLogicalType(type)
              + ".",
          "Write WATERMARK CAST(... AS TIMESTAMP(3)) AS event_time DELAY OF ... For an ISO text,"
              + " write WATERMARK s::timestamp.");
    }
    return column;
  }

  private static InletException invalid(SqlNode at, String problem, String remedy) {
    return Positions.error(at, ErrorCode.INVALID_WATERMARK, problem, remedy);
  }
}

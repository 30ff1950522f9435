package dev.inlet.functions.read;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.inlet.errors.Causes;
import dev.inlet.errors.ErrorCode;
import dev.inlet.errors.InletException;
import dev.inlet.parser.Dialect;
import dev.inlet.parser.lexer.Positions;
import dev.inlet.sources.function.ArgumentType;
import dev.inlet.sources.function.Value;
import dev.inlet.sources.option.SecretText;
import java.math.BigDecimal;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.apache.calcite.plan.RelOptCluster;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlCharStringLiteral;
import org.apache.calcite.sql.SqlDynamicParam;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNumericLiteral;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.apache.calcite.sql.util.SqlBasicVisitor;
import org.apache.calcite.util.NlsString;
import org.apache.calcite.util.TimestampString;
import org.apache.flink.table.api.TableConfig;
import org.apache.flink.table.api.ValidationException;
import org.apache.flink.table.planner.utils.InternalConfigOptions;
import org.apache.flink.table.planner.utils.ShortcutUtils;
import org.apache.flink.table.planner.utils.TimestampStringUtils;
import org.apache.flink.table.types.logical.RowType;
import org.jspecify.annotations.Nullable;

/** Evaluates a constant argument. Secrets stay references and are not resolved. */
final class ConstantEvaluator {

  private final RelOptCluster cluster;
  private final String argument;
  private final boolean mayReadClock;

  ConstantEvaluator(RelOptCluster cluster, String argument, boolean mayReadClock) {
    this.cluster = cluster;
    this.mayReadClock = mayReadClock;
    this.argument = argument;
  }

  Value evaluate(SqlNode node) {
    if (node instanceof SqlLiteral literal && isSimple(literal)) {
      return literal(literal);
    }
    if (node instanceof SqlCall call) {
      List<SqlNode> operands = call.getOperandList();
      String name = call.getOperator().getName().toUpperCase(Locale.ROOT);
      boolean query =
          call.isA(Set.of(SqlKind.MAP_QUERY_CONSTRUCTOR, SqlKind.ARRAY_QUERY_CONSTRUCTOR));
      if (name.equals("SECRET")) {
        return secret(call);
      } else if (name.equals("MAP") && !query) {
        return map(call);
      } else if ((name.equals("ARRAY") || name.equals("ROW")) && !query) {
        return new Value.Items(operands.stream().map(this::evaluate).toList());
      } else if (name.equals("||") || name.equals("CONCAT")) {
        return new Value.Text(
            operands.stream().map(this::text).map(Value.Text::encoded).collect(joining()));
      }
    }
    return reduce(node);
  }

  private static boolean isSimple(SqlLiteral literal) {
    return literal instanceof SqlCharStringLiteral
        || literal instanceof SqlNumericLiteral
        || literal.getTypeName() == SqlTypeName.BOOLEAN
        || literal.getTypeName() == SqlTypeName.NULL;
  }

  private Value literal(SqlLiteral literal) {
    return scalar(literal.getValue(), literal);
  }

  private Value scalar(@Nullable Object value, SqlNode node) {
    if (value == null) {
      throw Positions.error(
          node,
          ErrorCode.NULL_ARGUMENT,
          argument + " must not be or hold NULL.",
          "Give it a value, or leave it out to get its default.");
    } else if (value instanceof NlsString text) {
      return new Value.Text(SecretText.plain(text.getValue()));
    } else if (value instanceof BigDecimal number) {
      return new Value.Numeric(number);
    }
    return new Value.Bool((Boolean) value);
  }

  private Value.Text text(SqlNode node) {
    Value value = evaluate(node);
    if (value instanceof Value.Text text) {
      return text;
    }
    throw wrongType(
        node, "This part of " + argument + " must be a string, not " + value.typeName());
  }

  private Value secret(SqlCall call) {
    if (call.operandCount() != 2) {
      throw Positions.error(
          call,
          ErrorCode.INVALID_ARGUMENT,
          "secret takes a scope and a key.",
          "Write secret('scope', 'key').");
    }
    return Positions.blame(
        call,
        () ->
            new Value.Text(
                SecretText.reference(
                    text(call.operand(0)).plain(), text(call.operand(1)).plain())));
  }

  private Value map(SqlCall call) {
    if (call.operandCount() % 2 != 0) {
      throw Positions.error(
          call,
          ErrorCode.INVALID_ARGUMENT,
          "The map in " + argument + " has a key without a value.",
          "Write it as MAP['key', value, 'other key', value].");
    }
    Map<String, Value.Text> entries = new LinkedHashMap<>();
    for (int i = 0; i < call.operandCount(); i += 2) {
      SqlNode keyNode = call.operand(i);
      String key = Positions.blame(keyNode, text(keyNode)::plain);
      if (!(ArgumentType.STRING.coerce(evaluate(call.operand(i + 1)))
          instanceof Value.Text value)) {
        throw wrongType(
            call.operand(i + 1), "The value of '" + key + "' must be a string, number or boolean");
      }
      if (entries.put(key, value) != null) {
        throw Positions.error(
            keyNode,
            ErrorCode.REPEATED_ARGUMENT,
            "The key '" + key + "' is in " + argument + " twice.",
            "Keep one of the two.");
      }
    }
    return new Value.Entries(
        entries.entrySet().stream().map(e -> Map.entry(e.getKey(), e.getValue())).toList());
  }

  /** Leaves any other expression to Flink's own constant folding. */
  private Value reduce(SqlNode node) {
    node.accept(new ConstancyCheck());
    RexNode expression;
    try {
      expression =
          ShortcutUtils.unwrapContext(cluster)
              .getRexFactory()
              .createSqlToRexConverter(new RowType(List.of()), null)
              .convertToRexNode(Dialect.sqlOf(node));
    } catch (ValidationException e) {
      throw Positions.error(
          node,
          ErrorCode.INVALID_ARGUMENT,
          "The value of " + argument + " can't be worked out: " + Causes.rootMessage(e),
          "Try the expression in a SELECT of its own, or write its value.");
    }
    if (!mayReadClock && (!RexUtil.isDeterministic(expression) || isDynamic(expression))) {
      throw notConstant(node, "its value changes from one moment to the next");
    }
    TableConfig settings = ShortcutUtils.unwrapTableConfig(cluster);
    ZoneId zone = settings.getLocalTimeZone();
    if (mayReadClock) {
      // Batch mode reads the clock from these, which the planner sets only after validation.
      ZonedDateTime now = ZonedDateTime.now(zone);
      settings.set(
          InternalConfigOptions.TABLE_QUERY_START_EPOCH_TIME, now.toInstant().toEpochMilli());
      settings.set(
          InternalConfigOptions.TABLE_QUERY_START_LOCAL_TIME,
          now.withZoneSameLocal(ZoneOffset.UTC).toInstant().toEpochMilli());
    }
    List<RexNode> reduced = new ArrayList<>();
    requireNonNull(cluster.getPlanner().getExecutor())
        .reduce(cluster.getRexBuilder(), List.of(expression), reduced);
    if (!(RexUtil.removeCast(reduced.get(0)) instanceof RexLiteral literal)) {
      throw notConstant(node, "it can't be worked out before the query runs");
    }
    RelDataType type = literal.getType();
    if (literal.isNull() || SqlTypeUtil.isCharacter(type) || SqlTypeUtil.isBoolean(type)) {
      return scalar(literal.getValue(), node);
    }
    boolean instant = type.getSqlTypeName() == SqlTypeName.TIMESTAMP_WITH_LOCAL_TIME_ZONE;
    if (mayReadClock && (instant || type.getSqlTypeName() == SqlTypeName.TIMESTAMP)) {
      return new Value.Text(
          TimestampStringUtils.toLocalDateTime(
                  requireNonNull(literal.getValueAs(TimestampString.class)))
              .atZone(instant ? ZoneOffset.UTC : zone)
              .toInstant()
              .toString());
    }
    return SqlTypeUtil.isNumeric(type)
        ? scalar(literal.getValueAs(BigDecimal.class), node)
        : new Value.Other(literal.toString(), "a value of type " + type.getSqlTypeName());
  }

  private static boolean isDynamic(RexNode expression) {
    return expression instanceof RexCall call
        && (call.getOperator().isDynamicFunction()
            || call.getOperands().stream().anyMatch(ConstantEvaluator::isDynamic));
  }

  private InletException notConstant(SqlNode node, String why) {
    return Positions.error(
        node,
        ErrorCode.NON_CONSTANT_ARGUMENT,
        argument + " must be a constant, but " + why + ".",
        "Write a literal; a string goes in single quotes.");
  }

  private static InletException wrongType(SqlNode node, String problem) {
    return Positions.error(
        node,
        ErrorCode.WRONG_ARGUMENT_TYPE,
        problem + ".",
        "DESCRIBE FUNCTION shows each argument's type. A string goes in single quotes, and a number"
            + " or TRUE without.");
  }

  private final class ConstancyCheck extends SqlBasicVisitor<@Nullable Void> {
    @Override
    public @Nullable Void visit(SqlIdentifier name) {
      // CURRENT_DATE and the like parse as identifiers. They are rejected later, as dynamic.
      if (!name.toString().matches("(?i)CURRENT_(DATE|TIME|TIMESTAMP)|LOCALTIME(STAMP)?")) {
        // The message omits the name, since it may be a secret that lacks its quotes.
        throw notConstant(name, "this is a name, not a value");
      }
      return null;
    }

    @Override
    public @Nullable Void visit(SqlDynamicParam parameter) {
      throw notConstant(parameter, "it is a parameter");
    }

    @Override
    public @Nullable Void visit(SqlCall call) {
      if (call.isA(SqlKind.QUERY) || call.getKind() == SqlKind.DEFAULT) {
        throw notConstant(call, "it is not a plain expression");
      }
      if (call.getOperator().getName().equalsIgnoreCase("secret")) {
        throw SecretOperator.misplaced(call);
      }
      return super.visit(call);
    }
  }
}

package dev.inlet.sources.spark.udf;

import dev.inlet.errors.ErrorCode;
import dev.inlet.errors.InletException;
import dev.inlet.sources.json.JsonArguments;
import java.util.List;
import org.apache.flink.table.catalog.DataTypeFactory;
import org.apache.flink.table.functions.ScalarFunction;
import org.apache.flink.table.types.inference.ConstantArgumentCount;
import org.apache.flink.table.types.inference.InputTypeStrategies;
import org.apache.flink.table.types.inference.TypeInference;
import org.jspecify.annotations.Nullable;

/**
 * {@code spark_numbers(operator, x, y)}: the commonest arithmetic on two numbers of one type, which
 * generated code can call without {@link SparkEval}'s boxing and dispatch.
 */
public final class SparkNumbers extends ScalarFunction {
  public static final String NAME = "spark_numbers";

  /**
   * Stored views hold their positions. {@code compare} is for doubles, and gives a number with the
   * sign of the result.
   */
  public static final List<String> OPERATORS = List.of("add", "subtract", "multiply", "compare");

  private static final long serialVersionUID = 1L;

  public @Nullable Integer eval(Integer operator, @Nullable Integer x, @Nullable Integer y) {
    try {
      return x == null || y == null ? null : Math.toIntExact(exact(operator, x, y));
    } catch (ArithmeticException e) {
      throw overflow(operator, e);
    }
  }

  public @Nullable Long eval(Integer operator, @Nullable Long x, @Nullable Long y) {
    try {
      return x == null || y == null ? null : exact(operator, x, y);
    } catch (ArithmeticException e) {
      throw overflow(operator, e);
    }
  }

  public @Nullable Double eval(Integer operator, @Nullable Double x, @Nullable Double y) {
    if (x == null || y == null) {
      return null;
    }
    // Adding zero turns -0.0 into 0.0.
    return switch (operator) {
      case 0 -> x + y;
      case 1 -> x - y;
      case 2 -> x * y;
      default -> (double) Double.compare(x + 0.0, y + 0.0);
    };
  }

  private static long exact(int operator, long x, long y) {
    return operator == 0
        ? Math.addExact(x, y)
        : operator == 1 ? Math.subtractExact(x, y) : Math.multiplyExact(x, y);
  }

  private static InletException overflow(int operator, ArithmeticException cause) {
    String name = OPERATORS.get(operator);
    return new InletException(
        ErrorCode.INVALID_VALUE,
        name + " failed: " + cause.getMessage() + ".",
        "try_" + name + " gives NULL for such a value.",
        cause);
  }

  /** Flink would fail on a branch that no row reaches. */
  @Override
  public boolean supportsConstantFolding() {
    return false;
  }

  @Override
  public TypeInference getTypeInference(DataTypeFactory types) {
    return JsonArguments.inference(
        InputTypeStrategies.wildcardWithCount(ConstantArgumentCount.of(3)),
        call -> call.getArgumentDataTypes().get(1));
  }
}

package dev.inlet.sources.json;

import static java.util.Objects.requireNonNull;

import dev.inlet.errors.ErrorCode;
import dev.inlet.errors.InletException;
import dev.inlet.sources.payload.json.JsonValueReader;
import java.io.IOException;
import java.util.function.Function;
import org.apache.flink.table.api.DataTypes;
import org.apache.flink.table.catalog.DataTypeFactory;
import org.apache.flink.table.data.MapData;
import org.apache.flink.table.data.StringData;
import org.apache.flink.table.functions.FunctionContext;
import org.apache.flink.table.functions.ScalarFunction;
import org.apache.flink.table.functions.SpecializedFunction;
import org.apache.flink.table.functions.UserDefinedFunction;
import org.apache.flink.table.types.DataType;
import org.apache.flink.table.types.inference.ArgumentTypeStrategy;
import org.apache.flink.table.types.inference.InputTypeStrategies;
import org.apache.flink.table.types.inference.TypeInference;
import org.apache.flink.table.types.logical.LogicalTypeFamily;
import org.jspecify.annotations.Nullable;

/** {@code from_json(json, schema [, options])}. */
public final class FromJson extends ScalarFunction implements SpecializedFunction {
  private static final long serialVersionUID = 1L;

  /** Parses the schema argument. Transient, since only the planner needs it. */
  private final transient @Nullable Function<String, DataType> schemas;

  private final @Nullable DataType type;
  private transient @Nullable JsonValueReader lenient;
  private transient @Nullable JsonValueReader strict;
  private transient @Nullable RecentValues lenientValues;
  private transient @Nullable RecentValues strictValues;

  public FromJson(Function<String, DataType> schemas) {
    this(schemas, null);
  }

  private FromJson(@Nullable Function<String, DataType> schemas, @Nullable DataType type) {
    this.schemas = schemas;
    this.type = type;
  }

  @Override
  public UserDefinedFunction specialize(SpecializedContext context) {
    return new FromJson(schemas, context.getCallContext().getOutputDataType().orElseThrow());
  }

  @Override
  public void open(FunctionContext context) {
    lenient = new JsonValueReader(requireNonNull(type).getLogicalType(), true);
    strict = new JsonValueReader(type.getLogicalType(), false);
    lenientValues = new RecentValues();
    strictValues = new RecentValues();
  }

  public @Nullable Object eval(@Nullable Object json, StringData schema) {
    return eval(json, schema, null);
  }

  public @Nullable Object eval(
      @Nullable Object json, StringData schema, @Nullable MapData options) {
    boolean failFast = options != null && failsFast(options);
    return json == null
        ? null
        : requireNonNull(failFast ? strictValues : lenientValues)
            .get(json, bytes -> parse(bytes, failFast));
  }

  private @Nullable Object parse(byte[] json, boolean failFast) {
    try {
      return requireNonNull(failFast ? strict : lenient).read(json);
    } catch (IOException e) {
      if (failFast) {
        throw new InletException(
            ErrorCode.BAD_MESSAGE,
            "from_json can't read a value: " + e.getMessage(),
            "Give the field a type that fits the value, or leave FAILFAST out to get NULL.");
      }
      return null;
    }
  }

  private static boolean failsFast(MapData options) {
    boolean failFast = false;
    for (int i = 0; i < options.size(); i++) {
      String option = options.keyArray().getString(i) + "=" + options.valueArray().getString(i);
      failFast = option.equalsIgnoreCase("mode=FAILFAST");
      if (!failFast && !option.equalsIgnoreCase("mode=PERMISSIVE")) {
        throw new InletException(
            ErrorCode.UNSUPPORTED,
            "The option " + option + " of from_json is not supported.",
            "It takes only mode, as PERMISSIVE or FAILFAST.");
      }
    }
    return failFast;
  }

  @Override
  public TypeInference getTypeInference(DataTypeFactory types) {
    ArgumentTypeStrategy schema =
        InputTypeStrategies.and(
            InputTypeStrategies.logical(LogicalTypeFamily.CHARACTER_STRING),
            InputTypeStrategies.LITERAL);
    ArgumentTypeStrategy options =
        InputTypeStrategies.explicit(DataTypes.MAP(DataTypes.STRING(), DataTypes.STRING()));
    return JsonArguments.inference(
        InputTypeStrategies.or(
            InputTypeStrategies.sequence(JsonArguments.TEXT_OR_BYTES, schema),
            InputTypeStrategies.sequence(JsonArguments.TEXT_OR_BYTES, schema, options)),
        call ->
            type != null
                ? type
                : requireNonNull(schemas)
                    .apply(call.getArgumentValue(1, String.class).orElseThrow()));
  }
}

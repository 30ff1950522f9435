package dev.inlet.functions.read;

import dev.inlet.parser.rewrite.RewrittenFunctions;
import dev.inlet.sources.function.InferredSchemas;
import dev.inlet.sources.json.FromJson;
import dev.inlet.sources.json.GetJsonObject;
import dev.inlet.sources.json.SchemaOfJson;
import dev.inlet.sources.json.ToInstant;
import dev.inlet.sources.json.ToJson;
import dev.inlet.sources.spark.udf.SparkEval;
import dev.inlet.sources.spark.udf.SparkMoments;
import dev.inlet.sources.spark.udf.SparkNumbers;
import dev.inlet.sources.spark.udf.SparkPick;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.calcite.plan.RelOptCluster;
import org.apache.calcite.sql.SqlBasicCall;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlFunction;
import org.apache.calcite.sql.SqlFunctionCategory;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlOperator;
import org.apache.calcite.sql.SqlSyntax;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.calcite.sql.type.OperandTypes;
import org.apache.calcite.sql.validate.SqlNameMatchers;
import org.apache.calcite.sql.validate.SqlValidator;
import org.apache.flink.table.catalog.ContextResolvedFunction;
import org.apache.flink.table.functions.FunctionDefinition;
import org.apache.flink.table.functions.FunctionIdentifier;
import org.apache.flink.table.functions.FunctionKind;
import org.apache.flink.table.planner.calcite.FlinkCalciteSqlValidator;
import org.apache.flink.table.planner.calcite.FlinkContext;
import org.apache.flink.table.planner.functions.bridging.BridgingSqlAggFunction;
import org.apache.flink.table.planner.functions.bridging.BridgingSqlFunction;
import org.apache.flink.table.planner.utils.ShortcutUtils;

/**
 * The scalar functions that Databricks has and Flink lacks. A user's function of the same name
 * takes precedence.
 */
public final class ScalarFunctions {
  /**
   * A function, and its help.
   *
   * @param arguments the name and type of each argument; an optional one's name ends in {@code ?}
   */
  public record Declared(
      String name,
      List<Map.Entry<String, String>> arguments,
      Function<FlinkContext, FunctionDefinition> maker) {}

  private static final Map.Entry<String, String> JSON = Map.entry("json", "STRING or BYTES");

  public static final List<Declared> ALL =
      List.of(
          new Declared(
              FromJsonCalls.FROM_JSON,
              List.of(JSON, Map.entry("schema", "STRING"), Map.entry("options?", "MAP")),
              flink -> new FromJson(schema -> SchemaStringParser.type(schema, flink))),
          new Declared(FromJsonCalls.SCHEMA_OF_JSON, List.of(JSON), flink -> new SchemaOfJson()),
          new Declared("to_json", List.of(Map.entry("value", "any")), flink -> new ToJson()),
          new Declared(
              "get_json_object",
              List.of(JSON, Map.entry("path", "STRING")),
              flink -> new GetJsonObject()),
          new Declared(
              RewrittenFunctions.PATH,
              List.of(JSON, Map.entry("path", "STRING")),
              flink -> new GetJsonObject()),
          new Declared(
              RewrittenFunctions.TIMESTAMP,
              List.of(Map.entry("value", "STRING, DATE, TIMESTAMP or a number")),
              flink -> new ToInstant(flink.getTableConfig().getLocalTimeZone())));

  /** What the dialect databricks is lowered to. No help lists them. */
  private static final List<Declared> LOWERED =
      Stream.concat(
              Stream.of(
                  new Declared(SparkEval.NAME, List.of(), flink -> new SparkEval(true)),
                  new Declared(SparkEval.RANDOM_NAME, List.of(), flink -> new SparkEval(false)),
                  new Declared(SparkNumbers.NAME, List.of(), flink -> new SparkNumbers()),
                  new Declared(SparkMoments.NAME, List.of(), flink -> new SparkMoments())),
              Stream.of(SparkPick.Choice.values())
                  .map(
                      choice ->
                          new Declared(
                              choice.function(), List.of(), flink -> new SparkPick(choice))))
          .toList();

  private final Map<String, SqlOperator> bridged = new HashMap<>();
  private final FromJsonCalls fromJson;

  ScalarFunctions(InferredSchemas inferred) {
    fromJson = new FromJsonCalls(inferred);
  }

  /**
   * Returns a function's operator. It may be a placeholder, since Flink's bridging operator needs
   * the planner, which is available only in {@code rewriteCall}.
   */
  Optional<SqlOperator> find(SqlIdentifier name) {
    // Each written call of from_json needs its rewrite. Later look-ups have no position.
    boolean rewrites =
        name.getSimple().equalsIgnoreCase(FromJsonCalls.FROM_JSON)
            && name.getParserPosition().getLineNum() > 0;
    return Stream.concat(ALL.stream(), LOWERED.stream())
        .filter(function -> function.name().equalsIgnoreCase(name.getSimple()))
        .findFirst()
        .map(
            function ->
                rewrites
                    ? new PlaceholderFunction(function)
                    : bridged.getOrDefault(function.name(), new PlaceholderFunction(function)))
        .or(() -> fromJson.find(name.getSimple()));
  }

  /** Bridges all functions for a compiled plan, whose calls are looked up but never rewritten. */
  public static void prepareAll(SqlValidator validator) {
    for (Declared function : Stream.concat(ALL.stream(), LOWERED.stream()).toList()) {
      List<SqlOperator> found = new ArrayList<>();
      validator
          .getOperatorTable()
          .lookupOperatorOverloads(
              new SqlIdentifier(function.name(), SqlParserPos.ZERO),
              null,
              SqlSyntax.FUNCTION,
              found,
              SqlNameMatchers.liberal());
      if (found.get(0) instanceof PlaceholderFunction operator) {
        operator.bridge(validator);
      }
    }
  }

  private final class PlaceholderFunction extends SqlFunction {
    private final Declared function;

    PlaceholderFunction(Declared function) {
      super(
          function.name(),
          SqlKind.OTHER_FUNCTION,
          null,
          null,
          OperandTypes.VARIADIC,
          SqlFunctionCategory.USER_DEFINED_FUNCTION);
      this.function = function;
    }

    @Override
    public SqlNode rewriteCall(SqlValidator validator, SqlCall call) {
      SqlBasicCall written = (SqlBasicCall) call;
      if (getName().equals(FromJsonCalls.FROM_JSON)) {
        RelOptCluster cluster = ((FlinkCalciteSqlValidator) validator).getRelOptCluster();
        FromJsonCalls.foldSchema(written, cluster);
        if (FromJsonCalls.infers(call)) {
          fromJson.bind(written, cluster);
          return call;
        }
      }
      written.setOperator(
          bridged.containsKey(getName()) ? bridged.get(getName()) : bridge(validator));
      return call;
    }

    SqlOperator bridge(SqlValidator validator) {
      RelOptCluster cluster = ((FlinkCalciteSqlValidator) validator).getRelOptCluster();
      FunctionDefinition definition = function.maker().apply(ShortcutUtils.unwrapContext(cluster));
      ContextResolvedFunction resolved =
          ContextResolvedFunction.permanent(FunctionIdentifier.of(getName()), definition);
      SqlOperator operator =
          definition.getKind() == FunctionKind.AGGREGATE
              ? BridgingSqlAggFunction.of(
                  ShortcutUtils.unwrapContext(cluster),
                  ShortcutUtils.unwrapTypeFactory(cluster),
                  resolved)
              : BridgingSqlFunction.of(cluster, resolved);
      bridged.put(getName(), operator);
      return operator;
    }
  }
}

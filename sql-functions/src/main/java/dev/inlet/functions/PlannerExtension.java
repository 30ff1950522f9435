package dev.inlet.functions;

import static java.util.Objects.requireNonNull;

import dev.inlet.functions.check.StreamingTablePlanValidator;
import dev.inlet.functions.check.Version1State;
import dev.inlet.functions.read.ReadFunctions;
import dev.inlet.functions.read.ReadOperatorTable;
import dev.inlet.sources.function.InferredSchemas;
import dev.inlet.sources.function.ReadCall;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.apache.calcite.rel.RelNode;
import org.apache.flink.table.api.PlannerConfig;
import org.apache.flink.table.catalog.ResolvedSchema;
import org.apache.flink.table.planner.calcite.CalciteConfigBuilder;
import org.apache.flink.table.planner.plan.nodes.physical.stream.StreamPhysicalRel;
import org.apache.flink.table.planner.plan.optimize.program.FlinkBatchProgram;
import org.apache.flink.table.planner.plan.optimize.program.FlinkStreamProgram;
import org.apache.flink.table.planner.plan.utils.ChangelogPlanUtils;
import org.jspecify.annotations.Nullable;

/** Adds the dialect and the read functions to one Flink planner. */
public final class PlannerExtension {
  private final InferredSchemas inferred;
  private final BiConsumer<ReadCall, ResolvedSchema> onRead;
  private @Nullable RelNode lastOptimized;

  public PlannerExtension() {
    this(InferredSchemas.forQuery(), (call, schema) -> {});
  }

  /** {@code onRead} is told the columns of each call. */
  public PlannerExtension(InferredSchemas inferred, BiConsumer<ReadCall, ResolvedSchema> onRead) {
    this.onRead = onRead;
    this.inferred = inferred;
  }

  public PlannerConfig config() {
    Consumer<RelNode> remember = optimized -> lastOptimized = optimized;
    return new CalciteConfigBuilder()
        .replaceSqlParserConfig(ReadFunctions.DIALECT.config())
        .addSqlOperatorTable(new ReadOperatorTable(inferred, onRead))
        .replaceStreamProgram(new ReadProgram<>(FlinkStreamProgram::buildProgram, remember))
        .replaceBatchProgram(new ReadProgram<>(FlinkBatchProgram::buildProgram, remember))
        .build();
  }

  /**
   * Checks that the last plan is valid for a streaming table. Returns a supplier of its state
   * descriptions in the format of definition version 1.
   */
  public Supplier<List<String>> checkTablePlan(List<String> columns, List<String> primaryKey) {
    RelNode plan = requireNonNull(lastOptimized);
    StreamingTablePlanValidator.check(plan, columns, primaryKey);
    return () -> Version1State.of(plan);
  }

  /**
   * Returns the fewest columns that tell the last plan's rows apart, or none if that is not known.
   */
  public List<String> upsertKey(List<String> columns) {
    return StreamingTablePlanValidator.keysOf(requireNonNull(lastOptimized).getInput(0), columns)
        .stream()
        .findFirst()
        .orElse(List.of());
  }

  /** Returns the warnings about the last plan as a streaming table's. */
  public List<String> tablePlanWarnings() {
    return StreamingTablePlanValidator.warnings(requireNonNull(lastOptimized)).distinct().toList();
  }

  /** Whether the query that was planned last changes rows after it has emitted them. */
  public boolean lastQueryUpdates() {
    return lastOptimized != null
        && lastOptimized.getInput(0) instanceof StreamPhysicalRel query
        && !ChangelogPlanUtils.isInsertOnly(query);
  }
}

package dev.inlet.session.internal.workspace;

import dev.inlet.functions.PlannerExtension;
import dev.inlet.functions.check.TranslatedPlan;
import dev.inlet.functions.dialect.InListCoercion;
import dev.inlet.functions.dialect.MetadataCase;
import dev.inlet.functions.dialect.OperationConverter;
import dev.inlet.functions.read.ReadFunctions;
import dev.inlet.functions.spark.SparkDialect;
import dev.inlet.refresh.plan.PlannedJob;
import dev.inlet.refresh.run.SourceNotices;
import dev.inlet.sources.function.InferredSchemas;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.calcite.sql.SqlDataTypeSpec;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.validate.SqlValidator;
import org.apache.flink.api.common.RuntimeExecutionMode;
import org.apache.flink.api.dag.Transformation;
import org.apache.flink.configuration.CheckpointingOptions;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.DeploymentOptions;
import org.apache.flink.configuration.ExecutionOptions;
import org.apache.flink.core.execution.JobClient;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.api.graph.StreamGraph;
import org.apache.flink.table.api.Schema;
import org.apache.flink.table.api.TableConfig;
import org.apache.flink.table.api.internal.TableEnvironmentImpl;
import org.apache.flink.table.catalog.CatalogTable;
import org.apache.flink.table.catalog.ContextResolvedTable;
import org.apache.flink.table.catalog.ResolvedCatalogTable;
import org.apache.flink.table.catalog.ResolvedSchema;
import org.apache.flink.table.connector.sink.DynamicTableSink;
import org.apache.flink.table.factories.PlannerFactoryUtil;
import org.apache.flink.table.operations.ModifyOperation;
import org.apache.flink.table.operations.Operation;
import org.apache.flink.table.operations.QueryOperation;
import org.apache.flink.table.operations.StagedSinkModifyOperation;
import org.apache.flink.table.planner.calcite.FlinkTypeFactory;
import org.apache.flink.table.planner.delegation.PlannerBase;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.util.function.FunctionUtils;
import org.jspecify.annotations.Nullable;

/** A table environment for one statement, since a Flink planner is fixed to batch or streaming. */
public final class Environment extends TableEnvironmentImpl {
  private final PlannerExtension extension;
  private final GraphRewritingExecutor executor;

  private Environment(
      Workspace workspace,
      TableConfig config,
      GraphRewritingExecutor executor,
      PlannerExtension extension,
      boolean streaming) {
    super(
        workspace.catalogs,
        workspace.modules,
        workspace.resources,
        config,
        executor,
        workspace.functions,
        PlannerFactoryUtil.createPlanner(
            executor,
            config,
            workspace.resources.getUserClassLoader(),
            workspace.modules,
            workspace.catalogs,
            workspace.functions),
        streaming);
    this.extension = extension;
    this.executor = executor;
  }

  public static Environment create(
      Workspace workspace, RuntimeExecutionMode mode, Configuration overrides) {
    return create(workspace, mode, overrides, InferredSchemas.forQuery());
  }

  public static Environment create(
      Workspace workspace,
      RuntimeExecutionMode mode,
      Configuration overrides,
      InferredSchemas inferred) {
    return create(workspace, mode, workspace.settings.effective(), overrides, inferred);
  }

  static Environment create(
      Workspace workspace,
      RuntimeExecutionMode mode,
      Configuration base,
      Configuration overrides,
      InferredSchemas inferred) {
    Configuration settings = new Configuration(base);
    settings.addAll(overrides);
    settings.set(ExecutionOptions.RUNTIME_MODE, mode);
    settings.set(DeploymentOptions.TARGET, SessionExecutors.nameOf(workspace.cluster));
    // Zero means no checkpoints, which Flink accepts only as the absence of an interval.
    if (mode == RuntimeExecutionMode.BATCH
        || Duration.ZERO.equals(settings.get(CheckpointingOptions.CHECKPOINTING_INTERVAL))) {
      settings.removeConfig(CheckpointingOptions.CHECKPOINTING_INTERVAL);
    }
    PlannerExtension extension = new PlannerExtension(inferred, workspace.readColumns::remember);
    TableConfig config = TableConfig.getDefault();
    config.addConfiguration(settings);
    config.setPlannerConfig(extension.config());
    GraphRewritingExecutor executor =
        new GraphRewritingExecutor(
            new StreamExecutionEnvironment(
                new SessionExecutors(workspace.cluster),
                settings,
                workspace.resources.getUserClassLoader()));
    return new Environment(
        workspace, config, executor, extension, mode == RuntimeExecutionMode.STREAMING);
  }

  /** Validates a statement of Flink's own, which {@code parse} can parse again for a retry. */
  public Operation operation(SqlNode statement, Supplier<SqlNode> parse) {
    InListCoercion lists = new InListCoercion();
    Operation operation =
        MetadataCase.validate(
            statement, parse, node -> OperationConverter.of(node, (PlannerBase) planner, lists));
    Supplier<SqlNode> widened = () -> lists.widen(parse.get());
    return lists.needsWidening()
        ? MetadataCase.validate(widened.get(), widened, this::operation)
        : operation;
  }

  /**
   * Returns what the dialect databricks asks of an environment, which is made only if it does ask.
   */
  public static SparkDialect.Planner planner(
      Workspace workspace, Supplier<Environment> environment) {
    return new SparkDialect.Planner() {
      private @Nullable Environment made;

      @Override
      public ResolvedSchema columnsOf(String query) {
        made = made == null ? environment.get() : made;
        return ((QueryOperation) made.operation(ReadFunctions.DIALECT.parse(query)))
            .getResolvedSchema();
      }

      @Override
      public boolean isUserFunction(String name) {
        return Stream.of(workspace.functions.getUserDefinedFunctions())
            .anyMatch(name::equalsIgnoreCase);
      }
    };
  }

  /** Validates a statement whose names are already spelled exactly. */
  Operation operation(SqlNode statement) {
    return OperationConverter.of(statement, (PlannerBase) planner, new InListCoercion());
  }

  /** Makes the sources of the jobs that this environment starts report to {@code notices}. */
  public void reportTo(SourceNotices notices, boolean readOnly) {
    executor.beforeSubmission((sinks, graph) -> notices.attach(sinks, graph, readOnly));
  }

  public GraphRewritingExecutor executor() {
    return executor;
  }

  List<String> upsertKey(List<String> columns) {
    return extension.upsertKey(columns);
  }

  List<String> tablePlanWarnings() {
    return extension.tablePlanWarnings();
  }

  public boolean lastQueryUpdates() {
    return extension.lastQueryUpdates();
  }

  LogicalType typeOf(SqlDataTypeSpec type) {
    SqlValidator validator = ((PlannerBase) planner).createFlinkPlanner().getOrCreateSqlValidator();
    return FlinkTypeFactory.toLogicalType(
        type.deriveType(validator, !Boolean.FALSE.equals(type.getNullable())));
  }

  /** See {@link PlannerExtension#checkTablePlan}. */
  Supplier<List<String>> checkTablePlan(List<String> columns, List<String> primaryKey) {
    return extension.checkTablePlan(columns, primaryKey);
  }

  public PlannedJob plan(ModifyOperation operation) {
    return jobOf(translate(List.of(operation)));
  }

  TranslatedPlan translateTable(ModifyOperation operation) {
    return new TranslatedPlan((PlannerBase) planner, operation);
  }

  PlannedJob jobOf(List<Transformation<?>> sinks) {
    return new PlannedJob() {
      @Override
      public List<Transformation<?>> sinks() {
        return sinks;
      }

      @Override
      public StreamGraph toGraph(Configuration settings) {
        tableConfig.addConfiguration(settings);
        resourceManager.addJarConfiguration(tableConfig);
        return (StreamGraph) execEnv.createPipeline(sinks, tableConfig.getConfiguration(), "inlet");
      }

      @Override
      public JobClient submit(StreamGraph graph) {
        return FunctionUtils.uncheckedSupplier(() -> execEnv.executeAsync(graph)).get();
      }
    };
  }

  /**
   * Returns the operation that writes a query's rows, as the columns of {@code schema}, to a sink
   * of Inlet's own.
   */
  public static ModifyOperation insert(
      QueryOperation rows, ResolvedSchema schema, DynamicTableSink sink) {
    ContextResolvedTable into =
        ContextResolvedTable.anonymous(
            "table",
            new ResolvedCatalogTable(
                CatalogTable.newBuilder()
                    .schema(Schema.newBuilder().fromResolvedSchema(schema).build())
                    .build(),
                schema));
    return new StagedSinkModifyOperation(into, rows, Map.of(), null, false, Map.of(), sink);
  }
}

package dev.inlet.sources.flink;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.lang.reflect.Proxy;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import org.apache.flink.api.common.JobID;
import org.apache.flink.api.common.eventtime.NoWatermarksGenerator;
import org.apache.flink.api.common.eventtime.WatermarkAlignmentParams;
import org.apache.flink.api.common.eventtime.WatermarkGenerator;
import org.apache.flink.api.common.eventtime.WatermarksWithIdleness;
import org.apache.flink.api.connector.source.SplitEnumerator;
import org.apache.flink.api.connector.source.SplitEnumeratorContext;
import org.apache.flink.api.connector.source.lib.NumberSequenceSource;
import org.apache.flink.api.dag.Transformation;
import org.apache.flink.runtime.jobgraph.OperatorID;
import org.apache.flink.runtime.operators.coordination.CoordinatorStoreImpl;
import org.apache.flink.runtime.operators.coordination.OperatorCoordinator;
import org.apache.flink.runtime.source.coordinator.SourceCoordinatorProvider;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.api.graph.StreamGraph;
import org.apache.flink.streaming.api.graph.StreamNode;
import org.apache.flink.streaming.api.operators.ChainingStrategy;
import org.apache.flink.streaming.api.operators.SimpleOperatorFactory;
import org.apache.flink.streaming.api.operators.StreamMap;
import org.apache.flink.streaming.api.operators.StreamOperatorFactory;
import org.apache.flink.streaming.api.transformations.OneInputTransformation;
import org.apache.flink.table.api.TableResult;
import org.apache.flink.table.api.bridge.java.StreamTableEnvironment;
import org.apache.flink.table.api.internal.TableEnvironmentInternal;
import org.apache.flink.table.catalog.CatalogBaseTable;
import org.apache.flink.table.catalog.GenericInMemoryCatalog;
import org.apache.flink.table.catalog.ObjectIdentifier;
import org.apache.flink.table.catalog.ObjectPath;
import org.apache.flink.table.operations.CallProcedureOperation;
import org.apache.flink.table.procedure.ProcedureContext;
import org.apache.flink.table.procedures.Procedure;
import org.apache.flink.table.runtime.operators.wmassigners.WatermarkAssignerOperatorFactory;
import org.apache.flink.types.Row;
import org.apache.flink.util.clock.SystemClock;
import org.junit.jupiter.api.Test;

/** Holds each hook against Flink's real classes, so that an upgrade that breaks one fails here. */
class FlinkInternalsTest {
  private final StreamExecutionEnvironment flink = new StreamExecutionEnvironment();
  private final StreamTableEnvironment tables = StreamTableEnvironment.create(flink);

  /** A source that hands out the context which Flink gives to its enumerator. */
  private static final class ContextSource extends NumberSequenceSource {
    private static final long serialVersionUID = 1L;

    final transient CompletableFuture<SplitEnumeratorContext<?>> context =
        new CompletableFuture<>();

    ContextSource() {
      super(0, 1);
    }

    @Override
    public SplitEnumerator<NumberSequenceSplit, Collection<NumberSequenceSplit>> createEnumerator(
        SplitEnumeratorContext<NumberSequenceSplit> given) {
      context.complete(given);
      return super.createEnumerator(given);
    }
  }

  /** Repeats a text, and tells the parallelism of the environment that it was given. */
  public static final class Repeat implements Procedure {
    public String[] call(ProcedureContext context, String text, Integer times) {
      return new String[] {
        text.repeat(times), "at " + context.getExecutionEnvironment().getParallelism()
      };
    }
  }

  @Test
  void anEnumeratorsContextLeadsToTheCheckpointCoordinator() throws Exception {
    List<String> asked = new CopyOnWriteArrayList<>();
    ClassLoader classes = getClass().getClassLoader();
    OperatorCoordinator.Context job =
        (OperatorCoordinator.Context)
            Proxy.newProxyInstance(
                classes,
                new Class<?>[] {OperatorCoordinator.Context.class},
                (proxy, method, arguments) -> {
                  asked.add(method.getName());
                  return switch (method.getName()) {
                    case "getJobID" -> new JobID();
                    case "getUserCodeClassloader" -> classes;
                    case "getCoordinatorStore" -> new CoordinatorStoreImpl();
                    case "getOperatorId" -> new OperatorID();
                    case "currentParallelism" -> 1;
                    case "isConcurrentExecutionAttemptsSupported" -> false;
                    default -> null;
                  };
                });
    ContextSource source = new ContextSource();
    try (OperatorCoordinator coordinator =
        new SourceCoordinatorProvider<>(
                "source",
                new OperatorID(),
                source,
                1,
                WatermarkAlignmentParams.WATERMARK_ALIGNMENT_DISABLED,
                null)
            .getCoordinator(job)) {
      coordinator.start();
      SplitEnumeratorContext<?> context = source.context.get(1, TimeUnit.MINUTES);
      assertThat(asked).doesNotContain("getCheckpointCoordinator");

      FlinkInternals.triggerCheckpoint(context, false);

      assertThat(asked).contains("getCheckpointCoordinator");
    }
  }

  @Test
  void replacesTheTasksOfAGraph() {
    flink.fromSequence(0, 1).keyBy(n -> n).reduce(Long::sum).print();
    StreamGraph graph = flink.getStreamGraph();
    QuietTasks.install(graph);
    assertThat(graph.getStreamNodes())
        .allMatch(node -> node.getJobVertexClass().getEnclosingClass() == QuietTasks.class);
  }

  @Test
  void unwrapsAnIdleTimeout() {
    WatermarkGenerator<String> inner = new NoWatermarksGenerator<>();

    assertThat(
            FlinkInternals.withoutIdleness(
                new WatermarksWithIdleness<>(
                    inner, Duration.ofSeconds(1), SystemClock.getInstance())))
        .isSameAs(inner);
  }

  private List<Transformation<?>> plannedOperators() {
    tables.getConfig().set("table.exec.source.idle-timeout", "7s");
    tables.executeSql(
        "CREATE TABLE t (n INT, ts TIMESTAMP(3), WATERMARK FOR ts AS ts) WITH ('connector' ="
            + " 'datagen')");
    return tables.toDataStream(tables.from("t")).getTransformation().getTransitivePredecessors();
  }

  @Test
  void readsAPlannedWatermarkAssigner() {
    List<FlinkInternals.WatermarkAssigner> assigners = new ArrayList<>();
    for (Transformation<?> operator : plannedOperators()) {
      if (operator instanceof OneInputTransformation<?, ?> step
          && step.getOperatorFactory() instanceof WatermarkAssignerOperatorFactory factory) {
        assigners.add(FlinkInternals.argumentsOf(factory));
      }
    }

    assertThat(assigners).hasSize(1);
    assertThat(assigners.get(0).timeField()).isEqualTo(1);
    assertThat(assigners.get(0).idleTimeout()).isEqualTo(7000);
    assertThat(assigners.get(0).generator().getCode()).contains("currentWatermark");
  }

  @Test
  void findsTheTableOfASourceAndOfNoOtherOperator() {
    assertThat(
            plannedOperators().stream()
                .flatMap(operator -> FlinkInternals.tableOf(operator).stream()))
        .map(CatalogBaseTable::getOptions)
        .containsExactly(Map.of("connector", "datagen"));
  }

  @Test
  void aReplacedOperatorKeepsItsChaining() {
    int id = flink.fromSequence(0, 1).map(n -> n + 1).startNewChain().getId();
    StreamNode node = flink.getStreamGraph().getStreamNode(id);
    StreamOperatorFactory<Long> replacement =
        SimpleOperatorFactory.of(new StreamMap<Long, Long>(n -> -n));

    FlinkInternals.replaceOperator(node, replacement);

    assertThat(node.getOperatorFactory()).isSameAs(replacement);
    assertThat(replacement.getChainingStrategy()).isEqualTo(ChainingStrategy.HEAD);
  }

  @Test
  void callsAProcedureWithTheGivenEnvironment() {
    tables.registerCatalog(
        "own",
        new GenericInMemoryCatalog("own", "sys") {
          @Override
          public Procedure getProcedure(ObjectPath path) {
            return new Repeat();
          }
        });
    ProcedureInternals procedure =
        new ProcedureInternals(
            (CallProcedureOperation)
                ((TableEnvironmentInternal) tables)
                    .getParser()
                    .parse("CALL own.sys.echo('ab', 2)")
                    .get(0));

    assertThat(procedure.name()).isEqualTo(ObjectIdentifier.of("own", "sys", "echo"));
    assertThat(procedure.arguments()).containsExactly("ab", "2");
    TableResult result =
        procedure
            .call(
                new StreamExecutionEnvironment().setParallelism(37),
                tables.getConfig(),
                getClass().getClassLoader())
            .get();
    assertThat(result.collect()).toIterable().containsExactly(Row.of("abab"), Row.of("at 37"));
  }

  @Test
  void aMemberThatIsGoneIsALinkageError() {
    assertThatThrownBy(() -> FlinkInternals.field(flink, "gone"))
        .isInstanceOf(LinkageError.class)
        .hasMessage("Flink's StreamExecutionEnvironment no longer has gone");
    assertThatThrownBy(() -> FlinkInternals.call(flink, "gone")).isInstanceOf(LinkageError.class);
  }
}

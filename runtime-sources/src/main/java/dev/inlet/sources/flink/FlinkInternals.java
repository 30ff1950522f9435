package dev.inlet.sources.flink;

import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletionException;
import java.util.concurrent.Future;
import java.util.stream.Stream;
import org.apache.commons.lang3.reflect.FieldUtils;
import org.apache.flink.api.common.eventtime.WatermarkGenerator;
import org.apache.flink.api.common.eventtime.WatermarksWithIdleness;
import org.apache.flink.api.connector.source.SplitEnumeratorContext;
import org.apache.flink.api.dag.Transformation;
import org.apache.flink.metrics.Counter;
import org.apache.flink.metrics.MetricGroup;
import org.apache.flink.runtime.checkpoint.CheckpointCoordinator;
import org.apache.flink.runtime.operators.coordination.OperatorCoordinator;
import org.apache.flink.streaming.api.graph.StreamNode;
import org.apache.flink.streaming.api.operators.StreamOperatorFactory;
import org.apache.flink.streaming.api.transformations.TransformationWithLineage;
import org.apache.flink.table.catalog.CatalogBaseTable;
import org.apache.flink.table.runtime.generated.GeneratedWatermarkGenerator;
import org.apache.flink.table.runtime.operators.wmassigners.WatermarkAssignerOperatorFactory;

/**
 * Reaches the parts of Flink that have no public API. Each method fails with a {@link LinkageError}
 * if Flink has changed, and {@code FlinkInternalsTest} checks each.
 */
public final class FlinkInternals {
  /** The arguments of the planner's watermark assigner. */
  public record WatermarkAssigner(
      int timeField, long idleTimeout, GeneratedWatermarkGenerator generator) {}

  private FlinkInternals() {}

  /** Triggers a checkpoint of an enumerator's job, if that has checkpoints. */
  public static void triggerCheckpoint(SplitEnumeratorContext<?> context, boolean periodic) {
    CheckpointCoordinator checkpoints =
        ((OperatorCoordinator.Context) call(context, "getCoordinatorContext"))
            .getCheckpointCoordinator();
    if (checkpoints != null) {
      Future<?> unused = checkpoints.triggerCheckpoint(periodic);
    }
  }

  /** Returns the generator inside the wrapper that an idle timeout adds. */
  public static WatermarkGenerator<?> withoutIdleness(WatermarksWithIdleness<?> generator) {
    return (WatermarkGenerator<?>) field(generator, "watermarks");
  }

  public static WatermarkAssigner argumentsOf(WatermarkAssignerOperatorFactory factory) {
    return new WatermarkAssigner(
        (int) field(factory, "rowtimeFieldIndex"),
        (long) field(factory, "idleTimeout"),
        (GeneratedWatermarkGenerator) field(factory, "generatedWatermarkGenerator"));
  }

  /** Returns the table behind a source operator, from the lineage that the planner leaves on it. */
  public static Optional<CatalogBaseTable> tableOf(Transformation<?> operator) {
    if (!(operator instanceof TransformationWithLineage<?> source)
        || source.getLineageVertex() == null) {
      return Optional.empty();
    }
    // The dataset's class is in the planner's jar, which a cluster keeps out of reach.
    return source.getLineageVertex().datasets().stream()
        .filter(dataset -> dataset.getClass().getSimpleName().equals("TableLineageDatasetImpl"))
        .map(dataset -> (CatalogBaseTable) call(dataset, "table"))
        .findFirst();
  }

  /** Has a planned node run another operator, which keeps the node's id and chaining. */
  public static void replaceOperator(StreamNode node, StreamOperatorFactory<?> replacement) {
    replacement.setChainingStrategy(node.getOperatorFactory().getChainingStrategy());
    node.setOperatorFactory(replacement);
  }

  /** Returns the counters of a group whose names end in {@code suffix}. */
  static List<Counter> counters(MetricGroup group, String suffix) {
    return ((Map<?, ?>) field(group, "metrics"))
        .entrySet().stream()
            .filter(metric -> metric.getKey().toString().endsWith(suffix))
            .map(metric -> (Counter) metric.getValue())
            .toList();
  }

  static Object field(Object owner, String name) {
    try {
      return FieldUtils.readField(owner, name, true);
    } catch (ReflectiveOperationException | IllegalArgumentException e) {
      throw changed(owner, name, e);
    }
  }

  static void setField(Object owner, String name, Object value) {
    try {
      FieldUtils.writeField(owner, name, value, true);
    } catch (ReflectiveOperationException | IllegalArgumentException e) {
      throw changed(owner, name, e);
    }
  }

  static Object call(Object owner, String name, Object... arguments) {
    try {
      Method method =
          Stream.of(owner.getClass().getDeclaredMethods())
              .filter(each -> each.getName().equals(name))
              .findAny()
              .orElseThrow(NoSuchMethodException::new);
      method.setAccessible(true);
      return method.invoke(owner, arguments);
    } catch (InvocationTargetException e) {
      throw e.getCause() instanceof RuntimeException own ? own : new CompletionException(e);
    } catch (ReflectiveOperationException e) {
      throw changed(owner, name, e);
    }
  }

  private static LinkageError changed(Object owner, String name, Exception cause) {
    return new LinkageError(
        "Flink's " + owner.getClass().getSimpleName() + " no longer has " + name, cause);
  }
}

package dev.inlet.refresh;

import dev.inlet.catalog.StoredSource;
import dev.inlet.catalog.StreamingTable;
import dev.inlet.errors.ErrorCode;
import dev.inlet.errors.InletException;
import dev.inlet.sources.LiteralSecrets;
import dev.inlet.sources.QueueFactory;
import dev.inlet.sources.QueueSource;
import dev.inlet.sources.SourceOptions;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.apache.flink.api.dag.Transformation;
import org.apache.flink.streaming.api.transformations.SourceTransformation;
import org.apache.flink.table.factories.FactoryUtil;

/** The queues behind a table's job, outside the job: fixing their start, and letting them go. */
public final class TableSources {
  private TableSources() {}

  /** Returns the job's sources, keeping the start of those in {@code known} and fixing the rest. */
  public static Map<String, StoredSource> pin(
      List<Transformation<?>> sinks, Map<String, StoredSource> known) {
    SourceNotices.refuseRivals(JobOperators.queues(sinks).values());
    ForeignSources.check(sinks);
    Map<String, StoredSource> sources = new LinkedHashMap<>();
    JobOperators.queues(sinks)
        .forEach(
            (identity, operator) -> {
              QueueSource queue = (QueueSource) operator.getSource();
              StoredSource stored = known.get(identity);
              String start = stored == null ? queue.pinStart() : stored.start();
              sources.put(identity, new StoredSource(queue.options(), start));
            });
    return sources;
  }

  /** Refuses a job that would take messages from a queue which already feeds one of the tables. */
  public static void refuseSharedQueues(
      List<Transformation<?>> sinks, Supplier<List<StreamingTable>> others) {
    for (SourceTransformation<?, ?, ?> operator : JobOperators.queues(sinks).values()) {
      if (operator.getSource() instanceof QueueSource queue && queue.isDestructive()) {
        for (StreamingTable other : others.get()) {
          if (other.definition().sources().keySet().stream()
              .anyMatch(key -> key.startsWith(queue.identity() + " #"))) {
            throw new InletException(
                ErrorCode.QUEUE_IN_USE,
                "The table "
                    + other.name()
                    + " already consumes "
                    + queue.identity()
                    + ", and two tables would each get only a part of its messages.",
                "Read " + other.name() + " instead, or give this table a queue of its own.");
          }
        }
      }
    }
  }

  /** Removes what the table keeps at its queues. */
  public static void release(StreamingTable table, Consumer<String> notices) {
    LiteralSecrets.restore(table.literalSecrets());
    for (StoredSource source : table.definition().sources().values()) {
      FactoryUtil.discoverFactory(
              TableSources.class.getClassLoader(),
              QueueFactory.class,
              source.options().get(FactoryUtil.CONNECTOR.key()))
          .release(new SourceOptions(source.options()), table.id(), notices);
    }
  }
}

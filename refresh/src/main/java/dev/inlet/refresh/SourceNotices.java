package dev.inlet.refresh;

import dev.inlet.errors.ErrorCode;
import dev.inlet.errors.InletException;
import dev.inlet.sources.QueueSource;
import dev.inlet.sources.ReaderStatus;
import dev.inlet.sources.StatusBoard;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.api.connector.source.Source;
import org.apache.flink.api.dag.Transformation;
import org.apache.flink.streaming.api.graph.StreamGraph;
import org.apache.flink.streaming.api.transformations.SourceTransformation;
import org.apache.flink.table.data.RowData;
import org.apache.flink.util.FileUtils;
import org.apache.flink.util.function.FunctionUtils;
import org.jspecify.annotations.Nullable;

/** Passes on what the queue sources of a job that feeds no table have to say. */
public final class SourceNotices implements AutoCloseable {
  private final Consumer<String> listener;
  private final List<Supplier<Optional<ReaderStatus>>> readers = new ArrayList<>();
  private final Set<String> told = new HashSet<>();
  private @Nullable Path folder;
  private boolean deleting;

  public SourceNotices(Consumer<String> listener) {
    this.listener = listener;
  }

  /** Has the job's sources report here. With {@code onlyLooking}, they delete nothing unasked. */
  public void attach(List<Transformation<?>> sinks, StreamGraph graph, boolean onlyLooking) {
    Collection<SourceTransformation<?, ?, ?>> operators = JobOperators.queues(sinks).values();
    refuseRivals(operators);
    for (SourceTransformation<?, ?, ?> operator : operators) {
      StatusBoard board =
          new StatusBoard("file://" + folder().resolve("source-" + operator.getId()));
      Source<RowData, ?, ?> source =
          ((QueueSource) operator.getSource()).reporting(board, onlyLooking, listener);
      if (source instanceof QueueSource queue && queue.deletesWithoutLimit()) {
        refuseLimitAfter(operator, queue, sinks);
        deleting = true;
      }
      IntStream.range(
              0,
              JobOperators.replaceSource(graph, operator, source, WatermarkStrategy.noWatermarks()))
          .forEach(subtask -> readers.add(() -> board.read(subtask)));
    }
  }

  /** Whether an attached source deletes messages that may live on only in the job's state. */
  public boolean anyDeleting() {
    return deleting;
  }

  /** Refuses a LIMIT that the source has not been told of: it would drop rows that are deleted. */
  static void refuseLimitAfter(
      Transformation<?> operator, QueueSource queue, List<Transformation<?>> sinks) {
    if (JobOperators.limits(sinks).stream()
        .anyMatch(limit -> limit.getTransitivePredecessors().contains(operator))) {
      throw new InletException(
          ErrorCode.UNSUPPORTED,
          "This LIMIT can't stop the reading of "
              + queue.identity()
              + ", so messages past it would be deleted and dropped.",
          "Put the LIMIT directly on a read with no WHERE or watermark, or use read_mode =>"
              + " 'borrow'.");
    }
  }

  public static boolean anyDestructive(List<Transformation<?>> sinks) {
    return JobOperators.queues(sinks).values().stream()
        .anyMatch(
            operator -> operator.getSource() instanceof QueueSource queue && queue.isDestructive());
  }

  /** Refuses a job in which two sources would take messages from one queue. */
  static void refuseRivals(Collection<SourceTransformation<?, ?, ?>> operators) {
    Set<String> taken = new HashSet<>();
    for (SourceTransformation<?, ?, ?> operator : operators) {
      if (operator.getSource() instanceof QueueSource queue
          && queue.isDestructive()
          && !taken.add(queue.identity())) {
        throw new InletException(
            ErrorCode.QUEUE_IN_USE,
            "The statement reads "
                + queue.identity()
                + " in two different ways, and each would get only a part of its messages.",
            "Read it through one view or WITH clause, with no LIMIT directly on it.");
      }
    }
  }

  public synchronized void relay() {
    readers.stream()
        .flatMap(reader -> reader.get().stream())
        .flatMap(status -> status.notices().stream())
        .filter(told::add)
        .forEach(listener);
  }

  private Path folder() {
    if (folder == null) {
      folder = FunctionUtils.uncheckedSupplier(() -> Files.createTempDirectory("inlet-job-")).get();
    }
    return folder;
  }

  @Override
  public synchronized void close() {
    relay();
    readers.clear();
    if (folder != null) {
      FileUtils.deleteDirectoryQuietly(folder.toFile());
    }
  }
}

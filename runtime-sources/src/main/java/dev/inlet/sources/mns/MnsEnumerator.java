package dev.inlet.sources.mns;

import dev.inlet.sources.AssignmentComplete;
import dev.inlet.sources.CheckpointRequest;
import dev.inlet.sources.StateSerializer;
import java.util.List;
import java.util.Optional;
import org.apache.flink.api.connector.source.SourceEvent;
import org.apache.flink.api.connector.source.SplitEnumerator;
import org.apache.flink.api.connector.source.SplitEnumeratorContext;
import org.jspecify.annotations.Nullable;

/**
 * Gives the queue to one reader. Its state is the queue's split, for as long as no reader has it.
 */
final class MnsEnumerator implements SplitEnumerator<QueueSplit, Optional<QueueSplit>> {
  static final StateSerializer<Optional<QueueSplit>> SERIALIZER =
      new StateSerializer<>(
          1,
          (state, out) -> {
            out.writeBoolean(state.isPresent());
            if (state.isPresent()) {
              state.get().write(out);
            }
          },
          (version, in) -> in.readBoolean() ? Optional.of(QueueSplit.read(in)) : Optional.empty());

  private final SplitEnumeratorContext<QueueSplit> context;
  private Optional<QueueSplit> unassigned;

  MnsEnumerator(SplitEnumeratorContext<QueueSplit> context, Optional<QueueSplit> unassigned) {
    this.context = context;
    this.unassigned = unassigned;
  }

  @Override
  public void start() {
    // There is nothing to discover.
  }

  @Override
  public void addReader(int subtask) {
    unassigned.ifPresent(split -> context.assignSplit(split, subtask));
    unassigned = Optional.empty();
    context.sendEventToSourceReader(subtask, new AssignmentComplete());
  }

  @Override
  public void addSplitsBack(List<QueueSplit> splits, int subtask) {
    unassigned = unassigned.or(() -> splits.stream().findFirst());
  }

  @Override
  public void handleSourceEvent(int subtask, SourceEvent event) {
    if (event instanceof CheckpointRequest request) {
      request.grant(context);
    }
  }

  @Override
  public void handleSplitRequest(int subtask, @Nullable String host) {
    // The split is pushed.
  }

  @Override
  public Optional<QueueSplit> snapshotState(long checkpointId) {
    return unassigned;
  }

  @Override
  public void close() {
    // It holds nothing.
  }
}

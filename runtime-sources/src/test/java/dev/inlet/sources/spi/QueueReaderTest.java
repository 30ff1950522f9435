package dev.inlet.sources.spi;

import static org.assertj.core.api.Assertions.assertThat;

import dev.inlet.sources.option.SourceOptions;
import dev.inlet.sources.reader.AssignmentComplete;
import dev.inlet.sources.reader.TableRun;
import java.lang.reflect.Proxy;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BiFunction;
import org.apache.flink.api.common.eventtime.Watermark;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.api.connector.source.ReaderOutput;
import org.apache.flink.api.connector.source.SourceReaderContext;
import org.apache.flink.api.connector.source.SourceSplit;
import org.apache.flink.metrics.groups.UnregisteredMetricsGroup;
import org.apache.flink.table.data.GenericRowData;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.types.logical.BigIntType;
import org.apache.flink.table.types.logical.RowType;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** What the shared reader does for a source's own reader. */
@Timeout(60)
class QueueReaderTest {
  private final AtomicLong committed = new AtomicLong();
  private final BlockingQueue<List<Integer>> acknowledged = new LinkedBlockingQueue<>();
  private final Queue<Long> eventTimes = new ArrayDeque<>();
  private final List<Long> watermarks = new ArrayList<>();
  private boolean holdsWatermark;
  private QueueReader<SourceSplit, Integer> reader;

  /** Emits the event times, and acknowledges by how many it has emitted. */
  private final class Messages implements MessageReader<SourceSplit, Integer> {
    private final PartitionOutput output;
    private int emitted;

    Messages(ReaderContext context) {
      output = context.addPartition("only", () -> true);
    }

    @Override
    public boolean poll() {
      for (; !eventTimes.isEmpty(); emitted++) {
        output.emit(GenericRowData.of(eventTimes.remove()));
      }
      return false;
    }

    @Override
    public boolean holdsWatermark() {
      return holdsWatermark;
    }

    @Override
    public Snapshot<SourceSplit, Integer> snapshot() {
      return new Snapshot<>(List.of(), emitted);
    }

    @Override
    public Map<String, String> acknowledge(List<Integer> counts) {
      acknowledged.add(counts);
      return Map.of();
    }

    @Override
    public boolean caughtUp() {
      return false;
    }

    @Override
    public void addSplits(List<SourceSplit> splits) {}

    @Override
    public void close() {}
  }

  /** Returns an object whose methods answer by their names. */
  private static <T> T stub(Class<T> type, BiFunction<String, Object[], Object> answers) {
    return type.cast(
        Proxy.newProxyInstance(
            type.getClassLoader(),
            new Class<?>[] {type},
            (proxy, method, arguments) -> answers.apply(method.getName(), arguments)));
  }

  @BeforeEach
  void open() {
    Map<String, Object> answers =
        Map.of(
            "options",
            new SourceOptions(Map.of()),
            "displayName",
            "queue",
            "isBounded",
            false,
            "endsWhenCaughtUp",
            false,
            "metricGroup",
            UnregisteredMetricsGroup.createSourceReaderMetricGroup(),
            "currentParallelism",
            1,
            "getIndexOfSubtask",
            0);
    @SuppressWarnings("unchecked") // The stub has no splits.
    SourceHandle<SourceSplit> handle =
        stub(SourceHandle.class, (method, unused) -> answers.get(method));
    WatermarkStrategy<RowData> strategy =
        WatermarkStrategy.<RowData>forMonotonousTimestamps()
            .withTimestampAssigner((row, unused) -> row.getLong(0));
    QueueSource<SourceSplit> source =
        new QueueSource<>(
            handle,
            new RowShape(RowType.of(new BigIntType()), List.of(), strategy, Long.MAX_VALUE),
            null,
            new TableRun("table", null, committed::get, true, null, null, "", "", null, null));
    ReaderContext context =
        new ReaderContext(
            source, stub(SourceReaderContext.class, (method, unused) -> answers.get(method)));
    reader = new QueueReader<>(source, context, new Messages(context));
    reader.start();
  }

  @AfterEach
  void close() throws Exception {
    reader.close();
  }

  private void poll(Long... times) throws Exception {
    eventTimes.addAll(List.of(times));
    @SuppressWarnings("unchecked") // The stub ignores rows.
    ReaderOutput<RowData> output =
        stub(
            ReaderOutput.class,
            (method, arguments) ->
                method.equals("emitWatermark")
                    && watermarks.add(((Watermark) arguments[0]).getTimestamp()));
    reader.pollNext(output);
  }

  @Test
  void acknowledgesInOrderWhatIsBothCompleteAndCommitted() throws Exception {
    for (long checkpoint = 1; checkpoint <= 4; checkpoint++) {
      poll(1L, 2L);
      reader.snapshotState(checkpoint);
    }

    reader.notifyCheckpointComplete(3);
    committed.set(1);
    assertThat(acknowledged.take()).containsExactly(2);

    committed.set(4);
    assertThat(acknowledged.take()).containsExactly(4, 6);

    reader.notifyCheckpointComplete(4);
    assertThat(acknowledged.take()).containsExactly(8);
  }

  @Test
  void theWatermarkWaitsForAllSplitsAndForTheSource() throws Exception {
    poll(1000L);
    holdsWatermark = true;
    reader.handleSourceEvents(new AssignmentComplete());
    poll(2000L);
    assertThat(watermarks).isEmpty();

    holdsWatermark = false;
    poll();
    assertThat(watermarks).containsExactly(1999L);
  }
}

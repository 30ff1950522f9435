package dev.inlet.refresh.cdc;

import static java.util.Objects.requireNonNull;

import dev.inlet.errors.ErrorCode;
import dev.inlet.errors.InletException;
import dev.inlet.sources.spark.value.InternalValues;
import dev.inlet.sources.spark.value.SparkTypes;
import dev.inlet.sources.spark.value.Values;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.apache.flink.api.common.functions.OpenContext;
import org.apache.flink.api.common.state.MapState;
import org.apache.flink.api.common.state.MapStateDescriptor;
import org.apache.flink.api.common.state.ValueState;
import org.apache.flink.api.common.state.ValueStateDescriptor;
import org.apache.flink.api.common.typeinfo.PrimitiveArrayTypeInfo;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.api.java.functions.KeySelector;
import org.apache.flink.runtime.execution.SuppressRestartsException;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.datastream.SingleOutputStreamOperator;
import org.apache.flink.streaming.api.functions.co.KeyedBroadcastProcessFunction;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.runtime.typeutils.InternalTypeInfo;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.LogicalTypeFamily;
import org.apache.flink.table.types.logical.RowType;
import org.apache.flink.table.types.logical.TimeType;
import org.apache.flink.table.types.logical.utils.LogicalTypeChecks;
import org.apache.flink.types.RowKind;
import org.apache.flink.util.Collector;
import org.jspecify.annotations.Nullable;

/**
 * Turns change events into upserts and deletes of a table's rows. A key's entries are stored one by
 * one, so that an event in order reads only the last, which has a state of its own.
 */
public final class ApplyChanges
    extends KeyedBroadcastProcessFunction<String, RowData, RowData, RowData> {
  private static final long serialVersionUID = 1L;
  private static final TypeInformation<byte[]> BYTES =
      PrimitiveArrayTypeInfo.BYTE_PRIMITIVE_ARRAY_TYPE_INFO;
  private static final String LATEST = "latest";

  private final ChangeSpec spec;
  private final MapStateDescriptor<String, byte[]> truncations =
      new MapStateDescriptor<>("truncations", Types.STRING, BYTES);
  private final ValueStateDescriptor<byte[]> latest = new ValueStateDescriptor<>("latest", BYTES);
  private final boolean sequenceIsRow;
  private transient @Nullable Running running;

  private record Running(
      KeyHistory history,
      ValueState<byte[]> latest,
      MapState<Integer, byte[]> earlier,
      InternalValues.Converter reader,
      InternalValues.Converter writer) {}

  private ApplyChanges(ChangeSpec spec) {
    this.spec = spec;
    sequenceIsRow = spec.eventType().getTypeAt(spec.columns().getFieldCount()) instanceof RowType;
  }

  /** A truncation has no key, and goes to every subtask. */
  public static SingleOutputStreamOperator<RowData> to(
      DataStream<RowData> events, ChangeSpec spec) {
    InternalValues.Converter unused = readerOf(spec.eventType());
    ApplyChanges function = new ApplyChanges(spec);
    int truncates = spec.eventType().getFieldCount() - 1;
    return events
        .filter(event -> !event.getBoolean(truncates))
        .name("Changes")
        .keyBy(new Key(spec), Types.STRING)
        .connect(
            events
                .filter(event -> event.getBoolean(truncates))
                .name("Truncations")
                .broadcast(function.truncations))
        .process(function, InternalTypeInfo.of(spec.columns()))
        .name("ApplyChanges");
  }

  private static InternalValues.Converter readerOf(LogicalType type) {
    if (SparkTypes.contains(
        type,
        part ->
            part instanceof TimeType
                || (part.is(LogicalTypeFamily.TIMESTAMP)
                    && LogicalTypeChecks.getPrecision(part) > 6))) {
      throw new InletException(
          ErrorCode.UNSUPPORTED,
          "AUTO CDC can't keep a TIME, or a timestamp with more than microseconds.",
          "CAST the column in a view, or leave it out with COLUMNS * EXCEPT.");
    }
    return InternalValues.reader(type, type);
  }

  private static final class Key implements KeySelector<RowData, String> {
    private static final long serialVersionUID = 1L;
    private final ChangeSpec spec;
    private transient @Nullable List<Function<RowData, @Nullable Object>> parts;

    Key(ChangeSpec spec) {
      this.spec = spec;
    }

    @Override
    public String getKey(RowData event) {
      if (parts == null) {
        parts =
            spec.keys().stream()
                .<Function<RowData, @Nullable Object>>map(
                    i -> {
                      RowData.FieldGetter getter =
                          RowData.createFieldGetter(spec.columns().getTypeAt(i).copy(true), i);
                      InternalValues.Converter reader = readerOf(spec.columns().getTypeAt(i));
                      return row -> reader.convert(getter.getFieldOrNull(row));
                    })
                .toList();
      }
      return StateValues.asKey(
          parts.stream().<@Nullable Object>map(part -> part.apply(event)).toList());
    }
  }

  @Override
  public void open(OpenContext context) {
    running =
        new Running(
            new KeyHistory(spec),
            getRuntimeContext().getState(latest),
            getRuntimeContext().getMapState(new MapStateDescriptor<>("earlier", Types.INT, BYTES)),
            readerOf(spec.eventType()),
            InternalValues.writer(spec.columns()));
  }

  private Running state() {
    return requireNonNull(running);
  }

  @Override
  public void processElement(RowData event, ReadOnlyContext context, Collector<RowData> out)
      throws Exception {
    List<@Nullable Object> values = Values.list(requireNonNull(state().reader().convert(event)));
    int count = spec.columns().getFieldCount();
    Object sequence = sequenceOf(values);
    if (precedes(sequence, context.getBroadcastState(truncations).get(LATEST))) {
      return;
    }
    boolean deletes = event.getBoolean(count + 1);
    long now = context.currentProcessingTime();
    update(
        spec.keepsHistory() ? sequence : null,
        entries ->
            state()
                .history()
                .with(entries, sequence, deletes ? null : values.subList(0, count), now),
        out);
    if (deletes && !spec.keepsHistory()) {
      context.timerService().registerProcessingTimeTimer(now + spec.deleteRetention().toMillis());
    }
  }

  private Object sequenceOf(List<@Nullable Object> event) {
    Object sequence = event.get(spec.columns().getFieldCount());
    if (sequence == null
        || (sequenceIsRow && Values.list(sequence).stream().anyMatch(Objects::isNull))) {
      throw new SuppressRestartsException(
          new InletException(
              ErrorCode.EXPECTATION_FAILED,
              "A change event's SEQUENCE BY is NULL, or has a NULL, so it has no place among the"
                  + " others.",
              "Nothing since the last commit was stored. Keep such events away with WHERE after"
                  + " KEYS (...)."));
    }
    return sequence;
  }

  private static boolean precedes(Object sequence, byte @Nullable [] truncation)
      throws IOException {
    return truncation != null && Values.compare(sequence, StateValues.decode(truncation)) < 0;
  }

  @Override
  public void processBroadcastElement(RowData event, Context context, Collector<RowData> out)
      throws Exception {
    Object sequence = sequenceOf(Values.list(requireNonNull(state().reader().convert(event))));
    if (!precedes(sequence, context.getBroadcastState(truncations).get(LATEST))) {
      context.getBroadcastState(truncations).put(LATEST, StateValues.encode(sequence));
      context.applyToKeyedState(
          latest,
          (key, last) ->
              update(null, entries -> state().history().truncated(entries, sequence), out));
    }
  }

  /** Forgets a key whose last event is a delete that is old enough. */
  @Override
  public void onTimer(long time, OnTimerContext context, Collector<RowData> out) throws Exception {
    update(
        null,
        entries ->
            entries.stream()
                    .reduce((earlier, later) -> later)
                    .filter(
                        last ->
                            last.row() == null
                                && last.arrivedAt() + spec.deleteRetention().toMillis() <= time)
                    .isPresent()
                ? List.of()
                : entries,
        out);
  }

  /**
   * Changes the current key's entries from the one before a sequence on, or all of them, and emits
   * what that changes.
   */
  private void update(
      @Nullable Object from, UnaryOperator<List<KeyHistory.Entry>> change, Collector<RowData> out)
      throws Exception {
    Running state = state();
    byte[] stored = state.latest().value();
    KeyHistory.Numbered last = stored == null ? null : state.history().decode(stored);
    int first = last == null ? 0 : last.index();
    List<KeyHistory.Entry> before =
        new ArrayList<>(last == null ? List.of() : List.of(last.entry()));
    while (first > 0
        && (from == null || Values.compare(before.get(before.size() - 1).sequence(), from) >= 0)) {
      before.add(state.history().decode(state.earlier().get(--first)).entry());
    }
    Collections.reverse(before);
    List<KeyHistory.Entry> after = change.apply(before);
    store(first, before, after);
    Map<String, Object> gone = state.history().rows(before);
    state
        .history()
        .rows(after)
        .forEach(
            (version, row) -> {
              if (!StateValues.areEqual(gone.remove(version), row)) {
                emit(row, RowKind.INSERT, out);
              }
            });
    gone.values().forEach(row -> emit(row, RowKind.DELETE, out));
  }

  /** Replaces the key's entries from the one at {@code first} on. Only all of them can go. */
  private void store(int first, List<KeyHistory.Entry> before, List<KeyHistory.Entry> after)
      throws Exception {
    Running state = state();
    int last = after.size() - 1;
    for (int i = 0; i < Math.max(before.size() - 1, last); i++) {
      if (i >= last) {
        state.earlier().remove(first + i);
      } else if (i >= before.size() - 1 || !after.get(i).equals(before.get(i))) {
        state.earlier().put(first + i, state.history().encode(first + i, after.get(i)));
      }
    }
    if (after.isEmpty()) {
      state.latest().clear();
    } else if (after.size() != before.size() || !after.get(last).equals(before.get(last))) {
      state.latest().update(state.history().encode(first + last, after.get(last)));
    }
  }

  private void emit(Object values, RowKind kind, Collector<RowData> out) {
    RowData row = (RowData) requireNonNull(state().writer().convert(values));
    row.setRowKind(kind);
    out.collect(row);
  }
}

package dev.inlet.refresh.plan;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.inlet.catalog.paimon.ColumnPaths;
import dev.inlet.catalog.paimon.TableLayout;
import dev.inlet.catalog.table.Flow;
import dev.inlet.catalog.table.StoredOperator;
import dev.inlet.catalog.table.StreamingTable;
import dev.inlet.errors.ErrorCode;
import dev.inlet.errors.InletException;
import dev.inlet.refresh.cdc.ApplyChanges;
import dev.inlet.refresh.cdc.ChangeSpec;
import dev.inlet.sources.reader.BadMessages;
import dev.inlet.sources.reader.StreamingTableSink;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Consumer;
import org.apache.flink.api.dag.Transformation;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.datastream.SingleOutputStreamOperator;
import org.apache.flink.streaming.api.functions.sink.v2.DiscardingSink;
import org.apache.flink.table.connector.ChangelogMode;
import org.apache.flink.table.connector.sink.DataStreamSinkProvider;
import org.apache.flink.table.connector.sink.DynamicTableSink;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.runtime.typeutils.InternalTypeInfo;
import org.apache.flink.table.types.logical.RowType;
import org.apache.flink.types.RowKind;
import org.apache.paimon.flink.sink.FlinkSinkBuilder;
import org.apache.paimon.table.FileStoreTable;
import org.jspecify.annotations.Nullable;

/**
 * Unites a job's flows, and writes them to a table and its quarantine, so that one checkpoint
 * covers both.
 */
public final class TableWriter {
  /**
   * What is done to the rows on their way. {@code changeClauses} spells out which columns the
   * changes treat specially.
   */
  public record Rules(
      TableLayout layout,
      List<Expectation> expectations,
      @Nullable ChangeSpec changes,
      String changeClauses,
      List<IdentityColumn.Spec> identities,
      boolean keepsLateRows) {}

  private final Rules rules;
  private final @Nullable StreamingTable table;
  private final List<DataStream<RowData>> passed = new ArrayList<>();
  private final List<DataStream<RowData>> quarantined = new ArrayList<>();
  private final Map<Transformation<?>, StoredOperator> described = new HashMap<>();
  private @Nullable Flow batch;
  private boolean quarantines;

  /**
   * With no table it plans a dry run, in the same way. A job that once had a quarantine keeps it,
   * since its state may hold a pending commit.
   */
  public TableWriter(Rules rules, @Nullable StreamingTable table, boolean quarantinedBefore) {
    ColumnPaths.check(
        rules.layout().columns(), table == null ? Map.of() : table.layout().properties());
    this.rules = rules;
    this.table = table;
    quarantines =
        quarantinedBefore
            || rules.keepsLateRows()
            || rules.expectations().stream()
                .anyMatch(each -> each.action() == Expectation.Action.QUARANTINE);
  }

  /**
   * Returns the sink to plan a flow into. {@code sequence} is what orders its changes, if it has
   * any.
   */
  public DynamicTableSink sinkOf(Flow flow, String sequence) {
    return new FlowSink(rows -> add(flow, sequence, rows));
  }

  private record FlowSink(Consumer<DataStream<RowData>> taker)
      implements DynamicTableSink, StreamingTableSink {
    @Override
    public ChangelogMode getChangelogMode(ChangelogMode requested) {
      // With all retractions present, an expectation is a plain filter.
      return requested.containsOnly(RowKind.INSERT) ? requested : ChangelogMode.all();
    }

    @Override
    public SinkRuntimeProvider getSinkRuntimeProvider(Context context) {
      // The planner needs a sink, which the job then leaves out.
      return (DataStreamSinkProvider)
          (provider, rows) -> {
            taker.accept(rows);
            return rows.sinkTo(new DiscardingSink<>());
          };
    }

    @Override
    public DynamicTableSink copy() {
      return this;
    }

    @Override
    public String asSummaryString() {
      return "Streaming table";
    }
  }

  private void add(Flow flow, String sequence, DataStream<RowData> rows) {
    ChangeSpec changes = rules.changes();
    SingleOutputStreamOperator<RowData> checked =
        changes == null
            ? gate(flow.name(), rows, beforeNumbering(), rules.expectations(), true)
            : gate(flow.name(), rows, changes.eventType(), rules.expectations(), false);
    if (changes != null) {
      describe(checked, flow.name(), sequence);
    }
    List<DataStream<RowData>> badMessages = BadMessages.quarantinedUpstreamOf(rows);
    if (flow.kind().isBatch() && !badMessages.isEmpty()) {
      throw new InletException(
          ErrorCode.INVALID_ARGUMENT,
          "on_error => 'quarantine' needs a flow that reads a stream.",
          "Use 'fail' or 'skip' here.");
    }
    batch = flow.kind().isBatch() ? flow : null;
    quarantines |= !badMessages.isEmpty();
    passed.add(checked);
    quarantined.add(checked.getSideOutput(BadMessages.QUARANTINED));
    quarantined.addAll(badMessages);
    if (rules.keepsLateRows() && batch == null) {
      quarantined.addAll(LateRows.upstreamOf(rows));
    }
  }

  private RowType beforeNumbering() {
    return new RowType(
        rules.layout().columns().getFields().stream()
            .map(
                field ->
                    rules.identities().stream()
                            .anyMatch(each -> each.column().equals(field.getName()))
                        ? new RowType.RowField(field.getName(), field.getType().copy(true))
                        : field)
            .toList());
  }

  private SingleOutputStreamOperator<RowData> gate(
      String flow,
      DataStream<RowData> rows,
      RowType columns,
      List<Expectation> expectations,
      boolean writes) {
    SingleOutputStreamOperator<RowData> checked =
        rows.process(
                new ExpectationFilter(
                    flow, columns, expectations, rules.layout().replacesByKey(), writes),
                InternalTypeInfo.of(columns))
            .name("Gate");
    checked.getTransformation().setParallelism(rows.getParallelism(), false);
    return checked;
  }

  /** Another {@code meaning} needs a full refresh. */
  private void describe(DataStream<RowData> operator, String flow, Object meaning) {
    described.put(
        operator.getTransformation(),
        new StoredOperator(
            flow,
            "",
            StoredOperator.Role.STATEFUL,
            JobOperators.kind(operator.getTransformation()),
            UUID.nameUUIDFromBytes(meaning.toString().getBytes(UTF_8)).toString(),
            Map.of(),
            List.of(),
            List.of(),
            1));
  }

  /**
   * Returns the job's sinks, once all its flows are planned. A ONCE flow leaves out a table that it
   * has committed to.
   */
  public List<Transformation<?>> finish() {
    if (passed.isEmpty()) {
      return List.of();
    }
    DataStream<RowData> rows = numbered(withChangesApplied(union(passed)));
    if (table == null) {
      return List.of(rows.sinkTo(new DiscardingSink<>()).getTransformation());
    }
    List<Transformation<?>> sinks = new ArrayList<>();
    write(table, table.forWriting(), StoredColumns.of(rows, rules.layout().columns(), table), false)
        .ifPresent(sinks::add);
    if (quarantines) {
      write(table, table.quarantineForWriting(), union(quarantined), true).ifPresent(sinks::add);
    }
    return sinks;
  }

  private Optional<Transformation<?>> write(
      StreamingTable owner, FileStoreTable target, DataStream<RowData> rows, boolean isQuarantine) {
    if (batch != null
        && batch.kind() == Flow.Kind.ONCE
        && owner.hasBatchCommit(batch.name(), isQuarantine)) {
      return Optional.empty();
    }
    FlinkSinkBuilder sink =
        new FlinkSinkBuilder(batch == null ? target : owner.forBatch(target, batch.name()))
            .forRowData(rows);
    return Optional.of(
        (batch != null && batch.kind() == Flow.Kind.MATERIALIZED ? sink.overwrite() : sink)
            .build()
            .getTransformation());
  }

  private DataStream<RowData> withChangesApplied(DataStream<RowData> events) {
    ChangeSpec changes = rules.changes();
    if (changes == null) {
      return events;
    }
    DataStream<RowData> rows = ApplyChanges.to(events, changes);
    // A column that the table gains is tracked, or ignores NULLs, without changing the past.
    describe(
        rows,
        StoredOperator.SHARED,
        List.of(
            changes.keys(),
            changes.keepsHistory(),
            changes.sequence().copy(true).asSerializableString(),
            rules.changeClauses()));
    return gate("", rows, changes.columns(), List.of(), true);
  }

  private DataStream<RowData> numbered(DataStream<RowData> given) {
    DataStream<RowData> rows = given;
    for (IdentityColumn.Spec identity : rules.identities()) {
      // A ONCE flow's numbers are in no state.
      boolean looksAtRows =
          table != null
              && (table.definition().finishedFlow().isPresent()
                  || (batch != null && batch.kind() == Flow.Kind.ONCE));
      rows =
          rows.process(
                  new IdentityColumn(
                      rules.layout().columns(),
                      table != null && looksAtRows
                          ? identity.after(
                              table.valuesOf(
                                  rules.layout().columns().getFieldIndex(identity.column())))
                          : identity),
                  InternalTypeInfo.of(rules.layout().columns()))
              .name("Identity")
              .setParallelism(1);
      describe(rows, StoredOperator.SHARED, identity);
    }
    return rows;
  }

  @SuppressWarnings("unchecked") // The varargs array holds just one stream.
  private static DataStream<RowData> union(List<DataStream<RowData>> streams) {
    return streams.stream().reduce((all, more) -> all.union(more)).orElseThrow();
  }

  /** Returns those of its own operators that have state, or give it its meaning. */
  public Map<Transformation<?>, StoredOperator> operators() {
    return described;
  }

  /** After planning: whether the job writes to a quarantine table. */
  public boolean quarantines() {
    return quarantines;
  }
}

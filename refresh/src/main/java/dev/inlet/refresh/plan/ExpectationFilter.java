package dev.inlet.refresh.plan;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.inlet.errors.ErrorCode;
import dev.inlet.errors.InletException;
import dev.inlet.refresh.cluster.JobCounters;
import dev.inlet.sources.reader.BadMessages;
import dev.inlet.sources.reader.QuarantinedMessage;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.flink.api.common.functions.OpenContext;
import org.apache.flink.metrics.Counter;
import org.apache.flink.metrics.MetricGroup;
import org.apache.flink.runtime.execution.SuppressRestartsException;
import org.apache.flink.streaming.api.functions.ProcessFunction;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.data.utils.ProjectedRowData;
import org.apache.flink.table.types.logical.RowType;
import org.apache.flink.types.RowKind;
import org.apache.flink.util.Collector;
import org.jspecify.annotations.Nullable;

/**
 * The last operator before a table's sink. Checks each row against the expectations and NOT NULL. A
 * row arrives with one more field for each expectation, true if it is met. The operator keeps no
 * state, which is why expectations can change freely.
 */
public final class ExpectationFilter extends ProcessFunction<RowData, RowData> {
  public static final String ROWS_WRITTEN = JobCounters.PREFIX + "RowsWritten";
  public static final String VIOLATIONS = JobCounters.PREFIX + "Violations";

  private static final long serialVersionUID = 1L;

  private final String flow;
  private final RowType columns;
  private final List<Expectation> expectations;
  private final boolean replacesByKey;
  private final boolean writes;
  private final int[] ownFields;
  private final int[] requiredFields;
  private transient @Nullable Counters counters;
  private final RowJson json;

  private record Counters(Counter written, List<Counter> violations) {}

  /**
   * With {@code replacesByKey}, the table keeps only the latest row of each key. Unless it {@code
   * writes}, its rows are change events, and are not counted.
   */
  ExpectationFilter(
      String flow,
      RowType columns,
      List<Expectation> expectations,
      boolean replacesByKey,
      boolean writes) {
    this.flow = flow;
    json = new RowJson(columns);
    this.writes = writes;
    this.replacesByKey = replacesByKey;
    this.columns = columns;
    this.expectations = expectations;
    ownFields = IntStream.range(0, columns.getFieldCount()).toArray();
    requiredFields =
        Arrays.stream(ownFields).filter(i -> !columns.getTypeAt(i).isNullable()).toArray();
  }

  @Override
  public void open(OpenContext context) {
    MetricGroup metrics = getRuntimeContext().getMetricGroup();
    counters =
        new Counters(
            metrics.counter(ROWS_WRITTEN),
            IntStream.range(0, expectations.size())
                .mapToObj(i -> metrics.counter(VIOLATIONS + i))
                .toList());
  }

  @Override
  public void processElement(RowData row, Context context, Collector<RowData> out)
      throws Exception {
    Counters counted = requireNonNull(counters);
    boolean adds = row.getRowKind() == RowKind.INSERT || row.getRowKind() == RowKind.UPDATE_AFTER;
    boolean passes = true;
    List<String> quarantinedBy = List.of();
    for (int i = 0; i < expectations.size(); i++) {
      if (row.getBoolean(ownFields.length + i)) {
        continue;
      }
      Expectation broken = expectations.get(i);
      passes &= broken.action() == Expectation.Action.KEEP;
      // The retraction of a row does not count as another violation.
      if (adds) {
        counted.violations().get(i).inc();
        if (broken.action() == Expectation.Action.FAIL_UPDATE) {
          throw failure("breaks the constraint " + broken.name(), row);
        } else if (broken.action() == Expectation.Action.QUARANTINE) {
          quarantinedBy = Stream.concat(quarantinedBy.stream(), Stream.of(broken.name())).toList();
        }
      }
    }
    if (!quarantinedBy.isEmpty()) {
      String names = String.join(", ", quarantinedBy);
      context.output(
          BadMessages.QUARANTINED,
          QuarantinedMessage.ofRow(json.of(row), names, Map.of())
              .toRow(flow, "the row breaks the constraint " + names));
    } else if (passes || (!adds && mayBeStored(row))) {
      checkNotNull(row);
      counted.written().inc(adds && writes ? 1 : 0);
      out.collect(expectations.isEmpty() ? row : ProjectedRowData.from(ownFields).replaceRow(row));
    }
  }

  /**
   * Whether an earlier expectation may have let this row in. Deleting an absent key does no harm.
   */
  private boolean mayBeStored(RowData row) {
    return replacesByKey && Arrays.stream(requiredFields).noneMatch(row::isNullAt);
  }

  private void checkNotNull(RowData row) {
    for (int field : requiredFields) {
      if (row.isNullAt(field)) {
        throw failure(
            "has no value for the key or NOT NULL column " + columns.getFieldNames().get(field),
            row);
      }
    }
  }

  private RuntimeException failure(String fault, RowData row) {
    return new SuppressRestartsException(
        new InletException(
            ErrorCode.EXPECTATION_FAILED,
            "A row " + fault + ": " + new String(json.of(row), UTF_8),
            "Nothing since the last commit was stored or acknowledged. To go on, run CREATE OR"
                + " REFRESH with a constraint that ends in ON VIOLATION DROP ROW or QUARANTINE."));
  }
}

package dev.inlet.benchmarks.tally;

import org.apache.flink.table.annotation.DataTypeHint;
import org.apache.flink.table.data.StringData;
import org.apache.flink.table.functions.ScalarFunction;

/** A filter that reads every value and passes only the last row. It needs a parallelism of 1. */
public final class Tally extends ScalarFunction {
  private final Total total = new Total();

  public boolean eval(long rows, byte[] payload) {
    return total.add(rows, Checksums.of(payload));
  }

  public boolean eval(
      long rows,
      Long id,
      @DataTypeHint(value = "STRING", bridgedTo = StringData.class) StringData customer) {
    return total.add(rows, Checksums.of(id, customer));
  }

  public boolean eval(
      long rows,
      Long id,
      @DataTypeHint(value = "STRING", bridgedTo = StringData.class) StringData customer,
      @DataTypeHint(value = "STRING", bridgedTo = StringData.class) StringData product,
      Integer quantity,
      Double amount,
      Boolean paid,
      Long orderedMs,
      @DataTypeHint(value = "STRING", bridgedTo = StringData.class) StringData note) {
    return total.add(
        rows, Checksums.of(id, customer, product, quantity, amount, paid, orderedMs, note));
  }

  @Override
  public boolean isDeterministic() {
    return false;
  }
}

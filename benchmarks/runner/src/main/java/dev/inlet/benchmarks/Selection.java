package dev.inlet.benchmarks;

import static org.apache.flink.table.data.StringData.fromString;

import dev.inlet.benchmarks.tally.Checksums;
import dev.inlet.benchmarks.tally.Tally;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.LongStream;

/** What a query reads of each message. */
enum Selection {
  ALL(Order.COLUMNS),
  TWO("id, customer"),
  BYTES("`value`");

  static final String DECLARE_TALLY =
      "CREATE TEMPORARY FUNCTION tally AS '" + Tally.class.getName() + "'";

  private record Key(Selection selection, long rows) {}

  private static final Map<Key, Long> SUMS = new HashMap<>();

  private final String columns;

  Selection(String columns) {
    this.columns = columns;
  }

  String query(String source, long rows) {
    return "SELECT 1 FROM %s WHERE tally(CAST(%d AS BIGINT), %s)".formatted(source, rows, columns);
  }

  /** Returns the sum over the last {@code rows} of the first {@code orders}. */
  long expectedSum(long orders, long rows) {
    return expectedSum(orders) - expectedSum(orders - rows);
  }

  /** Returns the sum that a reader of the first {@code rows} orders must come to. */
  long expectedSum(long rows) {
    return SUMS.computeIfAbsent(
        new Key(this, rows),
        key -> LongStream.range(0, rows).parallel().map(id -> checksum(Order.numbered(id))).sum());
  }

  private long checksum(Order order) {
    return switch (this) {
      case ALL -> order.checksum();
      case TWO -> Checksums.of(order.id(), fromString(order.customer()));
      case BYTES -> Checksums.of(order.json());
    };
  }
}

package dev.inlet.session;

import java.util.List;
import org.apache.flink.table.catalog.Column;
import org.apache.flink.types.Row;

/** What a statement returns. Closing it ends a query that is still running. */
public interface StatementResult extends AutoCloseable {
  /** Returns the columns; there are none if the statement returns no rows. */
  List<Column> columns();

  /** Whether the rows are a changelog, in which {@link Row#getKind} tells what each one does. */
  boolean isUpdating();

  /** Whether the query reads a stream, so that rows come as their messages do. */
  boolean isLive();

  /**
   * Waits for rows, and returns those that have arrived. An empty list is the end.
   *
   * @throws InletException if the query fails
   */
  List<Row> nextRows();

  @Override
  void close();
}

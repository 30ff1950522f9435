package dev.inlet.session.internal;

import dev.inlet.session.StatementResult;
import java.util.List;
import org.apache.flink.table.api.ResultKind;
import org.apache.flink.table.api.TableResult;
import org.apache.flink.table.catalog.Column;
import org.apache.flink.types.Row;
import org.apache.flink.util.CollectionUtil;

/** A result whose rows are all at hand. */
final class ListedResult implements StatementResult {
  private final List<Column> columns;
  private List<Row> rows;

  ListedResult(List<Column> columns, List<Row> rows) {
    this.columns = columns;
    this.rows = rows;
  }

  static StatementResult none() {
    return new ListedResult(List.of(), List.of());
  }

  static StatementResult of(TableResult result) {
    return result.getResultKind() == ResultKind.SUCCESS
        ? none()
        : new ListedResult(
            result.getResolvedSchema().getColumns(),
            CollectionUtil.iteratorToList(result.collect()));
  }

  @Override
  public List<Column> columns() {
    return columns;
  }

  @Override
  public boolean isUpdating() {
    return false;
  }

  @Override
  public boolean isLive() {
    return false;
  }

  @Override
  public List<Row> nextRows() {
    List<Row> next = rows;
    rows = List.of();
    return next;
  }

  @Override
  public void close() {
    rows = List.of();
  }
}

package dev.inlet.catalog;

import static java.util.Objects.requireNonNull;

import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.apache.flink.api.common.io.GenericInputFormat;
import org.apache.flink.api.common.io.NonParallelInput;
import org.apache.flink.core.io.GenericInputSplit;
import org.apache.flink.table.api.Schema;
import org.apache.flink.table.catalog.CatalogTable;
import org.apache.flink.table.catalog.Column;
import org.apache.flink.table.catalog.ResolvedSchema;
import org.apache.flink.table.connector.ChangelogMode;
import org.apache.flink.table.connector.RuntimeConverter;
import org.apache.flink.table.connector.source.DynamicTableSource;
import org.apache.flink.table.connector.source.InputFormatProvider;
import org.apache.flink.table.connector.source.ScanTableSource;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.factories.FactoryUtil;
import org.apache.flink.table.types.DataType;
import org.apache.flink.types.Row;

/** A table that is not stored. A query gets the rows as they are when it is planned. */
public record ComputedTable(List<Column> columns, Supplier<List<Row>> rows) {
  static final String CONNECTOR = "inlet-computed";

  CatalogTable toCatalogTable() {
    return CatalogTable.newBuilder()
        .schema(Schema.newBuilder().fromResolvedSchema(ResolvedSchema.of(columns)).build())
        .options(Map.of(FactoryUtil.CONNECTOR.key(), CONNECTOR))
        .build();
  }

  DynamicTableSource toSource(DataType type) {
    return new Scan(rows.get(), type);
  }

  private record Scan(List<Row> rows, DataType type) implements ScanTableSource {
    @Override
    public ChangelogMode getChangelogMode() {
      return ChangelogMode.insertOnly();
    }

    @Override
    public ScanRuntimeProvider getScanRuntimeProvider(ScanContext context) {
      return InputFormatProvider.of(new Input(rows, context.createDataStructureConverter(type)));
    }

    @Override
    public DynamicTableSource copy() {
      return this;
    }

    @Override
    public String asSummaryString() {
      return CONNECTOR;
    }
  }

  private static final class Input extends GenericInputFormat<RowData> implements NonParallelInput {
    private static final long serialVersionUID = 1L;

    private final Row[] rows;
    private final DynamicTableSource.DataStructureConverter converter;
    private int next;

    Input(List<Row> rows, DynamicTableSource.DataStructureConverter converter) {
      this.rows = rows.toArray(Row[]::new);
      this.converter = converter;
    }

    @Override
    public void open(GenericInputSplit split) {
      converter.open(RuntimeConverter.Context.create(Input.class.getClassLoader()));
      next = 0;
    }

    @Override
    public boolean reachedEnd() {
      return next == rows.length;
    }

    @Override
    public RowData nextRecord(RowData reuse) {
      return (RowData) requireNonNull(converter.toInternal(rows[next++]));
    }
  }
}

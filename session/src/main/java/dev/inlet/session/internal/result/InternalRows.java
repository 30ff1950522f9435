package dev.inlet.session.internal.result;

import dev.inlet.session.StatementResult;
import java.util.stream.Stream;
import org.apache.flink.table.catalog.ResolvedSchema;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.data.conversion.DataStructureConverter;
import org.apache.flink.table.data.conversion.DataStructureConverters;
import org.apache.flink.table.types.DataType;

/** A result's rows in Flink's internal form, which Paimon takes. */
public final class InternalRows {
  private InternalRows() {}

  public static DataType typeOf(StatementResult result) {
    return ResolvedSchema.of(result.columns()).toSourceRowDataType();
  }

  public static Stream<RowData> of(StatementResult result) {
    DataStructureConverter<Object, Object> converter =
        DataStructureConverters.getConverter(typeOf(result));
    converter.open(InternalRows.class.getClassLoader());
    return result.rows().map(row -> (RowData) converter.toInternal(row));
  }
}

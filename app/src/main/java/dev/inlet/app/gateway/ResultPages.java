package dev.inlet.app.gateway;

import dev.inlet.session.StatementResult;
import dev.inlet.session.internal.text.Cells;
import dev.inlet.session.internal.text.TerminalText;
import java.time.ZoneId;
import java.util.List;
import java.util.TimeZone;
import org.apache.flink.table.api.DataTypes;
import org.apache.flink.table.api.ResultKind;
import org.apache.flink.table.catalog.Column;
import org.apache.flink.table.catalog.ResolvedSchema;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.data.conversion.DataStructureConverter;
import org.apache.flink.table.data.conversion.DataStructureConverters;
import org.apache.flink.table.gateway.api.results.ResultSet;
import org.apache.flink.table.gateway.api.results.ResultSetImpl;
import org.apache.flink.table.gateway.rest.message.statement.FetchResultResponseBodyImpl;
import org.apache.flink.table.gateway.rest.message.statement.FetchResultsResponseBody;
import org.apache.flink.table.gateway.rest.serde.ResultInfo;
import org.apache.flink.table.gateway.rest.util.RowDataLocalTimeZoneConverter;
import org.apache.flink.table.gateway.rest.util.RowFormat;
import org.apache.flink.table.runtime.typeutils.RowDataSerializer;
import org.apache.flink.table.types.logical.RowType;
import org.apache.flink.table.utils.print.RowDataToStringConverter;
import org.apache.flink.types.Row;
import org.jspecify.annotations.Nullable;

/**
 * A result's rows as the protocol sends them. A statement without rows returns its notices, or OK.
 */
record ResultPages(StatementResult result, List<String> notices, ZoneId zone, RowFormat format) {
  private static final List<Column> NOTICE = List.of(Column.physical("result", DataTypes.STRING()));

  FetchResultsResponseBody of(List<Row> rows, String nextUri) {
    List<Row> noticeRows =
        (notices.isEmpty() ? List.of("OK") : notices).stream().map(Row::of).toList();
    return page(
        ResultSet.ResultType.PAYLOAD, result.columns().isEmpty() ? noticeRows : rows, nextUri);
  }

  FetchResultsResponseBody end() {
    return page(ResultSet.ResultType.EOS, List.of(), null);
  }

  private FetchResultsResponseBody page(
      ResultSet.ResultType type, List<Row> rows, @Nullable String nextUri) {
    boolean hasNoColumns = result.columns().isEmpty();
    List<Column> columns = hasNoColumns ? NOTICE : result.columns();
    ResultKind kind =
        hasNoColumns && notices.isEmpty() ? ResultKind.SUCCESS : ResultKind.SUCCESS_WITH_CONTENT;
    ResolvedSchema schema = ResolvedSchema.of(columns);
    DataStructureConverter<Object, Object> converter =
        DataStructureConverters.getConverter(schema.toSourceRowDataType());
    converter.open(ResultPages.class.getClassLoader());
    // The converter reuses the buffers of nested values.
    RowDataSerializer copier =
        new RowDataSerializer((RowType) schema.toSourceRowDataType().getLogicalType());
    List<RowData> data =
        rows.stream().map(row -> copier.copy((RowData) converter.toInternal(row))).toList();
    Cells cells = new Cells(columns, false, zone);
    RowDataToStringConverter asText =
        row ->
            cells.of((Row) converter.toExternal(row)).stream()
                .map(value -> TerminalText.escapeControlsExceptNewlines(Cells.readable(value)))
                .toArray(String[]::new);
    // Only Flink's JDBC driver asks for JSON, and it lets executeQuery run nothing but a query.
    boolean isQuery = format == RowFormat.JSON ? !hasNoColumns : result.isQuery();
    RowDataLocalTimeZoneConverter localTimes =
        new RowDataLocalTimeZoneConverter(
            columns.stream().map(column -> column.getDataType().getLogicalType()).toList(),
            TimeZone.getTimeZone(zone));
    ResultInfo info =
        ResultInfo.createResultInfo(
            new ResultSetImpl(type, null, schema, data, asText, isQuery, null, kind),
            format,
            localTimes);
    return new FetchResultResponseBodyImpl(type, isQuery, null, kind, info, nextUri);
  }
}

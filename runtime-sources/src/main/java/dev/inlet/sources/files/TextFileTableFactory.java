package dev.inlet.sources.files;

import java.util.Map;
import org.apache.flink.connector.file.src.FileSourceSplit;
import org.apache.flink.connector.file.src.reader.BulkFormat;
import org.apache.flink.connector.file.table.FileSystemTableFactory;
import org.apache.flink.connector.file.table.FileSystemTableSource;
import org.apache.flink.table.connector.ChangelogMode;
import org.apache.flink.table.connector.format.DecodingFormat;
import org.apache.flink.table.connector.source.DynamicTableSource;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.factories.FactoryUtil;
import org.apache.flink.table.types.DataType;
import org.apache.flink.table.types.logical.RowType;

/**
 * Flink's {@code filesystem} connector with Inlet's own CSV and JSON formats. It is not registered
 * as a service, so only {@code read_generic} uses it.
 */
public final class TextFileTableFactory extends FileSystemTableFactory {
  /** Whether this factory takes the place of {@code connector} for a table with these options. */
  public static boolean reads(String connector, Map<String, String> options) {
    String format = options.get(FactoryUtil.FORMAT.key());
    return connector.equals(IDENTIFIER)
        && (CsvRules.FORMAT.equals(format) || JsonFileRules.FORMAT.equals(format));
  }

  @Override
  public DynamicTableSource createDynamicTableSource(Context context) {
    FactoryUtil.TableFactoryHelper helper = FactoryUtil.createTableFactoryHelper(this, context);
    validate(helper);
    String format = helper.getOptions().get(FactoryUtil.FORMAT);
    FormatSettings settings = FormatSettings.of(format, context.getCatalogTable().getOptions());
    RowType columns = (RowType) context.getPhysicalRowDataType().getLogicalType();

    return new FileSystemTableSource(
        context.getObjectIdentifier(),
        context.getPhysicalRowDataType(),
        context.getCatalogTable().getPartitionKeys(),
        helper.getOptions(),
        new Decoding(TextFileFormat.of(settings, columns)),
        null);
  }

  /** Takes no projection, so a file has the same rows in every plan that resumes inside it. */
  private record Decoding(TextFileFormat format)
      implements DecodingFormat<BulkFormat<RowData, FileSourceSplit>> {
    @Override
    public BulkFormat<RowData, FileSourceSplit> createRuntimeDecoder(
        DynamicTableSource.Context context, DataType columns) {
      return format;
    }

    @Override
    public ChangelogMode getChangelogMode() {
      return ChangelogMode.insertOnly();
    }
  }
}

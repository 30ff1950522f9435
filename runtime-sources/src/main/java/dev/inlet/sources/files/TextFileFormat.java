package dev.inlet.sources.files;

import java.io.IOException;
import java.nio.charset.Charset;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.connector.file.src.FileSourceSplit;
import org.apache.flink.connector.file.src.impl.StreamFormatAdapter;
import org.apache.flink.connector.file.src.reader.BulkFormat;
import org.apache.flink.connector.file.src.reader.SimpleStreamFormat;
import org.apache.flink.connector.file.src.reader.StreamFormat;
import org.apache.flink.core.fs.FSDataInputStream;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.runtime.typeutils.InternalTypeInfo;
import org.apache.flink.table.types.logical.RowType;
import org.jspecify.annotations.Nullable;

/**
 * Reads a text file from its top, where its header is. Flink's adapter decompresses it, and resumes
 * by passing over as many rows as were emitted.
 */
record TextFileFormat(String name, String encoding, RowType columns, FileRows.Factory rows)
    implements BulkFormat<RowData, FileSourceSplit> {
  static TextFileFormat of(FormatSettings settings, RowType columns) {
    FileRows.Factory rows =
        settings.format().equals(CsvRules.FORMAT)
            ? CsvRules.of(settings, columns)
            : JsonFileRules.of(settings, columns);
    return new TextFileFormat(settings.format(), settings.encoding(), columns, rows);
  }

  @Override
  public BulkFormat.Reader<RowData> createReader(Configuration settings, FileSourceSplit split)
      throws IOException {
    return adapter(split).createReader(settings, split);
  }

  @Override
  public BulkFormat.Reader<RowData> restoreReader(Configuration settings, FileSourceSplit split)
      throws IOException {
    return adapter(split).restoreReader(settings, split);
  }

  @Override
  public boolean isSplittable() {
    return false;
  }

  @Override
  public TypeInformation<RowData> getProducedType() {
    return InternalTypeInfo.of(columns);
  }

  private StreamFormatAdapter<RowData> adapter(FileSourceSplit split) {
    return new StreamFormatAdapter<>(new OneFile(this, split.path().getPath()));
  }

  /** A stream format is not told which file it reads, and errors must name it. */
  private static final class OneFile extends SimpleStreamFormat<RowData> {
    private static final long serialVersionUID = 1L;

    private final TextFileFormat format;
    private final String path;

    OneFile(TextFileFormat format, String path) {
      this.format = format;
      this.path = path;
    }

    @Override
    public StreamFormat.Reader<RowData> createReader(
        Configuration settings, FSDataInputStream bytes) throws IOException {
      FileText text = new FileText(path, format.name(), bytes, Charset.forName(format.encoding()));
      FileRows rows = format.rows().open(text);
      return new StreamFormat.Reader<>() {
        @Override
        public @Nullable RowData read() throws IOException {
          return rows.next();
        }

        @Override
        public void close() throws IOException {
          text.close();
        }
      };
    }

    @Override
    public TypeInformation<RowData> getProducedType() {
      return format.getProducedType();
    }
  }
}

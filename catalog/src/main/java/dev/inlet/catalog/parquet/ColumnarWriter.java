package dev.inlet.catalog.parquet;

import com.github.luben.zstd.Zstd;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.paimon.data.InternalRow;
import org.apache.paimon.format.FormatWriter;
import org.apache.paimon.format.parquet.ParquetSchemaConverter;
import org.apache.paimon.format.parquet.writer.StreamOutputFile;
import org.apache.paimon.fs.PositionOutputStream;
import org.apache.paimon.shade.org.apache.parquet.bytes.BytesInput;
import org.apache.paimon.shade.org.apache.parquet.column.ColumnDescriptor;
import org.apache.paimon.shade.org.apache.parquet.column.ParquetProperties;
import org.apache.paimon.shade.org.apache.parquet.compression.CompressionCodecFactory.BytesInputCompressor;
import org.apache.paimon.shade.org.apache.parquet.hadoop.ColumnChunkPageWriteStore;
import org.apache.paimon.shade.org.apache.parquet.hadoop.ParquetFileWriter;
import org.apache.paimon.shade.org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.apache.paimon.shade.org.apache.parquet.schema.MessageType;
import org.apache.paimon.types.RowType;
import org.jspecify.annotations.Nullable;

/** Writes one Parquet file, a row group at a time. */
final class ColumnarWriter implements FormatWriter {
  static final ParquetProperties PROPERTIES = ParquetProperties.builder().build();

  /** The writers of a process share this much heap for their row groups. */
  private static final long SHARED_BYTES = Runtime.getRuntime().maxMemory() / 4;

  private static final long SMALLEST_SHARE = 1 << 20;
  private static final AtomicInteger OPEN_WRITERS = new AtomicInteger();

  private final RowType rowType;
  private final MessageType schema;
  private final ParquetFileWriter file;
  private final long blockBytes;
  private final int level;
  private @Nullable RowGroup group;
  private boolean closed;

  ColumnarWriter(PositionOutputStream out, RowType rowType, long blockBytes, int level)
      throws IOException {
    this.rowType = rowType;
    this.blockBytes = blockBytes;
    this.level = level;
    schema = ParquetSchemaConverter.convertToParquetMessageType(rowType);
    file =
        new ParquetFileWriter(
            new StreamOutputFile(out),
            schema,
            ParquetFileWriter.Mode.CREATE,
            blockBytes,
            0,
            null,
            PROPERTIES);
    file.start();
    OPEN_WRITERS.incrementAndGet();
  }

  @Override
  public void addElement(InternalRow row) throws IOException {
    RowGroup open = group == null ? new RowGroup() : group;
    // A row that fails leaves its columns uneven. Paimon then deletes the file.
    group = null;
    open.fields.writeFields(row, 0);
    open.rows++;
    if (open.isFull()) {
      open.flush();
    } else {
      group = open;
    }
  }

  @Override
  public boolean reachTargetSize(boolean suggestedCheck, long targetSize) throws IOException {
    return suggestedCheck && file.getPos() + (group == null ? 0 : group.bytes()) >= targetSize;
  }

  @Override
  public void close() throws IOException {
    if (!closed) {
      closed = true;
      OPEN_WRITERS.decrementAndGet();
      if (group != null) {
        group.flush();
        group = null;
      }
      file.end(Map.of());
    }
  }

  /** Paimon takes the columns' statistics from the footer. */
  @Override
  public Object writerMetadata() {
    return file.getFooter();
  }

  private final class RowGroup {
    private final ColumnChunkPageWriteStore pages =
        new ColumnChunkPageWriteStore(
            new ZstdCompressor(level),
            schema,
            PROPERTIES.getAllocator(),
            PROPERTIES.getColumnIndexTruncateLength());
    private final List<ColumnEncoder> columns = new ArrayList<>();
    private final FieldWriter.Struct fields;
    private long rows;
    private long heapBytes;
    private long checkedBytes;

    RowGroup() {
      for (ColumnDescriptor column : schema.getColumns()) {
        columns.add(
            new ColumnEncoder(column, pages.getPageWriter(column), grown -> heapBytes += grown));
      }
      fields = FieldWriter.of(rowType, schema, columns);
    }

    boolean isFull() {
      if (heapBytes == checkedBytes) {
        return false;
      }
      checkedBytes = heapBytes;
      long share = Math.max(SMALLEST_SHARE, SHARED_BYTES / Math.max(1, OPEN_WRITERS.get()));
      return heapBytes >= Math.min(blockBytes, share);
    }

    long bytes() {
      return columns.stream().mapToLong(ColumnEncoder::bytes).sum();
    }

    void flush() throws IOException {
      try (pages) {
        for (ColumnEncoder column : columns) {
          column.finish();
        }
        file.startBlock(rows);
        pages.flushToFileWriter(file);
        file.endBlock();
      }
    }
  }

  /** Compresses a page in one call, where Parquet's own codec sets up a stream for each. */
  private record ZstdCompressor(int level) implements BytesInputCompressor {
    @Override
    @SuppressWarnings("deprecation") // The other ways to the bytes give no array.
    public BytesInput compress(BytesInput page) throws IOException {
      return BytesInput.from(Zstd.compress(page.toByteArray(), level));
    }

    @Override
    public CompressionCodecName getCodecName() {
      return CompressionCodecName.ZSTD;
    }

    @Override
    public void release() {
      // It holds nothing between pages.
    }
  }
}

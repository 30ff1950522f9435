package dev.inlet.catalog.parquet;

import java.util.Set;
import org.apache.paimon.format.FileFormat;
import org.apache.paimon.format.FileFormatFactory;
import org.apache.paimon.format.FormatWriterFactory;
import org.apache.paimon.format.parquet.ParquetFileFormat;
import org.apache.paimon.format.parquet.ParquetWriterFactory;
import org.apache.paimon.types.RowType;

/**
 * Paimon's format {@code parquet}, written by {@link ColumnarWriter} where that can. Paimon takes
 * the first factory of a name on the class path; if that is its own, writing is only slower.
 * Internal.
 */
public final class ColumnarFormatFactory implements FileFormatFactory {
  private static final String BLOCK_SIZE = "parquet.block.size";
  private static final long DEFAULT_BLOCK_BYTES = 128 << 20;

  /** The writer checks its size at every row, so it meets any bounds on those checks. */
  private static final Set<String> HONOURED =
      Set.of(BLOCK_SIZE, "parquet.page.size.row.check.min", "parquet.page.size.row.check.max");

  @Override
  public String identifier() {
    return "parquet";
  }

  @Override
  public FileFormat create(FormatContext context) {
    return new ParquetFileFormat(context) {
      @Override
      public FormatWriterFactory createWriterFactory(RowType columns) {
        FormatWriterFactory plain = super.createWriterFactory(columns);
        if (!(plain instanceof ParquetWriterFactory)
            || !FieldWriter.supports(columns)
            || context.options().keySet().stream()
                .anyMatch(key -> key.matches("(?i)parquet\\..*") && !HONOURED.contains(key))) {
          return plain;
        }
        long blockBytes =
            context.blockSize() != null
                ? context.blockSize().getBytes()
                : context.options().getLong(BLOCK_SIZE, DEFAULT_BLOCK_BYTES);
        return (out, compression) ->
            "zstd".equalsIgnoreCase(compression)
                ? new ColumnarWriter(out, columns, blockBytes, context.zstdLevel())
                : plain.create(out, compression);
      }
    };
  }
}

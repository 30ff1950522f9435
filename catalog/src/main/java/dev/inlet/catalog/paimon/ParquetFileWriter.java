package dev.inlet.catalog.paimon;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Iterator;
import java.util.Map;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.types.logical.RowType;
import org.apache.paimon.flink.FlinkRowWrapper;
import org.apache.paimon.flink.LogicalTypeConversion;
import org.apache.paimon.format.FileFormat;
import org.apache.paimon.format.FormatWriter;
import org.apache.paimon.fs.PositionOutputStream;
import org.apache.paimon.fs.local.LocalFileIO;
import org.apache.paimon.options.Options;

/** Writes one Parquet file outside any table, with Paimon's writer. */
public final class ParquetFileWriter {
  private ParquetFileWriter() {}

  public static void write(Path file, RowType columns, Iterator<RowData> rows) throws IOException {
    try (PositionOutputStream out =
            LocalFileIO.create()
                .newOutputStream(new org.apache.paimon.fs.Path(file.toString()), true);
        FormatWriter writer =
            FileFormat.fromIdentifier(
                    "parquet", Options.fromMap(TableDefaults.forWriting(Map.of())))
                .createWriterFactory(LogicalTypeConversion.toDataType(columns))
                .create(out, "zstd")) {
      while (rows.hasNext()) {
        writer.addElement(new FlinkRowWrapper(rows.next()));
      }
    }
  }
}

package dev.inlet.sources.files.text;

import dev.inlet.sources.files.common.PartitionFolders;
import dev.inlet.sources.payload.infer.ObservedType;
import dev.inlet.sources.payload.value.KeyMatchListener;
import java.io.IOException;
import java.io.Serializable;
import org.apache.flink.table.data.GenericRowData;
import org.apache.flink.table.data.RowData;
import org.jspecify.annotations.Nullable;

/** Reads the rows of one file. */
public interface FileRowReader {
  /** A format with its options and columns. */
  interface Factory extends Serializable {
    FileRowReader open(TextFileReader text, PartitionFolders folders, KeyMatchListener matches)
        throws IOException;

    /** Notes the fields of a file's first records. */
    void sample(TextFileReader text, long limit, ObservedType seen) throws IOException;
  }

  /** Stands for a record that was not read, since the job is about to end for its new fields. */
  RowData PENDING = new GenericRowData(0);

  /**
   * Returns the next row, or null at the end of the file. Rescued data is in its last column.
   *
   * @throws dev.inlet.sources.files.common.BadRecordException if only this record can't be read
   */
  @Nullable RowData next() throws IOException;

  /** Returns the text of the last row read, or null if the format is not text. */
  default @Nullable String lastRecord() {
    return null;
  }

  /** Returns what must stand before a record's text for it to be read alone, such as a header. */
  default String preamble() {
    return "";
  }

  /** Whether the last row read has only blank cells, some of them quoted. */
  default boolean wasBlank() {
    return false;
  }
}

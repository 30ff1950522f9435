package dev.inlet.session.internal.text;

import java.io.IOException;
import java.util.List;
import org.apache.flink.types.Row;

/** Prints one result in one format. */
public interface RowPrinter {
  /** Prints the header. The first rows may be used to size the columns. */
  default void begin(List<Row> firstRows) throws IOException {}

  void print(Row row) throws IOException;

  default void end() throws IOException {}
}

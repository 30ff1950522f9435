package dev.inlet.it.fault;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.paimon.fs.local.LocalFileIO;
import org.apache.paimon.table.FileStoreTableFactory;
import org.apache.paimon.table.Table;
import org.apache.paimon.table.source.ReadBuilder;
import org.apache.paimon.utils.InternalRowUtils;

/** Reads a table's latest snapshot with Paimon alone, so that no check depends on Inlet. */
final class StoredRows {
  private StoredRows() {}

  /** Returns each row's values by their columns' names, as text. */
  static List<Map<String, String>> of(Path database, String name) throws IOException {
    Table table =
        FileStoreTableFactory.create(
            LocalFileIO.create(), new org.apache.paimon.fs.Path(database.resolve(name).toString()));
    ReadBuilder read = table.newReadBuilder();
    List<Map<String, String>> rows = new ArrayList<>();
    read.newRead()
        .createReader(read.newScan().plan())
        .forEachRemaining(
            row -> {
              Map<String, String> values = new HashMap<>();
              for (int i = 0; i < row.getFieldCount(); i++) {
                Object value = InternalRowUtils.get(row, i, table.rowType().getTypeAt(i));
                if (value != null) {
                  values.put(
                      table.rowType().getFieldNames().get(i),
                      value instanceof byte[] bytes ? new String(bytes, UTF_8) : value.toString());
                }
              }
              rows.add(values);
            });
    return rows;
  }
}

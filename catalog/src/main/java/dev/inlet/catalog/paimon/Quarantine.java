package dev.inlet.catalog.paimon;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.inlet.catalog.storage.Location;
import dev.inlet.errors.ErrorCode;
import dev.inlet.errors.InletException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import org.apache.flink.table.api.DataTypes;
import org.apache.flink.table.types.logical.RowType;
import org.apache.paimon.data.InternalRow;
import org.apache.paimon.reader.RecordReaderIterator;
import org.apache.paimon.table.FileStoreTable;
import org.apache.paimon.table.source.DataSplit;
import org.apache.paimon.table.source.ReadBuilder;
import org.apache.paimon.table.source.Split;

/** The layout of the table that keeps a streaming table's bad messages and rows. */
public final class Quarantine {
  /** The Paimon option that holds the id of the owning streaming table. */
  public static final String OWNER_OPTION = "inlet.quarantine-of";

  public static final RowType COLUMNS =
      (RowType)
          DataTypes.ROW(
                  DataTypes.FIELD(
                      "payload", DataTypes.BYTES(), "A message's raw bytes, or a row as JSON"),
                  DataTypes.FIELD(
                      "origin",
                      DataTypes.STRING(),
                      "The partition or queue; for a row, the constraint"),
                  DataTypes.FIELD(
                      "message_position", DataTypes.STRING(), "The message's position or id"),
                  DataTypes.FIELD("quarantined_at", DataTypes.TIMESTAMP_LTZ(3)),
                  DataTypes.FIELD("reason", DataTypes.STRING()),
                  DataTypes.FIELD("flow", DataTypes.STRING()),
                  DataTypes.FIELD("message_key", DataTypes.STRING()),
                  DataTypes.FIELD(
                      "properties", DataTypes.MAP(DataTypes.STRING(), DataTypes.STRING())),
                  DataTypes.FIELD("published_at", DataTypes.TIMESTAMP_LTZ(3)),
                  DataTypes.FIELD(
                      "details",
                      DataTypes.MAP(DataTypes.STRING(), DataTypes.STRING()),
                      "What else a replay needs"))
              .getLogicalType();

  public static final TableLayout LAYOUT =
      new TableLayout(COLUMNS, List.of(), List.of(), "", Map.of());

  private static final int SAMPLE_BYTES = 500;

  private Quarantine() {}

  public static InletException nameTaken(TableName owner) {
    return new InletException(
        ErrorCode.TABLE_EXISTS,
        "The name "
            + owner.quarantine()
            + ", which "
            + owner
            + " needs for its quarantine, is taken.",
        "Rename one of the two.");
  }

  /** A row for people to look at, with the start of its payload. */
  public record Sample(
      long quarantinedAt, String origin, String position, String reason, String payload) {}

  public static List<Sample> sample(FileStoreTable table, int limit) {
    // Each file is a split of its own.
    ReadBuilder read =
        table
            .copy(Map.of("source.split.target-size", "1b", "read.batch-size", "16"))
            .newReadBuilder();
    List<Split> splits = new ArrayList<>(read.newScan().plan().splits());
    splits.sort(
        Comparator.comparing(
            split -> ((DataSplit) split).dataFiles().get(0).creationTime(),
            Comparator.reverseOrder()));
    List<Sample> rows = new ArrayList<>();
    try (RecordReaderIterator<InternalRow> all =
        new RecordReaderIterator<>(read.newRead().createReader(splits))) {
      while (rows.size() < limit && all.hasNext()) {
        InternalRow row = all.next();
        IntFunction<String> text = i -> row.isNullAt(i) ? "" : row.getString(i).toString();
        byte[] payload = row.isNullAt(0) ? new byte[0] : row.getBinary(0);
        rows.add(
            new Sample(
                row.isNullAt(3) ? 0 : row.getTimestamp(3, 3).getMillisecond(),
                text.apply(1),
                text.apply(2),
                text.apply(4),
                new String(payload, 0, Math.min(payload.length, SAMPLE_BYTES), UTF_8)));
      }
      return rows;
    } catch (Exception e) {
      throw Location.of(table.location().toString()).failure("read", e);
    }
  }
}

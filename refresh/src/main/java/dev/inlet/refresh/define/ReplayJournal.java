package dev.inlet.refresh.define;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.inlet.catalog.storage.JsonDocuments;
import dev.inlet.catalog.storage.Location;
import dev.inlet.catalog.table.StreamingTable;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.UUID;
import java.util.stream.Stream;
import org.apache.flink.table.data.MapData;
import org.apache.flink.table.data.RowData;
import org.jspecify.annotations.Nullable;

/**
 * A replay that has begun. Its rows leave the quarantine only after it has landed; if it has not,
 * they simply stay.
 *
 * @param flow for rows that broke an expectation, the name under which their batch job commits;
 *     null for messages
 * @param checkpoint the table's newest before the replay. Any later one holds all its messages.
 * @param rows the digests of its rows in the quarantine
 */
record ReplayJournal(@Nullable String flow, long checkpoint, Set<UUID> rows) {
  static Optional<ReplayJournal> read(StreamingTable table) {
    return JsonDocuments.read(file(table), ReplayJournal.class);
  }

  void write(StreamingTable table) {
    JsonDocuments.write(file(table), this);
  }

  /** The journal goes first, so that none is left without its files. */
  static void delete(StreamingTable table) {
    if (table.replayFolder().exists()) {
      JsonDocuments.deleteTree(file(table));
      JsonDocuments.deleteTree(table.replayFolder());
    }
  }

  private static Location file(StreamingTable table) {
    return table.replayFolder().resolve("journal.json");
  }

  /** A row that is quarantined again has a later time, and so another digest. */
  static UUID digest(RowData row) {
    return UUID.nameUUIDFromBytes(
        Stream.of(
                row.isNullAt(0) ? null : UUID.nameUUIDFromBytes(row.getBinary(0)),
                text(row, 1),
                text(row, 2),
                row.isNullAt(3) ? null : row.getTimestamp(3, 3).getMillisecond(),
                text(row, 4),
                text(row, 5),
                texts(row, 9))
            .map(String::valueOf)
            .collect(joining("\0"))
            .getBytes(UTF_8));
  }

  static @Nullable String text(RowData row, int field) {
    return row.isNullAt(field) ? null : row.getString(field).toString();
  }

  static Map<String, String> texts(RowData row, int field) {
    Map<String, String> texts = new TreeMap<>();
    if (!row.isNullAt(field)) {
      MapData map = row.getMap(field);
      for (int i = 0; i < map.size(); i++) {
        texts.put(
            map.keyArray().getString(i).toString(),
            map.valueArray().isNullAt(i) ? "" : map.valueArray().getString(i).toString());
      }
    }
    return texts;
  }
}

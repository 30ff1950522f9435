package dev.inlet.refresh.define;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.cfg.JsonNodeFeature;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.inlet.catalog.storage.Location;
import dev.inlet.catalog.table.StoredSource;
import dev.inlet.catalog.table.StreamingTable;
import dev.inlet.errors.ErrorCode;
import dev.inlet.errors.InletException;
import dev.inlet.refresh.plan.SourceStateFiles;
import dev.inlet.sources.reader.QuarantinedMessage;
import dev.inlet.sources.reader.ReplayFiles;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import org.apache.flink.table.data.RowData;

/**
 * Writes the rows that REPLAY has chosen into the replay's folder: each message for its source, and
 * the rows that broke an expectation as JSON lines.
 */
final class ReplaySelection implements Consumer<RowData> {
  private static final ObjectMapper JSON =
      JsonMapper.builder()
          .enable(
              DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS,
              DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
          .disable(JsonNodeFeature.STRIP_TRAILING_BIGDECIMAL_ZEROES)
          .build();
  private static final int MAX_ROWS = 1_000_000;
  private static final int BYTES_PER_FILE = 4 << 20;
  private static final int BYTES_BESIDE_PAYLOAD = 500;

  final Set<UUID> messages = new HashSet<>();
  final Set<UUID> rows = new HashSet<>();

  /** How many must stay, by the cause. */
  final Map<String, Long> left = new TreeMap<>();

  private final StreamingTable table;
  private final Map<String, StoredSource> sources;
  private final boolean takesRows;
  private final Map<String, String> columns;
  private final Map<String, List<ReplayFiles.Item>> bySource = new HashMap<>();
  private final ByteArrayOutputStream lines = new ByteArrayOutputStream();
  private long buffered;
  private int files;

  ReplaySelection(StreamingTable table, TableDraft draft) {
    this.table = table;
    takesRows = draft.takesRowsLater();
    columns =
        table
            .altered()
            .byAnyName(
                table.layout().columns(), table.layoutFor(draft.layout().columns()).columns());
    sources = table.definition().sources();
  }

  static Location rowsFolder(StreamingTable table) {
    return table.replayFolder().resolve("rows");
  }

  @Override
  public void accept(RowData row) {
    if (messages.size() + rows.size() == MAX_ROWS) {
      throw new InletException(
          ErrorCode.LIMIT_EXCEEDED,
          "One REPLAY takes up to 1,000,000 rows of a quarantine.",
          "Replay them in parts, with WHERE on quarantined_at.");
    }
    if (row.isNullAt(0) || row.isNullAt(3)) {
      leave("they have no payload or no time");
      return;
    }
    // Version 1 stored no time but that of the quarantine.
    QuarantinedMessage message =
        new QuarantinedMessage(
            row.getBinary(0),
            String.valueOf(ReplayJournal.text(row, 1)),
            ReplayJournal.text(row, 2),
            row.getTimestamp(row.isNullAt(8) ? 3 : 8, 3).getMillisecond(),
            new QuarantinedMessage.Attributes(
                ReplayJournal.text(row, 6),
                ReplayJournal.texts(row, 7),
                ReplayJournal.texts(row, 9)));
    if (message.position() != null) {
      sourceOf(message)
          .ifPresentOrElse(
              source -> {
                bySource
                    .computeIfAbsent(source, key -> new ArrayList<>())
                    .add(new ReplayFiles.Item(message, String.valueOf(ReplayJournal.text(row, 4))));
                messages.add(ReplayJournal.digest(row));
              },
              () -> leave("no one source of the table reads where they came from"));
    } else if (message.detail(QuarantinedMessage.LATE) != null) {
      leave("they are late, and their windows are closed");
    } else if (!takesRows) {
      leave(
          "they broke an expectation, and only a table without a key or an identity column can take"
              + " such rows later");
    } else {
      lineOf(message.payload())
          .ifPresentOrElse(
              line -> {
                lines.writeBytes((line + "\n").getBytes(UTF_8));
                rows.add(ReplayJournal.digest(row));
              },
              () -> leave("their payload is not one JSON object of the table's columns"));
    }
    buffered += message.payload().length + BYTES_BESIDE_PAYLOAD;
    if (buffered > BYTES_PER_FILE) {
      flush();
    }
  }

  /** Returns a row with the names that its columns have now, unless that would lose a value. */
  private Optional<String> lineOf(byte[] payload) {
    try {
      if (!(JSON.readTree(payload) instanceof ObjectNode row)) {
        return Optional.empty();
      }
      ObjectNode renamed = JSON.createObjectNode();
      for (Map.Entry<String, JsonNode> field : row.properties()) {
        String column = columns.get(field.getKey());
        if (!field.getValue().isNull()
            && (column == null || renamed.replace(column, field.getValue()) != null)) {
          return Optional.empty();
        }
      }
      return Optional.of(JSON.writeValueAsString(renamed));
    } catch (IOException e) {
      return Optional.empty();
    }
  }

  private void leave(String cause) {
    left.merge(cause, 1L, Long::sum);
  }

  /**
   * Version 1 did not store the source, so with several the name of the topic or queue must tell.
   */
  private Optional<String> sourceOf(QuarantinedMessage message) {
    String stored = message.detail(QuarantinedMessage.SOURCE);
    Pattern name =
        Pattern.compile(
            "(?<![\\w.-])"
                + Pattern.quote(message.origin().replaceAll("^.*/|-partition-\\d+$", ""))
                + "(?![\\w.-])");
    List<String> found =
        sources.keySet().stream()
            .filter(
                uid ->
                    stored != null
                        ? uid.equals(stored)
                        : sources.size() == 1
                            || name.matcher(requireNonNull(sources.get(uid)).identity()).find())
            .toList();
    return found.size() == 1 ? Optional.of(found.get(0)) : Optional.empty();
  }

  void flush() {
    bySource.forEach(
        (source, items) -> SourceStateFiles.ofReplay(table, source).write(files, items));
    if (lines.size() > 0) {
      Location file = rowsFolder(table).resolve(files + ".json");
      try {
        file.write(lines.toByteArray());
      } catch (IOException e) {
        throw file.failure("write", e);
      }
    }
    bySource.clear();
    lines.reset();
    buffered = 0;
    files++;
  }
}

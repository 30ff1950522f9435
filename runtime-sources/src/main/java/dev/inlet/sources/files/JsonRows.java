package dev.inlet.sources.files;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import dev.inlet.sources.payload.BadValueException;
import dev.inlet.sources.payload.PayloadDecoder;
import dev.inlet.sources.payload.TextValues;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.apache.flink.table.data.RowData;
import org.jspecify.annotations.Nullable;

/** Reads a JSON file's objects as rows, with the decoder of messages. */
final class JsonRows implements FileRows {
  private static final JsonFactory PARSERS = new JsonFactory();

  private final FileText text;
  private final List<String> columns;
  private final JsonRecords records;
  private final PayloadDecoder decoder;
  private final List<RowData> decoded = new ArrayList<>(1);
  private boolean keysUnchecked;

  JsonRows(JsonFileRules rules, FileText text) {
    this.text = text;
    columns = rules.columns().getFieldNames();
    records = new JsonRecords(text, rules.ignoreErrors());
    decoder = TextValues.jsonDecoder(rules.columns(), rules.decoderOptions());
    keysUnchecked = rules.checksKeys();
  }

  @Override
  public @Nullable RowData next() throws IOException {
    while (decoded.isEmpty()) {
      String record = records.next();
      if (record == null) {
        return null;
      }
      byte[] bytes = record.getBytes(UTF_8);
      try {
        decoder.decode(bytes, 0, bytes.length, decoded);
      } catch (BadValueException e) {
        throw text.refusal(
            records.line(),
            "in the record that begins there, " + e.getMessage(),
            "Correct the file, or read the value as STRING and convert it in the query."
                + " 'json.ignore-parse-errors' gives NULL for such values, and drops malformed"
                + " records.");
      }
      if (keysUnchecked) {
        keysUnchecked = false;
        checkKeys(keysOf(record));
      }
    }
    return decoded.remove(0);
  }

  /** A wrapper around the records, or keys in another letter case, would read as NULLs. */
  private void checkKeys(List<String> keys) {
    String otherwise = " To read NULL instead, set 'json.fail-on-missing-field' to 'false'.";
    for (String column : columns) {
      for (String key : keys) {
        if (!keys.contains(column)
            && !columns.contains(key)
            && CsvLayout.fold(key).equals(CsvLayout.fold(column))) {
          throw text.refusal(
              records.line(),
              "it has the key '" + key + "', which is not the column " + column + ".",
              "Spell the column as the key is spelled." + otherwise);
        }
      }
    }
    if (!keys.isEmpty() && Collections.disjoint(keys, columns)) {
      throw text.refusal(
          records.line(),
          "none of its keys, such as '" + keys.get(0) + "', is a column.",
          "Name the columns as the keys are named. If a key holds the records, declare it as"
              + " ARRAY<ROW<...>> and UNNEST it."
              + otherwise);
    }
  }

  private static List<String> keysOf(String object) throws IOException {
    List<String> keys = new ArrayList<>();
    try (JsonParser parser = PARSERS.createParser(object)) {
      parser.nextToken();
      while (parser.nextToken() == JsonToken.FIELD_NAME) {
        keys.add(parser.currentName());
        parser.nextToken();
        parser.skipChildren();
      }
    }
    return keys;
  }
}

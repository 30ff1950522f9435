package dev.inlet.sources.files.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import dev.inlet.sources.files.common.BadRecordException;
import dev.inlet.sources.files.common.ColumnNames;
import dev.inlet.sources.files.common.PartitionFolders;
import dev.inlet.sources.payload.infer.FieldRules;
import dev.inlet.sources.payload.json.TextValues;
import dev.inlet.sources.payload.value.BadValueException;
import dev.inlet.sources.payload.value.FieldNames;
import dev.inlet.sources.payload.value.KeyMatchListener;
import dev.inlet.sources.payload.value.PayloadDecoder;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import org.apache.flink.table.data.GenericRowData;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.types.logical.LogicalTypeFamily;
import org.apache.flink.table.types.logical.RowType;
import org.jspecify.annotations.Nullable;

/** Reads a JSON file's objects as rows, using the payload decoder. */
final class JsonFileRowReader implements FileRowReader {
  private static final JsonFactory PARSERS =
      JsonFactory.builder().enable(JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS).build();

  private final TextFileReader text;
  private final List<String> columns;
  private final JsonRecordSplitter records;
  private final PayloadDecoder decoder;
  private final List<RowData> decoded = new ArrayList<>(1);
  private final PartitionFolders folders;
  private final List<RowType.RowField> fields;
  private final int[] partitionColumns;
  private final Map<Integer, @Nullable Object> folderValues = new HashMap<>();
  private final boolean evolves;
  private final boolean lineDelimited;
  private boolean keysUnchecked;
  private @Nullable String lastRecord;

  JsonFileRowReader(
      JsonFileOptions rules,
      TextFileReader text,
      PartitionFolders folders,
      KeyMatchListener matches) {
    this.text = text;
    columns = rules.columns().getFieldNames();
    records = new JsonRecordSplitter(text, rules.ignoreErrors(), rules.lineDelimited());
    evolves = FieldRules.of(rules.decoderOptions()).evolves();
    this.folders = folders;
    lineDelimited = rules.lineDelimited();
    fields = rules.columns().getFields();
    partitionColumns =
        IntStream.range(0, fields.size())
            .filter(
                i ->
                    folders.has(columns.get(i))
                        && !fields.get(i).getType().is(LogicalTypeFamily.CONSTRUCTED))
            .toArray();
    List<RowType.RowField> decodedFields = new ArrayList<>(fields);
    for (int i : partitionColumns) {
      decodedFields.set(
          i, new RowType.RowField(columns.get(i), fields.get(i).getType().copy(true)));
    }
    decoder = TextValues.jsonDecoder(new RowType(decodedFields), rules.decoderOptions(), matches);
    keysUnchecked = rules.checksKeys();
  }

  @Override
  public @Nullable RowData next() throws IOException {
    while (decoded.isEmpty()) {
      String record = records.next();
      if (record == null) {
        return null;
      }
      lastRecord = record;
      byte[] bytes = record.getBytes(UTF_8);
      try {
        decoder.decode(bytes, 0, bytes.length, decoded);
      } catch (BadValueException e) {
        throw new BadRecordException(
            "Line " + records.line(),
            record,
            "in the record that begins there, "
                + e.getMessage()
                + (lineDelimited && !record.strip().endsWith("}")
                    ? " If it goes on in a line that begins with {, set multiLine => true."
                    : ""),
            "Correct the file, or read the value as STRING and convert it in the query."
                + " 'json.ignore-parse-errors' gives NULL for such values, and drops malformed"
                + " records.",
            null);
      }
      if (evolves && decoded.isEmpty()) {
        return PENDING;
      }
      if (keysUnchecked) {
        keysUnchecked = false;
        checkKeys(keysOf(record));
      }
    }
    return withPartitionValues((GenericRowData) decoded.remove(0));
  }

  private RowData withPartitionValues(GenericRowData row) {
    for (int i : partitionColumns) {
      if (row.isNullAt(i)) {
        row.setField(
            i, folderValues.computeIfAbsent(i, column -> folders.valueOf(fields.get(column))));
      }
    }
    return row;
  }

  /** Rejects wrapped records and differently punctuated keys, which would silently read as NULL. */
  private void checkKeys(List<String> keys) {
    String otherwise = " To read NULL instead, set 'json.fail-on-missing-field' to 'false'.";
    Set<String> matched = new HashSet<>();
    keys.forEach(
        key -> Optional.ofNullable(FieldNames.columnFor(key, columns)).ifPresent(matched::add));
    for (String column : columns) {
      for (String key : keys) {
        if (!matched.contains(column)
            && !columns.contains(key)
            && ColumnNames.normalize(key).equals(ColumnNames.normalize(column))) {
          throw text.badFile(
              records.line(),
              "it has the key '" + key + "', which is not the column " + column + ".",
              "Spell the column as the key is spelled." + otherwise);
        }
      }
    }
    if (!keys.isEmpty() && matched.isEmpty() && partitionColumns.length < columns.size()) {
      throw text.badFile(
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

  @Override
  public @Nullable String lastRecord() {
    return lastRecord;
  }
}

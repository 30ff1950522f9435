package dev.inlet.catalog.parquet;

import java.io.IOException;
import java.util.Optional;
import java.util.function.LongConsumer;
import org.apache.paimon.shade.org.apache.parquet.bytes.BytesInput;
import org.apache.paimon.shade.org.apache.parquet.column.ColumnDescriptor;
import org.apache.paimon.shade.org.apache.parquet.column.Encoding;
import org.apache.paimon.shade.org.apache.parquet.column.page.DictionaryPage;
import org.apache.paimon.shade.org.apache.parquet.column.page.PageWriter;
import org.apache.paimon.shade.org.apache.parquet.column.statistics.Statistics;
import org.apache.paimon.shade.org.apache.parquet.column.values.ValuesWriter;
import org.apache.paimon.shade.org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName;

/**
 * One column of a row group. A row only appends to it; the dictionary and the statistics are worked
 * out in one pass over each full page.
 */
final class ColumnEncoder {
  private static final int PAGE_BYTES = 1 << 20;
  private static final int PAGE_ROWS = 20_000;

  private final ColumnDescriptor column;
  private final PageWriter pages;
  private final LongConsumer onGrowth;
  private final ValuesWriter repetitions;
  private final ValuesWriter definitions;
  private final PlainValues values;
  private final Dictionary dictionary;
  private boolean triesDictionary;
  private int levels;
  private int rows;

  /** {@code onGrowth} is told how many more bytes of the heap the column takes. */
  ColumnEncoder(ColumnDescriptor column, PageWriter pages, LongConsumer onGrowth) {
    this.column = column;
    this.pages = pages;
    this.onGrowth = onGrowth;
    repetitions = ColumnarWriter.PROPERTIES.newRepetitionLevelWriter(column);
    definitions = ColumnarWriter.PROPERTIES.newDefinitionLevelWriter(column);
    PrimitiveTypeName type = column.getPrimitiveType().getPrimitiveTypeName();
    values = new PlainValues(type, onGrowth);
    dictionary = new Dictionary(type, onGrowth);
    triesDictionary = type != PrimitiveTypeName.BOOLEAN;
  }

  /** Adds a NULL, or begins the value that is added next. */
  void addLevels(int repetition, int definition) throws IOException {
    if (repetition == 0) {
      // A page must begin with a row.
      if (rows == PAGE_ROWS || values.size() >= PAGE_BYTES || levels >= PAGE_BYTES) {
        writePage();
      }
      rows++;
    }
    repetitions.writeInteger(repetition);
    definitions.writeInteger(definition);
    levels++;
  }

  void addBits(long bits) {
    values.addBits(bits);
  }

  void addBytes(byte[] value) {
    values.addBytes(value);
  }

  /** Returns about how much it would add to the file. */
  long bytes() {
    return pages.getMemSize() + values.size();
  }

  void finish() throws IOException {
    writePage();
    Optional<DictionaryPage> entries = dictionary.page();
    if (entries.isPresent()) {
      pages.writeDictionaryPage(entries.get());
    }
  }

  private void writePage() throws IOException {
    Statistics<?> statistics = Statistics.createStats(column.getPrimitiveType());
    values.addTo(statistics);
    statistics.incrementNumNulls(levels - values.count());
    Optional<BytesInput> ids = triesDictionary ? dictionary.encode(values) : Optional.empty();
    // Readers expect no page of ids after a plain one.
    triesDictionary = ids.isPresent();
    long before = pages.getMemSize();
    pages.writePage(
        BytesInput.concat(
            repetitions.getBytes(), definitions.getBytes(), ids.orElseGet(values::encoded)),
        levels,
        rows,
        statistics,
        repetitions.getEncoding(),
        definitions.getEncoding(),
        ids.isPresent() ? Encoding.RLE_DICTIONARY : Encoding.PLAIN);
    onGrowth.accept(pages.getMemSize() - before);
    repetitions.reset();
    definitions.reset();
    values.truncate(0, 0);
    levels = 0;
    rows = 0;
  }
}

package dev.inlet.catalog.parquet;

import java.io.IOException;
import java.util.Arrays;
import java.util.Optional;
import java.util.function.LongConsumer;
import org.apache.paimon.shade.org.apache.parquet.bytes.BytesInput;
import org.apache.paimon.shade.org.apache.parquet.bytes.BytesUtils;
import org.apache.paimon.shade.org.apache.parquet.column.Encoding;
import org.apache.paimon.shade.org.apache.parquet.column.page.DictionaryPage;
import org.apache.paimon.shade.org.apache.parquet.column.values.rle.RunLengthBitPackingHybridEncoder;
import org.apache.paimon.shade.org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName;

/** The distinct values of a column in one row group. */
final class Dictionary {
  private static final int MAX_BYTES = 1 << 20;

  /** A longer search means that the values were made to collide. */
  private static final int MAX_PROBES = 256;

  private final PlainValues entries;
  private final LongConsumer onGrowth;
  private int[] starts = new int[8];

  /** A hash table of the entries' ids plus one, at most half full. */
  private int[] slots = new int[16];

  Dictionary(PrimitiveTypeName type, LongConsumer onGrowth) {
    this.onGrowth = onGrowth;
    entries = new PlainValues(type, onGrowth);
  }

  /**
   * Returns a page as ids, or nothing if the dictionary does not pay or has grown too large. It
   * then takes no further page.
   */
  Optional<BytesInput> encode(PlainValues page) throws IOException {
    int countBefore = entries.count();
    int sizeBefore = entries.size();
    int[] ids = new int[page.count()];
    if (findIds(page, ids)) {
      int bits = BytesUtils.getWidthFromMaxInt(Math.max(0, entries.count() - 1));
      if (countBefore > 0 || entries.size() + (long) ids.length * bits / Byte.SIZE < page.size()) {
        return Optional.of(pack(ids, bits));
      }
    }
    entries.truncate(countBefore, sizeBefore);
    return Optional.empty();
  }

  private boolean findIds(PlainValues page, int[] ids) {
    for (int i = 0, start = 0; i < ids.length; i++) {
      int end = page.end(start);
      ids[i] = idOf(page, start, end);
      if (ids[i] < 0) {
        return false;
      }
      start = end;
    }
    return true;
  }

  private int idOf(PlainValues page, int start, int end) {
    int hash = page.hash(start, end);
    for (int probe = 0; probe < MAX_PROBES; probe++) {
      int slot = (hash + probe) & (slots.length - 1);
      int id = slots[slot] - 1;
      if (id < 0) {
        return end - start > MAX_BYTES - entries.size() ? -1 : add(slot, page, start, end);
      } else if (entries.hasAt(starts[id], page, start, end)) {
        return id;
      }
    }
    return -1;
  }

  private int add(int slot, PlainValues page, int start, int end) {
    int id = entries.count();
    starts[id] = entries.size();
    entries.addCopy(page, start, end);
    slots[slot] = id + 1;
    if (id + 1 == starts.length) {
      grow();
    }
    return id;
  }

  private void grow() {
    onGrowth.accept((long) (starts.length + slots.length) * Integer.BYTES);
    starts = Arrays.copyOf(starts, starts.length * 2);
    slots = new int[slots.length * 2];
    for (int id = 0; id < entries.count(); id++) {
      int slot = entries.hash(starts[id], entries.end(starts[id]));
      while (slots[slot & (slots.length - 1)] != 0) {
        slot++;
      }
      slots[slot & (slots.length - 1)] = id + 1;
    }
  }

  private static BytesInput pack(int[] ids, int bits) throws IOException {
    RunLengthBitPackingHybridEncoder packed =
        new RunLengthBitPackingHybridEncoder(
            bits, 64, MAX_BYTES, ColumnarWriter.PROPERTIES.getAllocator());
    for (int id : ids) {
      packed.writeInt(id);
    }
    return BytesInput.concat(BytesInput.from(new byte[] {(byte) bits}), packed.toBytes());
  }

  Optional<DictionaryPage> page() {
    return entries.count() == 0
        ? Optional.empty()
        : Optional.of(new DictionaryPage(entries.encoded(), entries.count(), Encoding.PLAIN));
  }
}

package dev.inlet.sources.payload;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Finds the column of an object's next key. A producer writes its keys in one order, so the bytes
 * that stood in that place in the last object are tried first.
 */
final class JsonKeys {
  private static final int REMEMBERED_PLACES = 256;
  private static final int MAX_REMEMBERED_BYTES = 256;

  private final Map<ByteBuffer, Integer> columnByKey = new HashMap<>();
  private final byte[][] lastSpelling = new byte[REMEMBERED_PLACES][];
  private final int[] lastColumn = new int[REMEMBERED_PLACES];

  JsonKeys(List<String> keys) {
    for (int i = 0; i < keys.size(); i++) {
      columnByKey.put(ByteBuffer.wrap(keys.get(i).getBytes(UTF_8)), i);
    }
  }

  /** Takes the key in this place of an object, with its colon, and returns its column or -1. */
  int take(JsonInput in, int place) throws BadValueException {
    byte[] expected = place < REMEMBERED_PLACES ? lastSpelling[place] : null;
    return expected != null && in.takeExactly(expected) ? lastColumn[place] : lookUp(in, place);
  }

  private int lookUp(JsonInput in, int place) throws BadValueException {
    int start = in.position();
    in.scanKey();
    int column = columnByKey.getOrDefault(in.tokenView(), -1);
    if (place < REMEMBERED_PLACES && in.position() - start <= MAX_REMEMBERED_BYTES) {
      lastSpelling[place] = in.bytesSince(start);
      lastColumn[place] = column;
    }
    return column;
  }
}

package dev.inlet.sources.payload.json;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.inlet.sources.payload.value.BadValueException;
import dev.inlet.sources.payload.value.KeyMatchListener;
import dev.inlet.sources.payload.value.PayloadDecoder;
import dev.inlet.sources.payload.value.ValueConversions;
import java.util.Map;
import java.util.Set;
import org.apache.flink.table.data.StringData;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.LogicalTypeFamily;
import org.apache.flink.table.types.logical.RowType;
import org.jspecify.annotations.Nullable;

/** Exposes the strict conversions of JSON payloads to the text file readers. */
public final class TextValues {
  public static final Set<String> JSON_OPTIONS = JsonDecoderOptions.OPTIONS;
  public static final String EPOCH_UNIT = JsonDecoderOptions.EPOCH_UNIT;
  public static final String ZONE = JsonDecoderOptions.ZONE;
  public static final String ZERO_DATE = JsonDecoderOptions.ZERO_DATE;

  private static final int SHORT_NUMBER_LENGTH = 15;

  /** Parses a value from text. Not thread-safe. */
  public interface Parser {
    @Nullable Object parse(String text) throws BadValueException;
  }

  private TextValues() {}

  /** {@code options} are those of the {@code json} format, without their prefix. */
  public static PayloadDecoder jsonDecoder(RowType columns, Map<String, String> options) {
    return jsonDecoder(columns, options, KeyMatchListener.IGNORED);
  }

  public static PayloadDecoder jsonDecoder(
      RowType columns, Map<String, String> options, KeyMatchListener matches) {
    return new JsonDecoder(columns, columns, JsonDecoderOptions.of(options), matches);
  }

  /**
   * Returns a parser for a scalar type. It accepts the same text as the {@code json} format, with
   * these options, accepts in a JSON string.
   */
  public static Parser parser(LogicalType type, Map<String, String> options) {
    if (type.is(LogicalTypeFamily.CHARACTER_STRING)) {
      return text -> {
        byte[] bytes = text.getBytes(UTF_8);
        return ValueConversions.text(StringData.fromBytes(bytes), bytes.length, type);
      };
    }
    JsonReader reader = new JsonReaders(JsonDecoderOptions.of(options)).of(type, null);
    JsonInput in = new JsonInput();
    boolean numeric = type.is(LogicalTypeFamily.NUMERIC);
    return text -> {
      if (numeric && isShortNumber(text)) {
        // Without quotes, it is read with no BigDecimal.
        in.reset(text.getBytes(UTF_8), 0, text.length());
        return reader.read(in);
      }
      for (int i = 0; i < text.length(); i++) {
        if (text.charAt(i) < ' ' || text.charAt(i) == '"' || text.charAt(i) == '\\') {
          throw typeMismatch(text, type);
        }
      }
      byte[] quoted = ('"' + text + '"').getBytes(UTF_8);
      in.reset(quoted, 0, quoted.length);
      return reader.read(in);
    };
  }

  /** Whether it is a positive JSON number, with no exponent, whose digits a double holds. */
  private static boolean isShortNumber(String text) {
    int point = text.indexOf('.');
    if (text.isEmpty()
        || text.length() > SHORT_NUMBER_LENGTH
        || point == 0
        || point == text.length() - 1
        || (text.charAt(0) == '0' && text.length() > 1 && point != 1)) {
      return false;
    }
    for (int i = 0; i < text.length(); i++) {
      if (i != point && (text.charAt(i) < '0' || text.charAt(i) > '9')) {
        return false;
      }
    }
    return true;
  }

  public static BadValueException typeMismatch(String text, LogicalType type) {
    return BadValueException.typeMismatch("\"" + text + "\"", type);
  }
}

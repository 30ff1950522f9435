package dev.inlet.sources.files.text;

import java.io.IOException;
import org.jspecify.annotations.Nullable;

/**
 * Splits a JSON file into the text of each object. The objects may be concatenated or in an array.
 * This only counts brackets; the decoder checks the syntax.
 */
final class JsonRecordSplitter {
  private final TextFileReader text;
  private final boolean ignoreErrors;
  private final boolean lineDelimited;
  private boolean inArray;
  private long line;

  JsonRecordSplitter(TextFileReader text, boolean ignoreErrors, boolean lineDelimited) {
    this.text = text;
    this.lineDelimited = lineDelimited;
    this.ignoreErrors = ignoreErrors;
  }

  /** Returns the line on which the latest record begins. */
  long line() {
    return line;
  }

  @Nullable String next() throws IOException {
    for (int next = text.peek(); next != TextFileReader.END; next = text.peek()) {
      text.beginRecord();
      line = text.line();
      if (next == (inArray ? ']' : '[')) {
        inArray = !inArray;
      } else if (!Character.isWhitespace(next) && next != '\uFEFF' && !(inArray && next == ',')) {
        int length = next == '{' ? plainObjectLength() : 0;
        return length > 0 ? text.readPlain(length) : record();
      }
      text.read();
    }
    if (inArray && !ignoreErrors) {
      throw text.badFile(
          text.line(),
          "the file ends inside its array.",
          "Write the file again, or set 'json.ignore-parse-errors'.");
    }
    return null;
  }

  /** Returns the length of the next object if it is buffered whole and on one line, or else 0. */
  private int plainObjectLength() {
    int depth = 0;
    boolean quoted = false;
    boolean escaped = false;
    for (int at = 0, end = text.buffered(); at < end; at++) {
      char next = text.ahead(at);
      if (!TextFileReader.isPlain(next)) {
        return 0;
      } else if (quoted) {
        quoted = escaped || next != '"';
        escaped = !escaped && next == '\\';
      } else if (next == '"') {
        quoted = true;
      } else if (next == '{' || next == '[') {
        depth++;
      } else if ((next == '}' || next == ']') && --depth == 0) {
        return at + 1;
      }
    }
    return 0;
  }

  private String record() throws IOException {
    StringBuilder record = new StringBuilder();
    int depth = 0;
    boolean quoted = false;
    boolean escaped = false;

    for (int next = text.read(); next != TextFileReader.END; next = text.read()) {
      if (TextFileReader.isLineBreak(next) && (quoted || depth == 0 || isTruncated())) {
        break;
      }
      record.append((char) next);
      if (quoted) {
        quoted = escaped || next != '"';
        escaped = !escaped && next == '\\';
      } else if (next == '"') {
        quoted = true;
      } else if (next == '{' || next == '[') {
        depth++;
      } else if ((next == '}' || next == ']') && --depth <= 0) {
        break;
      }
      if (inArray && !quoted && depth == 0 && (text.peek() == ',' || text.peek() == ']')) {
        break;
      }
    }
    return record.toString();
  }

  /**
   * Whether the next line starts a new record. Ending a truncated record there keeps the valid
   * records after it from being dropped with it.
   */
  private boolean isTruncated() throws IOException {
    return lineDelimited && !inArray && text.peek() == '{';
  }
}

package dev.inlet.sources.files.text;

import dev.inlet.errors.ErrorCode;
import dev.inlet.errors.InletException;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.Reader;
import java.io.StringReader;
import java.nio.charset.Charset;
import java.nio.charset.CodingErrorAction;
import java.util.Locale;
import org.apache.flink.runtime.execution.SuppressRestartsException;

/** Reads a file's characters without the byte-order mark. Counts lines and limits record length. */
public final class TextFileReader extends Reader {
  static final int END = -1;
  public static final int MAX_RECORD_LENGTH = 16 << 20;

  /** Replaces undecodable bytes, so that the error is reported at the line that has them. */
  static final char UNDECODABLE = '\uFFFF';

  private static final int PREVIEW_LENGTH = 1 << 16;

  /**
   * Java's decoder is several times faster until the first character of a call that is not ASCII.
   */
  private static final int DECODED_AT_ONCE = 256;

  private final String path;
  private final String format;
  private final Charset encoding;
  private final Reader source;
  private final char[] buffer = new char[PREVIEW_LENGTH];
  private int at;
  private int filled;
  private int previous;
  private long line = 1;
  private long recordLine = 1;
  private int recordLength;

  public TextFileReader(String path, String format, InputStream bytes, Charset encoding)
      throws IOException {
    this.path = path;
    this.format = format;
    this.encoding = encoding;
    source =
        new InputStreamReader(
            bytes,
            encoding
                .newDecoder()
                .onMalformedInput(CodingErrorAction.REPLACE)
                .onUnmappableCharacter(CodingErrorAction.REPLACE)
                .replaceWith(String.valueOf(UNDECODABLE)));
    if (peek() == '\uFEFF') {
      at++;
    } else if (lookAhead(3).equals("ï»¿")) {
      // A UTF-8 byte-order mark decoded in a Western code page. It would end up in the first value.
      throw wrongEncoding();
    }
  }

  private TextFileReader(TextFileReader file, String part) {
    path = file.path;
    format = file.format;
    encoding = file.encoding;
    source = new StringReader(part);
  }

  /** Returns a reader of the next characters, enough to find a header, without consuming them. */
  TextFileReader preview() throws IOException {
    return new TextFileReader(this, lookAhead(PREVIEW_LENGTH));
  }

  long line() {
    return line;
  }

  /** Starts counting a record's characters. */
  void beginRecord() {
    recordLine = line;
    recordLength = 0;
  }

  int peek() throws IOException {
    if (at == filled) {
      at = 0;
      filled = 0;
      fill(buffer.length);
    }
    return at < filled ? buffer[at] : END;
  }

  private void fill(int count) throws IOException {
    for (int read = 0; filled < count && read >= 0; filled += Math.max(0, read)) {
      read = source.read(buffer, filled, Math.min(DECODED_AT_ONCE, buffer.length - filled));
    }
  }

  /** Returns the next characters without consuming them. */
  String lookAhead(int count) throws IOException {
    System.arraycopy(buffer, at, buffer, 0, filled - at);
    filled -= at;
    at = 0;
    fill(count);
    return new String(buffer, 0, Math.min(count, filled));
  }

  /** Consumes a line, and returns it without its end. */
  @SuppressWarnings("CanIgnoreReturnValueSuggester")
  String readLine() throws IOException {
    beginRecord();
    StringBuilder text = new StringBuilder();
    int next = read();
    for (; next != END && !isLineBreak(next); next = read()) {
      text.append((char) next);
    }
    if (next == '\r' && peek() == '\n') {
      read();
    }
    return text.toString();
  }

  static boolean isLineBreak(int character) {
    return character == '\n' || character == '\r';
  }

  @Override
  public int read() throws IOException {
    int next = peek();
    if (next == END) {
      return END;
    }
    if (next == UNDECODABLE) {
      throw wrongEncoding();
    } else if (next == 0) {
      throw badFile(
          line,
          "it has a NUL character, as UTF-16 has when it is read as " + encoding + ".",
          "If the file is UTF-16, say so in the option '"
              + format
              + ".encoding'. Otherwise remove the NULs, as with tr -d '\\000'.");
    }
    countInRecord(1);
    if (next == '\r' || (next == '\n' && previous != '\r')) {
      line++;
    }
    previous = next;
    at++;
    return next;
  }

  private void countInRecord(int characters) {
    recordLength += characters;
    if (recordLength > MAX_RECORD_LENGTH) {
      throw failure(
          ErrorCode.LIMIT_EXCEEDED,
          recordLine,
          String.format(
              Locale.ROOT, "the record is longer than %,d characters.", MAX_RECORD_LENGTH),
          "Look for a quote or bracket that is never closed, or split the record.");
    }
  }

  /** Returns how many characters {@link #ahead} can show. */
  int buffered() {
    return filled - at;
  }

  char ahead(int distance) {
    return buffer[at + distance];
  }

  /** Whether reading a character needs no check, and ends no line. */
  static boolean isPlain(char character) {
    return character >= ' ' && character != UNDECODABLE;
  }

  /** Consumes buffered characters that are all plain, and returns them. */
  String readPlain(int count) {
    String text = new String(buffer, at, count);
    skipPlain(count);
    return text;
  }

  private void skipPlain(int count) {
    if (count > 0) {
      countInRecord(count);
      at += count;
      previous = buffer[at - 1];
    }
  }

  /** Stops at the end of a line, so that a parser's read-ahead does not count as record length. */
  @Override
  public int read(char[] target, int offset, int length) throws IOException {
    int count = 0;
    while (count < length) {
      int plain = 0;
      for (int limit = Math.min(length - count - 1, buffered());
          plain < limit && isPlain(ahead(plain)); ) {
        plain++;
      }
      System.arraycopy(buffer, at, target, offset + count, plain);
      skipPlain(plain);
      count += plain;
      int next = read();
      if (next == END) {
        return count == 0 ? END : count;
      }
      target[offset + count++] = (char) next;
      if (isLineBreak(next) && peek() != '\n') {
        break;
      }
    }
    return count;
  }

  @Override
  public void close() throws IOException {
    source.close();
  }

  /** Returns the exception for bad content. It suppresses restarts, which would fail again. */
  RuntimeException badFile(long lineNumber, String problem, String remedy) {
    return failure(ErrorCode.BAD_FILE, lineNumber, problem, remedy);
  }

  private RuntimeException wrongEncoding() {
    return badFile(
        line,
        "the bytes are not " + encoding + " text.",
        "Name the file's encoding in the option '"
            + format
            + ".encoding', such as 'UTF-8', 'windows-1252', 'UTF-16' or 'UTF-16LE'.");
  }

  private RuntimeException failure(ErrorCode code, long lineNumber, String problem, String remedy) {
    return new SuppressRestartsException(
        new InletException(
            code, "Line " + lineNumber + " of " + path + " can't be read: " + problem, remedy));
  }
}

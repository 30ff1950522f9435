package dev.inlet.session.internal.text;

import static java.util.stream.Collectors.joining;

import java.util.HexFormat;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Escapes control characters, so that untrusted text can't send commands to a terminal. */
public final class TerminalText {
  /** The control characters, and those that reverse the direction of text. */
  private static final Pattern CONTROLS =
      Pattern.compile("[\\p{Cc}\\u202A-\\u202E\\u2066-\\u2069]");

  private TerminalText() {}

  /** Returns the text with its control characters spelled as JSON spells them. */
  public static String escapeControls(String text) {
    return CONTROLS
        .matcher(text)
        .replaceAll(match -> Matcher.quoteReplacement(escape(match.group().charAt(0))));
  }

  /** Escapes all control characters except line breaks. */
  public static String escapeControlsExceptNewlines(String text) {
    return text.lines().map(TerminalText::escapeControls).collect(joining("\n"));
  }

  private static String escape(char control) {
    return switch (control) {
      case '\n' -> "\\n";
      case '\r' -> "\\r";
      case '\t' -> "\\t";
      default -> "\\u" + HexFormat.of().toHexDigits(control);
    };
  }
}

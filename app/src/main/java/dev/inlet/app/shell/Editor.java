package dev.inlet.app.shell;

import static java.util.Objects.requireNonNull;

import dev.inlet.session.Completion;
import dev.inlet.session.InletSession;
import dev.inlet.session.Statement;
import dev.inlet.session.internal.completion.SqlText;
import dev.inlet.session.internal.text.TerminalText;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Optional;
import org.jline.reader.Candidate;
import org.jline.reader.CompletingParsedLine;
import org.jline.reader.EOFError;
import org.jline.reader.EndOfFileException;
import org.jline.reader.Highlighter;
import org.jline.reader.LineReader;
import org.jline.reader.LineReaderBuilder;
import org.jline.reader.ParsedLine;
import org.jline.reader.Parser;
import org.jline.reader.UserInterruptException;
import org.jline.terminal.Terminal;
import org.jline.utils.AttributedString;
import org.jline.utils.AttributedStringBuilder;
import org.jline.utils.AttributedStyle;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The prompt: a statement of any number of lines, with highlighting, completion and history. */
final class Editor {
  private static final Logger LOG = LoggerFactory.getLogger(Editor.class);

  private final InletSession session;
  private final LineReader reader;

  Editor(Terminal terminal, InletSession session) {
    this.session = session;
    reader =
        LineReaderBuilder.builder()
            .terminal(terminal)
            .parser(this::parse)
            .completer(
                (unused, line, candidates) ->
                    ((InputLine) line)
                        .completion()
                        .candidates()
                        .forEach(each -> candidates.add(candidate(each))))
            .highlighter(new SqlHighlighter())
            .option(LineReader.Option.DISABLE_EVENT_EXPANSION, true)
            .option(LineReader.Option.CASE_INSENSITIVE, true)
            .option(LineReader.Option.HISTORY_IGNORE_SPACE, false)
            .option(LineReader.Option.HISTORY_REDUCE_BLANKS, false)
            .variable(LineReader.SECONDARY_PROMPT_PATTERN, "    -> ")
            // Otherwise JLine would store each line as typed, secrets included.
            .variable(LineReader.DISABLE_HISTORY, true)
            .build();
    historyFile().ifPresent(file -> reader.setVariable(LineReader.HISTORY_FILE, file));
  }

  private static Optional<Path> historyFile() {
    Path file =
        Optional.ofNullable(System.getenv("INLET_HISTORY"))
            .map(Path::of)
            .orElse(Path.of(System.getProperty("user.home"), ".inlet", "history"))
            .toAbsolutePath();
    try {
      if (!Files.exists(file)) {
        Files.createDirectories(requireNonNull(file.getParent()));
        Files.createFile(
            file,
            PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-------")));
      }
      return Optional.of(file);
    } catch (IOException e) {
      LOG.warn("The history will not outlast this shell", e);
      return Optional.empty();
    }
  }

  /** Returns whole statements, or nothing when the user leaves. */
  Optional<String> read() {
    try {
      return Optional.of(reader.readLine("inlet> ")).filter(typed -> !Shell.isQuit(typed));
    } catch (UserInterruptException e) {
      return Optional.of("");
    } catch (EndOfFileException e) {
      return Optional.empty();
    }
  }

  void addToHistory(String typed) {
    if (!typed.isBlank()) {
      reader.setVariable(LineReader.DISABLE_HISTORY, false);
      reader.getHistory().add(SqlText.withoutSecrets(typed));
      reader.setVariable(LineReader.DISABLE_HISTORY, true);
    }
  }

  private ParsedLine parse(String line, int cursor, Parser.ParseContext context) {
    if (context == Parser.ParseContext.ACCEPT_LINE
        && !Shell.isQuit(line)
        && !session.split(line, 1).stream().allMatch(Statement::terminated)) {
      throw new EOFError(-1, -1, "The statement has no semicolon yet");
    }
    return new InputLine(
        line,
        cursor,
        context == Parser.ParseContext.COMPLETE
            ? session.complete(line, cursor)
            : new Completion(cursor, cursor, List.of()));
  }

  private static Candidate candidate(String text) {
    return new Candidate(
        text,
        TerminalText.escapeControls(text.replace(" => ", "")),
        null,
        null,
        null,
        null,
        !text.endsWith("(") && !text.endsWith(" "));
  }

  /**
   * The line in the form that JLine's completion needs. Its only word is the text to be replaced.
   */
  private record InputLine(String line, int cursor, Completion completion)
      implements CompletingParsedLine {
    @Override
    public String word() {
      return line.substring(completion.start(), cursor);
    }

    @Override
    public int wordCursor() {
      return word().length();
    }

    @Override
    public int wordIndex() {
      return 0;
    }

    @Override
    public List<String> words() {
      return List.of(word());
    }

    @Override
    public CharSequence escape(CharSequence candidate, boolean complete) {
      return candidate;
    }

    @Override
    public int rawWordCursor() {
      return wordCursor();
    }

    @Override
    public int rawWordLength() {
      return wordCursor();
    }
  }

  private static final class SqlHighlighter implements Highlighter {
    @Override
    public AttributedString highlight(LineReader reader, String buffer) {
      AttributedStringBuilder shown = new AttributedStringBuilder();
      // Replace each control character with one character, so that the cursor position stays
      // correct.
      String text = buffer.replaceAll("[\\p{Cc}&&[^\\n\\t]]", "?");
      int at = 0;
      for (SqlText.Span span : SqlText.spans(text)) {
        shown
            .append(text, at, span.start())
            .styled(style(span.role()), text.substring(span.start(), span.end()));
        at = span.end();
      }
      return shown.append(text, at, text.length()).toAttributedString();
    }

    private static AttributedStyle style(SqlText.Role role) {
      return switch (role) {
        case KEYWORD -> AttributedStyle.BOLD.foreground(AttributedStyle.BLUE);
        case FUNCTION -> AttributedStyle.BOLD.foreground(AttributedStyle.MAGENTA);
        case STRING -> AttributedStyle.DEFAULT.foreground(AttributedStyle.GREEN);
        case NUMBER -> AttributedStyle.DEFAULT.foreground(AttributedStyle.CYAN);
      };
    }
  }
}

package dev.inlet.session.internal.completion;

import dev.inlet.functions.read.ReadFunctions;
import dev.inlet.parser.lexer.Lexeme;
import dev.inlet.sources.function.ReadFunction;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * The cursor's position in a statement that is being typed.
 *
 * @param statement the statement's lexemes, those after the cursor too
 * @param index how many of them come before the word at the cursor
 * @param start where that word begins; it may be empty
 * @param end where it ends
 */
record Caret(List<Lexeme> statement, int index, int start, int end) {
  /** A string that the cursor is in, or just after, counts as the word. */
  static Caret at(String script, int offset) {
    List<Lexeme> statement = new ArrayList<>();
    int start = offset;
    int end = offset;
    int index = 0;
    for (Lexeme lexeme : Lexeme.scan(script)) {
      if (lexeme.is(";") && lexeme.start() >= offset) {
        break;
      } else if (lexeme.is(";")) {
        statement.clear();
        index = 0;
        continue;
      }
      boolean touches = lexeme.start() <= offset && offset <= lexeme.end();
      if (touches && lexeme.kind() != Lexeme.Kind.SYMBOL) {
        start = lexeme.start();
        end = lexeme.end();
      } else if (lexeme.end() <= offset) {
        index++;
      }
      statement.add(lexeme);
    }
    return new Caret(statement, index, start, end);
  }

  boolean isInString() {
    return start < end
        && index < statement.size()
        && statement.get(index).kind() == Lexeme.Kind.STRING;
  }

  /** Returns the name of the argument whose value the word is, or an empty one. */
  String argumentName() {
    return before(1).equals("=>") ? before(2) : "";
  }

  /** Returns the text of the lexeme {@code places} lexemes before the word, or an empty one. */
  String before(int places) {
    return index < places ? "" : statement.get(index - places).unquoted();
  }

  /** Returns the name before the word's dot, if it has one. */
  Optional<String> qualifier() {
    return before(1).equals(".") ? Optional.of(before(2)) : Optional.empty();
  }

  /** Returns the read function whose brackets are the nearest around the cursor. */
  Optional<ReadFunction> call() {
    for (int depth = 0, places = 1; places <= index; places++) {
      Lexeme lexeme = statement.get(index - places);
      depth += lexeme.is(")") || lexeme.is("]") ? 1 : lexeme.is("(") || lexeme.is("[") ? -1 : 0;
      if (depth < 0) {
        return ReadFunctions.named(before(places + 1));
      }
    }
    return Optional.empty();
  }

  /** Returns the dotted names in the statement, in which a table may be named. */
  List<List<String>> names() {
    List<List<String>> names = new ArrayList<>();
    for (int i = 0; i < statement.size(); i++) {
      if (statement.get(i).kind() == Lexeme.Kind.WORD) {
        if (i < 2 || !statement.get(i - 1).is(".") || names.isEmpty()) {
          names.add(new ArrayList<>());
        }
        names.get(names.size() - 1).add(statement.get(i).unquoted());
      }
    }
    return names;
  }
}

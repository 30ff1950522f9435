package dev.inlet.session.internal.completion;

import static java.util.stream.Collectors.joining;

import dev.inlet.functions.read.ReadFunctions;
import dev.inlet.parser.lexer.Lexeme;
import dev.inlet.session.Completion;
import dev.inlet.session.internal.report.Keywords;
import dev.inlet.session.internal.workspace.Workspace;
import dev.inlet.sources.function.Argument;
import dev.inlet.sources.function.ArgumentType;
import dev.inlet.sources.function.ReadFunction;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Completes and describes the names in a statement that is being typed. */
public final class Completer {
  private static final Set<String> BEFORE_A_TABLE =
      Set.of(
          "FROM",
          "JOIN",
          "TABLE",
          "INTO",
          "STREAM",
          "DESCRIBE",
          "DESC",
          "HISTORY",
          "EXISTS",
          "VIEW",
          "UPDATE");

  private final KnownNames known;

  public Completer(Workspace workspace) {
    known = new KnownNames(workspace);
  }

  public Completion complete(String script, int offset) {
    Caret caret = Caret.at(script, offset);
    String typed = plain(script.substring(caret.start(), offset));
    List<String> fitting =
        candidates(caret)
            .filter(each -> plain(each).startsWith(typed) || plain(each).contains("." + typed))
            .distinct()
            .toList();
    // An editor may have closed the quote already.
    boolean closed = caret.isInString() && script.startsWith("'", offset) && !fitting.isEmpty();
    return new Completion(caret.start(), closed ? offset + 1 : offset, fitting);
  }

  private static String plain(String name) {
    return name.replaceAll("[`']", "").toLowerCase(Locale.ROOT);
  }

  private Stream<String> candidates(Caret caret) {
    Optional<ReadFunction> call = caret.call();
    if (call.isPresent()) {
      return List.of("(", ",").contains(caret.before(1))
          ? arguments(call.get(), caret)
          : Stream.concat(
              argumentNamed(call.get(), caret.argumentName()).stream().flatMap(Completer::values),
              Stream.of("secret("));
    }
    if (caret.isInString()) {
      return Stream.empty();
    }
    Optional<String> qualifier = caret.qualifier();
    if (qualifier.isPresent()) {
      List<String> tables = known.tables(qualifier.get());
      return tables.isEmpty() ? columns(caret) : tables.stream().sorted().map(KnownNames::quoted);
    }
    String before = caret.before(1).toUpperCase(Locale.ROOT);
    if (before.equals("USE")) {
      return known.databases().stream().sorted().map(KnownNames::quoted);
    } else if (before.equals("FUNCTION")) {
      return ReadFunctions.ALL.stream().map(ReadFunction::name);
    } else if (BEFORE_A_TABLE.contains(before)) {
      return Stream.of(
              known.allTables().stream().sorted(),
              ReadFunctions.ALL.stream().map(function -> function.name() + "("),
              Stream.of("STREAM", "HISTORY", "FUNCTION", "IF"))
          .flatMap(group -> group);
    }
    return Stream.of(
            columns(caret),
            Keywords.ALL.stream(),
            known.functions().stream().map(name -> name + "("))
        .flatMap(group -> group);
  }

  private static Stream<String> values(Argument argument) {
    return argument.type() == ArgumentType.BOOLEAN
        ? Stream.of("true", "false")
        : argument.choices().stream().map(choice -> "'" + choice + "'");
  }

  private static Optional<Argument> argumentNamed(ReadFunction function, String name) {
    return function.arguments().stream()
        .filter(argument -> Argument.normalize(argument.name()).equals(Argument.normalize(name)))
        .findFirst();
  }

  private static Stream<String> arguments(ReadFunction function, Caret caret) {
    List<Lexeme> lexemes = caret.statement();
    Set<String> given =
        IntStream.range(1, lexemes.size())
            .filter(
                i ->
                    lexemes.get(i).is("=>")
                        && i != caret.index() + 1
                        && lexemes.stream().filter(each -> each.is(function.name())).count() == 1)
            .mapToObj(i -> Argument.normalize(lexemes.get(i - 1).unquoted()))
            .collect(Collectors.toSet());
    return function.arguments().stream()
        .map(Argument::name)
        .filter(name -> !given.contains(Argument.normalize(name)))
        .map(name -> name + " => ");
  }

  private Stream<String> columns(Caret caret) {
    return known.columnsIn(caret).stream().map(field -> KnownNames.quoted(field.name()));
  }

  public Optional<String> inspect(String script, int offset) {
    Caret caret = Caret.at(script, offset);
    String word = script.substring(caret.start(), caret.end()).replace("`", "");
    return ReadFunctions.named(word)
        .map(Completer::describe)
        .or(
            () ->
                caret
                    .call()
                    .map(
                        function ->
                            describeArgument(
                                function,
                                caret.argumentName().isEmpty() ? word : caret.argumentName())))
        .or(
            () ->
                describeTable(Stream.concat(caret.qualifier().stream(), Stream.of(word)).toList()))
        .or(
            () ->
                known.columnsIn(caret).stream()
                    .filter(field -> field.name().equalsIgnoreCase(word))
                    .findFirst()
                    .map(Completer::describe));
  }

  private static String describeArgument(ReadFunction function, String word) {
    return argumentNamed(function, word)
        .map(Completer::describe)
        .orElseGet(() -> describe(function));
  }

  private Optional<String> describeTable(List<String> name) {
    return Optional.of(known.columns(name))
        .filter(columns -> !columns.isEmpty())
        .map(
            columns ->
                columns.stream()
                    .map(Completer::describe)
                    .collect(joining("\n  ", String.join(".", name) + "\n  ", "")));
  }

  private static String describe(ReadFunction function) {
    return function.arguments().stream()
        .map(Completer::describe)
        .collect(joining("\n", function.name() + "\n\n", ""));
  }

  private static String describe(Argument argument) {
    String usage =
        argument.required()
            ? ", required"
            : argument.defaultValue().map(value -> ", default " + value).orElse("");
    return argument.name()
        + " => "
        + argument.type().sqlName()
        + usage
        + "\n    "
        + argument.description();
  }

  private static String describe(KnownNames.Field field) {
    return (field.name() + " " + field.type()).strip();
  }
}

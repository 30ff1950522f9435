package dev.inlet.session.internal.report;

import static java.util.stream.Collectors.joining;

import dev.inlet.functions.read.ReadFunctions;
import dev.inlet.parser.lexer.Lexeme;
import dev.inlet.sources.function.NameSuggestions;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Advises on a column, table, database, function or type that does not exist. */
record UnknownNames(String sql, SessionNames known) {
  private static final int MAX_LISTED = 25;
  private static final Pattern COLUMN =
      Pattern.compile(
          "(?s)(?:Column '(.+?)' not found.*|Unknown (?:target column|field) '(.+)'|.*The column"
              + " `(.+)` does not exist.*)");
  private static final Pattern QUALIFIER = Pattern.compile("Table '(.+?)' not found.*");
  private static final Pattern TABLE =
      Pattern.compile(
          "(?:Object '(.+?)' not found.*|(?:Table|View|Tables or views) with (?:the )?identifier"
              + " '(.+)' does(?: not|n't) exist\\.|Table (\\S+) doesn't exist.*|Cannot find table"
              + " '(.+?)' in any.*|There is no (?:streaming table|table or view|table) (\\S+)\\.)");
  private static final Pattern DATABASE =
      Pattern.compile("(?:A database with name \\[(.+?)]|Database (\\S+)) does not exist.*");
  private static final Pattern FUNCTION =
      Pattern.compile("No match found for function signature (\\w+)(\\(.*\\))");
  private static final Pattern TYPE = Pattern.compile("Unknown identifier '(.+)'");
  private static final Pattern FIELD = Pattern.compile("`([^`]+)`");

  /** Other databases' names. */
  private static final Map<String, String> EQUIVALENTS =
      Stream.of(
              "getdate sysdate: CURRENT_TIMESTAMP",
              "len length: CHAR_LENGTH(s)",
              "to_char strftime: DATE_FORMAT(t, 'yyyy-MM-dd')",
              "str_to_date strptime: TO_TIMESTAMP(s, 'yyyy-MM-dd HH:mm:ss')",
              "isnull: COALESCE(a, b)",
              "iif: IF(condition, a, b)",
              "string_agg: LISTAGG(x, ',')",
              "datediff date_diff: TIMESTAMPDIFF(DAY, earlier, later)",
              "dateadd: TIMESTAMPADD(DAY, n, t)",
              "date_trunc: FLOOR(t TO DAY)",
              "charindex strpos: POSITION(part IN s)",
              "random: RAND()",
              "newid gen_random_uuid: UUID()",
              "json_extract json_extract_string: JSON_VALUE(s, '$.field')",
              "read_csv read_csv_auto read_json read_json_auto read_parquet: read_files('path')",
              "rownum: LIMIT n, or ROW_NUMBER() OVER (ORDER BY column)",
              "dual: the query without FROM")
          .flatMap(
              line ->
                  Stream.of(line.split(": ", 2)[0].split(" ", -1))
                      .map(name -> Map.entry(name, line.split(": ", 2)[1])))
          .collect(Collectors.toUnmodifiableMap(Map.Entry::getKey, Map.Entry::getValue));

  Optional<Advice> explain(String message) {
    return nameIn(COLUMN, message)
        .map(this::column)
        .or(() -> nameIn(QUALIFIER, message).map(UnknownNames::qualifier))
        .or(() -> nameIn(TABLE, message).map(this::table))
        .or(() -> nameIn(DATABASE, message).map(this::database))
        .or(
            () ->
                nameIn(FUNCTION, message)
                    .map(name -> function(name, message.substring(message.indexOf('(')))))
        .or(
            () ->
                nameIn(TYPE, message)
                    .map(
                        name ->
                            new Advice(
                                "There is no type " + name + ".",
                                "Use STRING, BIGINT, DOUBLE, DECIMAL(10, 2), BOOLEAN, DATE or"
                                    + " TIMESTAMP.")));
  }

  /** Returns the table that a message of Inlet's own may have meant. */
  Optional<String> similarTable(String message) {
    return nameIn(TABLE, message).flatMap(this::nearestTable);
  }

  private static Optional<String> nameIn(Pattern pattern, String message) {
    Matcher match = pattern.matcher(message);
    return match.matches()
        ? IntStream.rangeClosed(1, match.groupCount())
            .mapToObj(match::group)
            .filter(Objects::nonNull)
            .findFirst()
            .map(name -> name.replace("`", ""))
        : Optional.empty();
  }

  private static Optional<String> equivalent(String name) {
    return Optional.ofNullable(EQUIVALENTS.get(name.toLowerCase(Locale.ROOT)))
        .map(form -> "Write " + form + ".");
  }

  private Advice column(String name) {
    String problem = "There is no column " + name + ".";
    Map<String, String> columns = known.columnsIn(sql);
    List<Lexeme> words = Lexeme.scan(sql);
    List<String> aliases =
        IntStream.range(1, words.size())
            .filter(i -> words.get(i - 1).is("AS"))
            .mapToObj(i -> words.get(i).unquoted())
            .toList();
    Optional<Lexeme> dateFunction =
        words.stream()
            .filter(
                word ->
                    word.text().matches("(?i)date_?diff|dateadd")
                        && name.matches("(?i)year|month|week|day|hour|minute|second"))
            .findFirst();
    if (dateFunction.isPresent()) {
      return function(dateFunction.get().text(), "a unit");
    } else if (name.matches("\\$\\d+")) {
      return new Advice(
          "A statement can't have a placeholder for a value.",
          "Write the value, or a variable such as ${id} and give it with --var id=1.");
    } else if (aliases.contains(name) || columns.containsKey(name)) {
      return new Advice(
          name + " is not known at this place.",
          aliases.contains(name)
              ? "An alias is known only in ORDER BY and outside its query. Repeat the expression,"
                  + " or put the query in a subquery."
              : "Check which table has it, and that each subquery selects it.");
    } else if (known.allTables().contains(name)) {
      return new Advice(
          name + " is a table, where a column is expected.",
          "As a function's argument, write TABLE "
              + name
              + ", as in TUMBLE(TABLE "
              + name
              + ", DESCRIPTOR(ts), INTERVAL '1' MINUTE).");
    }
    Stream<String> fields =
        columns.values().stream()
            .flatMap(type -> FIELD.matcher(type).results().map(field -> field.group(1)));
    Optional<String> nearest =
        NameSuggestions.similar(
                last(name),
                (name.contains(".")
                        ? fields
                        : Stream.concat(columns.keySet().stream(), aliases.stream()))
                    .toList())
            .map(UnknownNames::didYouMean);
    boolean undecoded =
        columns.getOrDefault("value", "").startsWith("BYTES")
            && words.stream().anyMatch(word -> ReadFunctions.named(word.text()).isPresent());
    return new Advice(
        problem,
        nearest
            .or(() -> equivalent(name))
            .orElseGet(
                () ->
                    undecoded
                        ? "The payload is in the column value, as bytes. For its fields, add schema"
                            + " => 'auto' to the call, or a schema such as 'id BIGINT'."
                        : columns.isEmpty()
                            ? "DESCRIBE lists the columns of a table or a query. A text goes in"
                                + " single quotes."
                            : "The columns are " + listed(columns.keySet()) + "."));
  }

  private static Advice qualifier(String name) {
    return new Advice(
        "FROM has no table or alias " + name + ".",
        "Use a name from FROM. A table that has an alias is known only by that.");
  }

  private Advice table(String qualified) {
    String name =
        qualified.replaceFirst(
            "^(default_catalog\\.)?(" + Pattern.quote(known.currentDatabase()) + "\\.)?", "");
    List<String> tables = known.allTables();
    if (tables.contains(name)) {
      return new Advice(
          name + " is of another kind than the statement says.",
          "Write TABLE for a table and VIEW for a view, with TEMPORARY or MATERIALIZED if it was"
              + " created so.");
    } else if (Pattern.compile("\\b" + Pattern.quote(name) + "`?\\.").matcher(sql).find()
        && !known.databases().contains(name)) {
      return database(name);
    }
    return new Advice(
        "There is no table or view " + name + ".",
        nearestTable(name)
            .map(UnknownNames::didYouMean)
            .or(() -> equivalent(name))
            .orElseGet(
                () ->
                    tables.isEmpty()
                        ? "This warehouse has no tables. --warehouse chooses another."
                        : "There are " + listed(tables) + "."));
  }

  private Optional<String> nearestTable(String name) {
    List<String> tables = known.allTables();
    return NameSuggestions.similar(last(name), tables.stream().map(UnknownNames::last).toList())
        .flatMap(
            nearest ->
                tables.stream()
                    .filter(table -> last(table).equals(nearest))
                    .min(Comparator.comparingInt(String::length)));
  }

  private Advice database(String name) {
    return new Advice(
        "There is no database " + name + ".",
        NameSuggestions.similar(name, known.databases())
            .map(UnknownNames::didYouMean)
            .orElse("SHOW DATABASES lists them, and CREATE DATABASE " + name + " makes it."));
  }

  private Advice function(String name, String arguments) {
    if (sql.matches("(?is)\\s*CALL\\b.*")) {
      return new Advice(
          "No procedure " + name + " takes these arguments.",
          "SHOW PROCEDURES IN sys lists the procedures.");
    }
    List<String> functions = known.functions();
    if (functions.stream().anyMatch(name::equalsIgnoreCase)) {
      return new Advice(
          name + " does not take " + arguments + " here.",
          ReadFunctions.named(name).isPresent()
              ? "It gives a table, so it goes after FROM."
              : "Give it other arguments, or CAST them. DESCRIBE FUNCTION EXTENDED "
                  + name
                  + " shows its forms.");
    }
    return new Advice(
        "There is no function " + name + ".",
        equivalent(name)
            .or(() -> NameSuggestions.similar(name, functions).map(UnknownNames::didYouMean))
            .orElse("SHOW FUNCTIONS lists them."));
  }

  private static String last(String dotted) {
    return dotted.substring(dotted.lastIndexOf('.') + 1);
  }

  static String didYouMean(String name) {
    return "Did you mean " + name + "?";
  }

  private static String listed(Collection<String> names) {
    return names.stream().limit(MAX_LISTED).collect(joining(", "))
        + (names.size() > MAX_LISTED ? " and " + (names.size() - MAX_LISTED) + " more" : "");
  }
}

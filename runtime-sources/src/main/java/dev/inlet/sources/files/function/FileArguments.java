package dev.inlet.sources.files.function;

import static java.util.Objects.requireNonNullElse;

import dev.inlet.sources.files.common.FileFormatOptions;
import dev.inlet.sources.files.listing.Glob;
import dev.inlet.sources.files.source.FileFormat;
import dev.inlet.sources.files.source.FilesOptions;
import dev.inlet.sources.files.source.OptionNames;
import dev.inlet.sources.files.text.CsvFileOptions;
import dev.inlet.sources.files.text.JsonFileOptions;
import dev.inlet.sources.function.Argument;
import dev.inlet.sources.function.ArgumentType;
import dev.inlet.sources.function.FormatOptions;
import dev.inlet.sources.function.InferenceArguments;
import dev.inlet.sources.function.ReadCall;
import dev.inlet.sources.function.SchemaArguments;
import dev.inlet.sources.function.Value;
import dev.inlet.sources.option.InvalidOptionException;
import dev.inlet.sources.option.SecretText;
import dev.inlet.sources.option.SourceOptions;
import dev.inlet.sources.payload.json.TextValues;
import dev.inlet.sources.payload.value.ParsedDateTime;
import dev.inlet.sources.reader.BadMessages;
import java.time.DateTimeException;
import java.time.ZoneId;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import org.apache.flink.configuration.ConfigOption;
import org.apache.flink.table.factories.FactoryUtil;

/** The arguments of {@code read_files}, and the connector options that they give. */
final class FileArguments {
  static final Argument PATH =
      Argument.of(
              "path",
              ArgumentType.STRING,
              "A file, a folder or a glob, on a disk or in S3. May be given by position.")
          .asRequired();
  static final Argument FORMAT =
      text(
              "format",
              "`json`, `csv`, `parquet`, `avro`, `text` or `binaryFile`. By default, the files'"
                  + " names or first bytes tell.")
          .offering("json", "csv", "parquet", "avro", "text", "binaryFile");
  static final Argument SCHEMA =
      Argument.of(
          "schema",
          ArgumentType.STRING,
          "The columns, such as `'id BIGINT, name STRING'`. By default they are"
              + " [inferred](inference.md).");
  static final Argument INFER_TYPES =
      Argument.of(
              "inferColumnTypes",
              ArgumentType.BOOLEAN,
              "Whether inferred JSON and CSV columns get types, as by default, or are all"
                  + " `STRING`.")
          .asLoose();
  static final Argument PARTITION_COLUMNS =
      text(
          "partitionColumns",
          "The columns that come from `key=value` folders, with commas between them; `''` for"
              + " none.");
  static final Argument MODE =
      text(
              "mode",
              "For a malformed record: `PERMISSIVE`, the default, `DROPMALFORMED` or `FAILFAST`.")
          .offering("PERMISSIVE", "DROPMALFORMED", "FAILFAST");
  static final Argument ON_ERROR =
      text("on_error", "In the place of `mode`: `fail`, `skip` or `quarantine`.")
          .offering("fail", "skip", "quarantine");
  static final Argument CORRUPT_COLUMN =
      text(FilesOptions.CORRUPT_COLUMN.key(), "A column for the text of a malformed record.");
  static final Argument INCLUDE_METADATA =
      flag(FilesOptions.INCLUDE_METADATA, "Whether `*` has the column `_metadata` too.");
  static final Argument STRICT_GLOBS =
      flag(FilesOptions.STRICT_GLOBS, "Whether a `*` stays within one folder.");

  private static final Argument NAME_GLOB =
      Argument.of(
          FilesOptions.NAME_GLOB,
          ArgumentType.STRING,
          "A glob that a file's name must match. Also named `fileNamePattern`.");
  private static final Argument MODIFIED_AFTER =
      text("modifiedAfter", "Only files that were modified after this time.");
  private static final Argument MODIFIED_BEFORE =
      text("modifiedBefore", "Only files that were modified before this time.");
  private static final Argument ENCODING =
      text("encoding", "The character set of text, by default `UTF-8`. Also named `charset`.");
  private static final Argument MULTI_LINE =
      Argument.of(
              "multiLine",
              ArgumentType.BOOLEAN,
              "For JSON whose nested objects may begin in a line's first column. Other records may"
                  + " span lines without it.")
          .asLoose();
  private static final Argument SEP =
      text(
          "sep",
          "CSV: the delimiter. By default, each file's own is found. Also named `delimiter`.");
  private static final Argument QUOTE =
      text("quote", "CSV: the quote, by default `\"`; `''` for none.");
  private static final Argument ESCAPE =
      text("escape", "CSV: `\\` where quotes are written `\\\"`. Doubled quotes need none.");
  private static final Argument COMMENT =
      text("comment", "CSV: `#` passes over the lines that begin with it.");
  private static final Argument DATE_FORMAT =
      text("dateFormat", "CSV: a pattern such as `dd.MM.yyyy`.");
  private static final Argument TIMESTAMP_FORMAT =
      text("timestampFormat", "CSV: a pattern such as `dd.MM.yyyy HH:mm`.");

  static final List<Argument> ALL =
      List.of(
          PATH,
          FORMAT,
          SCHEMA,
          InferenceArguments.HINTS,
          INFER_TYPES,
          InferenceArguments.EVOLUTION_MODE,
          InferenceArguments.RESCUED_COLUMN,
          InferenceArguments.INFERRED,
          FormatOptions.TIME_ZONE,
          PARTITION_COLUMNS,
          INCLUDE_METADATA,
          SchemaArguments.COMPUTED_COLUMNS,
          SchemaArguments.WATERMARK,
          NAME_GLOB,
          STRICT_GLOBS,
          MODIFIED_AFTER,
          MODIFIED_BEFORE,
          flag(
              FilesOptions.INCLUDE_EXISTING,
              "Whether a stream loads the files that are there at its very first start."),
          flag(
              FilesOptions.ALLOW_OVERWRITES,
              "Whether a stream reads a changed file again, whole. Its earlier rows stay."),
          Argument.of(
                  FilesOptions.MAX_FILES,
                  ArgumentType.BIGINT,
                  "How many files a table begins between two commits.")
              .asLoose(),
          Argument.of(
                  FilesOptions.MAX_BYTES,
                  ArgumentType.STRING,
                  "The same as a size, such as `'10g'`. A file is never split for it.")
              .asLoose(),
          Argument.of(
              FilesOptions.POLL_INTERVAL,
              ArgumentType.STRING,
              "How often a running stream lists the files: by default `'1s'` on a disk, and `'10s'`"
                  + " in S3."),
          MODE,
          ON_ERROR,
          CORRUPT_COLUMN,
          flag(
              FilesOptions.IGNORE_CORRUPT,
              "Whether to pass over the rest of a file that can't be read, with a warning."),
          flag(
              FilesOptions.IGNORE_MISSING,
              "The same for a file that is deleted after it was listed."),
          ENCODING,
          MULTI_LINE,
          text("header", "CSV: whether the first row names the columns; see [below](#csv)."),
          SEP,
          text("skipRows", "CSV: how many lines stand above the table."),
          QUOTE,
          ESCAPE,
          COMMENT,
          text("nullValue", "CSV: a text that means NULL, as an empty cell does."),
          DATE_FORMAT,
          TIMESTAMP_FORMAT,
          text("decimalSeparator", "CSV: `,` for numbers such as `1,5`."),
          text("thousandsSeparator", "CSV: the mark between groups of three digits."),
          FormatOptions.ARGUMENT);

  private static final Map<String, Argument> ALIASES =
      Map.of(
          "filenamepattern",
          NAME_GLOB,
          "delimiter",
          SEP,
          "charset",
          ENCODING,
          "inferschema",
          INFER_TYPES);

  /**
   * Databricks' settings for work that Inlet always does, or does in its own way. None changes a
   * row.
   */
  private static final Set<String> WITHOUT_EFFECT =
      Set.of(
          "schemalocation",
          "checkpointlocation",
          "mergeschema",
          "usenotifications",
          "usemanagedfileevents",
          "useincrementallisting",
          "backfillinterval",
          "validateoptions",
          "recursivefilelookup");

  private FileArguments() {}

  private static Argument text(String name, String description) {
    return Argument.of(name, ArgumentType.STRING, description).asLoose();
  }

  private static Argument flag(ConfigOption<Boolean> option, String description) {
    return Argument.of(option, ArgumentType.BOOLEAN, description).asLoose();
  }

  /** Finds an argument by any of its names, with or without Auto Loader's prefix. */
  static Optional<Argument> named(String written) {
    String name = Argument.normalize(written).replaceFirst("^cloudfiles\\.", "");
    return ALL.stream()
        .filter(argument -> Argument.normalize(argument.name()).equals(name))
        .findAny()
        .or(() -> Optional.ofNullable(ALIASES.get(name)))
        .or(
            () ->
                WITHOUT_EFFECT.contains(name)
                    ? Optional.of(text(name, "It has no effect."))
                    : Optional.empty());
  }

  static Optional<String> format(ReadCall call) {
    return call.string(FORMAT)
        .map(
            written ->
                FileFormat.NAMES.stream()
                    .filter(written.strip()::equalsIgnoreCase)
                    .findAny()
                    .orElseThrow(
                        () ->
                            new InvalidOptionException(
                                FORMAT.name(),
                                "Inlet reads no files of the format '" + written + "'.",
                                "Use one of " + String.join(", ", FileFormat.NAMES) + ".")));
  }

  /** Returns the options that depend on neither the files nor their format, checked. */
  static Map<String, String> options(ReadCall call, ZoneId zone) {
    Map<String, String> options = call.options();
    options.put(FactoryUtil.CONNECTOR.key(), FilesOptions.CONNECTOR);
    options.put(FilesOptions.STREAMING.key(), String.valueOf(call.streamed()));
    call.string(MODIFIED_AFTER)
        .ifPresent(
            time ->
                options.put(FilesOptions.MODIFIED_AFTER.key(), millis(MODIFIED_AFTER, time, zone)));
    call.string(MODIFIED_BEFORE)
        .ifPresent(
            time ->
                options.put(
                    FilesOptions.MODIFIED_BEFORE.key(), millis(MODIFIED_BEFORE, time, zone)));
    if (call.has(MODE) && call.has(ON_ERROR)) {
      throw new InvalidOptionException(
          MODE.name(), "mode and on_error can't both be given.", "Keep one.");
    }
    require(
        !((call.has(MODE) || call.has(ON_ERROR))
            && "true"
                .equalsIgnoreCase(
                    call.entries(FormatOptions.ARGUMENT).get(FileFormatOptions.IGNORE_ERRORS))),
        FormatOptions.ARGUMENT.name(),
        "has ignore-parse-errors, which would drop the records that mode or on_error is for",
        "Write mode => 'DROPMALFORMED' or on_error => 'skip' in its place.");
    options.put(
        BadMessages.ON_ERROR.key(),
        SecretText.plain(
            call.string(ON_ERROR).orElse(mode(call).equals("DROPMALFORMED") ? "skip" : "fail")));
    options.put(FilesOptions.PERMISSIVE.key(), String.valueOf(isPermissive(call)));
    SourceOptions checked = new SourceOptions(options);
    try {
      BadMessages.quarantines(checked);
    } catch (InvalidOptionException e) {
      throw new InvalidOptionException(
          ON_ERROR.name(),
          "on_error can't be '" + call.string(ON_ERROR).orElse("") + "'.",
          e.error().remedy());
    }
    call.string(NAME_GLOB).ifPresent(glob -> Glob.compile(glob, true));
    require(
        checked.get(FilesOptions.MAX_FILES) > 0,
        FilesOptions.MAX_FILES.key(),
        "must be positive",
        "Give a number of files.");
    require(
        checked.find(FilesOptions.MAX_BYTES).filter(max -> max.getBytes() == 0).isEmpty(),
        FilesOptions.MAX_BYTES.key(),
        "must be positive",
        "Give a size, such as '10g'.");
    require(
        checked.find(FilesOptions.POLL_INTERVAL).filter(every -> every.toDays() > 365).isEmpty(),
        FilesOptions.POLL_INTERVAL.key(),
        "must be at most a year",
        "Give a duration, such as '30s'.");
    require(
        named("recursiveFileLookup")
            .flatMap(call::string)
            .filter("false"::equalsIgnoreCase)
            .isEmpty(),
        "recursiveFileLookup",
        "can't be false: folders are always read with their subfolders",
        "End the path in a glob such as /*.json.");
    return options;
  }

  static boolean isPermissive(ReadCall call) {
    return !call.has(ON_ERROR) && mode(call).equals("PERMISSIVE");
  }

  private static String mode(ReadCall call) {
    String mode = call.string(MODE).orElse("PERMISSIVE").strip().toUpperCase(Locale.ROOT);
    require(
        List.of("PERMISSIVE", "DROPMALFORMED", "FAILFAST").contains(mode),
        MODE.name(),
        "can't be '" + mode + "'",
        "Use PERMISSIVE, DROPMALFORMED or FAILFAST.");
    return mode;
  }

  private static String millis(Argument argument, String text, ZoneId zone) {
    try {
      ParsedDateTime time = ParsedDateTime.parse(text.strip());
      return String.valueOf(
          time.local().atZone(requireNonNullElse(time.zone(), zone)).toInstant().toEpochMilli());
    } catch (DateTimeException e) {
      throw new InvalidOptionException(
          argument.name(),
          argument.name() + " is not a time.",
          "Write it as '2026-01-31 10:00:00', with or without an offset.");
    }
  }

  /**
   * Returns a format's own options. The arguments for other formats are left out, as on Databricks.
   */
  static Map<String, String> formatOptions(ReadCall call, String format) {
    Map<String, String> options = new TreeMap<>();
    if (List.of(JsonFileOptions.FORMAT, CsvFileOptions.FORMAT, FileFormat.TEXT).contains(format)) {
      call.string(ENCODING)
          .ifPresent(encoding -> options.put(FileFormatOptions.ENCODING, encoding));
    }
    if (List.of(JsonFileOptions.FORMAT, CsvFileOptions.FORMAT).contains(format)) {
      call.string(FormatOptions.TIME_ZONE).ifPresent(zone -> options.put(TextValues.ZONE, zone));
    }
    if (format.equals(JsonFileOptions.FORMAT)) {
      options.put(
          JsonFileOptions.LINE_DELIMITED,
          String.valueOf(!call.string(MULTI_LINE).equals(Optional.of("true"))));
      for (Argument pattern : List.of(DATE_FORMAT, TIMESTAMP_FORMAT)) {
        require(
            !call.has(pattern),
            pattern.name(),
            "is only for CSV",
            "Read the field as STRING, and convert it with TO_DATE or TO_TIMESTAMP.");
      }
    } else if (format.equals(CsvFileOptions.FORMAT)) {
      options.put("empty-as-null", "true");
      OptionNames.CSV.forEach(
          (option, argument) ->
              named(argument).flatMap(call::string).ifPresent(value -> options.put(option, value)));
      call.string(QUOTE)
          .ifPresent(
              quote ->
                  options.put(
                      quote.isEmpty() ? "disable-quote-character" : "quote-character",
                      quote.isEmpty() ? "true" : quote));
      call.string(ESCAPE)
          .filter(escape -> !escape.isEmpty() && !escape.equals(call.string(QUOTE).orElse("\"")))
          .ifPresent(escape -> options.put("quote-escape-character", escape));
      call.string(COMMENT)
          .ifPresent(
              mark -> {
                require(
                    mark.equals("#"),
                    COMMENT.name(),
                    "can only be '#'",
                    "skipRows passes over lines at the top of a file.");
                options.put("allow-comments", "true");
              });
    }
    call.entries(FormatOptions.ARGUMENT)
        .forEach((key, value) -> options.put(key, new Value.Text(value).plain()));
    return options;
  }

  private static void require(boolean condition, String argument, String fault, String remedy) {
    if (!condition) {
      throw new InvalidOptionException(argument, argument + " " + fault + ".", remedy);
    }
  }
}

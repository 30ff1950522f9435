package dev.inlet.sources.files.text;

import com.fasterxml.jackson.dataformat.csv.CsvSchema;
import dev.inlet.sources.files.common.FileFormatOptions;
import dev.inlet.sources.files.common.PartitionFolders;
import dev.inlet.sources.payload.infer.FieldRules;
import dev.inlet.sources.payload.infer.ObservedType;
import dev.inlet.sources.payload.json.TextValues;
import dev.inlet.sources.payload.value.KeyMatchListener;
import java.io.IOException;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.apache.flink.table.types.logical.RowType;
import org.jspecify.annotations.Nullable;

/**
 * The parsed options for {@code csv} files.
 *
 * @param syntax the delimiter, quote and escape characters
 * @param skippedLines the number of lines before the table
 * @param quoteEscape escapes a quote or itself, and only inside quotes, as in Spark
 * @param guessed the columns whose types were inferred, and not hinted
 */
public record CsvFileOptions(
    RowType columns,
    CsvSchema syntax,
    boolean delimiterGiven,
    Header header,
    int skippedLines,
    boolean ignoreErrors,
    CsvValueFormat spelling,
    @Nullable Character quoteEscape,
    List<String> guessed,
    FieldRules fields)
    implements FileRowReader.Factory {
  public static final String FORMAT = "csv";
  public static final String GUESSED = "inferred-columns";

  private static final Set<String> OPTIONS =
      Set.of(
          FileFormatOptions.ENCODING,
          FileFormatOptions.IGNORE_ERRORS,
          "header",
          "skip-lines",
          "field-delimiter",
          "quote-character",
          "disable-quote-character",
          "escape-character",
          "allow-comments",
          GUESSED,
          "quote-escape-character",
          "empty-as-null",
          "array-element-delimiter",
          "null-literal",
          "decimal-separator",
          "thousands-separator",
          "date-pattern",
          "time-pattern",
          "timestamp-pattern",
          TextValues.EPOCH_UNIT,
          TextValues.ZONE,
          TextValues.ZERO_DATE);

  /** Values of the {@code header} option, which says how to treat the first row. */
  enum Header {
    AUTO,
    TRUE,
    FALSE,
    SKIP
  }

  public static CsvFileOptions of(FileFormatOptions settings, RowType all) {
    settings.allowOnly(OPTIONS);
    RowType columns = settings.fields().withoutRescuedColumn(all);
    CsvValueFormat spelling = CsvValueFormat.of(settings);
    // Rejects bad options and unsupported types during planning, rather than in the running job.
    CsvCellParser unused = new CsvCellParser(columns, spelling, ',');
    return new CsvFileOptions(
        columns,
        syntax(settings),
        settings.text("field-delimiter").isPresent(),
        Header.valueOf(
            settings.choice("header", "auto", "true", "false", "skip").toUpperCase(Locale.ROOT)),
        settings.count("skip-lines"),
        settings.flag(FileFormatOptions.IGNORE_ERRORS),
        spelling,
        settings.character("quote-escape-character").orElse(null),
        settings.text(GUESSED).orElse("").lines().toList(),
        settings.fields());
  }

  private static CsvSchema syntax(FileFormatOptions settings) {
    CsvSchema.Builder syntax =
        CsvSchema.builder().setAllowComments(settings.flag("allow-comments"));
    settings.character("field-delimiter").ifPresent(syntax::setColumnSeparator);
    settings.character("escape-character").ifPresent(syntax::setEscapeChar);
    settings.character("quote-character").ifPresent(syntax::setQuoteChar);
    if (settings.flag("disable-quote-character")) {
      if (settings.text("quote-character").isPresent()) {
        throw settings.invalid(
            "quote-character", "Quotes are disabled; keep only one of the two options.");
      }
      syntax.disableQuoteChar();
    }
    return syntax.build();
  }

  @Override
  public FileRowReader open(TextFileReader text, PartitionFolders folders, KeyMatchListener matches)
      throws IOException {
    return new CsvRowReader(this, text, folders, matches);
  }

  @Override
  public void sample(TextFileReader text, long limit, ObservedType seen) throws IOException {
    new CsvRowReader(this, text, PartitionFolders.NONE, KeyMatchListener.IGNORED)
        .sample(limit, seen);
  }
}

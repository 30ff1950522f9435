package dev.inlet.sources.files.text;

import dev.inlet.errors.ErrorCode;
import dev.inlet.errors.InletException;
import dev.inlet.sources.payload.json.TextValues;
import dev.inlet.sources.payload.value.BadValueException;
import dev.inlet.sources.payload.value.ValueConversions;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.time.temporal.TemporalAccessor;
import java.time.temporal.TemporalQueries;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.regex.Pattern;
import org.apache.flink.table.data.GenericRowData;
import org.apache.flink.table.types.logical.ArrayType;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.LogicalTypeFamily;
import org.apache.flink.table.types.logical.LogicalTypeRoot;
import org.apache.flink.table.types.logical.RowType;
import org.apache.flink.table.types.logical.TimeType;
import org.jspecify.annotations.Nullable;

/** Parses CSV cells into their columns' types. Ambiguous values are rejected. */
final class CsvCellParser {
  private static final Pattern POINT_OR_THOUSANDS = Pattern.compile("[+-]?[1-9]\\d{0,2}\\.\\d{3}");
  private static final Pattern NUMBER = Pattern.compile("[+-]?[\\d.]+([eE][+-]?\\d+)?");
  private static final Pattern ZERO_DATE = Pattern.compile("0[0 ./:T-]*");

  private final CsvValueFormat spelling;
  private final char delimiter;
  private final List<TextValues.Parser> parsers;

  CsvCellParser(RowType columns, CsvValueFormat spelling, char delimiter) {
    this.spelling = spelling;
    this.delimiter = delimiter;
    parsers = columns.getChildren().stream().map(type -> parser(type, true)).toList();
  }

  @Nullable Object read(int column, String cell) throws BadValueException {
    return parsers.get(column).parse(cell);
  }

  /** Returns an error's remedy, which names the options that apply to this type. */
  static String remedyFor(LogicalType type, String cell) {
    String formatAdvice =
        switch (type.getTypeRoot()) {
          case DATE ->
              "Give the spelling in 'csv.date-pattern', such as 'dd.MM.yyyy' or 'M/d/yyyy'. ";
          case TIME_WITHOUT_TIME_ZONE ->
              "Give the spelling in 'csv.time-pattern', such as 'h:mm a'. ";
          case TIMESTAMP_WITHOUT_TIME_ZONE, TIMESTAMP_WITH_LOCAL_TIME_ZONE ->
              "Give the spelling in 'csv.timestamp-pattern', such as 'dd.MM.yyyy HH:mm', or a"
                  + " number's unit in 'csv.timestamp-format.epoch-unit'. ";
          default ->
              !type.is(LogicalTypeFamily.NUMERIC)
                  ? ""
                  : cell.matches("[-+\\d.,'’\\h]+")
                      ? "Give the spelling in 'csv.decimal-separator' and"
                          + " 'csv.thousands-separator'. "
                      : "It is no number. ";
        };
    return formatAdvice
        + "If the value means NULL, name it in 'csv.null-literal'; or change the column's type.";
  }

  private TextValues.Parser parser(LogicalType type, boolean wholeCell) {
    boolean isText = type.is(LogicalTypeFamily.CHARACTER_STRING);
    TextValues.Parser present =
        wholeCell && type.isAnyOf(LogicalTypeRoot.ARRAY, LogicalTypeRoot.ROW)
            ? composite(type)
            : removingNullMarks(scalar(type));
    return cell -> {
      String value = isText || type.is(LogicalTypeFamily.CONSTRUCTED) ? cell : cell.strip();
      return value.equals(spelling.nullLiteral())
              || ((!isText || spelling.emptyAsNull()) && value.isEmpty())
          ? ValueConversions.nullValue(type)
          : present.parse(value);
    };
  }

  private TextValues.Parser removingNullMarks(TextValues.Parser parser) {
    String mark = String.valueOf(EscapedNullReader.MARK);
    return spelling.escapedInNull().isEmpty()
        ? parser
        : cell -> parser.parse(cell.replace(mark, ""));
  }

  private TextValues.Parser composite(LogicalType type) {
    Pattern separator = Pattern.compile(spelling.elementDelimiter(), Pattern.LITERAL);
    List<TextValues.Parser> parts =
        type.getChildren().stream().map(part -> parser(part, false)).toList();
    boolean isArray = type instanceof ArrayType;
    return cell -> {
      String[] texts = separator.split(cell, -1);
      if (!isArray && texts.length != parts.size()) {
        throw TextValues.typeMismatch(cell, type);
      }
      @Nullable Object[] values = new Object[texts.length];
      for (int i = 0; i < texts.length; i++) {
        values[i] = parts.get(isArray ? 0 : i).parse(texts[i]);
      }
      return isArray
          ? ValueConversions.array(Arrays.asList(values), type.getChildren().get(0))
          : GenericRowData.of(values);
    };
  }

  private TextValues.Parser scalar(LogicalType type) {
    if (type.is(LogicalTypeFamily.CONSTRUCTED)) {
      throw new InletException(
          ErrorCode.UNSUPPORTED,
          "A CSV cell can't hold " + type + " here.",
          "Use plain types, or an ARRAY or ROW of them; or read the cell as STRING.");
    }
    TextValues.Parser plain = TextValues.parser(type, spelling.timeOptions());
    if (type.is(LogicalTypeFamily.NUMERIC)) {
      return number(type, plain);
    }
    return switch (type.getTypeRoot()) {
      case BOOLEAN -> cell -> bool(cell, type);
      case DATE -> withPattern("date-pattern", type, plain, LocalDate::from);
      case TIME_WITHOUT_TIME_ZONE -> withPattern("time-pattern", type, plain, LocalTime::from);
      case TIMESTAMP_WITHOUT_TIME_ZONE, TIMESTAMP_WITH_LOCAL_TIME_ZONE -> timestamp(type, plain);
      default -> plain;
    };
  }

  private static boolean bool(String cell, LogicalType type) throws BadValueException {
    return switch (cell.toLowerCase(Locale.ROOT)) {
      case "true", "t", "yes", "y", "1" -> true;
      case "false", "f", "no", "n", "0" -> false;
      default -> throw TextValues.typeMismatch(cell, type);
    };
  }

  /** Translates infinity and NaN as Python, R and C write them to Java's spelling. */
  private static String normalizeNonFinite(String word) {
    return switch (word.toLowerCase(Locale.ROOT)) {
      case "inf", "+inf", "infinity", "+infinity" -> "Infinity";
      case "-inf", "-infinity" -> "-Infinity";
      case "nan", "-nan" -> "NaN";
      default -> word;
    };
  }

  private TextValues.Parser number(LogicalType type, TextValues.Parser plain) {
    boolean isInteger = type.is(LogicalTypeFamily.INTEGER_NUMERIC);
    boolean comma = Objects.equals(spelling.decimalSeparator(), ',');
    Character thousands = spelling.thousandsSeparator();
    // Spreadsheets use semicolons in the locales where the point separates thousands.
    boolean ambiguous =
        spelling.decimalSeparator() == null && thousands == null && (isInteger || delimiter == ';');
    Pattern grouped =
        Pattern.compile(
            "[+-]?[1-9]\\d{0,2}("
                + Pattern.quote(String.valueOf(thousands))
                + "\\d{3})+("
                + (comma ? "," : "\\.")
                + "\\d*)?");
    boolean floating = type.is(LogicalTypeFamily.APPROXIMATE_NUMERIC);
    return cell -> {
      if (floating && !cell.isEmpty() && Character.isLetter(cell.charAt(cell.length() - 1))) {
        return plain.parse(normalizeNonFinite(cell));
      }
      if (ambiguous && cell.indexOf('.') > 0 && POINT_OR_THOUSANDS.matcher(cell).matches()) {
        throw new BadValueException("the point in \"" + cell + "\" may mark decimals or thousands");
      }
      String digits =
          thousands != null && grouped.matcher(cell).matches()
              ? cell.replace(thousands.toString(), "")
              : cell;
      // Spreadsheets write long integers with an exponent, which loses the last digits.
      if ((comma && digits.contains("."))
          || (isInteger && (digits.contains("E") || digits.contains("e")))) {
        throw TextValues.typeMismatch(cell, type);
      }
      return plain.parse(comma ? digits.replace(',', '.') : digits);
    };
  }

  private TextValues.Parser timestamp(LogicalType type, TextValues.Parser plain) {
    TextValues.Parser textOrEpoch =
        cell -> {
          if (!spelling.timeOptions().containsKey(TextValues.EPOCH_UNIT)
              && NUMBER.matcher(cell).matches()) {
            // It could be a spreadsheet's day count, a date's digits, or an epoch time in any unit.
            throw TextValues.typeMismatch(cell, type);
          }
          return plain.parse(cell);
        };
    return withPattern(
        "timestamp-pattern",
        type,
        textOrEpoch,
        parsed ->
            parsed.query(TemporalQueries.zone()) == null
                ? LocalDateTime.from(parsed)
                : ZonedDateTime.from(parsed).toOffsetDateTime());
  }

  /** If the option gives a pattern, returns a parser that first converts the value to ISO form. */
  private TextValues.Parser withPattern(
      String option,
      LogicalType type,
      TextValues.Parser iso,
      java.time.temporal.TemporalQuery<TemporalAccessor> value) {
    String pattern = spelling.patterns().get(option);
    if (pattern == null) {
      return iso;
    }
    DateTimeFormatter formatter = CsvValueFormat.formatter(pattern);
    return cell -> {
      try {
        return iso.parse(formatter.parse(cell, value).toString());
      } catch (DateTimeException e) {
        if (ZERO_DATE.matcher(cell).matches() && !(type instanceof TimeType)) {
          return iso.parse("0000-00-00");
        }
        throw TextValues.typeMismatch(cell, type);
      }
    };
  }
}

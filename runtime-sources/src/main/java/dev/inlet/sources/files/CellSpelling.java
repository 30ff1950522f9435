package dev.inlet.sources.files;

import java.io.Serializable;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.ResolverStyle;
import java.time.temporal.ChronoField;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * How a CSV file spells its values. Null means that the option was not given.
 *
 * @param patterns the patterns of dates and times, by their options' names
 */
record CellSpelling(
    @Nullable String nullLiteral,
    String elementDelimiter,
    @Nullable Character decimalSeparator,
    @Nullable Character thousandsSeparator,
    Map<String, String> patterns,
    @Nullable String epochUnit)
    implements Serializable {

  static CellSpelling of(FormatSettings settings) {
    Character decimal =
        settings.text("decimal-separator").isPresent()
            ? settings.choice("decimal-separator", ".", ",").charAt(0)
            : null;
    Character thousands = settings.character("thousands-separator").orElse(null);
    if (thousands != null
        && (thousands.equals(Objects.requireNonNullElse(decimal, '.'))
            || Character.isLetterOrDigit(thousands))) {
      throw settings.invalid(
          "thousands-separator", "Give a mark that differs from 'csv.decimal-separator'.");
    }
    String elementDelimiter = settings.text("array-element-delimiter").orElse(";");
    if (elementDelimiter.isEmpty()) {
      throw settings.invalid("array-element-delimiter", "Give one character or more.");
    }
    Map<String, String> patterns = new HashMap<>();
    for (String key : List.of("date-pattern", "time-pattern", "timestamp-pattern")) {
      settings.text(key).ifPresent(pattern -> patterns.put(key, pattern));
      try {
        settings.text(key).ifPresent(CellSpelling::formatter);
      } catch (IllegalArgumentException e) {
        throw settings.invalid(
            key, "Give a pattern of Java's DateTimeFormatter, such as 'dd.MM.yyyy HH:mm'.");
      }
    }
    String unit = "timestamp-format.epoch-unit";
    if (settings.text(unit).isPresent() && patterns.containsKey("timestamp-pattern")) {
      throw settings.invalid(unit, "Keep either it or 'csv.timestamp-pattern'.");
    }
    return new CellSpelling(
        settings.text("null-literal").orElse(null),
        elementDelimiter,
        decimal,
        thousands,
        Map.copyOf(patterns),
        settings.text(unit).isPresent()
            ? settings.choice(unit, "seconds", "milliseconds", "microseconds", "nanoseconds")
            : null);
  }

  /** Strict, so that 31 February is refused; in that style {@code yyyy} needs an era. */
  static DateTimeFormatter formatter(String pattern) {
    return new DateTimeFormatterBuilder()
        .parseCaseInsensitive()
        .appendPattern(pattern)
        .parseDefaulting(ChronoField.ERA, 1)
        .toFormatter(Locale.ENGLISH)
        .withResolverStyle(ResolverStyle.STRICT);
  }
}

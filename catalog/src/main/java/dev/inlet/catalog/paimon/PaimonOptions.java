package dev.inlet.catalog.paimon;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.inlet.errors.Causes;
import dev.inlet.errors.ErrorCode;
import dev.inlet.errors.InletException;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.lang.reflect.Field;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.flink.util.function.FunctionUtils;
import org.apache.paimon.CoreOptions;
import org.apache.paimon.flink.FlinkConnectorOptions;
import org.apache.paimon.iceberg.IcebergOptions;
import org.apache.paimon.options.ConfigOption;
import org.apache.paimon.options.Options;

/**
 * Refuses the Paimon options that would lose, repeat or hide rows. Only what a statement sets or
 * changes is checked, so a table that already has such an option still opens.
 */
public final class PaimonOptions {

  /** The sections of paimon-options.txt, which says what each means. */
  enum Use {
    FREE,
    ORDINARY,
    STATEMENT,
    FIXED,
    REFUSED
  }

  static final Map<String, Use> USES = readUses();

  private static final Pattern MERGES_FIELD =
      Pattern.compile("fields\\.(?!.*\\.(stats-mode|default-value)$).*");

  /** Paimon's text formats are lossy: they confuse NULL with '', or end a value at a line break. */
  private static final Set<String> FORMATS = Set.of("parquet", "orc", "avro");

  private PaimonOptions() {}

  private static Map<String, Use> readUses() {
    try (InputStream in = PaimonOptions.class.getResourceAsStream("paimon-options.txt")) {
      String text = new String(requireNonNull(in).readAllBytes(), UTF_8);
      Map<String, Use> uses = new HashMap<>();
      Use section = Use.FREE;
      for (String word : text.replaceAll("(?m)^#.*", "").strip().split("\\s+", -1)) {
        if (word.startsWith("[")) {
          section = Use.valueOf(word.substring(1, word.length() - 1).toUpperCase(Locale.ROOT));
        } else {
          uses.put(word, section);
        }
      }
      return Map.copyOf(uses);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Returns the options that this version of Paimon declares, under each of their keys. */
  static Map<String, ConfigOption<?>> declared() {
    Map<String, ConfigOption<?>> options = new HashMap<>();
    for (Class<?> holder :
        List.of(CoreOptions.class, FlinkConnectorOptions.class, IcebergOptions.class)) {
      for (Field field : holder.getFields()) {
        if (FunctionUtils.uncheckedSupplier(() -> field.get(null)).get()
            instanceof ConfigOption<?> option) {
          options.put(option.key(), option);
          option.fallbackKeys().forEach(old -> options.putIfAbsent(old.getKey(), option));
        }
      }
    }
    return options;
  }

  /** A key that is not Paimon's is a label, or belongs to a file format. */
  private static Use useOf(String key) {
    if (key.startsWith("inlet.")) {
      return Use.REFUSED;
    }
    return USES.getOrDefault(key, MERGES_FIELD.matcher(key).matches() ? Use.FIXED : Use.FREE);
  }

  public static void checkNew(Map<String, String> options, boolean keyed, boolean streaming) {
    options.forEach((key, value) -> checkStorable(key, value, streaming));
    checkRowsVisible(options, keyed);
  }

  /** Checks new options, and returns a changed key that is incompatible with the stored rows. */
  public static Optional<String> checkChange(
      Map<String, String> before, Map<String, String> after, boolean keyed, boolean streaming) {
    Set<String> changed = new TreeSet<>(before.keySet());
    changed.addAll(after.keySet());
    changed.removeIf(key -> Objects.equals(before.get(key), after.get(key)));
    changed.stream()
        .filter(after::containsKey)
        .forEach(key -> checkStorable(key, requireNonNull(after.get(key)), streaming));
    if (!changed.isEmpty()) {
      checkRowsVisible(after, keyed);
    }
    return changed.stream()
        .filter(
            key ->
                useOf(key) == Use.FIXED
                    // Iceberg would be shown only the keys that are compacted from now on.
                    || (key.equals(IcebergMetadata.STORAGE)
                        && keyed
                        && IcebergMetadata.isEnabled(after)))
        .findFirst();
  }

  /** Whether a row's bucket is a hash of this column, which another type would change. */
  public static boolean isBucketKey(Map<String, String> options, String column) {
    return Stream.of(options.getOrDefault(CoreOptions.BUCKET_KEY.key(), "").split(",", -1))
        .map(String::strip)
        .anyMatch(column::equals);
  }

  public static boolean isAllowedForStatement(String key) {
    return useOf(key) != Use.FIXED && useOf(key) != Use.REFUSED;
  }

  /** Checks an option that applies to one statement: a hint's, a session's or a procedure's. */
  public static void checkForStatement(String key, String value) {
    if (!isAllowedForStatement(key)) {
      throw refusal(
          key,
          "can't be set for a statement or a session",
          "If a table may have it, give it in WITH (...) or TBLPROPERTIES; docs/reference/paimon.md"
              + " lists the options.");
    }
    checkValue(key, value);
  }

  private static void checkStorable(String key, String value, boolean streaming) {
    Use use = useOf(key);
    if (use == Use.REFUSED && !isDefault(key, value)) {
      throw refusal(
          key,
          "is not supported",
          key.contains("expir")
              ? "No option deletes rows by itself. Instead, DELETE old rows of an"
                  + " ordinary table, or filter a streaming table in a view."
              : "docs/reference/paimon.md lists the options that work, and why the others are"
                  + " refused.");
    } else if (use == Use.STATEMENT || (use == Use.ORDINARY && streaming)) {
      throw refusal(
          key,
          "can't be stored with this table",
          "Give it to one query instead, in a hint: /*+ OPTIONS('key' = 'value') */.");
    }
    checkValue(key, value);
    // Paimon declares a number for parquet.enable.dictionary, which Parquet reads as a boolean.
    ConfigOption<?> option =
        USES.containsKey(key) && !key.equals("parquet.enable.dictionary")
            ? declared().get(key)
            : null;
    if (option != null) {
      try {
        Object unused = Options.fromMap(Map.of(key, value)).get(option);
      } catch (IllegalArgumentException e) {
        throw refusal(key, "can't have this value", Causes.rootMessage(e));
      }
    }
  }

  private static boolean isDefault(String key, String value) {
    ConfigOption<?> option = declared().get(key);
    return option != null && value.equalsIgnoreCase(String.valueOf(option.defaultValue()));
  }

  private static void checkValue(String key, String value) {
    if (key.equals("bucket") && !value.matches("-1|[1-9]\\d*")) {
      throw refusal(key, "can't be " + value, "Give a number of buckets, or -1 to let them grow.");
    } else if (key.matches("(changelog-)?file\\.format(\\.per\\.level)?")
        && !Stream.of(value.split(",", -1))
            .map(format -> format.replaceFirst(".*:", "").strip().toLowerCase(Locale.ROOT))
            .allMatch(FORMATS::contains)) {
      throw refusal(key, "can't be " + value, "Use parquet, orc or avro, which keep every value.");
    }
  }

  /** Some tables show a row only once it is compacted, and so must compact before each commit. */
  public static boolean hidesRows(Map<String, String> options, boolean keyed) {
    CoreOptions table = CoreOptions.fromMap(options);
    return keyed
        && (table.needLookup()
            ? table.writeOnly() || !table.prepareCommitWaitCompaction()
            : table.writeOnly() && IcebergMetadata.isEnabled(options));
  }

  public static void checkRowsVisible(Map<String, String> options, boolean keyed) {
    if (hidesRows(options, keyed)) {
      throw refusal(
          CoreOptions.fromMap(options).writeOnly() ? "write-only" : "lookup-wait",
          "would hide new rows of this table until something else compacts it",
          "Remove the option, so that the writer compacts as it commits.");
    }
  }

  private static InletException refusal(String key, String why, String remedy) {
    return new InletException(
        ErrorCode.UNSUPPORTED, "The table option '" + key + "' " + why + ".", remedy);
  }
}

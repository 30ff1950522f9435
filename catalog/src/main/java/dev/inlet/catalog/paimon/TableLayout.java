package dev.inlet.catalog.paimon;

import static java.util.Objects.requireNonNullElse;

import dev.inlet.errors.ErrorCode;
import dev.inlet.errors.InletException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.regex.Pattern;
import org.apache.flink.table.types.logical.RowType;
import org.apache.paimon.CoreOptions;
import org.apache.paimon.flink.LogicalTypeConversion;
import org.apache.paimon.table.FileStoreTable;

/** How a streaming table's rows are stored. Column comments are the fields' descriptions. */
public record TableLayout(
    RowType columns,
    List<String> primaryKey,
    List<String> partitionKeys,
    String comment,
    Map<String, String> properties) {

  public static final String RESET_ALLOWED = "pipelines.reset.allowed";

  /**
   * The Paimon option that lists the user's property keys, so that omitted ones can be removed
   * later.
   */
  private static final String PROPERTY_KEYS = "inlet.properties";

  /** Fixed buckets need no index in memory; this many allow as many writers. */
  private static final String DEFAULT_BUCKETS = "4";

  /** The properties that exactly-once depends on. */
  private static final Pattern REFUSED_PROPERTY =
      Pattern.compile(
          "(?i)(inlet|commit|sink|scan)\\..*|connector|path|primary-key|partition|type|branch|.*,.*");

  public TableLayout {
    for (String key : properties.keySet()) {
      if (REFUSED_PROPERTY.matcher(key).matches()) {
        throw new InletException(
            ErrorCode.UNSUPPORTED,
            "The table property '" + key + "' is not supported.",
            "Remove this one. Paimon's table options take effect, and any other key is kept as a"
                + " label.");
      }
    }
  }

  /** Refuses properties that a new table may not have. */
  public void checkNew() {
    PaimonOptions.checkNew(properties, !primaryKey.isEmpty(), true);
  }

  public static TableLayout of(FileStoreTable table) {
    Map<String, String> properties = new TreeMap<>(table.schema().options());
    properties
        .keySet()
        .retainAll(List.of(properties.getOrDefault(PROPERTY_KEYS, "").split(",", -1)));
    return new TableLayout(
        LogicalTypeConversion.toLogicalType(table.rowType()),
        table.primaryKeys(),
        table.partitionKeys(),
        requireNonNullElse(table.schema().comment(), ""),
        properties);
  }

  public org.apache.paimon.schema.Schema toPaimon(Map<String, String> ownOptions) {
    Map<String, String> options = options();
    options.putAll(ownOptions);
    return new org.apache.paimon.schema.Schema(
        LogicalTypeConversion.toDataType(columns).getFields(),
        partitionKeys,
        primaryKey,
        options,
        comment.isEmpty() ? null : comment);
  }

  /** Returns the properties as Paimon options. */
  Map<String, String> options() {
    Map<String, String> options = TableDefaults.forNewTable(properties, !primaryKey.isEmpty());
    if (!primaryKey.isEmpty()) {
      options.put("bucket", DEFAULT_BUCKETS);
    }
    if (hasNullableKey()) {
      options.put("primary-key.nullable", "true");
    }
    options.putAll(properties);
    options.put(PROPERTY_KEYS, String.join(",", new TreeSet<>(properties.keySet())));
    return options;
  }

  boolean hasNullableKey() {
    return primaryKey.stream()
        .anyMatch(key -> columns.getTypeAt(columns.getFieldIndex(key)).isNullable());
  }

  /** Returns one of Databricks' properties, whose keys ignore case. */
  public Optional<String> property(String key) {
    return properties.entrySet().stream()
        .filter(each -> each.getKey().equalsIgnoreCase(key))
        .map(each -> each.getValue().strip())
        .findFirst();
  }

  /** Whether a property keeps full refreshes away from the table. */
  public boolean refusesReset() {
    return property(RESET_ALLOWED).filter("false"::equalsIgnoreCase).isPresent();
  }

  /** Returns it with a key. Paimon can find a key's row only if the key tells its partition. */
  public TableLayout withKey(List<String> key) {
    return new TableLayout(
        columns,
        key,
        key.isEmpty() || key.containsAll(partitionKeys) ? partitionKeys : List.of(),
        comment,
        properties);
  }

  /** Whether a key's latest row replaces its earlier ones, rather than being merged with them. */
  public boolean replacesByKey() {
    return !primaryKey.isEmpty()
        && CoreOptions.fromMap(properties).mergeEngine() == CoreOptions.MergeEngine.DEDUPLICATE;
  }
}

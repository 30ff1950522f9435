package dev.inlet.catalog.paimon;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.inlet.catalog.storage.JsonDocuments;
import dev.inlet.catalog.storage.Location;
import dev.inlet.errors.ErrorCode;
import dev.inlet.errors.InletException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.LogicalTypeFamily;
import org.apache.flink.table.types.logical.RowType;
import org.apache.flink.table.types.logical.RowType.RowField;
import org.apache.flink.table.types.logical.VarCharType;
import org.apache.flink.table.types.logical.utils.LogicalTypeParser;
import org.apache.paimon.schema.SchemaChange;
import org.apache.paimon.table.FileStoreTable;

/**
 * What ALTER TABLE has done to a streaming table's columns. Its definition and its state go on with
 * the columns as they were <em>defined</em>, and only the write turns those into the
 * <em>stored</em> ones. A defined column never changes its position.
 */
public record AlteredColumns(List<Entry> entries) {
  /** The Paimon option that holds the entries, so that they change together with the schema. */
  private static final String OPTION = "inlet.altered-columns.v1";

  private static final ObjectMapper JSON = new ObjectMapper();

  /** One defined column, with the name and type that it had before it was first altered. */
  public record Entry(int position, String name, String type, boolean dropped, boolean asText) {
    LogicalType logicalType() {
      return LogicalTypeParser.parse(type, Entry.class.getClassLoader());
    }
  }

  public static AlteredColumns of(FileStoreTable table) {
    try {
      return JSON.readValue(
          table.options().getOrDefault(OPTION, "{\"entries\": []}"), AlteredColumns.class);
    } catch (JsonProcessingException e) {
      throw JsonDocuments.failure("read", Location.of(table.location().toString()), e);
    }
  }

  public Map<String, String> options() {
    return entries.isEmpty() ? Map.of() : Map.of(OPTION, JSON.valueToTree(this).toString());
  }

  public Optional<Entry> at(int position) {
    return entries.stream().filter(entry -> entry.position() == position).findAny();
  }

  /**
   * Returns the stored columns at their defined positions, with a stand-in for each dropped one.
   */
  private List<RowField> positioned(RowType stored) {
    List<RowField> fields = new ArrayList<>(stored.getFields());
    entries.stream()
        .filter(Entry::dropped)
        .sorted(Comparator.comparingInt(Entry::position))
        .forEach(
            entry ->
                fields.add(
                    entry.position(),
                    new RowField("$dropped" + entry.position(), entry.logicalType().copy(true))));
    return fields;
  }

  /**
   * Returns a stored layout as a query that gives the {@code wanted} columns sees it. That query
   * may give a column under its old or its new name and, unless {@code hasTypedState}, with its old
   * or its new type.
   */
  public TableLayout asDefined(TableLayout stored, RowType wanted, boolean hasTypedState) {
    List<RowField> fields = positioned(stored.columns());
    List<RowField> defined = new ArrayList<>(fields);
    List<String> given = wanted.getFieldNames();
    // Dropped columns come last, and yield their names to the others.
    for (Entry entry : entries.stream().sorted(Comparator.comparing(Entry::dropped)).toList()) {
      RowField field = fields.get(entry.position());
      boolean nameIsTaken =
          IntStream.range(0, fields.size())
              .anyMatch(
                  i ->
                      defined.get(i).getName().equals(entry.name())
                          && (entry.dropped() || at(i).isEmpty()));
      String name = given.contains(entry.name()) && !nameIsTaken ? entry.name() : field.getName();
      if (!name.equals(field.getName())
          && given.contains(field.getName())
          && entries.stream().noneMatch(other -> other.name().equals(field.getName()))) {
        throw new InletException(
            ErrorCode.INVALID_QUERY,
            "The query gives both "
                + name
                + " and "
                + field.getName()
                + ", which ALTER TABLE has made one column.",
            "Give only one of them, or make the table as it is written with CREATE OR REFRESH ..."
                + " FULL.");
      }
      boolean givesText =
          !hasTypedState
              && given.contains(name)
              && wanted.getTypeAt(given.indexOf(name)).is(LogicalTypeFamily.CHARACTER_STRING);
      defined.set(
          entry.position(),
          new RowField(
              name,
              entry.asText() && !givesText
                  ? entry.logicalType().copy(field.getType().isNullable())
                  : field.getType(),
              field.getDescription().orElse(null)));
    }
    return with(stored, fields, defined);
  }

  /**
   * Returns how a defined layout, which has all the columns of the {@code stored} one, is stored.
   */
  public TableLayout asStored(TableLayout defined, TableLayout stored) {
    List<RowField> known = positioned(stored.columns());
    return asStored(defined, position -> known.get(position).getName());
  }

  private TableLayout asStored(TableLayout defined, IntFunction<String> storedName) {
    List<RowField> before = new ArrayList<>();
    List<RowField> after = new ArrayList<>();
    for (int i = 0; i < defined.columns().getFieldCount(); i++) {
      RowField field = defined.columns().getFields().get(i);
      Entry entry = at(i).orElse(null);
      if (entry == null || !entry.dropped()) {
        before.add(field);
        after.add(
            entry == null
                ? field
                : new RowField(
                    storedName.apply(i),
                    entry.asText()
                        ? VarCharType.STRING_TYPE.copy(field.getType().isNullable())
                        : field.getType(),
                    field.getDescription().orElse(null)));
      }
    }
    return with(defined, before, after);
  }

  private static TableLayout with(TableLayout layout, List<RowField> before, List<RowField> after) {
    List<String> names = before.stream().map(RowField::getName).toList();
    return new TableLayout(
        new RowType(after),
        layout.primaryKey().stream().map(key -> after.get(names.indexOf(key)).getName()).toList(),
        layout.partitionKeys(),
        layout.comment(),
        layout.properties());
  }

  /** A new table's layout, and the entries for it. */
  public record Carried(TableLayout stored, AlteredColumns altered) {}

  /**
   * Applies the same changes to the table that a full refresh makes of the {@code wanted} layout.
   */
  public Carried carriedTo(TableLayout wanted, TableLayout stored) {
    RowType defined = asDefined(stored, wanted.columns(), false).columns();
    List<RowField> known = positioned(stored.columns());
    List<Entry> kept = new ArrayList<>();
    Map<Integer, String> names = new HashMap<>();
    for (Entry entry : entries) {
      String name = defined.getFieldNames().get(entry.position());
      int position = wanted.columns().getFieldIndex(name);
      if (position >= 0) {
        LogicalType type = wanted.columns().getTypeAt(position);
        kept.add(
            new Entry(
                position,
                name,
                type.asSerializableString(),
                entry.dropped(),
                entry.asText() && type.is(LogicalTypeFamily.NUMERIC)));
        names.put(position, known.get(entry.position()).getName());
      }
    }
    AlteredColumns altered = new AlteredColumns(kept);
    return new Carried(
        altered.asStored(wanted, position -> requireNonNull(names.get(position))), altered);
  }

  /** Returns the step that records a change of a stored column. */
  public SchemaChange recording(RowType stored, String column, boolean drops, boolean makesText) {
    int position = new RowType(positioned(stored)).getFieldIndex(column);
    Entry old = at(position).orElse(new Entry(position, column, "", false, false));
    List<Entry> all = new ArrayList<>(entries);
    all.remove(old);
    all.add(
        new Entry(
            position,
            old.name(),
            old.asText()
                ? old.type()
                : stored.getTypeAt(stored.getFieldIndex(column)).asSerializableString(),
            drops,
            !drops && (makesText || old.asText())));
    return SchemaChange.setOption(OPTION, new AlteredColumns(all).options().get(OPTION));
  }

  /** Returns the stored name of the column at a defined position, unless it is dropped. */
  public Optional<String> storedName(RowType stored, int position) {
    return Optional.of(positioned(stored).get(position).getName())
        .filter(stored.getFieldNames()::contains);
  }

  /** Returns each of the {@code defined} columns under every name that it has had. */
  public Map<String, String> byAnyName(RowType stored, RowType defined) {
    Map<String, String> names = new HashMap<>();
    for (Entry entry : entries) {
      String name = defined.getFieldNames().get(entry.position());
      storedName(stored, entry.position()).ifPresent(now -> names.putIfAbsent(now, name));
      names.put(entry.name(), name);
    }
    defined.getFieldNames().forEach(name -> names.put(name, name));
    return names;
  }

  /** Says what becomes of each of the {@code wanted} columns that is not stored as it is given. */
  public List<String> describe(TableLayout stored, RowType wanted) {
    RowType defined = asDefined(stored, wanted, false).columns();
    List<String> changes = new ArrayList<>();
    for (Entry entry : entries) {
      RowField field = defined.getFields().get(entry.position());
      String storedAs = storedName(stored.columns(), entry.position()).orElse("");
      boolean converted = entry.asText() && field.getType().is(LogicalTypeFamily.NUMERIC);
      if (wanted.getFieldIndex(field.getName()) >= 0
          && (converted || !storedAs.equals(field.getName()))) {
        changes.add(
            field.getName()
                + (entry.dropped()
                    ? " is left out"
                    : " is stored as " + storedAs + (converted ? " STRING" : "")));
      }
    }
    return changes;
  }
}

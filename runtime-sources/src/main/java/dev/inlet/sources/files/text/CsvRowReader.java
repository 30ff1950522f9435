package dev.inlet.sources.files.text;

import static java.util.stream.Collectors.joining;

import dev.inlet.sources.files.common.BadRecordException;
import dev.inlet.sources.files.common.PartitionFolders;
import dev.inlet.sources.payload.infer.ObservedType;
import dev.inlet.sources.payload.json.TextValues;
import dev.inlet.sources.payload.value.BadValueException;
import dev.inlet.sources.payload.value.KeyMatchListener;
import dev.inlet.sources.payload.value.ValueConversions;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.flink.table.data.GenericRowData;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.LogicalTypeFamily;
import org.jspecify.annotations.Nullable;

/** Reads a CSV file's rows, by its header if it has one. */
final class CsvRowReader implements FileRowReader {
  private static final String HEADER_REMEDY =
      "If this row is a header with other names than the schema's, set 'csv.header' to 'skip'; if"
          + " it is a title, set 'csv.skip-lines'. ";

  private final CsvFileOptions rules;
  private final TextFileReader text;
  private final PartitionFolders folders;
  private final CsvRecordReader records;
  private final CsvCellParser values;
  private final List<String> names;
  private final List<LogicalType> types;
  private final KeyMatchListener matches;
  private final boolean[] guessedNumbers;
  private CsvLayout layout;
  private @Nullable CsvRescuer rescuer;
  private List<String> header = List.of();
  private final Map<Integer, @Nullable Object> folderValues = new HashMap<>();
  private long headerLine;
  private long recordCount;
  private boolean blank;
  private List<String> lastCells = List.of();

  CsvRowReader(
      CsvFileOptions rules, TextFileReader text, PartitionFolders folders, KeyMatchListener matches)
      throws IOException {
    this.matches = matches;
    this.rules = rules;
    this.text = text;
    this.folders = folders;
    CsvHeaderLocation start =
        rules.fields().inferred()
            ? CsvHeaderInference.find(rules, text)
            : CsvHeaderLocation.find(rules, text, folders);
    records = new CsvRecordReader(text, rules, start.delimiter());
    for (int i = 0; i < start.titleRows(); i++) {
      records.next();
    }
    values = new CsvCellParser(rules.columns(), rules.spelling(), records.delimiter());
    names = rules.columns().getFieldNames();
    types = rules.columns().getChildren();
    layout = CsvLayout.inOrder(names.size());
    guessedNumbers = new boolean[names.size()];
    Set<String> guessed = Set.copyOf(rules.guessed());
    for (int i = 0; i < names.size(); i++) {
      guessedNumbers[i] =
          types.get(i).is(LogicalTypeFamily.NUMERIC) && guessed.contains(names.get(i));
    }
  }

  @Override
  public @Nullable RowData next() throws IOException {
    for (List<String> cells = nextCells(); cells != null; cells = nextCells()) {
      lastCells = cells;
      RowData row = row(cells);
      if (row != null) {
        return row;
      }
    }
    return null;
  }

  /** Notes the header's names, and the types in the rows that are as wide as it. */
  void sample(long limit, ObservedType seen) throws IOException {
    List<String> cells = nextCells();
    if (rescuer != null) {
      checkHeader(header, seen.fieldNames());
      rescuer.sample(List.of(), seen);
    }
    for (long left = limit; cells != null && left > 0; left--, cells = nextCells()) {
      if (CsvLayout.filledWidth(cells) <= layout.width()) {
        rescuer().sample(cells, seen);
      }
    }
  }

  private @Nullable List<String> nextCells() throws IOException {
    for (List<String> cells = records.next(); cells != null; cells = records.next()) {
      blank = CsvLayout.filledWidth(cells) == 0;
      if (blank && !isBlankRow(cells)) {
        continue;
      }
      if (++recordCount == 1
          && !blank
          && (rules.fields().inferred() ? inferLayout(cells) : initLayout(cells))) {
        header = cells;
      } else if (!repeatsHeader(cells)) {
        rejectLateHeader(cells);
        return cells;
      }
    }
    return null;
  }

  private boolean inferLayout(List<String> cells) {
    headerLine = records.line();
    boolean isHeader = rules.header() != CsvFileOptions.Header.FALSE;
    boolean named = isHeader && rules.header() != CsvFileOptions.Header.SKIP;
    List<String> written =
        CsvHeaderInference.names(
            named
                ? cells.subList(0, CsvLayout.filledWidth(cells))
                : Collections.nCopies(cells.size(), ""));
    checkHeader(cells, names);
    layout = CsvLayout.byInferredName(names, written);
    rescuer = new CsvRescuer(rules, records.delimiter(), written, layout, matches);
    return isHeader;
  }

  /** A first row that has no name in common with the other files' may well be data. */
  private void checkHeader(List<String> cells, Collection<String> known) {
    if (rules.header() == CsvFileOptions.Header.AUTO
        && !known.isEmpty()
        && CsvHeaderInference.names(cells).stream()
            .noneMatch(name -> known.stream().anyMatch(name::equalsIgnoreCase))) {
      throw text.badFile(
          headerLine,
          "it should be the header, but names none of the columns, such as "
              + known.iterator().next()
              + ".",
          "Give the file a header, or set 'csv.header' to true if this is one.");
    }
  }

  private CsvRescuer rescuer() {
    if (rescuer == null) {
      List<String> written =
          new ArrayList<>(
              CsvHeaderInference.names(
                  header.size() < layout.width()
                      ? Collections.nCopies(layout.width(), "")
                      : header.subList(0, layout.width())));
      IntStream.range(0, names.size())
          .filter(layout::has)
          .forEach(i -> written.set(layout.places().get(i), names.get(i)));
      rescuer = new CsvRescuer(rules, records.delimiter(), written, layout, matches);
    }
    return rescuer;
  }

  @Override
  public boolean wasBlank() {
    return blank;
  }

  /** Whether a row of quoted blanks is data, rather than padding or a gap above the header. */
  private boolean isBlankRow(List<String> cells) {
    boolean beforeHeader =
        recordCount == 0
            && (rules.fields().inferred()
                || rules.header() == CsvFileOptions.Header.TRUE
                || rules.header() == CsvFileOptions.Header.SKIP);
    return !beforeHeader && cells.size() >= layout.width();
  }

  /** Sets the layout from the first row, and returns whether that row is a header. */
  private boolean initLayout(List<String> cells) {
    boolean isHeader = tryReadHeader(cells);
    CsvLayout withoutFolders = CsvLayout.inOrder(names, folders);
    if ((!isHeader || rules.header() == CsvFileOptions.Header.SKIP)
        && cells.size() == withoutFolders.width()) {
      layout = withoutFolders;
    }
    for (int i = 0; i < names.size(); i++) {
      if (!layout.has(i)) {
        folderValues.put(i, folders.valueOf(rules.columns().getFields().get(i)));
      }
    }
    return isHeader;
  }

  private boolean tryReadHeader(List<String> cells) {
    if (rules.header() == CsvFileOptions.Header.FALSE
        || rules.header() == CsvFileOptions.Header.SKIP) {
      return rules.header() == CsvFileOptions.Header.SKIP;
    }
    CsvLayout named = CsvLayout.byName(names, cells);
    List<String> missing = named.missingOf(names);
    if (named.isHeaderOf(names, folders)) {
      layout = named;
      return true;
    }
    // Checked even if errors are ignored, since a wrong delimiter would turn every row into NULLs.
    boolean joinedNames =
        names.size() > 1
            && cells.size() == 1
            && CsvLayout.byName(names, List.of(cells.get(0).split("[;,|\t]", -1)))
                    .missingOf(names)
                    .size()
                < names.size();
    if (rules.header() == CsvFileOptions.Header.AUTO
        && missing.size() == names.size()
        && !joinedNames) {
      return false;
    }
    throw text.badFile(
        records.line(),
        "as a header, it does not name each of these columns once: "
            + String.join(", ", missing)
            + ".",
        delimiterRemedy(cells)
            + "Name the columns as the header does. Or take them by position, with 'csv.header' set"
            + " to 'skip', or to 'false' if this row is data. 'csv.skip-lines' passes over a"
            + " title.");
  }

  /** Concatenated files repeat their header, possibly with a byte-order mark. */
  private boolean repeatsHeader(List<String> cells) {
    return rules.header() != CsvFileOptions.Header.SKIP
        && !header.isEmpty()
        && cells.size() == header.size()
        && cells.get(0).replace("\uFEFF", "").equals(header.get(0))
        && cells.subList(1, cells.size()).equals(header.subList(1, header.size()));
  }

  private void rejectLateHeader(List<String> cells) {
    if (mayHaveHeader()
        && recordCount <= CsvHeaderLocation.MAX_TITLE_ROWS
        && CsvLayout.byName(names, cells).isHeaderOf(names, folders)) {
      throw text.badFile(
          records.line(),
          "it looks like the header, but rows that may be data precede it.",
          "Set 'csv.skip-lines' to "
              + (records.line() - 1)
              + ", or 'csv.header' to 'false' if this row is data.");
    }
  }

  private boolean mayHaveHeader() {
    return rules.header() == CsvFileOptions.Header.AUTO
        && header.isEmpty()
        && !rules.fields().inferred();
  }

  /** Returns null for a row that is dropped because errors are ignored. */
  private @Nullable RowData row(List<String> cells) throws BadRecordException {
    boolean tooMany = CsvLayout.filledWidth(cells) > layout.width();
    if (!rules.ignoreErrors() && (tooMany || cells.size() < layout.width())) {
      throw refusal(
          cells,
          "it has "
              + cells.size()
              + (cells.size() == 1 ? " value" : " values")
              + " where "
              + layout.width()
              + " are expected.",
          delimiterRemedy(cells)
              + (tooMany
                  ? "Quote each value that holds the delimiter, and declare every column of a file"
                      + " without a header. 'csv.ignore-parse-errors' drops such rows."
                  : "'csv.ignore-parse-errors' fills short rows with NULL, and 'csv.allow-comments'"
                      + " passes over lines that begin with #."),
          values(cells, new HashMap<>()));
    }
    Map<Integer, BadValueException> misfits = new TreeMap<>();
    GenericRowData row = tooMany ? null : values(cells, misfits);
    if (row == null) {
      return null;
    }
    for (int i = 0; !misfits.isEmpty() && i < names.size(); i++) {
      BadValueException misfit = misfits.get(layout.places().get(i));
      if (misfit != null
          && !(types.get(i).isNullable() && (rules.ignoreErrors() || rules.fields().lenient()))) {
        if (rules.ignoreErrors()) {
          return null;
        }
        throw refusal(
            cells,
            String.valueOf(misfit.getMessage()),
            CsvCellParser.remedyFor(
                types.get(i),
                layout.places().get(i) < cells.size() ? cells.get(layout.places().get(i)) : ""),
            null);
      }
    }
    if (!rules.fields().lenient() && !rules.fields().noticesNewFields()) {
      return row;
    }
    misfits.keySet().removeIf(place -> place >= cells.size());
    return rescuer().rescue(cells, misfits, row) ? row : PENDING;
  }

  /** Reads the cells that fit their columns, and notes the others by their places. */
  private GenericRowData values(List<String> cells, Map<Integer, BadValueException> misfits) {
    GenericRowData row =
        new GenericRowData(names.size() + (rules.fields().rescuedColumn() == null ? 0 : 1));
    for (int i = 0; i < names.size(); i++) {
      if (!layout.has(i)) {
        row.setField(i, folderValues.get(i));
        continue;
      }
      int place = layout.places().get(i);
      try {
        if (guessedNumbers[i]
            && place < cells.size()
            && CsvSampler.isAltered(cells.get(place), types.get(i))) {
          throw TextValues.typeMismatch(cells.get(place), types.get(i));
        }
        row.setField(
            i,
            place < cells.size()
                ? values.read(i, cells.get(place))
                : ValueConversions.nullValue(types.get(i)));
      } catch (BadValueException e) {
        misfits.put(place, e.inField(names.get(i)));
      }
    }
    return row;
  }

  private BadRecordException refusal(
      List<String> cells, String problem, String remedy, @Nullable GenericRowData partial) {
    return new BadRecordException(
        "Line " + records.line(),
        lineOf(cells),
        problem,
        recordCount == 1 && mayHaveHeader() ? remedy + " " + HEADER_REMEDY.strip() : remedy,
        partial);
  }

  private String delimiterRemedy(List<String> cells) {
    String row = String.join("", cells);
    return Stream.of("\t", ";", "|", ",")
        .filter(other -> other.charAt(0) != records.delimiter() && row.contains(other))
        .findFirst()
        .map(other -> other.replace("\t", "\\t"))
        .map(other -> "If '" + other + "' parts the values, set 'csv.field-delimiter' to it. ")
        .orElse("");
  }

  private String lineOf(List<String> cells) {
    String delimiter = String.valueOf(records.delimiter());
    return cells.stream()
        .map(
            cell ->
                cell.contains(delimiter) || cell.matches("(?s).*[\"\r\n].*")
                    ? '"' + cell.replace("\"", "\"\"") + '"'
                    : cell)
        .collect(joining(delimiter));
  }

  @Override
  public String lastRecord() {
    return lineOf(lastCells);
  }

  @Override
  public String preamble() {
    return header.isEmpty() ? "" : lineOf(header) + "\n";
  }
}

package dev.inlet.sources.files.source;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.inlet.errors.InletException;
import dev.inlet.sources.files.FileTableFactory;
import dev.inlet.sources.files.TypedRowReader;
import dev.inlet.sources.files.common.Compression;
import dev.inlet.sources.files.common.FileErrors;
import dev.inlet.sources.files.common.FileFormatOptions;
import dev.inlet.sources.files.common.PartitionFolders;
import dev.inlet.sources.files.common.TypedFile;
import dev.inlet.sources.files.listing.FileStore;
import dev.inlet.sources.files.listing.ListedFile;
import dev.inlet.sources.files.text.CsvFileOptions;
import dev.inlet.sources.files.text.FileRowReader;
import dev.inlet.sources.files.text.JsonFileOptions;
import dev.inlet.sources.files.text.LineReader;
import dev.inlet.sources.files.text.TextFileReader;
import dev.inlet.sources.files.typed.AvroFile;
import dev.inlet.sources.files.typed.ParquetFileOptions;
import dev.inlet.sources.payload.infer.ObservedType;
import dev.inlet.sources.payload.value.KeyMatchListener;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.Serializable;
import java.nio.charset.Charset;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Iterator;
import java.util.List;
import java.util.Set;
import java.util.TreeMap;
import org.apache.flink.connector.file.src.FileSourceSplit;
import org.apache.flink.core.fs.CloseableRegistry;
import org.apache.flink.core.fs.FSDataInputStream;
import org.apache.flink.table.data.GenericRowData;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.data.StringData;
import org.apache.flink.table.data.TimestampData;
import org.apache.flink.table.types.logical.RowType;
import org.apache.flink.table.types.logical.utils.LogicalTypeParser;
import org.jspecify.annotations.Nullable;

/** Opens the files of one format, with its options and columns. */
public final class FileFormat implements Serializable {
  public static final String TEXT = "text";
  public static final String BINARY = "binaryFile";
  public static final List<String> NAMES =
      List.of(
          JsonFileOptions.FORMAT,
          CsvFileOptions.FORMAT,
          ParquetFileOptions.FORMAT,
          AvroFile.FORMAT,
          TEXT,
          BINARY);
  public static final RowType TEXT_COLUMNS = parse("ROW<`value` STRING>");
  public static final RowType BINARY_COLUMNS =
      parse("ROW<path STRING, modificationTime TIMESTAMP_LTZ(3), length BIGINT, content BYTES>");

  private static final long serialVersionUID = 1L;
  private static final int MAX_BINARY_BYTES = 256 << 20;

  private final String name;
  private final TreeMap<String, String> options;
  private final RowType columns;
  private final FileRowReader.@Nullable Factory text;
  private final TypedFile.@Nullable Factory typed;

  /** Checks the options. Any rescued data is the last of the {@code columns}. */
  public FileFormat(FileFormatOptions settings, RowType columns, ZoneId zone) {
    this.columns = columns;
    name = settings.format();
    options = new TreeMap<>(settings.values());
    String unused = settings.encoding();
    text =
        switch (name) {
          case JsonFileOptions.FORMAT -> JsonFileOptions.of(settings, columns);
          case CsvFileOptions.FORMAT -> CsvFileOptions.of(settings, columns);
          default -> null;
        };
    typed =
        name.equals(ParquetFileOptions.FORMAT) || name.equals(AvroFile.FORMAT)
            ? FileTableFactory.typedFiles(settings, zone)
            : null;
    if (text == null && typed == null) {
      settings.allowOnly(Set.of(FileFormatOptions.ENCODING));
    }
  }

  public static RowType parse(String rowType) {
    return (RowType) LogicalTypeParser.parse(rowType, FileFormat.class.getClassLoader());
  }

  RowType columns() {
    return columns;
  }

  FileFormatOptions settings() {
    return new FileFormatOptions(name, options);
  }

  /** Opens a file's rows. What it opens on the way is added to {@code resources}. */
  FileRowReader open(
      String path,
      ListedFile file,
      List<String> selected,
      PartitionFolders folders,
      boolean goesOn,
      KeyMatchListener matches,
      CloseableRegistry resources)
      throws IOException {
    if (typed != null) {
      return new TypedRowReader(
          settings(),
          typed,
          typedFile(path, file, resources),
          path,
          columns,
          selected,
          folders,
          goesOn,
          matches);
    } else if (name.equals(BINARY)) {
      Iterator<RowData> row =
          List.<RowData>of(
                  GenericRowData.of(
                      StringData.fromString(path),
                      TimestampData.fromEpochMillis(file.modified()),
                      file.size(),
                      selected.contains("content") ? content(path, file, resources) : null))
              .iterator();
      return () -> row.hasNext() ? row.next() : null;
    }
    return text == null
        ? new LineReader(textFile(path, resources))
        : text.open(textFile(path, resources), folders, matches);
  }

  /**
   * Opens the text of one record of a JSON or CSV file. Its quotes are the usual ones, whatever the
   * file's were.
   */
  FileRowReader openRecord(
      String path, byte[] record, PartitionFolders folders, KeyMatchListener matches)
      throws IOException {
    TreeMap<String, String> plain = new TreeMap<>(options);
    plain
        .keySet()
        .removeAll(
            Set.of(
                "skip-lines",
                "quote-character",
                "disable-quote-character",
                "escape-character",
                "quote-escape-character"));
    return requireNonNull(
            new FileFormat(new FileFormatOptions(name, plain), columns, ZoneOffset.UTC).text)
        .open(
            new TextFileReader(path, name, new ByteArrayInputStream(record), UTF_8),
            folders,
            matches);
  }

  boolean hasTextRecords() {
    return text != null;
  }

  /** Notes the fields of a file, or of its first records. */
  public void sample(String path, ListedFile file, long limit, ObservedType seen) {
    try (CloseableRegistry resources = new CloseableRegistry()) {
      if (text != null) {
        text.sample(textFile(path, resources), limit, seen);
      } else {
        TypedFile fields = typedFile(path, file, resources);
        seen.add(TypedRowReader.typeOf(fields, fields.fieldNames()));
      }
    } catch (IOException | RuntimeException e) {
      throw failure(path, e);
    }
  }

  RuntimeException failure(String path, Exception cause) {
    return cause instanceof RuntimeException own && InletException.findIn(own).isPresent()
        ? own
        : FileErrors.unreadable(path, name, cause);
  }

  private static FSDataInputStream bytes(String path, CloseableRegistry resources)
      throws IOException {
    FSDataInputStream stored = FileStore.of(path).open(path);
    resources.registerCloseable(stored);
    return stored;
  }

  private TextFileReader textFile(String path, CloseableRegistry resources) throws IOException {
    InputStream plain = Compression.unpack(path, bytes(path, resources));
    resources.registerCloseable(plain);
    return new TextFileReader(path, name, plain, Charset.forName(settings().encoding()));
  }

  private TypedFile typedFile(String path, ListedFile file, CloseableRegistry resources)
      throws IOException {
    // Only the split's range is used.
    TypedFile opened =
        requireNonNull(typed)
            .open(
                bytes(path, resources),
                file.size(),
                new FileSourceSplit(
                    "",
                    new org.apache.flink.core.fs.Path("/"),
                    0,
                    file.size(),
                    file.modified(),
                    file.size()));
    resources.registerCloseable(opened::close);
    return opened;
  }

  private static byte[] content(String path, ListedFile file, CloseableRegistry resources)
      throws IOException {
    if (file.size() > MAX_BINARY_BYTES) {
      throw FileErrors.badFile(
          path,
          "it has more than " + (MAX_BINARY_BYTES >> 20) + " MiB, the limit of one value.",
          "Leave the column content out, or the file with pathGlobFilter.");
    }
    return bytes(path, resources).readNBytes((int) file.size());
  }
}

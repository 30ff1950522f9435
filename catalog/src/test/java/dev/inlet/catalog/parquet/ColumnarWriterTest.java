package dev.inlet.catalog.parquet;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.apache.paimon.data.BinaryString;
import org.apache.paimon.data.Decimal;
import org.apache.paimon.data.GenericArray;
import org.apache.paimon.data.GenericMap;
import org.apache.paimon.data.GenericRow;
import org.apache.paimon.data.InternalRow;
import org.apache.paimon.data.Timestamp;
import org.apache.paimon.data.serializer.InternalRowSerializer;
import org.apache.paimon.format.FileFormat;
import org.apache.paimon.format.FormatReaderContext;
import org.apache.paimon.format.FormatWriter;
import org.apache.paimon.format.parquet.ParquetUtil;
import org.apache.paimon.fs.PositionOutputStream;
import org.apache.paimon.fs.local.LocalFileIO;
import org.apache.paimon.options.Options;
import org.apache.paimon.predicate.Predicate;
import org.apache.paimon.predicate.PredicateBuilder;
import org.apache.paimon.shade.org.apache.parquet.hadoop.metadata.ParquetMetadata;
import org.apache.paimon.types.ArrayType;
import org.apache.paimon.types.DataType;
import org.apache.paimon.types.DataTypeChecks;
import org.apache.paimon.types.DataTypes;
import org.apache.paimon.types.MapType;
import org.apache.paimon.types.RowType;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Holds the writer against Paimon's own, through Paimon's reader and DuckDB's. */
class ColumnarWriterTest {
  private static final Map<String, String> PLAIN = Map.of("parquet.enable.dictionary", "true");
  private static final List<DataType> SCALARS =
      List.of(
          DataTypes.BOOLEAN(),
          DataTypes.TINYINT(),
          DataTypes.SMALLINT(),
          DataTypes.INT(),
          DataTypes.BIGINT(),
          DataTypes.FLOAT(),
          DataTypes.DOUBLE(),
          DataTypes.DATE(),
          DataTypes.TIME(3),
          DataTypes.STRING(),
          DataTypes.STRING(),
          DataTypes.BYTES(),
          DataTypes.DECIMAL(7, 2),
          DataTypes.DECIMAL(18, 4),
          DataTypes.TIMESTAMP(3),
          DataTypes.TIMESTAMP_WITH_LOCAL_TIME_ZONE(6));
  private static final double[] ODD_NUMBERS = {
    Double.NaN, 0.0, -0.0, Double.POSITIVE_INFINITY, Double.NEGATIVE_INFINITY
  };

  @TempDir Path folder;

  private record Written(Path file, Class<?> writer, ParquetMetadata footer) {}

  private Written write(
      RowType type, Map<String, String> options, int rows, IntFunction<InternalRow> row)
      throws IOException {
    Path file = Files.createTempFile(folder, "", ".parquet");
    try (PositionOutputStream out = LocalFileIO.create().newOutputStream(paimon(file), true)) {
      FormatWriter writer = format(options).createWriterFactory(type).create(out, "zstd");
      try (writer) {
        for (int i = 0; i < rows; i++) {
          writer.addElement(row.apply(i));
        }
      }
      return new Written(file, writer.getClass(), (ParquetMetadata) writer.writerMetadata());
    }
  }

  private static FileFormat format(Map<String, String> options) {
    return FileFormat.fromIdentifier("parquet", Options.fromMap(options));
  }

  private static org.apache.paimon.fs.Path paimon(Path file) {
    return new org.apache.paimon.fs.Path(file.toString());
  }

  private static List<InternalRow> read(Written written, RowType type, List<Predicate> filters)
      throws IOException {
    InternalRowSerializer serializer = new InternalRowSerializer(type);
    List<InternalRow> rows = new ArrayList<>();
    format(Map.of())
        .createReaderFactory(type, type, filters)
        .createReader(
            new FormatReaderContext(
                LocalFileIO.create(),
                paimon(written.file()),
                Files.size(written.file()),
                null,
                null))
        .forEachRemaining(row -> rows.add(serializer.toBinaryRow(row).copy()));
    return rows;
  }

  private static DataType type(Random random, int depth) {
    DataType type =
        switch (depth == 0 ? 9 : random.nextInt(8)) {
          case 0 -> DataTypes.ARRAY(type(random, depth - 1));
          case 1 -> DataTypes.MAP(DataTypes.STRING(), type(random, depth - 1));
          case 2 -> DataTypes.ROW(type(random, depth - 1), type(random, depth - 1));
          default -> SCALARS.get(random.nextInt(SCALARS.size()));
        };
    return type.copy(random.nextInt(4) > 0);
  }

  /** With few {@code distinct} values a dictionary pays, and with many it is given up. */
  private static Object value(DataType type, Random random, int distinct) {
    if (type.isNullable() && random.nextInt(5) == 0) {
      return null;
    }
    long bits = random.nextInt(distinct) * 0x9E3779B97F4A7C15L;
    double number = distinct == 7 ? ODD_NUMBERS[random.nextInt(ODD_NUMBERS.length)] : bits / 1e9;
    String text =
        Long.toString(bits, 36).replace('a', 'é').replace("b", "😀").repeat((int) (bits & 3));
    return switch (type.getTypeRoot()) {
      case BOOLEAN -> bits < 0;
      case TINYINT -> (byte) bits;
      case SMALLINT -> (short) bits;
      case INTEGER -> (int) bits;
      case DATE, TIME_WITHOUT_TIME_ZONE -> (int) (bits >>> 46);
      case BIGINT -> bits;
      case FLOAT -> (float) number;
      case DOUBLE -> number;
      case VARCHAR -> BinaryString.fromString(text);
      case VARBINARY -> text.getBytes(UTF_8);
      case DECIMAL ->
          Decimal.fromUnscaledLong(
              bits >> (DataTypeChecks.getPrecision(type) == 7 ? 42 : 6),
              DataTypeChecks.getPrecision(type),
              DataTypeChecks.getScale(type));
      case TIMESTAMP_WITHOUT_TIME_ZONE -> Timestamp.fromEpochMillis(bits >> 22);
      case TIMESTAMP_WITH_LOCAL_TIME_ZONE -> Timestamp.fromMicros(bits >> 12);
      case ARRAY ->
          new GenericArray(
              IntStream.range(0, random.nextInt(4))
                  .mapToObj(i -> value(((ArrayType) type).getElementType(), random, distinct))
                  .toArray());
      case MAP -> {
        Map<Object, Object> entries = new LinkedHashMap<>();
        IntStream.range(0, random.nextInt(3))
            .forEach(
                i ->
                    entries.put(
                        BinaryString.fromString(text + i),
                        value(((MapType) type).getValueType(), random, distinct)));
        yield new GenericMap(entries);
      }
      default ->
          GenericRow.of(
              ((RowType) type)
                  .getFieldTypes().stream().map(field -> value(field, random, distinct)).toArray());
    };
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12})
  void writesTheRowsAndStatisticsOfPaimonsWriter(int seed) throws Exception {
    Random random = new Random(seed * 7919L);
    int count = new int[] {1, 9, 500, 45_000}[seed % 4];
    RowType type =
        RowType.of(
            IntStream.range(0, count > 500 ? 6 : 30)
                .mapToObj(i -> type(random, 3))
                .toArray(DataType[]::new));
    int distinct = new int[] {1, 7, 300}[seed % 3];
    List<InternalRow> rows =
        IntStream.range(0, count)
            .mapToObj(
                i ->
                    (InternalRow)
                        value(type.notNull(), random, i < 22_000 ? distinct : Integer.MAX_VALUE))
            .toList();

    Written own =
        write(
            type, seed == 7 ? Map.of("parquet.block.size", "500000") : Map.of(), count, rows::get);
    Written plain = write(type, PLAIN, count, rows::get);

    assertThat(own.writer()).isEqualTo(ColumnarWriter.class).isNotEqualTo(plain.writer());
    assertThat(own.footer().getBlocks().size() > 1).isEqualTo(seed == 7);
    assertThat(own.footer().getFileMetaData().getSchema())
        .isEqualTo(plain.footer().getFileMetaData().getSchema());
    assertThat(ParquetUtil.extractColumnStats(own.footer()))
        .isEqualTo(ParquetUtil.extractColumnStats(plain.footer()));
    assertThat(read(own, type, List.of())).hasSize(count).isEqualTo(read(plain, type, List.of()));
    try (Connection duck = DriverManager.getConnection("jdbc:duckdb:");
        ResultSet same =
            duck.createStatement()
                .executeQuery(
                    "SELECT count(*) FROM '%s' a POSITIONAL JOIN '%s' b WHERE a::TEXT = b::TEXT"
                        .formatted(own.file(), plain.file()))) {
      same.next();
      assertThat(same.getInt(1)).isEqualTo(count);
    }
  }

  @Test
  void aFilterSkipsPagesAndFindsItsRow() throws IOException {
    RowType type = RowType.of(DataTypes.BIGINT(), DataTypes.STRING());
    IntFunction<BinaryString> name = i -> BinaryString.fromString("é%06d".formatted(i));
    Written written = write(type, Map.of(), 50_000, i -> GenericRow.of((long) i, name.apply(i)));
    PredicateBuilder filters = new PredicateBuilder(type);
    for (int wanted : List.of(0, 19_999, 20_000, 49_999)) {
      for (Predicate filter :
          List.of(filters.equal(0, (long) wanted), filters.equal(1, name.apply(wanted)))) {
        assertThat(read(written, type, List.of(filter)))
            .hasSizeLessThanOrEqualTo(20_000)
            .anyMatch(
                row -> row.getLong(0) == wanted && row.getString(1).equals(name.apply(wanted)));
      }
    }
  }

  @Test
  void largeValuesEndARowGroupAtItsSize() throws IOException {
    Random random = new Random(1);
    Written written =
        write(
            RowType.of(DataTypes.BYTES()),
            Map.of("parquet.block.size", String.valueOf(16 << 20)),
            12,
            i -> {
              byte[] value = new byte[4 << 20];
              random.nextBytes(value);
              return GenericRow.of((Object) value);
            });
    assertThat(written.footer().getBlocks())
        .hasSizeGreaterThan(2)
        .allMatch(block -> block.getRowCount() <= 4);
  }

  @Test
  void refusesANullThatTheSchemaForbids() {
    assertThatThrownBy(
            () -> write(RowType.of(DataTypes.INT().notNull()), Map.of(), 1, i -> new GenericRow(1)))
        .hasMessageContaining("f0 can't store a NULL");
  }
}

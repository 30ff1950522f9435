package dev.inlet.it.fuzz;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.json.JsonMapper;
import dev.inlet.errors.InletException;
import dev.inlet.functions.read.ReadFunctions;
import dev.inlet.functions.spark.SparkDialect;
import dev.inlet.sources.files.listing.Glob;
import dev.inlet.sources.payload.RecordSchema;
import dev.inlet.sources.payload.json.JsonDecoder;
import dev.inlet.sources.payload.json.JsonDecoderOptions;
import dev.inlet.sources.payload.value.BadValueException;
import dev.inlet.sources.payload.value.ValueDecoder;
import dev.inlet.sources.pulsar.client.Entry;
import dev.inlet.sources.pulsar.client.MessageCursor;
import dev.inlet.sources.pulsar.client.Position;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericDatumReader;
import org.apache.avro.generic.GenericRecord;
import org.apache.avro.io.DecoderFactory;
import org.apache.flink.table.api.DataTypes;
import org.apache.flink.table.api.EnvironmentSettings;
import org.apache.flink.table.api.TableEnvironment;
import org.apache.flink.table.api.internal.TableEnvironmentImpl;
import org.apache.flink.table.catalog.ResolvedSchema;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.types.logical.RowType;
import org.apache.flink.table.types.logical.utils.LogicalTypeParser;
import org.apache.pulsar.common.api.proto.MessageMetadata;
import org.apache.pulsar.common.api.proto.SingleMessageMetadata;

/**
 * What the fuzzer runs: each of Inlet's own parsers, held against another library or a round trip.
 */
public final class Targets {
  private Targets() {}

  private static RowType row(String columns) {
    return (RowType)
        LogicalTypeParser.parse("ROW<" + columns + ">", Targets.class.getClassLoader());
  }

  public static final class Json {
    private static final ObjectMapper JACKSON =
        JsonMapper.builder()
            .enable(
                DeserializationFeature.FAIL_ON_TRAILING_TOKENS,
                DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS)
            .enable(JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS)
            .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
            .build();
    private static final RowType COLUMNS =
        row(
            "n BIGINT, s STRING, d DOUBLE, l ARRAY<INT>, m MAP<STRING, BOOLEAN>, r ROW<x"
                + " DECIMAL(10, 3), t TIMESTAMP_LTZ(3), y DATE, b BYTES>");

    private Json() {}

    public static void fuzzerTestOneInput(byte[] input) {
      List<RowData> rows = new ArrayList<>();
      JsonNode theirs;
      try {
        new JsonDecoder(COLUMNS, JsonDecoderOptions.of(Map.of()))
            .decode(input.clone(), 0, input.length, rows);
        theirs = JACKSON.readTree(new String(input, UTF_8));
      } catch (IOException | NumberFormatException refused) {
        return;
      }
      if (theirs.path("n").isNumber()) {
        assertThat(BigDecimal.valueOf(rows.get(0).getLong(0)))
            .isEqualByComparingTo(theirs.get("n").decimalValue());
      }
      // A lone surrogate has no UTF-8.
      if (theirs.path("s").isTextual()
          && UTF_8.newEncoder().canEncode(theirs.get("s").textValue())) {
        assertThat(rows.get(0).getString(1)).hasToString(theirs.get("s").textValue());
      }
      if (theirs.path("d").isBigDecimal() || theirs.path("d").isIntegralNumber()) {
        assertThat(rows.get(0).getDouble(2) + 0.0)
            .isEqualTo(Double.parseDouble(theirs.get("d").asText()) + 0.0);
      }
      if (theirs.path("l").isArray()) {
        assertThat(rows.get(0).getArray(3).size()).isEqualTo(theirs.get("l").size());
      }
    }
  }

  public static final class Avro {
    private static final String SCHEMA =
        ("{'type':'record','name':'R','fields':[{'name':'n','type':'long'},"
             + "{'name':'s','type':['null','string']},"
             + "{'name':'l','type':{'type':'array','items':{'type':'map','values':['int','bytes']}}},"
             + "{'name':'e','type':{'type':'enum','name':'E','symbols':['A','B']}},"
             + "{'name':'d','type':'double'}]}")
            .replace('\'', '"');
    private static final RecordSchema PLANNED = RecordSchema.avro(SCHEMA);
    private static final ValueDecoder OURS =
        PLANNED.decoder(PLANNED, PLANNED.type().getLogicalType());
    private static final GenericDatumReader<GenericRecord> THEIRS =
        new GenericDatumReader<>(new Schema.Parser().parse(SCHEMA));

    private Avro() {}

    public static void fuzzerTestOneInput(byte[] input) throws IOException {
      RowData ours;
      try {
        ours = (RowData) OURS.decode(input.clone(), 0, input.length);
      } catch (BadValueException refused) {
        return;
      }
      GenericRecord theirs = THEIRS.read(null, DecoderFactory.get().binaryDecoder(input, null));
      assertThat(
              List.of(
                  ours.getLong(0),
                  "" + ours.getString(1),
                  ours.getArray(2).size(),
                  "" + ours.getString(3),
                  ours.getDouble(4)))
          .isEqualTo(
              List.of(
                  theirs.get(0),
                  "" + theirs.get(1),
                  ((List<?>) theirs.get(2)).size(),
                  "" + theirs.get(3),
                  theirs.get(4)));
    }
  }

  /** The first byte is the number of messages. */
  public static final class PulsarBatch {
    private PulsarBatch() {}

    public static void fuzzerTestOneInput(byte[] input) {
      if (input.length == 0) {
        return;
      }
      ByteBuffer batch = ByteBuffer.wrap(Arrays.copyOfRange(input, 1, input.length));
      MessageCursor ours =
          new MessageCursor(
              "t",
              0,
              new Entry(
                  new Position(1, 1, Position.WHOLE_ENTRY),
                  new MessageMetadata().setNumMessagesInBatch(input[0]),
                  batch.array()),
              null);
      while (advances(ours)) {
        // Nothing that a reader asks of a message that it has reached may fail.
        byte[] key = ours.key();
        byte[] payload = ours.copyOfPayload();
        Map<String, String> properties = ours.attributes().properties();
        SingleMessageMetadata theirs = new SingleMessageMetadata();
        byte[] theirPayload;
        try {
          do {
            theirs.clear();
            byte[] metadata = take(batch, batch.getInt());
            theirs.parseFrom(metadata);
            // Pulsar's parser reads on past the stated end of a property.
            if (theirs.getPropertiesCount() > 0 && !Arrays.equals(theirs.toByteArray(), metadata)) {
              return;
            }
            theirPayload = take(batch, theirs.getPayloadSize());
          } while (theirs.isCompactedOut());
        } catch (RuntimeException refused) {
          return;
        }
        assertThat(payload).isEqualTo(theirPayload);
        assertThat(properties.size()).isLessThanOrEqualTo(theirs.getPropertiesCount());
        assertThat(key == null ? null : new String(key, UTF_8))
            .isEqualTo(theirs.hasPartitionKey() ? theirs.getPartitionKey() : null);
        assertThat(ours.eventTime()).isEqualTo(theirs.getEventTime());
      }
    }

    private static byte[] take(ByteBuffer buffer, int length) {
      byte[] bytes = new byte[Objects.checkIndex(length, buffer.remaining() + 1)];
      buffer.get(bytes);
      return bytes;
    }

    private static boolean advances(MessageCursor cursor) {
      try {
        return cursor.next();
      } catch (IndexOutOfBoundsException refused) {
        return false;
      }
    }
  }

  /** The input is a glob, a line break and a file's name. */
  public static final class Globs {
    private Globs() {}

    public static void fuzzerTestOneInput(byte[] input) {
      String[] parts = (new String(input, UTF_8) + "\n").split("\n", -1);
      boolean ours;
      try {
        ours = Glob.compile(parts[0], true).matcher(parts[1]).matches();
      } catch (InletException refused) {
        return;
      }
      // Hadoop hands escapes, and what is between brackets, to its regular expressions unread.
      if (parts[0].replaceAll("\\[!?(?:\\w|a-z)+]", "").matches("[^\\[\\]\\\\^]*")
          && !parts[1].contains("/")
          && balanced(parts[0])) {
        assertThat(ours)
            .isEqualTo(new org.apache.hadoop.fs.GlobPattern(parts[0]).matches(parts[1]));
      }
    }

    private static boolean balanced(String glob) {
      return glob.chars().filter(c -> c == '{').count()
          == glob.chars().filter(c -> c == '}').count();
    }
  }

  /**
   * Each dialect refuses a text with an error of Inlet's, and what the dialect databricks writes is
   * SQL.
   */
  public static final class Dialects {
    private static final TableEnvironmentImpl TABLES =
        (TableEnvironmentImpl) TableEnvironment.create(EnvironmentSettings.inBatchMode());

    /** It plans nothing, so that no text can make it connect. */
    private static final SparkDialect.Planner PLANNER =
        new SparkDialect.Planner() {
          @Override
          public ResolvedSchema columnsOf(String query) {
            return ResolvedSchema.physical(
                List.of("a", "b"), List.of(DataTypes.INT(), DataTypes.STRING()));
          }

          @Override
          public boolean isUserFunction(String name) {
            return false;
          }
        };

    private Dialects() {}

    /** Loads the classes, which would take longer than an input may. */
    public static void fuzzerInitialize() {
      fuzzerTestOneInput("SELECT abs(a) FROM t WHERE b LIKE 'x' GROUP BY a".getBytes(UTF_8));
    }

    public static void fuzzerTestOneInput(byte[] input) {
      String sql = new String(input, UTF_8);
      assertThat(catchThrowable(() -> ReadFunctions.DIALECT.parse(sql)))
          .satisfiesAnyOf(
              failure -> assertThat(failure).isNull(),
              failure -> assertThat(failure).isInstanceOf(InletException.class));
      String lowered;
      try {
        lowered =
            SparkDialect.lowerStatement(sql, ZoneOffset.UTC, TABLES.getCatalogManager(), PLANNER)
                .sql();
      } catch (InletException refused) {
        return;
      }
      if (sql.startsWith("SELECT ") && !sql.contains(";") && SparkDialect.parses(sql)) {
        assertThat(ReadFunctions.DIALECT.parse(lowered)).isNotNull();
      }
    }
  }
}

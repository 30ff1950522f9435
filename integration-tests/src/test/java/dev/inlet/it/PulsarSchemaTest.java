package dev.inlet.it;

import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.google.protobuf.DescriptorProtos.FileDescriptorProto;
import com.google.protobuf.Descriptors.Descriptor;
import com.google.protobuf.Descriptors.FileDescriptor;
import com.google.protobuf.DynamicMessage;
import com.google.protobuf.TextFormat;
import com.google.protobuf.TimestampProto;
import dev.inlet.app.output.OutputFormat;
import dev.inlet.errors.ErrorCode;
import dev.inlet.errors.InletException;
import dev.inlet.it.support.Pulsar;
import dev.inlet.it.support.SchemaWriter;
import dev.inlet.it.support.TestSession;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.pulsar.client.api.Producer;
import org.apache.pulsar.client.api.Schema;
import org.apache.pulsar.client.api.schema.SchemaDefinition;
import org.apache.pulsar.client.impl.schema.ProtobufNativeSchemaUtils;
import org.apache.pulsar.client.impl.schema.StringSchema;
import org.apache.pulsar.common.policies.data.SchemaCompatibilityStrategy;
import org.apache.pulsar.common.schema.KeyValue;
import org.apache.pulsar.common.schema.KeyValueEncodingType;
import org.apache.pulsar.common.schema.SchemaType;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;

/** Topics' schemas, and users', as columns. */
class PulsarSchemaTest {
  private static final String ID = "{'name':'id','type':'int'}";
  private static final String RAW = "allowDifferentTopicSchemas => true";
  private static final TestSession INLET = new TestSession();

  private final Pulsar pulsar = Pulsar.shared();

  @AfterAll
  static void close() {
    INLET.close();
  }

  @SafeVarargs
  private <T> void publish(String topic, Schema<T> schema, @Nullable T... values) throws Exception {
    try (Producer<T> producer = pulsar.client.newProducer(schema).topic(topic).create()) {
      for (T value : values) {
        producer.newMessage().value(value).send();
      }
    }
  }

  private <T> String topicOf(Schema<T> schema, T value) throws Exception {
    String topic = pulsar.newTopic("schema", 0);
    try (Producer<T> producer = pulsar.client.newProducer(schema).topic(topic).create()) {
      producer.send(value);
    }
    return topic;
  }

  private String schemaless(String... payloads) throws Exception {
    String topic = pulsar.newTopic("schemaless", 0);
    publish(
        topic,
        Schema.BYTES,
        Stream.of(payloads).map(text -> text.getBytes(UTF_8)).toArray(byte[][]::new));
    return topic;
  }

  private String read(String topic, String... arguments) {
    return pulsar.read(
        topic,
        Stream.concat(Stream.of("startingOffsets => 'earliest'"), Stream.of(arguments))
            .toArray(String[]::new));
  }

  /** Returns the first rows as JSON, with ' for each double quote. */
  private List<String> select(String columns, String from, int limit) {
    String query = "SELECT " + columns + " FROM " + from + " LIMIT " + limit;
    return INLET.run(query, OutputFormat.JSON).replace('"', '\'').lines().toList();
  }

  private void assertFails(String from, ErrorCode code, String... words) {
    InletException error = INLET.failure("SELECT * FROM " + from + " LIMIT 9");
    assertThat(error).hasMessageContainingAll(words);
    assertThat(error.code()).isEqualTo(code);
  }

  @Test
  void avroExpandsIntoTypedColumns() throws Exception {
    SchemaWriter schema =
        SchemaWriter.avro(
            """
            {'name':'e','type':{'type':'enum','name':'E','symbols':['A','B']}},
            {'name':'r','type':{'type':'record','name':'In','fields':[
              {'name':'a','type':{'type':'array','items':'string'}},
              {'name':'m','type':{'type':'map','values':'double'}}]}},
            {'name':'u','type':['null','string','int']},
            {'name':'d','type':{'type':'bytes','logicalType':'decimal','precision':5,'scale':2}},
            {'name':'dt','type':{'type':'int','logicalType':'date'}},
            {'name':'t','type':{'type':'long','logicalType':'timestamp-micros'}}
            """);
    String topic =
        topicOf(
            schema,
            "{'e':'B','r':{'a':['é'],'m':{'k':1.5}},'u':{'int':3},'d':'A','dt':1,'t':1000001}");
    publish(topic, schema, (String) null);
    assertThat(select("e, r, u, d, dt, CAST(t AS STRING) AS t, __key", read(topic), 2))
        .containsExactly(
            "{'e':'B','r':{'a':['é'],'m':{'k':1.5}},'u':{'member0':null,'member1':3},'d':0.65,"
                + "'dt':'1970-01-02','t':'1970-01-01 00:00:01.000001','__key':''}",
            "{'e':null,'r':null,'u':null,'d':null,'dt':null,'t':null,'__key':''}");
    assertThat(INLET.run("SELECT * FROM " + read(topic) + " LIMIT 1", OutputFormat.CSV))
        .startsWith(
            "__key,e,r,u,d,dt,t,__topic,__messageId,__publishTime,__eventTime,__messageProperties");
  }

  /** A class as a Java producer would have it. */
  public static final class Order {
    public long id = 7;
    public String name = "日本";
    public Instant placed = Instant.ofEpochMilli(1_700_000_000_123L);
    public LocalDate due = LocalDate.of(2024, 1, 31);
  }

  @Test
  void readsWhatTheJavaClientWritesForAClass() throws Exception {
    SchemaDefinition<Order> definition =
        SchemaDefinition.<Order>builder()
            .withPojo(Order.class)
            .withJSR310ConversionEnabled(true)
            .build();
    for (Schema<Order> schema : List.of(Schema.<Order>JSON(definition), Schema.AVRO(definition))) {
      assertThat(
              select(
                  "id, name, CAST(placed AS STRING) AS placed, due",
                  read(topicOf(schema, new Order())),
                  1))
          .containsExactly(
              "{'id':7,'name':'日本','placed':'2023-11-14 22:13:20.123','due':'2024-01-31'}");
    }
  }

  static List<Arguments> primitives() {
    return List.of(
        Arguments.of(Schema.STRING, "é", "STRING é"),
        Arguments.of(new StringSchema(UTF_16), "é", "STRING é"),
        Arguments.of(Schema.BOOL, true, "BOOLEAN TRUE"),
        Arguments.of(Schema.INT8, (byte) -1, "TINYINT -1"),
        Arguments.of(Schema.INT16, (short) 300, "SMALLINT 300"),
        Arguments.of(Schema.INT32, -70_000, "INT -70000"),
        Arguments.of(Schema.INT64, 1L << 40, "BIGINT 1099511627776"),
        Arguments.of(Schema.FLOAT, 1.5f, "FLOAT 1.5"),
        Arguments.of(Schema.DOUBLE, 2.5, "DOUBLE 2.5"),
        Arguments.of(
            Schema.DATE, java.util.Date.from(Instant.ofEpochSecond(86_400)), "DATE 1970-01-02"),
        Arguments.of(Schema.TIME, new java.sql.Time(1000), "TIME(0) 00:00:01"),
        Arguments.of(
            Schema.TIMESTAMP,
            new java.sql.Timestamp(1500),
            "TIMESTAMP_LTZ(3) 1970-01-01 00:00:01.500"),
        Arguments.of(
            Schema.INSTANT,
            Instant.ofEpochSecond(1, 2),
            "TIMESTAMP_LTZ(9) 1970-01-01 00:00:01.000000002"),
        Arguments.of(Schema.LOCAL_DATE, LocalDate.of(2024, 1, 31), "DATE 2024-01-31"),
        Arguments.of(Schema.LOCAL_TIME, LocalTime.of(1, 2, 3), "TIME(0) 01:02:03"),
        Arguments.of(
            Schema.LOCAL_DATE_TIME,
            LocalDateTime.of(1960, 1, 2, 3, 4, 5, 6),
            "TIMESTAMP(9) 1960-01-02 03:04:05.000000006"));
  }

  @ParameterizedTest
  @MethodSource("primitives")
  <T> void aPrimitiveSchemaTypesValue(Schema<T> schema, T value, String expected) throws Exception {
    String query = "SELECT TYPEOF(`value`) || ' ' || CAST(`value` AS STRING) FROM ";
    assertThat(INLET.run(query + read(topicOf(schema, value)) + " LIMIT 1"))
        .singleElement()
        .asString()
        .startsWith(expected);
  }

  @ParameterizedTest
  @EnumSource(KeyValueEncodingType.class)
  void keyValueGivesKeyAndValue(KeyValueEncodingType encoding) throws Exception {
    Schema<KeyValue<String, String>> schema =
        Schema.KeyValue(
            SchemaWriter.avro(ID), SchemaWriter.json("{'name':'op','type':'string'}"), encoding);
    String topic = topicOf(schema, new KeyValue<>("{'id':1}", "{'op':'c'}"));
    publish(topic, schema, new KeyValue<>("{'id':2}", null));
    assertThat(select("`key`, `value`", read(topic), 2))
        .containsExactly("{'key':{'id':1},'value':{'op':'c'}}", "{'key':{'id':2},'value':null}");
  }

  @Test
  void nativeProtobufExpands() throws Exception {
    FileDescriptorProto file =
        TextFormat.parse(
            """
            name:'m.proto' package:'shop' syntax:'proto3' dependency:'google/protobuf/timestamp.proto'
            enum_type {name:'E' value {name:'A' number:0} value {name:'B' number:1}}
            message_type {name:'M' field {name:'id' number:1 type:TYPE_INT64}
              field {name:'e' number:2 type:TYPE_ENUM type_name:'.shop.E'}
              field {name:'t' number:3 type:TYPE_MESSAGE type_name:'.google.protobuf.Timestamp'}
              field {name:'m' number:4 label:LABEL_REPEATED type:TYPE_MESSAGE type_name:'.shop.M.MEntry'}
              nested_type {name:'MEntry' options {map_entry:true}
                field {name:'key' number:1 type:TYPE_STRING} field {name:'value' number:2 type:TYPE_INT32}}}
            """,
            FileDescriptorProto.class);
    Descriptor type =
        FileDescriptor.buildFrom(file, new FileDescriptor[] {TimestampProto.getDescriptor()})
            .findMessageTypeByName("M");
    SchemaWriter schema =
        new SchemaWriter(
            SchemaType.PROTOBUF_NATIVE,
            new String(ProtobufNativeSchemaUtils.serialize(type), UTF_8),
            text -> {
              DynamicMessage.Builder message = DynamicMessage.newBuilder(type);
              TextFormat.merge(text, message);
              return message.build().toByteArray();
            });
    String topic = topicOf(schema, "id:5 e:B t {seconds:1 nanos:2} m {key:'k' value:3}");
    publish(topic, schema, "");
    assertThat(select("id, e, CAST(t AS STRING) AS t, m", read(topic), 2))
        .containsExactly(
            "{'id':5,'e':'B','t':'1970-01-01 00:00:01.000000002','m':{'k':3}}",
            "{'id':0,'e':'A','t':null,'m':{}}");
  }

  @Test
  void eachMessageIsReadByItsOwnVersion() throws Exception {
    String newer = "{'name':'note','type':'string','default':'none'}, {'name':'id','type':'long'}";
    for (Function<String, SchemaWriter> kind :
        List.<Function<String, SchemaWriter>>of(SchemaWriter::avro, SchemaWriter::json)) {
      String topic = topicOf(kind.apply(ID), "{'id':1}");
      pulsar
          .admin
          .topicPolicies()
          .setSchemaCompatibilityStrategy(topic, SchemaCompatibilityStrategy.BACKWARD);
      await()
          .ignoreExceptions()
          .until(
              () ->
                  pulsar.admin.topicPolicies().getSchemaCompatibilityStrategy(topic, true)
                      == SchemaCompatibilityStrategy.BACKWARD);
      publish(topic, kind.apply(newer), "{'note':'new','id':5000000000}");
      publish(topic, kind.apply(ID), "{'id':3}");
      assertThat(select("id, note", read(topic), 3))
          .containsExactly(
              "{'id':1,'note':'none'}", "{'id':5000000000,'note':'new'}", "{'id':3,'note':'none'}");
    }
  }

  @Test
  void aStreamingTableFollowsAPartitionedAvroTopic() throws Exception {
    String topic = pulsar.newTopic("avro-table", 3);
    publish(topic, SchemaWriter.avro(ID), "{'id':0}", "{'id':1}");
    INLET.run("CREATE STREAMING TABLE from_avro AS SELECT id AS n FROM " + read(topic));
    INLET.assertEachOnce("from_avro", 2);
    publish(
        topic,
        SchemaWriter.avro("{'name':'s','type':'string','default':''}," + ID),
        "{'s':'x','id':2}");
    publish(topic, SchemaWriter.avro(ID), "{'id':3}");
    INLET.run("REFRESH STREAMING TABLE from_avro");
    INLET.assertEachOnce("from_avro", 4);
  }

  @Test
  void aSchemaWithNoSqlFormHasAWayOut() throws Exception {
    String clash = topicOf(SchemaWriter.json("{'name':'__topic','type':'int'}"), "{'__topic':1}");
    assertFails(read(clash), ErrorCode.UNSUPPORTED_SCHEMA, "__topic", RAW);
    assertThat(select("CAST(`value` AS STRING) AS v", read(clash, RAW), 1))
        .containsExactly("{'v':'{\\'__topic\\':1}'}");
    String recursive =
        topicOf(SchemaWriter.avro("{'name':'next','type':['null','R']}"), "{'next':null}");
    assertFails(read(recursive), ErrorCode.UNSUPPORTED_SCHEMA, "R is recursive", RAW);
  }

  @Test
  void topicsMustAgree() throws Exception {
    String first = topicOf(SchemaWriter.avro(ID), "{'id':1}");
    String same =
        topicOf(SchemaWriter.avro("{'name':'id','type':['null','int']}"), "{'id':{'int':2}}");
    String other = schemaless("x");
    assertThat(select("id", read(first + "," + same).replace("topic =>", "topics =>"), 2))
        .containsExactlyInAnyOrder("{'id':1}", "{'id':2}");
    assertFails(
        read(first + "," + other).replace("topic =>", "topics =>"),
        ErrorCode.SCHEMA_CONFLICT,
        first,
        other,
        RAW);
    assertThat(
            select("`value`", read(first + "," + other, RAW).replace("topic =>", "topics =>"), 2))
        .containsExactlyInAnyOrder("{'value':'Ag=='}", "{'value':'eA=='}");
  }

  @Test
  void aUsersSchemaIsChecked() throws Exception {
    String topic = topicOf(SchemaWriter.json(ID), "{'id':1}");
    assertFails(
        read(topic, "schema => 'id STRING'"), ErrorCode.SCHEMA_CONFLICT, "its own schema", RAW);
    assertThat(select("id", read(topic, "schema => 'id STRING'", RAW), 1))
        .containsExactly("{'id':'1'}");
    assertFails(
        read(topic, "schema => '__key STRING'"), ErrorCode.INVALID_ARGUMENT, "metadata column");
    assertFails(read(topic, "format => 'csv'"), ErrorCode.INVALID_ARGUMENT, "format needs schema");
    assertFails(
        read(topic, "schema => 'id INT'", "format_options => MAP['map-null-key.mode', 'DROP']"),
        ErrorCode.INVALID_ARGUMENT,
        "has no option");
  }

  @Test
  void keepNullsTellsMissingFromEmpty() throws Exception {
    String topic = pulsar.newTopic("nulls", 0);
    publish(topic, Schema.BYTES, null, new byte[0]);
    String columns = "__key, `value`, __eventTime = __publishTime AS same";
    assertThat(select(columns, read(topic), 1))
        .containsExactly("{'__key':'','value':'','same':true}");
    assertThat(select(columns, read(topic, "keepNulls => true"), 2))
        .containsExactly(
            "{'__key':null,'value':null,'same':null}", "{'__key':null,'value':'','same':null}");
  }

  @Test
  void aSchemalessTopicIsReadByAFormat() throws Exception {
    String json = schemaless("[{\"id\":1},{\"id\":\"2\"}]", "oops", "{\"id\":2147483648}");
    String lenient = "format_options => MAP['ignore-parse-errors', true]";
    assertThat(select("id, __key", read(json, "schema => 'id INT'", lenient), 3))
        .containsExactly("{'id':1,'__key':''}", "{'id':2,'__key':''}", "{'id':null,'__key':''}");
    assertFails(
        read(schemaless("{\"id\":1.5}"), "schema => 'id INT'"),
        ErrorCode.BAD_MESSAGE,
        "field id: 1.5 does not fit INT");
    String csv =
        read(
            schemaless("1;a"),
            "schema => 'id INT, s STRING'",
            "format => 'csv'",
            "format_options => MAP['field-delimiter', ';']",
            "computed_columns => MAP['k', 's || __key']");
    assertThat(select("k", csv, 1)).containsExactly("{'k':'a'}");
  }

  @Test
  void windowsCloseByTheWatermark() throws Exception {
    String[] events = {"{\"ms\":1000}", "{\"ms\":2000}", "{\"ms\":11000}", "{\"ms\":60000}"};
    String avro = pulsar.newTopic("windows", 0);
    publish(avro, SchemaWriter.avro("{'name':'ms','type':'long'}"), events);
    String time =
        "computed_columns => MAP['t', 'TO_TIMESTAMP_LTZ(ms, 3)'], watermark => ('t', 't - INTERVAL"
            + " ''1'' SECOND')";
    for (String call :
        List.of(read(avro, time), read(schemaless(events), "schema => 'ms BIGINT'", time))) {
      String windows =
          "TUMBLE(TABLE "
              + call
              + ", DESCRIPTOR(t), INTERVAL '10' SECOND) GROUP BY window_start, window_end";
      assertThat(select("count(*) AS n", windows, 2)).containsExactly("{'n':2}", "{'n':1}");
    }
  }

  @Test
  void plainDdlMatchesColumnsByName() throws Exception {
    String topic =
        topicOf(SchemaWriter.avro("{'name':'s','type':'string'}," + ID), "{'s':'x','id':1}");
    INLET.run(
        """
        CREATE TEMPORARY TABLE by_name (id BIGINT, typo INT, __key STRING) WITH ('connector' = 'inlet-pulsar',
          'serviceUrl' = '%s', 'topic' = '%s', 'startingOffsets' = 'earliest')
        """
            .formatted(pulsar.url, topic));
    assertThat(select("id, __key", "by_name", 1)).containsExactly("{'id':1,'__key':''}");
    assertFails("by_name", ErrorCode.BAD_MESSAGE, "field typo", "[s, id]");
  }
}

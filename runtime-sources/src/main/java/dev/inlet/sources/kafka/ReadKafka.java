package dev.inlet.sources.kafka;

import dev.inlet.errors.ErrorCode;
import dev.inlet.errors.InletException;
import dev.inlet.sources.function.Argument;
import dev.inlet.sources.function.ArgumentType;
import dev.inlet.sources.function.FormatOptions;
import dev.inlet.sources.function.InferenceArguments;
import dev.inlet.sources.function.PayloadSchema;
import dev.inlet.sources.function.PlanningContext;
import dev.inlet.sources.function.ReadCall;
import dev.inlet.sources.function.ReadFunction;
import dev.inlet.sources.function.SchemaArguments;
import dev.inlet.sources.function.StoredOptions;
import dev.inlet.sources.kafka.client.ClientSettings;
import dev.inlet.sources.kafka.client.KafkaConnection;
import dev.inlet.sources.kafka.client.KafkaOptions;
import dev.inlet.sources.kafka.client.OffsetBound;
import dev.inlet.sources.kafka.client.TopicSelector;
import dev.inlet.sources.option.SourceOptions;
import dev.inlet.sources.reader.BadMessages;
import dev.inlet.sources.reader.CheckpointRequest;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import org.apache.flink.configuration.ConfigOption;
import org.apache.flink.configuration.ConfigOptions;
import org.apache.flink.configuration.ReadableConfig;
import org.apache.flink.table.api.DataTypes;
import org.apache.flink.table.api.Schema;
import org.apache.flink.table.catalog.CatalogTable;
import org.apache.flink.table.factories.FactoryUtil;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.RowType;
import org.apache.kafka.common.TopicPartition;

/** {@code read_kafka}. */
final class ReadKafka implements ReadFunction {
  static final Argument BOOTSTRAP_SERVERS =
      Argument.of(
              KafkaOptions.BOOTSTRAP_SERVERS,
              ArgumentType.STRING,
              "The brokers, as `host:port` with commas between them.")
          .asRequired();

  private static final Argument POLL_TIMEOUT =
      loose(
          KafkaOptions.POLL_TIMEOUT_MS,
          ArgumentType.BIGINT,
          "How long to wait for a cluster that has stopped answering.");

  private static final List<Argument> ARGUMENTS =
      List.of(
          BOOTSTRAP_SERVERS,
          text(
              KafkaOptions.SUBSCRIBE,
              "Topics, with commas between them. Give this, `subscribePattern` or `assign`."),
          text(KafkaOptions.SUBSCRIBE_PATTERN, "A Java regular expression for whole topic names."),
          text(KafkaOptions.ASSIGN, "Some partitions, as in `{\"orders\": [0, 1]}`."),
          text(
                  KafkaOptions.STARTING_OFFSETS,
                  "`earliest`, `latest`, or JSON with an offset for each partition. A stream starts"
                      + " at `latest` by default, and a batch at `earliest`.")
              .offering("earliest", "latest"),
          text(
              KafkaOptions.STARTING_TIMESTAMP,
              "Starts at this time, in epoch milliseconds or ISO form. It outranks the other two"
                  + " starts."),
          text(
              KafkaOptions.STARTING_BY_TIMESTAMP,
              "JSON with epoch milliseconds for each partition. It outranks `startingOffsets`."),
          text(
              KafkaOptions.TIMESTAMP_STRATEGY,
              "For a partition with no record that recent: `error`, or `latest` to start at its"
                  + " end."),
          text(
              KafkaOptions.ENDING_OFFSETS,
              "Where a batch ends: `latest`, or JSON with the first offset not to read of each"
                  + " partition."),
          text(KafkaOptions.ENDING_TIMESTAMP, "Ends a batch before the first record at this time."),
          text(KafkaOptions.ENDING_BY_TIMESTAMP, "The same, with a time for each partition."),
          loose(
              KafkaOptions.FAIL_ON_DATA_LOSS,
              ArgumentType.BOOLEAN,
              "Whether records that vanished unread fail the query, or only warn."),
          loose(
              KafkaOptions.INCLUDE_HEADERS,
              ArgumentType.BOOLEAN,
              "Whether to add the column `headers`."),
          loose(
              KafkaOptions.MAX_OFFSETS_PER_TRIGGER,
              ArgumentType.BIGINT,
              "The most records of a stream in one commit, shared among partitions by backlog."),
          POLL_TIMEOUT,
          SchemaArguments.SCHEMA_OR_AUTO,
          InferenceArguments.HINTS,
          InferenceArguments.EVOLUTION_MODE,
          InferenceArguments.RESCUED_COLUMN,
          InferenceArguments.INFERRED,
          FormatOptions.TIME_ZONE,
          Argument.of(
              KafkaOptions.FORMAT,
              ArgumentType.STRING,
              "The Flink format in which values are read into `schema`."),
          FormatOptions.ARGUMENT,
          SchemaArguments.COMPUTED_COLUMNS,
          SchemaArguments.WATERMARK,
          FormatOptions.ON_ERROR);

  private static Argument text(ConfigOption<?> option, String description) {
    return loose(option, ArgumentType.STRING, description);
  }

  private static Argument loose(ConfigOption<?> option, ArgumentType type, String description) {
    return Argument.of(option, type, description).asLoose();
  }

  @Override
  public String name() {
    return "read_kafka";
  }

  @Override
  public List<Argument> arguments() {
    return ARGUMENTS;
  }

  @Override
  public Streaming streaming(ReadCall call) {
    return Streaming.BY_KEYWORD;
  }

  @Override
  public boolean mayReadClock(Argument argument) {
    return argument.name().endsWith("Timestamp");
  }

  @Override
  public Optional<Argument> openArgument(String name) {
    return name.equalsIgnoreCase("kafkaConsumer.pollTimeoutMs")
        ? Optional.of(POLL_TIMEOUT)
        : clientArgument(name);
  }

  static Optional<Argument> clientArgument(String name) {
    String key = name.toLowerCase(Locale.ROOT);
    if (key.equals(KafkaOptions.CLIENT_PREFIX + "bootstrap.servers")) {
      return Optional.of(BOOTSTRAP_SERVERS);
    }
    return key.startsWith(KafkaOptions.CLIENT_PREFIX)
        ? Optional.of(
            text(ConfigOptions.key(key).stringType().noDefaultValue(), "A setting of the client."))
        : Optional.empty();
  }

  @Override
  public List<String> missingFrom(ReadCall call) {
    List<String> missing = new ArrayList<>(ReadFunction.super.missingFrom(call));
    if (TopicSelector.OPTIONS.stream()
        .map(ConfigOption::key)
        .noneMatch(call.options()::containsKey)) {
      missing.add(KafkaOptions.SUBSCRIBE.key());
    }
    return missing;
  }

  @Override
  public Map<String, String> defaultColumns() {
    Map<String, String> columns = new LinkedHashMap<>(Map.of(KafkaColumn.VALUE, "BYTES"));
    KafkaColumn.included(false)
        .forEach(column -> columns.put(column.columnName(), column.type().toString()));
    return columns;
  }

  @Override
  public void check(ReadCall call, PlanningContext planner) {
    SourceOptions options = new SourceOptions(options(call));
    validate(options);
    PayloadSchema.check(call, options.get(KafkaOptions.FORMAT), planner);
    if (call.has(SchemaArguments.SCHEMA)) {
      if (!SchemaArguments.isAuto(call)) {
        schema(PayloadSchema.declared(call, planner).columns(), call, planner);
      }
      FormatOptions.check(options.get(KafkaOptions.FORMAT), options, planner);
    } else {
      FormatOptions.refuseWithoutSchema(
          call, KafkaOptions.FORMAT, "Add schema => 'auto', or schema => 'id BIGINT, ...'.");
    }
  }

  /** Checks the rules that hold for streams and batches alike. */
  static void validate(SourceOptions options) {
    new ClientSettings(options).validate();
    TopicSelector.of(options);
    OffsetBound.start(options);
    OffsetBound.end(options);
    BadMessages.quarantines(options);
    KafkaOptions.require(
        options.find(KafkaOptions.MAX_OFFSETS_PER_TRIGGER).orElse(1L) > 0,
        KafkaOptions.MAX_OFFSETS_PER_TRIGGER,
        "must be positive",
        "Give a number of records.");
    long timeout = options.get(KafkaOptions.POLL_TIMEOUT_MS);
    KafkaOptions.require(
        timeout > 0 && timeout <= Duration.ofDays(365).toMillis(),
        KafkaOptions.POLL_TIMEOUT_MS,
        "must be positive, and at most a year",
        "Give it in milliseconds.");
  }

  static void validateMode(SourceOptions options, ReadableConfig flink) {
    OffsetBound start = OffsetBound.start(options);
    OffsetBound end = OffsetBound.end(options);
    if (options.get(KafkaOptions.BOUNDED)) {
      KafkaOptions.require(
          !start.has(OffsetBound.LATEST),
          start.option(),
          "can't be latest in a batch, which would read nothing",
          "Start at 'earliest', or write STREAM read_kafka(...) to wait for new records.");
      KafkaOptions.require(
          !end.has(OffsetBound.EARLIEST),
          end.option(),
          "can't be earliest, since nothing would be read",
          "End at 'latest'.");
      KafkaOptions.require(
          !options.has(KafkaOptions.MAX_OFFSETS_PER_TRIGGER),
          KafkaOptions.MAX_OFFSETS_PER_TRIGGER,
          "is only for a stream",
          "Use LIMIT, or endingOffsets.");
    } else {
      KafkaOptions.require(
          !options.has(end.option()),
          end.option(),
          "is only for a batch",
          "Take the word STREAM away, to have the query end.");
      if (options.has(KafkaOptions.MAX_OFFSETS_PER_TRIGGER)) {
        CheckpointRequest.requireCheckpointing(flink, "maxOffsetsPerTrigger needs checkpointing");
      }
    }
  }

  @Override
  public CatalogTable table(ReadCall call, PlanningContext planner) {
    Map<String, String> given = options(call);
    SourceOptions options = new SourceOptions(given);
    validateMode(options, planner.settings());
    String identity = KafkaHandle.identity(options);
    if (!call.streamed() && planner.inferred().feedsTable()) {
      throw new InletException(
          ErrorCode.STREAM_REQUIRED,
          "A streaming table follows its topics, so read_kafka needs the word STREAM there.",
          "Write FROM STREAM read_kafka(...).");
    }
    // A table that has read them reports a missing topic as a loss instead.
    if (StoredOptions.find(planner.settings(), identity, KafkaOptions.BOOTSTRAP_SERVERS)
        .isEmpty()) {
      try (KafkaConnection kafka = new KafkaConnection(options)) {
        List<TopicPartition> unused = TopicSelector.of(options).partitions(kafka);
      }
    }
    List<Schema.UnresolvedColumn> payload =
        SchemaArguments.columns(
            RowType.of(
                new LogicalType[] {DataTypes.BYTES().getLogicalType()},
                new String[] {KafkaColumn.VALUE}));
    if (call.has(SchemaArguments.SCHEMA)) {
      List<String> names =
          KafkaColumn.included(options.get(KafkaOptions.INCLUDE_HEADERS)).stream()
              .map(KafkaColumn::columnName)
              .toList();
      PayloadSchema schema =
          PayloadSchema.of(
              call,
              planner,
              identity,
              names.stream().map(name -> KafkaColumn.PREFIX + name).toList(),
              names,
              payloads -> RecordSample.read(options, payloads));
      given.putAll(schema.options());
      payload = schema.columns();
    }
    return CatalogTable.newBuilder()
        .schema(schema(payload, call, planner).build())
        .options(given)
        .build();
  }

  /** The payload's columns stand in the place of {@code value}. */
  private static Schema.Builder schema(
      List<Schema.UnresolvedColumn> payload, ReadCall call, PlanningContext planner) {
    Schema.Builder record = Schema.newBuilder();
    for (KafkaColumn column :
        KafkaColumn.included(new SourceOptions(call.options()).get(KafkaOptions.INCLUDE_HEADERS))) {
      boolean taken =
          payload.stream().anyMatch(field -> field.getName().equalsIgnoreCase(column.columnName()));
      record.column((taken ? KafkaColumn.PREFIX : "") + column.columnName(), column.type());
    }
    List<Schema.UnresolvedColumn> columns = new ArrayList<>(record.build().getColumns());
    columns.addAll(1, payload);
    return SchemaArguments.schema(columns, call, planner);
  }

  private static Map<String, String> options(ReadCall call) {
    Map<String, String> options = call.options();
    options.put(FactoryUtil.CONNECTOR.key(), KafkaOptions.CONNECTOR);
    options.put(KafkaOptions.BOUNDED.key(), String.valueOf(!call.streamed()));
    if (call.has(SchemaArguments.SCHEMA)) {
      String format = new SourceOptions(options).get(KafkaOptions.FORMAT);
      options.put(KafkaOptions.FORMAT.key(), format);
      options.putAll(FormatOptions.prefixed(format, call));
    }
    return options;
  }
}

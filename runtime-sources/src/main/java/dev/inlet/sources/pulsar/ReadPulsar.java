package dev.inlet.sources.pulsar;

import static dev.inlet.sources.function.ArgumentType.BIGINT;
import static dev.inlet.sources.function.ArgumentType.BOOLEAN;
import static dev.inlet.sources.function.ArgumentType.STRING;

import dev.inlet.errors.ErrorCode;
import dev.inlet.errors.InletException;
import dev.inlet.sources.function.Argument;
import dev.inlet.sources.function.ArgumentType;
import dev.inlet.sources.function.FormatOptions;
import dev.inlet.sources.function.InferenceArguments;
import dev.inlet.sources.function.PlanningContext;
import dev.inlet.sources.function.ReadCall;
import dev.inlet.sources.function.ReadFunction;
import dev.inlet.sources.function.SchemaArguments;
import dev.inlet.sources.function.StoredOptions;
import dev.inlet.sources.option.InvalidOptionException;
import dev.inlet.sources.option.SecretText;
import dev.inlet.sources.option.SourceOptions;
import dev.inlet.sources.pulsar.client.PulsarOptions;
import dev.inlet.sources.pulsar.schema.PulsarColumn;
import dev.inlet.sources.pulsar.schema.PulsarSchemas;
import dev.inlet.sources.pulsar.schema.TopicSchema;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.flink.configuration.ConfigOption;
import org.apache.flink.configuration.ConfigOptions;
import org.apache.flink.table.api.Schema;
import org.apache.flink.table.catalog.CatalogTable;
import org.apache.flink.table.factories.FactoryUtil;

/** {@code read_pulsar}. */
final class ReadPulsar implements ReadFunction {
  static final Argument SERVICE_URL =
      Argument.of(PulsarOptions.SERVICE_URL, STRING, "The broker's address.").asRequired();

  private static final Argument ENDING_OFFSETS =
      Argument.of(
              "endingOffsets",
              STRING,
              "`latest` ends a query at what the topics hold. It then starts at `earliest` by"
                  + " default.")
          .offering("latest");
  private static final List<Argument> READING =
      List.of(
          SERVICE_URL,
          Argument.of(
              PulsarOptions.TOPIC,
              STRING,
              "One topic, plain or partitioned. Give this, `topics` or `topicsPattern`."),
          Argument.of(PulsarOptions.TOPICS, STRING, "Several topics, with commas between them."),
          Argument.of(
              PulsarOptions.TOPICS_PATTERN,
              STRING,
              "A Java regular expression for whole topic names in one namespace."),
          Argument.of(
                  PulsarOptions.STARTING_OFFSETS,
                  STRING,
                  "`earliest`, `latest`, a message id, or JSON with one of these for each"
                      + " partition.")
              .offering("earliest", "latest"),
          loose(
              PulsarOptions.STARTING_TIME,
              STRING,
              "A publish time in epoch milliseconds or ISO form, or JSON with one for each"
                  + " partition."),
          ENDING_OFFSETS,
          loose(
              PulsarOptions.FAIL_ON_DATA_LOSS,
              BOOLEAN,
              "Whether messages that vanished unread fail the query, or only warn."),
          loose(
              PulsarOptions.POLL_TIMEOUT_MS,
              BIGINT,
              "How long to wait for a message that is known to exist."),
          loose(
              PulsarOptions.READ_COMPACTED,
              BOOLEAN,
              "Whether to read a compacted topic's latest message for each key, rather than its"
                  + " log."),
          Argument.of(
              PulsarOptions.PREDEFINED_SUBSCRIPTION,
              STRING,
              "A subscription of yours to start from and advance. It is never removed."),
          Argument.of(
              PulsarOptions.SUBSCRIPTION_PREFIX,
              STRING,
              "Begins the name of every subscription that Inlet makes."),
          loose(
              PulsarOptions.HOLD_BACKLOG,
              BOOLEAN,
              "Whether a table keeps its unread messages with a durable subscription."),
          loose(
              PulsarOptions.HOLD_LAST_MESSAGE,
              BOOLEAN,
              "Whether that subscription keeps the last message read too, so that any expiry"
                  + " shows."),
          loose(
              PulsarOptions.MAX_BYTES_PER_TRIGGER,
              BIGINT,
              "A soft cap on the bytes in one commit; 0 is none. It needs `adminUrl`."),
          Argument.of(
              PulsarOptions.ADMIN_URL,
              STRING,
              "The admin API, which supplies backlog sizes and topic creation times."));

  private static final List<Argument> SHAPE =
      List.of(
          loose(
              PulsarOptions.KEEP_NULLS,
              BOOLEAN,
              "Whether a missing key, event time or payload reads as NULL."),
          loose(
              PulsarOptions.ALLOW_DIFFERENT_SCHEMAS,
              BOOLEAN,
              "Whether to ignore the topics' schemas, and give `value` as bytes."),
          SchemaArguments.SCHEMA_OR_AUTO,
          InferenceArguments.HINTS,
          InferenceArguments.EVOLUTION_MODE,
          InferenceArguments.RESCUED_COLUMN,
          InferenceArguments.INFERRED,
          FormatOptions.TIME_ZONE,
          Argument.of(
              PulsarOptions.FORMAT,
              STRING,
              "The Flink format in which payloads are read into `schema`."),
          FormatOptions.ARGUMENT,
          SchemaArguments.COMPUTED_COLUMNS,
          SchemaArguments.WATERMARK,
          FormatOptions.ON_ERROR);

  private static final List<Argument> ARGUMENTS =
      Stream.of(
              READING,
              SHAPE,
              security(PulsarOptions.CLIENT, "client"),
              security(PulsarOptions.ADMIN, "admin connection"))
          .flatMap(List::stream)
          .toList();

  static List<Argument> security(PulsarOptions.Security keys, String owner) {
    return List.of(
        Argument.of(
            keys.authPlugin(), STRING, "The class of the " + owner + "'s authentication plugin."),
        Argument.of(keys.authParams(), STRING, "That plugin's parameters.").asSecret(),
        loose(
            keys.useKeyStoreTls(),
            BOOLEAN,
            "Whether the " + owner + " uses key stores for TLS. Without it, it does if given one."),
        Argument.of(keys.trustStoreType(), STRING, "The type of the " + owner + "'s trust store."),
        Argument.of(keys.trustStorePath(), STRING, "That trust store's file."),
        Argument.of(keys.trustStorePassword(), STRING, "That trust store's password.").asSecret(),
        Argument.of(
            keys.trustCertsFilePath(),
            STRING,
            "A PEM file of the certificates that the " + owner + " trusts."));
  }

  private static Argument loose(ConfigOption<?> option, ArgumentType type, String description) {
    return Argument.of(option, type, description).asLoose();
  }

  @Override
  public Optional<Argument> openArgument(String name) {
    return Optional.of(name)
        .filter(key -> key.startsWith(PulsarOptions.CLIENT_PREFIX))
        .map(
            key ->
                loose(
                    ConfigOptions.key(key).stringType().noDefaultValue(),
                    STRING,
                    "A setting of the client."));
  }

  @Override
  public List<String> missingFrom(ReadCall call) {
    List<String> missing = new ArrayList<>(ReadFunction.super.missingFrom(call));
    if (call.options().keySet().stream()
        .noneMatch(Set.of("topic", "topics", "topicsPattern")::contains)) {
      missing.add(PulsarOptions.TOPIC.key());
    }
    return missing;
  }

  @Override
  public Map<String, String> defaultColumns() {
    return Map.of(TopicSchema.VALUE, "BYTES, unless the topic has a schema");
  }

  @Override
  public Map<String, String> metadataColumns() {
    Map<String, String> columns = new LinkedHashMap<>();
    Stream.of(PulsarColumn.values())
        .forEach(column -> columns.put(column.columnName(), column.typeName()));
    return columns;
  }

  @Override
  public String name() {
    return "read_pulsar";
  }

  @Override
  public List<Argument> arguments() {
    return ARGUMENTS;
  }

  @Override
  public void check(ReadCall call, PlanningContext planner) {
    PulsarOptionValidator.validate(new SourceOptions(call.options()), planner.settings());
    PulsarCallSchema.check(call, planner);
    if (call.has(ENDING_OFFSETS)) {
      checkEnding(call, planner);
    }
  }

  private static void checkEnding(ReadCall call, PlanningContext planner) {
    String at = ENDING_OFFSETS.name();
    if (!call.string(ENDING_OFFSETS).orElseThrow().strip().equalsIgnoreCase("latest")) {
      throw new InvalidOptionException(
          at,
          "endingOffsets can only be 'latest'.",
          "To end earlier, add WHERE __publishTime < ...");
    } else if (planner.inferred().feedsTable()) {
      throw new InvalidOptionException(
          at,
          "A streaming table's source has no end; each refresh stops by itself.",
          "Leave endingOffsets out, or store a one-off result with CREATE TABLE ... AS.");
    } else if (call.options()
        .getOrDefault(PulsarOptions.STARTING_OFFSETS.key(), "")
        .strip()
        .equalsIgnoreCase("latest")) {
      throw new InvalidOptionException(
          at,
          "There is no message between 'latest' and 'latest'.",
          "Leave startingOffsets out, to start at 'earliest'.");
    }
  }

  @Override
  public Streaming streaming(ReadCall call) {
    return call.has(ENDING_OFFSETS) ? Streaming.ENDING : Streaming.ENDLESS;
  }

  private static Map<String, String> options(ReadCall call) {
    Map<String, String> options = call.options();
    if (call.has(ENDING_OFFSETS)) {
      options.put(PulsarOptions.BOUNDED.key(), "true");
      if (!options.containsKey(PulsarOptions.STARTING_TIME.key())
          && !options.containsKey(PulsarOptions.PREDEFINED_SUBSCRIPTION.key())) {
        options.putIfAbsent(PulsarOptions.STARTING_OFFSETS.key(), "earliest");
      }
    }
    return options;
  }

  @Override
  public CatalogTable table(ReadCall call, PlanningContext planner) {
    Map<String, String> options = options(call);
    options.put(PulsarOptions.TOPIC_SCHEMA.key(), topicSchema(new SourceOptions(options), planner));
    Schema.Builder schema = PulsarCallSchema.schema(call, options, planner);
    options.put(FactoryUtil.CONNECTOR.key(), PulsarOptions.CONNECTOR);
    return CatalogTable.newBuilder().schema(schema.build()).options(options).build();
  }

  /** Uses the stored schema if a topic is gone, so the source can report the loss or continue. */
  private static String topicSchema(SourceOptions options, PlanningContext planner) {
    try {
      String schema = SecretText.plain(PulsarSchemas.discover(options));
      PulsarOptionValidator.checkAdmin(options);
      return schema;
    } catch (InletException e) {
      return StoredOptions.find(
              planner.settings(),
              PulsarOptionValidator.identity(options),
              PulsarOptions.TOPIC_SCHEMA)
          .filter(stored -> e.code() == ErrorCode.TOPIC_NOT_FOUND)
          .orElseThrow(() -> e);
    }
  }
}

package dev.inlet.sources.mns;

import static dev.inlet.sources.function.ArgumentType.BIGINT;
import static dev.inlet.sources.function.ArgumentType.BOOLEAN;
import static dev.inlet.sources.function.ArgumentType.DOUBLE;
import static dev.inlet.sources.function.ArgumentType.INT;
import static dev.inlet.sources.function.ArgumentType.STRING;

import dev.inlet.sources.function.Argument;
import dev.inlet.sources.function.ArgumentType;
import dev.inlet.sources.function.FormatOptions;
import dev.inlet.sources.function.InferenceArguments;
import dev.inlet.sources.function.NameSuggestions;
import dev.inlet.sources.function.PayloadSchema;
import dev.inlet.sources.function.PlanningContext;
import dev.inlet.sources.function.ReadCall;
import dev.inlet.sources.function.ReadFunction;
import dev.inlet.sources.function.SchemaArguments;
import dev.inlet.sources.mns.client.MnsOptions;
import dev.inlet.sources.mns.client.MnsSettings;
import dev.inlet.sources.option.InvalidOptionException;
import dev.inlet.sources.option.SourceOptions;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import org.apache.flink.configuration.ConfigOption;
import org.apache.flink.table.catalog.CatalogTable;
import org.apache.flink.table.factories.FactoryUtil;

/** {@code read_mns}. */
final class ReadMns implements ReadFunction {
  private static final Argument EXTRA_OPTIONS =
      Argument.of(
          "extra_options",
          ArgumentType.MAP,
          "The connector's other options: timeouts, proxy, concurrency and caps.");

  private static final List<Argument> ARGUMENTS =
      List.of(
          named(
                  MnsOptions.ENDPOINT,
                  STRING,
                  "The account's endpoint URL. It may be given first without its name.")
              .asRequired(),
          named(MnsOptions.REGION, STRING, "The region, such as `cn-hangzhou`.").asRequired(),
          named(MnsOptions.QUEUE_NAME, STRING, "The queue.").asRequired(),
          named(MnsOptions.ACCESS_KEY_ID, STRING, "The AccessKey's ID.").asRequired().asSecret(),
          named(MnsOptions.ACCESS_KEY_SECRET, STRING, "The AccessKey's secret.")
              .asRequired()
              .asSecret(),
          named(MnsOptions.SECURITY_TOKEN, STRING, "The token that goes with an STS key.")
              .asSecret(),
          SchemaArguments.SCHEMA_OR_AUTO.asRequired(),
          InferenceArguments.HINTS,
          InferenceArguments.EVOLUTION_MODE,
          InferenceArguments.RESCUED_COLUMN,
          InferenceArguments.INFERRED,
          FormatOptions.TIME_ZONE,
          SchemaArguments.COMPUTED_COLUMNS,
          SchemaArguments.WATERMARK,
          named(MnsOptions.FORMAT, STRING, "Any Flink format that decodes one message at a time."),
          FormatOptions.ARGUMENT,
          FormatOptions.ON_ERROR,
          named(
              MnsOptions.BODY_ENCODING,
              STRING,
              "`raw` or `base64`; `auto` tells them apart for JSON, and reads other formats raw."),
          named(
                  MnsOptions.MESSAGE_TYPE,
                  STRING,
                  "`RAW`, or `OSS` for one row per event of an OSS notification.")
              .offering("RAW", "OSS"),
          named(
                  MnsOptions.READ_MODE,
                  STRING,
                  "`consume`, `borrow` or `peek`. Without it, a plain SELECT borrows and all else"
                      + " consumes.")
              .offering("consume", "borrow", "peek"),
          named(MnsOptions.BATCH_SIZE, INT, "How many messages one poll asks for, from 1 to 16."),
          named(
              MnsOptions.POLLING_WAIT_TIME,
              STRING,
              "How long a poll waits on an empty queue, from `0s` to `30s`. At most 1 s is used"
                  + " while a backlog drains, and when borrowing."),
          named(MnsOptions.DELETE_MAX_RETRIES, INT, "How often a failed delete is tried again."),
          named(
              MnsOptions.START_TIME_MS,
              BIGINT,
              "Messages enqueued before this epoch millisecond are skipped and counted."),
          named(
              MnsOptions.DISCARD_EARLIER,
              BOOLEAN,
              "Whether a consuming read deletes the messages that it skips."),
          named(MnsOptions.RATE_LIMIT, DOUBLE, "The most messages a second, for the whole source."),
          EXTRA_OPTIONS);

  /** Declares the argument that is an option's name in snake case. */
  private static Argument named(ConfigOption<?> option, ArgumentType type, String description) {
    return Argument.of(
            option.key().replaceAll("[A-Z]", "_$0").toLowerCase(Locale.ROOT), type, description)
        .setting(option);
  }

  @Override
  public String name() {
    return "read_mns";
  }

  @Override
  public List<Argument> arguments() {
    return ARGUMENTS;
  }

  @Override
  public int positionalArguments() {
    return 1;
  }

  @Override
  public void check(ReadCall call, PlanningContext planner) {
    call.entries(EXTRA_OPTIONS).keySet().forEach(key -> checkExtraKey(key, format(call)));
    SchemaArguments.check(call, planner);
    SourceOptions options = new SourceOptions(options(call));
    try {
      new MnsSettings(options).validate(planner.settings());
    } catch (InvalidOptionException e) {
      throw call.entries(EXTRA_OPTIONS).containsKey(e.key())
          ? new InvalidOptionException(EXTRA_OPTIONS.name(), e.error())
          : e;
    }
    PayloadSchema.check(call, format(call), planner);
    FormatOptions.check(format(call), options, planner);
  }

  @Override
  public CatalogTable table(ReadCall call, PlanningContext planner) {
    Map<String, String> options = options(call);
    MnsSettings settings = new MnsSettings(new SourceOptions(options));
    settings.checkQueue();
    PayloadSchema payload = MnsCallSchema.of(call, settings, planner);
    options.putAll(payload.options());
    options.put(FactoryUtil.CONNECTOR.key(), MnsOptions.CONNECTOR);
    return CatalogTable.newBuilder()
        .schema(SchemaArguments.schema(payload.columns(), call, planner).build())
        .options(options)
        .build();
  }

  private static String format(ReadCall call) {
    return new SourceOptions(call.options()).get(MnsOptions.FORMAT);
  }

  private static Map<String, String> options(ReadCall call) {
    Map<String, String> options = call.options();
    options.putAll(FormatOptions.prefixed(format(call), call));
    options.putAll(call.entries(EXTRA_OPTIONS));
    return options;
  }

  private static void checkExtraKey(String key, String format) {
    List<String> known = MnsOptions.EXTRA.stream().map(ConfigOption::key).toList();
    if (known.contains(key)) {
      return;
    }
    Optional<Argument> named =
        ARGUMENTS.stream()
            .filter(argument -> Argument.normalize(argument.name()).equals(Argument.normalize(key)))
            .findFirst();
    String problem = "extra_options must not hold '" + key + "'";
    String at = EXTRA_OPTIONS.name();
    if (key.equalsIgnoreCase(FactoryUtil.CONNECTOR.key())) {
      throw new InvalidOptionException(
          at,
          problem + ", which is reserved.",
          "Remove that key: read_mns chooses its connector itself.");
    } else if (named.isPresent()) {
      throw new InvalidOptionException(
          at,
          problem + ", which has an argument of its own.",
          "Write " + named.get().name() + " => ...");
    } else if (key.startsWith(format + ".")) {
      throw new InvalidOptionException(
          at,
          problem + ", which is the format's.",
          "Give it in format_options, without its prefix.");
    }
    throw new InvalidOptionException(
        at,
        problem + ": the connector has no such option.",
        NameSuggestions.closest(key, known)
            .map(closest -> "Did you mean " + closest + "?")
            .orElse("It takes " + String.join(", ", known) + "."));
  }
}

package dev.inlet.sources.function;

import dev.inlet.errors.Causes;
import dev.inlet.sources.option.InvalidOptionException;
import dev.inlet.sources.option.SourceOptions;
import dev.inlet.sources.payload.Formats;
import dev.inlet.sources.payload.infer.ColumnInference;
import dev.inlet.sources.payload.json.TextValues;
import dev.inlet.sources.reader.BadMessages;
import java.util.Map;
import java.util.TreeMap;
import org.apache.flink.configuration.ConfigOption;
import org.apache.flink.table.api.ValidationException;

/**
 * The {@code format_options} and {@code on_error} arguments of the functions that decode messages.
 */
public final class FormatOptions {
  public static final Argument ARGUMENT =
      Argument.of(
          "format_options",
          ArgumentType.MAP,
          "The format's options, without its prefix: `MAP['ignore-parse-errors', true]`.");

  public static final Argument ON_ERROR =
      Argument.of(
              "on_error",
              ArgumentType.STRING,
              "What becomes of a message that can't be read: `fail`, `skip` or `quarantine`.")
          .setting(BadMessages.ON_ERROR)
          .offering("fail", "skip", "quarantine");

  public static final Argument TIME_ZONE =
      Argument.of(
          "timeZone",
          ArgumentType.STRING,
          "The zone of a `TIMESTAMP_LTZ` that is written without an offset, such as `'UTC'`.");

  private FormatOptions() {}

  public static Map<String, String> prefixed(String format, ReadCall call) {
    Map<String, String> options = new TreeMap<>();
    if (format.equals(ColumnInference.JSON)) {
      call.string(TIME_ZONE).ifPresent(zone -> options.put(format + "." + TextValues.ZONE, zone));
    }
    call.entries(ARGUMENT).forEach((key, value) -> options.put(format + "." + key, value));
    return options;
  }

  /** Refuses a format, or its options, in a call that has no columns to read into. */
  public static void refuseWithoutSchema(
      ReadCall call, ConfigOption<String> format, String remedy) {
    boolean hasFormat = call.options().containsKey(format.key());
    if (hasFormat || call.has(ARGUMENT)) {
      String argument = hasFormat ? format.key() : ARGUMENT.name();
      throw new InvalidOptionException(
          argument, argument + " needs schema, the columns to read into.", remedy);
    }
  }

  public static void check(String format, SourceOptions options, PlanningContext planner) {
    BadMessages.quarantines(options);
    try {
      Formats.check(format, options, planner.classLoader());
    } catch (InvalidOptionException e) {
      throw e.key().contains(".") ? new InvalidOptionException(ARGUMENT.name(), e.error()) : e;
    } catch (ValidationException e) {
      throw new InvalidOptionException(
          ARGUMENT.name(),
          e.getMessage() + " " + Causes.rootMessage(e),
          "Give each option without the format's prefix, as in MAP['timestamp-format.standard',"
              + " 'ISO-8601'].");
    }
  }
}

package dev.inlet.functions;

import dev.inlet.errors.Causes;
import dev.inlet.sources.BadMessages;
import dev.inlet.sources.InvalidOptionException;
import dev.inlet.sources.SourceOptions;
import dev.inlet.sources.payload.Formats;
import java.util.Map;
import java.util.TreeMap;
import org.apache.flink.table.api.ValidationException;
import org.apache.flink.table.planner.calcite.FlinkContext;

/**
 * The {@code format_options} and {@code on_error} arguments of the functions that decode messages.
 */
final class FormatOptions {
  static final Argument ARGUMENT =
      Argument.of(
          "format_options",
          ArgumentType.MAP,
          "The format's options, without its prefix: `MAP['ignore-parse-errors', true]`.");

  static final Argument ON_ERROR =
      Argument.of(
              "on_error",
              ArgumentType.STRING,
              "What becomes of a message that can't be read: `fail`, `skip` or `quarantine`.")
          .setting(BadMessages.ON_ERROR);

  private FormatOptions() {}

  static Map<String, String> prefixed(String format, ReadCall call) {
    Map<String, String> options = new TreeMap<>();
    call.entries(ARGUMENT).forEach((key, value) -> options.put(format + "." + key, value));
    return options;
  }

  static void check(String format, SourceOptions options, FlinkContext flink) {
    try {
      Formats.check(format, options, flink.getClassLoader());
    } catch (InvalidOptionException e) {
      throw e.key().contains(".") ? new InvalidOptionException(ARGUMENT.name(), e.error()) : e;
    } catch (ValidationException e) {
      throw new InvalidOptionException(
          ARGUMENT.name(),
          e.getMessage() + " " + Causes.rootMessage(e),
          "Correct the format's options.");
    }
  }
}

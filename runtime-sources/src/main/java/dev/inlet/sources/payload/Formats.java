package dev.inlet.sources.payload;

import static java.util.stream.Collectors.joining;

import dev.inlet.errors.Causes;
import dev.inlet.sources.InvalidOptionException;
import dev.inlet.sources.SourceOptions;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.apache.flink.api.common.serialization.DeserializationSchema;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.table.api.ValidationException;
import org.apache.flink.table.connector.format.DecodingFormat;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.factories.DeserializationFormatFactory;
import org.apache.flink.table.factories.DynamicTableFactory;
import org.apache.flink.table.factories.FactoryUtil;

/** Finds Flink's formats. A format's options are those prefixed with its name and a dot. */
public final class Formats {
  /** The option that names the format. */
  private static final String FORMAT = "format";

  private Formats() {}

  public static DecodingFormat<DeserializationSchema<RowData>> find(
      String format, SourceOptions options, DynamicTableFactory.Context context) {
    return check(format, options, context.getClassLoader())
        .createDecodingFormat(context, Configuration.fromMap(options.withPrefix(format + ".")));
  }

  /** Checks that the format exists and takes its options, and returns its factory. */
  public static DeserializationFormatFactory check(
      String format, SourceOptions options, ClassLoader classLoader) {
    DeserializationFormatFactory factory;
    try {
      factory =
          FactoryUtil.discoverFactory(classLoader, DeserializationFormatFactory.class, format);
    } catch (ValidationException e) {
      // Flink's message ends with the formats that it did find, one a line.
      String known =
          Causes.rootMessage(e)
              .lines()
              .skip(1)
              .filter(line -> line.matches("\\S+"))
              .collect(joining(", "));
      throw new InvalidOptionException(
          FORMAT,
          "There is no format '" + format + "' for messages.",
          "Use one of " + known + ", or add the format's jar.");
    }
    Map<String, String> given = options.withPrefix(format + ".");
    Set<String> known = new TreeSet<>();
    Stream.of(factory.requiredOptions(), factory.optionalOptions())
        .flatMap(Set::stream)
        .forEach(option -> known.add(option.key()));
    for (String key : given.keySet()) {
      if (known.stream().noneMatch(name -> key.equals(name) || key.startsWith(name + "."))) {
        throw new InvalidOptionException(
            format + "." + key,
            "The format " + format + " has no option '" + key + "'.",
            "Its options, which format_options takes without a prefix, are "
                + String.join(", ", known)
                + ".");
      }
    }
    FactoryUtil.validateFactoryOptions(factory, Configuration.fromMap(given));
    return factory;
  }
}

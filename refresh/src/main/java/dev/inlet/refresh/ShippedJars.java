package dev.inlet.refresh;

import java.io.File;
import java.net.URL;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.flink.configuration.ConfigOption;
import org.apache.flink.configuration.ConfigOptions;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.util.function.FunctionUtils;

/** The jars of this process that a job needs on a stock Flink cluster. */
final class ShippedJars {
  static final ConfigOption<Boolean> ENABLED =
      ConfigOptions.key("inlet.cluster.ship-jars").booleanType().defaultValue(true);

  /** What Flink's own distribution holds, and what only a client uses. */
  private static final Pattern LEFT_OUT =
      Pattern.compile(
          "(flink-(?!avro|parquet|sql-connector|connector-(?!base|files|datagen))"
              + "|inlet-(app|session|parser|sql)|scala-|log4j-|slf4j-|kryo|icu4j|janino|commons-(compiler|math3|cli)"
              + "|jline-|picocli|jjava-|jeromq|cron-utils).*");

  private ShippedJars() {}

  static List<URL> find(Configuration settings) {
    if (!settings.get(ENABLED)) {
      return List.of();
    }
    return Stream.of(System.getProperty("java.class.path").split(File.pathSeparator, -1))
        .map(File::new)
        .filter(jar -> jar.isFile() && !LEFT_OUT.matcher(jar.getName()).matches())
        .map(FunctionUtils.uncheckedFunction(jar -> jar.toURI().toURL()))
        .toList();
  }
}

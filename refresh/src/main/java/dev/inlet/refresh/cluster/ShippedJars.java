package dev.inlet.refresh.cluster;

import static java.util.stream.Collectors.joining;

import dev.inlet.sources.spi.SourceConnector.OptionalJars;
import dev.inlet.sources.spi.SourceConnectors;
import java.io.File;
import java.io.IOException;
import java.net.URL;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.flink.configuration.ConfigOption;
import org.apache.flink.configuration.ConfigOptions;
import org.apache.flink.streaming.api.graph.StreamGraph;
import org.apache.flink.util.InstantiationUtil;
import org.apache.flink.util.function.FunctionUtils;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The jars of this process that a job needs on a stock Flink cluster. */
final class ShippedJars {
  private static final Logger LOG = LoggerFactory.getLogger(ShippedJars.class);
  private static final ConfigOption<Boolean> ENABLED =
      ConfigOptions.key("inlet.cluster.ship-jars").booleanType().defaultValue(true);

  /** What Flink's own distribution holds, and what only a client uses. */
  private static final Pattern EXCLUDED =
      Pattern.compile(
          "(flink-(?!avro|parquet|sql-connector|connector-(?!base|files|datagen))"
              + "|inlet-(app|session|parser|sql)|scala-|log4j-|slf4j-|kryo|icu4j|janino|commons-(compiler|math3|cli)"
              + "|frocksdbjni|jline-|picocli|jjava-|jeromq|cron-utils|org\\.eclipse\\.(elk|emf|xtext)).*");

  private static final List<OptionalJars> OPTIONAL =
      Stream.concat(
              Stream.of(
                  new OptionalJars("paimon-.*", List.of("org.apache.paimon")),
                  new OptionalJars("hadoop-.*", List.of("org.apache.paimon", "hadoop", "parquet"))),
              SourceConnectors.ALL.stream().flatMap(connector -> connector.optionalJars().stream()))
          .toList();

  private ShippedJars() {}

  /** The graph's operators must have been serialized. */
  static List<URL> of(StreamGraph graph) throws IOException {
    if (!graph.getJobConfiguration().get(ENABLED)) {
      return List.of();
    }
    String job = new String(InstantiationUtil.serializeObject(graph), StandardCharsets.ISO_8859_1);
    List<OptionalJars> unused =
        OPTIONAL.stream()
            .filter(group -> group.markers().stream().noneMatch(job::contains))
            .toList();
    List<File> jars =
        Stream.of(System.getProperty("java.class.path").split(File.pathSeparator, -1))
            .map(File::new)
            .filter(jar -> jar.isFile() && !EXCLUDED.matcher(jar.getName()).matches())
            .filter(
                jar -> unused.stream().noneMatch(group -> jar.getName().matches(group.pattern())))
            .toList();
    LOG.info("Shipping {}", jars.stream().map(File::getPath).collect(joining(File.pathSeparator)));
    return jars.stream().map(FunctionUtils.uncheckedFunction(jar -> jar.toURI().toURL())).toList();
  }
}

package dev.inlet.sources.pulsar;

import dev.inlet.sources.InvalidOptionException;
import dev.inlet.sources.SourceOptions;
import java.util.Set;
import org.apache.flink.configuration.ConfigOption;
import org.apache.flink.configuration.ConfigOptions;

/** The options of the Pulsar source. The keys are the argument names of {@code read_pulsar}. */
public final class PulsarOptions {
  public static final String CONNECTOR = "inlet-pulsar";

  public static final ConfigOption<String> SERVICE_URL = text("serviceUrl");
  public static final ConfigOption<String> TOPIC = text("topic");
  public static final ConfigOption<String> STARTING_OFFSETS =
      ConfigOptions.key("startingOffsets").stringType().defaultValue("latest");
  public static final ConfigOption<Long> POLL_TIMEOUT_MS =
      ConfigOptions.key("pollTimeoutMs").longType().defaultValue(120_000L);
  public static final ConfigOption<String> AUTH_PLUGIN = text("pulsarClientAuthPluginClassName");
  public static final ConfigOption<String> AUTH_PARAMS = text("pulsarClientAuthParams");

  static final Set<ConfigOption<?>> OPTIONAL =
      Set.of(TOPIC, STARTING_OFFSETS, POLL_TIMEOUT_MS, AUTH_PLUGIN, AUTH_PARAMS);

  private PulsarOptions() {}

  private static ConfigOption<String> text(String key) {
    return ConfigOptions.key(key).stringType().noDefaultValue();
  }

  /** Checks every rule that needs no connection. */
  public static void validate(SourceOptions options) {
    if (!options.isSecret(SERVICE_URL)
        && !options.get(SERVICE_URL).matches("(?i)(pulsar(\\+ssl)?|https?)://[^\\s/]+/?")) {
      throw new InvalidOptionException(
          SERVICE_URL.key(),
          "serviceUrl is not the address of a Pulsar service.",
          "Write it as 'pulsar://host:6650' or 'pulsar+ssl://host:6651'.");
    }
    if (options.get(POLL_TIMEOUT_MS) <= 0) {
      throw new InvalidOptionException(
          POLL_TIMEOUT_MS.key(), "pollTimeoutMs must be positive.", "Give it in milliseconds.");
    }
    Topics.of(options);
    StartPoint.of(options);
  }
}

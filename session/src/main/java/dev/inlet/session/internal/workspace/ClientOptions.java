package dev.inlet.session.internal.workspace;

import java.time.Duration;
import org.apache.flink.configuration.ConfigOption;
import org.apache.flink.configuration.ConfigOptions;

/** The keys of SET that say how rows are shown and how long to wait. The session checks them. */
public final class ClientOptions {
  /** The values of {@link #OUTPUT}. */
  public enum Output {
    TABLE,
    CSV,
    JSON
  }

  public static final ConfigOption<Output> OUTPUT =
      ConfigOptions.key("inlet.output").enumType(Output.class).noDefaultValue();

  /** How long a notebook cell follows a live query. Zero is for ever. */
  public static final ConfigOption<Duration> NOTEBOOK_TIME_LIMIT =
      ConfigOptions.key("inlet.notebook.time-limit")
          .durationType()
          .defaultValue(Duration.ofSeconds(30));

  private ClientOptions() {}
}

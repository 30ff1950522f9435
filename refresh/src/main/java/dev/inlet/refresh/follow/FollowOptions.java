package dev.inlet.refresh.follow;

import dev.inlet.sources.function.StoredTables;
import org.apache.flink.configuration.ConfigOption;
import org.apache.flink.configuration.ConfigOptions;

/** The options of the connector behind {@code STREAM t}. */
final class FollowOptions {
  static final String CONNECTOR = "inlet-table";

  /** The table's name, for messages. */
  static final ConfigOption<String> TABLE =
      ConfigOptions.key("table").stringType().noDefaultValue();

  /** The table's folder, under the key by which Paimon's catalog gives it. */
  static final ConfigOption<String> PATH =
      ConfigOptions.key(StoredTables.FOLDER_OPTION).stringType().noDefaultValue();

  static final ConfigOption<Boolean> SKIP_CHANGES =
      ConfigOptions.key("skipChangeCommits").booleanType().defaultValue(false);

  private FollowOptions() {}
}

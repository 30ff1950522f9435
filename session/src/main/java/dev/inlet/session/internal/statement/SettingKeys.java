package dev.inlet.session.internal.statement;

import dev.inlet.parser.spark.DialectSetting;
import dev.inlet.refresh.define.TableLifecycle;
import dev.inlet.session.internal.workspace.ClientOptions;
import dev.inlet.sources.function.NameSuggestions;
import dev.inlet.sources.reader.EventTimeLimit;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.flink.configuration.CheckpointingOptions;
import org.apache.flink.configuration.ConfigOption;
import org.apache.flink.configuration.ConfigUtils;
import org.apache.flink.configuration.CoreOptions;
import org.apache.flink.configuration.ExecutionOptions;
import org.apache.flink.configuration.PipelineOptions;
import org.apache.flink.configuration.RestartStrategyOptions;
import org.apache.flink.configuration.StateBackendOptions;
import org.apache.flink.table.api.config.ExecutionConfigOptions;
import org.apache.flink.table.api.config.OptimizerConfigOptions;
import org.apache.flink.table.api.config.TableConfigOptions;
import org.apache.flink.util.function.FunctionUtils;

/** Notices a misspelt key of SET. Any key is allowed, since it may name a variable. */
final class SettingKeys {
  private static final Set<String> KNOWN =
      Stream.concat(
              Stream.of(DialectSetting.KEY, "inlet.cluster.ship-jars"),
              Stream.concat(
                      Stream.of(
                          ClientOptions.OUTPUT,
                          ClientOptions.NOTEBOOK_TIME_LIMIT,
                          TableLifecycle.STOP_TIMEOUT,
                          EventTimeLimit.SETTING),
                      Stream.of(
                              CoreOptions.class,
                              ExecutionOptions.class,
                              CheckpointingOptions.class,
                              PipelineOptions.class,
                              StateBackendOptions.class,
                              RestartStrategyOptions.class,
                              TableConfigOptions.class,
                              ExecutionConfigOptions.class,
                              OptimizerConfigOptions.class)
                          .flatMap(
                              FunctionUtils.uncheckedFunction(
                                  options -> ConfigUtils.getAllConfigOptions(options).stream())))
                  .map(ConfigOption::key))
          .collect(Collectors.toCollection(TreeSet::new));

  /** Flink has more keys than those above, and some of them look alike. */
  private static final int MAX_SLIPS = 2;

  private SettingKeys() {}

  static Optional<String> misspelling(String key) {
    if (!key.contains(".") || KNOWN.contains(key)) {
      return Optional.empty();
    }
    Optional<String> meant =
        key.startsWith("inlet.")
            ? NameSuggestions.similar(key, KNOWN)
            : NameSuggestions.within(MAX_SLIPS, key, KNOWN);
    return meant.map(
        known ->
            "There is no setting '"
                + key
                + "', so it is only a variable. Did you mean '"
                + known
                + "'?");
  }
}

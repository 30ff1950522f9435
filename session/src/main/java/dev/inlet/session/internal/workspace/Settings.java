package dev.inlet.session.internal.workspace;

import dev.inlet.errors.ErrorCode;
import dev.inlet.errors.InletException;
import dev.inlet.parser.lexer.Scripts;
import dev.inlet.parser.lexer.SecretLiteral;
import dev.inlet.parser.spark.DialectSetting;
import dev.inlet.refresh.cluster.LocalCluster;
import dev.inlet.refresh.define.TableLifecycle;
import dev.inlet.sources.option.Secrets;
import java.time.Duration;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Pattern;
import org.apache.flink.api.common.RuntimeExecutionMode;
import org.apache.flink.configuration.CheckpointingOptions;
import org.apache.flink.configuration.ConfigOption;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.CoreOptions;
import org.apache.flink.configuration.ExecutionOptions;
import org.apache.flink.configuration.PipelineOptions;
import org.apache.flink.configuration.RestartStrategyOptions;
import org.apache.flink.table.api.TableConfig;
import org.apache.flink.table.api.config.TableConfigOptions;

/** A session's Flink options: Inlet's defaults, then those it was opened with, then SET. */
public final class Settings {
  private static final Pattern SPARK_MEANINGS =
      Pattern.compile(
          "(?i)(?!.*ansi(\\.enabled|_mode)=true$)(ansi_mode=|spark\\.sql\\.(ansi|legacy|caseSensitive|timestampType|storeAssignment|mapKeyDedup|decimalOperations)).*");

  private final Configuration initial;
  private final Map<String, String> variables;
  private volatile Configuration userSettings;

  Settings(Configuration initial, Map<String, String> variables) {
    this.variables = Map.copyOf(variables);
    this.initial = new Configuration(initial);
    userSettings = new Configuration(initial);
    initial.toMap().forEach(Settings::rememberIfSecret);
    boolean unused = isDatabricks();
  }

  /** These also come from --set and from SET without quotes, where no statement has a literal. */
  static void rememberIfSecret(String key, String value) {
    if (SecretLiteral.isSecretName(key)) {
      Secrets.remember(value);
    }
  }

  private static Configuration defaults() {
    Configuration defaults = LocalCluster.loopbackSettings();
    defaults.set(CoreOptions.DEFAULT_PARALLELISM, 1);
    defaults.set(PipelineOptions.OBJECT_REUSE, true);
    defaults.set(CheckpointingOptions.CHECKPOINTING_INTERVAL, Duration.ofSeconds(5));
    // Flink would retry for ever. Paimon needs one restart, after it makes a commit at restore.
    defaults.set(RestartStrategyOptions.RESTART_STRATEGY, "failure-rate");
    defaults.set(RestartStrategyOptions.RESTART_STRATEGY_FAILURE_RATE_MAX_FAILURES_PER_INTERVAL, 2);
    defaults.set(
        RestartStrategyOptions.RESTART_STRATEGY_FAILURE_RATE_FAILURE_RATE_INTERVAL,
        Duration.ofMinutes(10));
    defaults.set(
        RestartStrategyOptions.RESTART_STRATEGY_FAILURE_RATE_DELAY, Duration.ofMillis(100));
    return defaults;
  }

  /** Returns what the user has set. */
  public Configuration userSettings() {
    return new Configuration(userSettings);
  }

  /** Returns what the user has set, sorted by key, with secrets masked. */
  public Map<String, String> shown() {
    Map<String, String> shown = new TreeMap<>(userSettings().toMap());
    shown.replaceAll((key, value) -> SecretLiteral.isSecretName(key) ? Secrets.MASK : value);
    return shown;
  }

  Configuration effective() {
    Configuration effective = defaults();
    effective.addAll(userSettings);
    return effective;
  }

  /** Returns a table's effective settings, in which {@code stored} replaces the session's. */
  Configuration effectiveFor(Map<String, String> stored) {
    Configuration effective = defaults();
    effective.addAll(TableSettings.applied(stored, userSettings));
    return effective;
  }

  /** Returns the value of {@code ${name}}: what was SET, else what the session was opened with. */
  public Optional<String> variable(String name) {
    return Optional.ofNullable(userSettings.getString(name, variables.get(name)));
  }

  public boolean isDatabricks() {
    return DialectSetting.isDatabricks(userSettings.toMap());
  }

  public List<Scripts.Extent> split(String script) {
    return DialectSetting.split(
        script, isDatabricks(), DialectSetting.isDatabricks(initial.toMap()));
  }

  /** Returns the mode that the user has set, if any. */
  public Optional<RuntimeExecutionMode> mode() {
    return userSettings
        .getOptional(ExecutionOptions.RUNTIME_MODE)
        .filter(mode -> mode != RuntimeExecutionMode.AUTOMATIC);
  }

  public void set(String key, String value) {
    if (isDatabricks() && key.equalsIgnoreCase("spark.sql.session.timeZone")) {
      set(TableConfigOptions.LOCAL_TIME_ZONE.key(), value);
    } else if (isDatabricks() && SPARK_MEANINGS.matcher(key + "=" + value).matches()) {
      throw new InletException(
          ErrorCode.UNSUPPORTED,
          "The setting " + key + " would change what SQL means.",
          "Take it out: the dialect databricks has Spark's default meanings, with ANSI mode on.");
    }
    rememberIfSecret(key, value);
    // A bad value for one of these would fail every later statement, RESET included.
    Configuration trial = Configuration.fromMap(Map.of(key, value));
    trial.get(ExecutionOptions.RUNTIME_MODE);
    check(trial, CoreOptions.DEFAULT_PARALLELISM, "a whole number, such as '2'");
    check(trial, CheckpointingOptions.CHECKPOINTING_INTERVAL, "a duration, such as '10 s'");
    check(trial, ClientOptions.NOTEBOOK_TIME_LIMIT, "a duration, such as '30 s'");
    check(trial, TableLifecycle.STOP_TIMEOUT, "a duration, such as '1 min'");
    timeZone(trial);
    trial.get(ClientOptions.OUTPUT);
    boolean unused = DialectSetting.isDatabricks(trial.toMap());
    userSettings.setString(key, value);
  }

  private static void check(Configuration trial, ConfigOption<?> option, String form) {
    try {
      trial.get(option);
    } catch (IllegalArgumentException e) {
      throw new InletException(
          ErrorCode.INVALID_QUERY,
          "'" + option.key() + "' does not take this value.",
          "Give " + form + ".",
          e);
    }
  }

  public void reset(String key) {
    userSettings.removeKey(key);
    if (initial.containsKey(key)) {
      userSettings.setString(key, initial.getString(key, ""));
    }
  }

  public void resetAll() {
    userSettings = new Configuration(initial);
  }

  static ZoneId timeZone(Configuration settings) {
    TableConfig config = TableConfig.getDefault();
    config.addConfiguration(settings);
    return config.getLocalTimeZone();
  }
}

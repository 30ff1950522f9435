package dev.inlet.session.internal.workspace;

import dev.inlet.parser.lexer.SecretLiteral;
import dev.inlet.parser.spark.DialectSetting;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;
import org.apache.flink.configuration.Configuration;

/**
 * The settings that can change a table's rows or state. A table keeps those that it was made with.
 */
final class TableSettings {
  /** All planner options but those known to be harmless, so Flink's new ones are stored too. */
  private static final Pattern STORED =
      Pattern.compile(
          "(table|paimon|inlet\\.(watermark|subqueries))\\.(?!local-time-zone|dml-sync|display\\.|resources\\."
              + "|generated-code\\.|plan\\.|exec\\.(resource|uid|spill-compression)\\.).*");

  private TableSettings() {}

  static Map<String, String> of(Configuration chosen) {
    Map<String, String> stored = new TreeMap<>(chosen.toMap());
    stored
        .keySet()
        .removeIf(key -> !STORED.matcher(key).matches() || SecretLiteral.isSecretName(key));
    if (DialectSetting.isDatabricks(chosen.toMap())) {
      stored.put(DialectSetting.KEY, DialectSetting.DATABRICKS);
    }
    return stored;
  }

  /** Returns a session's settings with a table's in the place of its own. */
  static Configuration applied(Map<String, String> stored, Configuration chosen) {
    Configuration settings = new Configuration(chosen);
    of(chosen).keySet().forEach(settings::removeKey);
    stored.forEach(settings::setString);
    return settings;
  }
}

package dev.inlet.sources.function;

import java.util.List;
import java.util.Locale;
import java.util.Optional;
import org.apache.flink.configuration.ConfigOption;
import org.jspecify.annotations.Nullable;

/**
 * One argument of a read function. Validation, help and the manual's tables all come from this.
 *
 * @param name the name as the manual spells it
 * @param type what it takes
 * @param option the connector option that it sets, if it maps to one
 * @param required whether a call must give it
 * @param loose whether {@code 5} and {@code '5'} mean the same, as in Databricks' options
 * @param secret whether its value is hidden from all output, plans and stored SQL
 * @param description a sentence or two for the manual
 * @param choices the values that completion offers
 */
public record Argument(
    String name,
    ArgumentType type,
    @Nullable ConfigOption<?> option,
    boolean required,
    boolean loose,
    boolean secret,
    String description,
    List<String> choices) {

  public static Argument of(String name, ArgumentType type, String description) {
    return new Argument(name, type, null, false, false, false, description, List.of());
  }

  public static Argument of(ConfigOption<?> option, ArgumentType type, String description) {
    return of(option.key(), type, description).setting(option);
  }

  public Argument setting(ConfigOption<?> newOption) {
    return new Argument(name, type, newOption, required, loose, secret, description, choices);
  }

  public Argument offering(String... values) {
    return new Argument(name, type, option, required, loose, secret, description, List.of(values));
  }

  public Argument asRequired() {
    return new Argument(name, type, option, true, loose, secret, description, choices);
  }

  public Argument asLoose() {
    return new Argument(name, type, option, required, true, secret, description, choices);
  }

  public Argument asSecret() {
    return new Argument(name, type, option, required, loose, true, description, choices);
  }

  public Optional<String> defaultValue() {
    return Optional.ofNullable(option).map(ConfigOption::defaultValue).map(String::valueOf);
  }

  /** Normalizes a name by dropping case and underscores. */
  public static String normalize(String name) {
    return name.replace("_", "").toLowerCase(Locale.ROOT);
  }
}

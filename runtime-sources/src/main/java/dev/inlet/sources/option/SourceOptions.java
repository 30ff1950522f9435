package dev.inlet.sources.option;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.inlet.errors.Causes;
import java.io.Serializable;
import java.util.Collections;
import java.util.EnumSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import org.apache.flink.configuration.ConfigOption;
import org.apache.flink.configuration.Configuration;

/** A source's options. Secrets stay references until a value is asked for. */
public final class SourceOptions implements Serializable {
  private static final long serialVersionUID = 1L;

  private final TreeMap<String, String> values;
  private final Secrets secrets;

  public SourceOptions(Map<String, String> values) {
    this.values = new TreeMap<>(values);
    secrets = Secrets.of(values.values());
  }

  /** Returns the options as they may be stored and shown in plans. */
  public Map<String, String> unresolved() {
    return Collections.unmodifiableMap(values);
  }

  public boolean has(ConfigOption<?> option) {
    return values.containsKey(option.key());
  }

  /** Whether the value depends on a secret, and so can't be checked before it is used. */
  public boolean isSecret(ConfigOption<?> option) {
    return SecretText.hasReference(values.getOrDefault(option.key(), ""));
  }

  /** Returns the value of an option that is required or has a default. */
  public <T> T get(ConfigOption<T> option) {
    return find(option).orElseGet(() -> requireNonNull(option.defaultValue(), option.key()));
  }

  /** Returns the value, if one was given. */
  public <T> Optional<T> find(ConfigOption<T> option) {
    String value = values.get(option.key());
    if (value == null) {
      return Optional.empty();
    }
    try {
      return Configuration.fromMap(Map.of(option.key(), secrets.resolve(value)))
          .getOptional(option);
    } catch (IllegalArgumentException e) {
      throw new InvalidOptionException(
          option.key(),
          "The value of " + option.key() + " is not valid: " + Causes.rootMessage(e),
          "DESCRIBE FUNCTION shows each argument's type and default.");
    }
  }

  /** Returns the constant that an option names, in any letter case. */
  public <E extends Enum<E>> E choice(ConfigOption<String> option, Class<E> type) {
    String value = get(option).strip();
    Set<E> choices = EnumSet.allOf(type);
    return choices.stream()
        .filter(choice -> choice.name().equalsIgnoreCase(value))
        .findFirst()
        .orElseThrow(
            () ->
                new InvalidOptionException(
                    option.key(),
                    option.key() + " can't be '" + value + "'.",
                    choices.stream()
                        .map(E::name)
                        .collect(joining(", ", "Use one of ", ", in any letter case."))));
  }

  /** Returns the options whose keys begin with {@code prefix}, by the rest of the key. */
  public Map<String, String> withPrefix(String prefix) {
    Map<String, String> found = new TreeMap<>();
    values.forEach(
        (key, value) -> {
          if (key.startsWith(prefix)) {
            found.put(key.substring(prefix.length()), secrets.resolve(value));
          }
        });
    return found;
  }
}

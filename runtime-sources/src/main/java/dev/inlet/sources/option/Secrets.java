package dev.inlet.sources.option;

import com.fasterxml.jackson.core.io.JsonStringEncoder;
import dev.inlet.errors.ErrorCode;
import dev.inlet.errors.InletException;
import java.io.IOException;
import java.io.Serializable;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentSkipListSet;
import java.util.stream.Stream;

/** Looks secrets up where a connection is opened, and keeps them out of text that is shown. */
public final class Secrets implements Serializable {
  public static final String MASK = "***";

  private static final long serialVersionUID = 1L;

  /** Masking shorter values everywhere would garble messages and reveal the value by its gaps. */
  private static final int MIN_MASKED_LENGTH = 4;

  /** Longest first, so that no part of a secret is left when another is inside it. */
  private static final Set<String> SEEN =
      new ConcurrentSkipListSet<>(
          Comparator.comparingInt(String::length)
              .reversed()
              .thenComparing(Comparator.naturalOrder()));

  private final HashMap<String, String> literals;

  private Secrets(Map<String, String> literals) {
    this.literals = new HashMap<>(literals);
  }

  /** Returns a look-up for these option values that also works in another process. */
  public static Secrets of(Collection<String> values) {
    return new Secrets(LiteralSecrets.mentionedIn(String.join(" ", values)));
  }

  /** Returns the text of an option's value, with its references looked up now. */
  public String resolve(String value) {
    return SecretText.expand(value, (scope, key) -> remember(lookUp(scope, key)));
  }

  /** Looks one secret up now. */
  public static String named(String scope, String key) {
    return of(List.of()).resolve(SecretText.reference(scope, key));
  }

  /** Masks every secret that this process has seen. */
  public static String scrub(String text) {
    String scrubbed = text;
    for (String secret : SEEN) {
      scrubbed = scrubbed.replace(secret, MASK);
    }
    return scrubbed;
  }

  /** Makes {@link #scrub} mask a value from now on. */
  @SuppressWarnings("CanIgnoreReturnValueSuggester")
  public static String remember(String secret) {
    // A switch such as 'tokens.enabled' has a secret's name, but its value is in every other line.
    spellings(secret)
        .filter(
            text -> text.strip().length() >= MIN_MASKED_LENGTH && !text.matches("(?i)true|false"))
        .forEach(SEEN::add);
    return secret;
  }

  /**
   * Returns a secret as it is, as SQL and JSON quote it, line by line, and without Pulsar's prefix.
   */
  private static Stream<String> spellings(String secret) {
    return Stream.concat(
            Stream.of(secret, secret.replaceFirst("^token:", "")),
            secret.lines().map(String::strip))
        .flatMap(
            text ->
                Stream.of(
                    text,
                    text.replace("'", "''"),
                    new String(JsonStringEncoder.getInstance().quoteAsString(text))));
  }

  private String lookUp(String scope, String key) {
    if (scope.equals(LiteralSecrets.SCOPE)) {
      String literal = literals.get(key);
      if (literal == null) {
        throw new InletException(
            ErrorCode.SECRET_NOT_FOUND,
            "A secret that was typed as a literal is not readable here.",
            "Run as the user who typed it, or define the source again with secret('scope',"
                + " 'key').");
      }
      return literal;
    }
    String variable =
        ("INLET_SECRET_" + scope + "_" + key).toUpperCase(Locale.ROOT).replaceAll("[^A-Z0-9]", "_");
    String value = System.getenv(variable);
    if (value != null) {
      return value;
    }
    String problem = "The secret '" + key + "' of scope '" + scope + "' was not found.";
    String remedy =
        "Set " + variable + ", or put it in the file $INLET_SECRETS_DIR/" + scope + "/" + key + ".";
    String folder = System.getenv("INLET_SECRETS_DIR");
    if (folder == null) {
      throw new InletException(ErrorCode.SECRET_NOT_FOUND, problem, remedy);
    }
    try {
      // Editors and echo end a file with a line break that is not part of the secret.
      return Files.readString(Path.of(folder, scope, key)).replaceFirst("\\r?\\n\\z", "");
    } catch (IOException e) {
      throw new InletException(ErrorCode.SECRET_NOT_FOUND, problem, remedy, e);
    }
  }
}

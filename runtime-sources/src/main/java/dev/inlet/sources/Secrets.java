package dev.inlet.sources;

import dev.inlet.errors.ErrorCode;
import dev.inlet.errors.InletException;
import java.io.IOException;
import java.io.Serializable;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** Looks secrets up where a connection is opened, and keeps them out of text that is shown. */
public final class Secrets implements Serializable {
  public static final String MASK = "***";

  private static final long serialVersionUID = 1L;

  /** Masking shorter values everywhere would garble messages and reveal the value by its gaps. */
  private static final int MIN_MASKED_LENGTH = 4;

  private static final Set<String> SEEN = ConcurrentHashMap.newKeySet();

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

  /** Masks every secret that this process has seen. */
  public static String scrub(String text) {
    String scrubbed = text;
    for (String secret :
        SEEN.stream().sorted(Comparator.comparing(String::length).reversed()).toList()) {
      scrubbed = scrubbed.replace(secret, MASK);
    }
    return scrubbed;
  }

  /** Has {@link #scrub} mask a value from now on. */
  @SuppressWarnings("CanIgnoreReturnValueSuggester")
  public static String remember(String secret) {
    if (secret.strip().length() >= MIN_MASKED_LENGTH) {
      SEEN.add(secret);
    }
    return secret;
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

package dev.inlet.session.internal;

import dev.inlet.parser.SecretLiteral;
import dev.inlet.sources.LiteralSecrets;

/** Makes the user's SQL fit to store. */
final class StoredSql {
  private StoredSql() {}

  /** Replaces each secret that was typed as a literal with a reference to it. */
  static String concealed(String sql) {
    StringBuilder stored = new StringBuilder();
    int at = 0;
    for (SecretLiteral literal : SecretLiteral.findIn(sql)) {
      if (literal.inArgument() && !literal.value().isEmpty()) {
        stored.append(sql, at, literal.start());
        stored.append(
            "secret('"
                + LiteralSecrets.SCOPE
                + "', '"
                + LiteralSecrets.keep(literal.value())
                + "')");
        at = literal.end();
      }
    }
    return stored.append(sql, at, sql.length()).toString();
  }
}

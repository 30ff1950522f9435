package dev.inlet.catalog;

import java.util.Map;

/** What storing a view takes that only a session, with its parser and its secrets, can do. */
public interface ViewPolicy {
  /** Whether a query uses only what a later process will have too. */
  boolean outlastsSession(String query);

  /** Returns the query with each literal secret replaced by a reference. */
  String conceal(String query);

  /** Returns the literal secrets that a concealed query refers to, by their keys. */
  Map<String, String> literalSecretsIn(String query);

  void restoreLiteralSecrets(Map<String, String> secrets);
}

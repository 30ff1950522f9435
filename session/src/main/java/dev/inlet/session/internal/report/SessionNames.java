package dev.inlet.session.internal.report;

import java.util.List;
import java.util.Map;

/** The names that a session knows, from which an error suggests the one that was meant. */
public interface SessionNames {
  /** Knows no name. */
  SessionNames NONE = new SessionNames() {};

  /** Returns the types of the columns of what a statement reads, by their names. */
  default Map<String, String> columnsIn(String sql) {
    return Map.of();
  }

  /** Returns the tables and views, each with its database unless that is the current one. */
  default List<String> allTables() {
    return List.of();
  }

  default String currentDatabase() {
    return "";
  }

  default List<String> databases() {
    return List.of();
  }

  default List<String> functions() {
    return List.of();
  }

  default boolean isDatabricks() {
    return true;
  }
}

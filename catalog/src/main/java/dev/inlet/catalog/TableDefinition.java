package dev.inlet.catalog;

import java.util.List;
import java.util.Map;

/**
 * What a streaming table is made from.
 *
 * @param id unique to this table, and new after a full refresh
 * @param text what the user wrote
 * @param sources the sources that can acknowledge, by their identity
 * @param otherSources the identities of the rest
 * @param statefulOperators what each operator's state means, from the sources towards the table
 * @param quarantines whether its job has ever had a quarantine table to write to
 */
public record TableDefinition(
    String id,
    Text text,
    Map<String, StoredSource> sources,
    List<String> otherSources,
    List<String> statefulOperators,
    boolean quarantines) {

  /**
   * The user's own SQL, with secrets as references, and what it takes to read it again.
   *
   * @param clauses all between the table's name and AS that describes the table
   * @param currentDatabase what the query's unqualified names are relative to
   * @param timeZone the session time zone, on which casts and windows depend
   * @param jars the paths of the jars that its session had
   */
  public record Text(
      String clauses, String query, String currentDatabase, String timeZone, List<String> jars) {}

  public TableDefinition withSources(Map<String, StoredSource> newSources) {
    return new TableDefinition(id, text, newSources, otherSources, statefulOperators, quarantines);
  }
}

package dev.inlet.catalog;

import java.util.List;
import java.util.Map;

/**
 * What a streaming table is made from.
 *
 * @param id unique to this table, for ever
 * @param query the user's own text, with secrets as references
 * @param currentDatabase what the query's unqualified names are relative to
 * @param timeZone the session time zone, on which casts and windows depend
 * @param jars the paths of the jars that its session had
 * @param sources the queues that it reads, by their identity
 */
public record TableDefinition(
    String id,
    String query,
    String currentDatabase,
    String timeZone,
    List<String> jars,
    Map<String, StoredSource> sources) {

  public TableDefinition withSources(Map<String, StoredSource> newSources) {
    return new TableDefinition(id, query, currentDatabase, timeZone, jars, newSources);
  }
}

package dev.inlet.refresh.status;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.inlet.catalog.paimon.TableName;
import dev.inlet.catalog.table.StreamingTable;
import dev.inlet.catalog.table.Warehouse;
import dev.inlet.errors.Causes;
import dev.inlet.errors.InletException;
import dev.inlet.sources.option.Secrets;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The status of all datasets at one moment. */
public final class Statuses {
  private final Warehouse warehouse;
  private final Map<TableName, DatasetStatus> all =
      new TreeMap<>(Comparator.comparing(TableName::toString));

  public Statuses(Warehouse warehouse) {
    this.warehouse = warehouse;
    // A table whose files are damaged still has its control files.
    Stream.concat(
            warehouse.streamingTables().stream().map(StreamingTable::name),
            warehouse.controls().names().stream())
        .distinct()
        .forEach(name -> read(name).ifPresent(status -> all.put(name, status)));
  }

  private Optional<DatasetStatus> read(TableName name) {
    try {
      return warehouse
          .streamingTable(name)
          .map(table -> DatasetStatus.of(table, warehouse.controls().of(name)));
    } catch (RuntimeException e) {
      // One table's damaged files must not hide the others.
      String problem =
          InletException.findIn(e)
              .map(InletException::problem)
              .orElseGet(() -> Causes.rootMessage(e));
      return warehouse.hasDamagedSchema(name) || warehouse.exists(name)
          ? Optional.of(DatasetStatus.damaged(name, Secrets.scrub(problem)))
          : Optional.empty();
    }
  }

  /**
   * Returns one database's datasets or, with none, all. This asks their sources for the backlogs.
   */
  public List<DatasetStatus> of(@Nullable String database) {
    List<TableName> names =
        all.keySet().stream()
            .filter(name -> database == null || name.database().equals(database))
            .toList();
    Set<TableName> asked = withUpstreams(names);
    return with(
            SourceBacklogs.of(
                warehouse.streamingTables().stream()
                    .filter(table -> asked.contains(table.name()))
                    .toList(),
                warehouse.controls()))
        .stream()
        .filter(status -> names.contains(status.name()))
        .toList();
  }

  /** Returns all datasets, with backlogs that are known already. */
  public List<DatasetStatus> with(Map<TableName, Long> backlogs) {
    return all.values().stream()
        .map(
            status ->
                status.with(backlogs.get(status.name()), troubleUpstream(status.name(), backlogs)))
        .toList();
  }

  private Set<TableName> withUpstreams(List<TableName> names) {
    Set<TableName> found = new LinkedHashSet<>(names);
    for (List<TableName> next = names; !next.isEmpty(); ) {
      next =
          next.stream()
              .flatMap(name -> requireNonNull(all.get(name)).inputs().stream())
              .filter(all::containsKey)
              .filter(found::add)
              .toList();
    }
    return found;
  }

  private @Nullable String troubleUpstream(TableName name, Map<TableName, Long> backlogs) {
    String trouble =
        withUpstreams(List.of(name)).stream()
            .skip(1)
            .flatMap(
                upstream ->
                    Optional.of(requireNonNull(all.get(upstream)).state())
                        .filter(state -> state.matches("failed|stalled"))
                        .or(
                            () ->
                                Optional.ofNullable(backlogs.get(upstream))
                                    .filter(backlog -> backlog > 0)
                                    .map(backlog -> backlog + " behind"))
                        .map(state -> upstream + ": " + state)
                        .stream())
            .collect(joining(", "));
    return trouble.isEmpty() ? null : trouble;
  }
}

package dev.inlet.catalog.table;

import dev.inlet.catalog.paimon.TableName;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The definition of a streaming table or a materialized view.
 *
 * @param id unique to this table, and new after a full refresh
 * @param text what the user wrote
 * @param sources the sources that can acknowledge, by their operators' uids
 * @param operators the operators of its query, inputs first
 * @param dependencies the warehouse's tables that it follows or looks up
 * @param quarantines whether its job has ever had a quarantine table to write to
 * @param inferred the schemas that were inferred for it, by what they describe
 * @param loaded for each ONCE flow that has run, its query; for a materialized view's flow, what
 *     its rows were computed from
 * @param version1 replaces the operators of a version 1 definition until the table is next planned
 */
public record TableDefinition(
    String id,
    Text text,
    Map<String, StoredSource> sources,
    List<StoredOperator> operators,
    List<TableName> dependencies,
    boolean quarantines,
    Map<String, String> inferred,
    Map<String, String> loaded,
    List<DroppedFlow> dropped,
    @Nullable Version1 version1) {
  private static final String UNCORRECTED_SUBQUERIES = "inlet.subqueries.uncorrected";

  /**
   * The user's own SQL, with secrets as references, and the session context needed to plan it
   * again.
   *
   * @param clauses the table's clauses between its name and AS
   * @param views each after those that it reads
   * @param timeZone the session time zone, on which casts and windows depend
   * @param settings the other settings of its session that can change a result
   * @param jars the paths of the jars that its session had
   */
  public record Text(
      String clauses,
      List<Flow> flows,
      List<TemporaryView> views,
      String timeZone,
      Map<String, String> settings,
      List<String> jars) {
    /**
     * Whether Flink alone plans its subqueries, as it did for the state of a version 1 definition.
     */
    public boolean hasUncorrectedSubqueries() {
      return settings.containsKey(UNCORRECTED_SUBQUERIES);
    }

    public Text withUncorrectedSubqueries(boolean uncorrected) {
      Map<String, String> changed = new TreeMap<>(settings);
      changed.compute(UNCORRECTED_SUBQUERIES, (key, before) -> uncorrected ? "true" : null);
      return withSettings(changed);
    }

    /** Returns the settings that came from a session. */
    public Map<String, String> chosenSettings() {
      return withUncorrectedSubqueries(false).settings();
    }

    public Text withSettings(Map<String, String> newSettings) {
      return new Text(clauses, flows, views, timeZone, newSettings, jars);
    }

    public boolean isMaterialized() {
      return flows.stream().anyMatch(flow -> flow.kind() == Flow.Kind.MATERIALIZED);
    }

    public Optional<Flow> flow(String name) {
      return flows.stream().filter(flow -> flow.name().equalsIgnoreCase(name)).findFirst();
    }
  }

  /**
   * What format version 1 stored about a job. Its uids were numbered in plan order.
   *
   * @param otherSources the uids of the sources that don't acknowledge
   * @param statefulOperators Flink's descriptions of them
   */
  public record Version1(List<String> otherSources, List<String> statefulOperators) {}

  /** Returns the uids of the sources that don't acknowledge. */
  public List<String> otherSources() {
    return version1 != null
        ? version1.otherSources()
        : uidsOf(StoredOperator.Role.SOURCE).stream()
            .filter(uid -> !sources.containsKey(uid))
            .toList();
  }

  /** Returns an entry for each operator that keeps state. */
  public List<String> statefulOperators() {
    return version1 != null ? version1.statefulOperators() : uidsOf(StoredOperator.Role.STATEFUL);
  }

  private List<String> uidsOf(StoredOperator.Role role) {
    return operators.stream().filter(each -> each.role() == role).map(StoredOperator::uid).toList();
  }

  /** Whether a queue has deleted messages that the table holds. */
  public boolean holdsOnlyCopy() {
    return sources.values().stream().anyMatch(StoredSource::destructive)
        || dropped.stream().anyMatch(DroppedFlow::destructive);
  }

  /** Returns the flows that are to run once, and have not yet. */
  public List<Flow> pendingFlows() {
    return text.flows().stream()
        .filter(flow -> flow.kind().runsOnce() && !loaded.containsKey(flow.name()))
        .toList();
  }

  /** Returns a flow whose rows the table keeps, though its streaming job does not write them. */
  public Optional<String> finishedFlow() {
    return text.isMaterialized()
        ? Optional.empty()
        : Stream.concat(loaded.keySet().stream(), dropped.stream().map(DroppedFlow::name))
            .findFirst();
  }

  /** Whether no flow has ever been given to it, so that it has no rows and no columns to keep. */
  public boolean isUnused() {
    return text.flows().isEmpty() && finishedFlow().isEmpty();
  }

  public TableDefinition withLoaded(String flow, String what) {
    Map<String, String> more = new HashMap<>(loaded);
    more.put(flow, what);
    return new TableDefinition(
        id, text, sources, operators, dependencies, quarantines, inferred, more, dropped, version1);
  }

  /**
   * Returns it with what {@code before} knew of earlier flows, and with those that have ended
   * since.
   */
  public TableDefinition succeeding(TableDefinition before) {
    Map<String, String> stillLoaded = new HashMap<>(before.loaded);
    stillLoaded.keySet().removeIf(name -> text.flow(name).isEmpty());
    List<DroppedFlow> allDropped = new ArrayList<>(before.dropped);
    for (Flow flow : before.text.flows()) {
      List<String> uids =
          before.operators.stream()
              .filter(each -> each.flow().equals(flow.name()))
              .map(StoredOperator::uid)
              .toList();
      if (uids.isEmpty()
          ? before.loaded.containsKey(flow.name()) && text.flow(flow.name()).isEmpty()
          : operators.stream().noneMatch(each -> each.flow().equals(flow.name()))) {
        allDropped.add(
            new DroppedFlow(
                flow.name(),
                uids,
                uids.stream()
                    .flatMap(uid -> Stream.ofNullable(before.sources.get(uid)))
                    .anyMatch(StoredSource::destructive)));
      }
    }
    return new TableDefinition(
        id,
        text,
        sources,
        operators,
        dependencies,
        quarantines,
        inferred,
        stillLoaded,
        allDropped,
        version1);
  }

  public TableDefinition withSources(Map<String, StoredSource> newSources) {
    return new TableDefinition(
        id,
        text,
        newSources,
        operators,
        dependencies,
        quarantines,
        inferred,
        loaded,
        dropped,
        version1);
  }

  public TableDefinition withInferred(Map<String, String> newInferred) {
    return new TableDefinition(
        id,
        text,
        sources,
        operators,
        dependencies,
        quarantines,
        newInferred,
        loaded,
        dropped,
        version1);
  }
}

package dev.inlet.refresh.define;

import dev.inlet.catalog.paimon.TableLayout;
import dev.inlet.catalog.paimon.TableName;
import dev.inlet.catalog.table.Flow;
import dev.inlet.catalog.table.StoredOperator;
import dev.inlet.catalog.table.StreamingTable;
import dev.inlet.catalog.table.TableDefinition;
import dev.inlet.refresh.plan.PlannedJob;
import dev.inlet.refresh.plan.TableOperators;
import dev.inlet.refresh.plan.TableSources;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A dataset's definition, validated but not yet stored. */
public interface TableDraft {
  /**
   * The job, and what it says about the table's sources and state.
   *
   * @param job the streaming job, with no sinks if no flow streams; or a materialized view's batch
   *     job
   * @param version1State describes the state as version 1 of the definition did
   * @param warnings what the user is told when the table is created
   */
  record Plan(
      PlannedJob job,
      TableSources sources,
      TableOperators operators,
      List<TableName> dependencies,
      Supplier<List<String>> version1State,
      boolean quarantines,
      List<String> warnings) {}

  TableDefinition.Text text();

  /** Returns the layout that a new table would have. */
  TableLayout layout();

  /** Refuses a column that a star has gained, if it would displace one of the table's own. */
  void checkNewColumnsOf(StreamingTable table);

  List<String> expectationNames();

  /** Returns the schemas that were inferred for its query, to be stored. */
  Map<String, String> inferred();

  /** Whether any flow is still to run, so that its layout has the table's columns. */
  boolean hasFlows();

  /**
   * Describes a materialized view's query with its views, if its rows depend on the warehouse's
   * tables alone.
   */
  Optional<String> repeatableQuery();

  /** Plans the batch job of a ONCE flow. */
  PlannedJob planOnce(Flow flow, StreamingTable table);

  /** Plans a batch job that writes rows, which a folder has as JSON, under the expectations. */
  PlannedJob planRows(Flow flow, String folder, StreamingTable table);

  /**
   * Whether a row that an expectation has quarantined may be added later: nothing replaces rows,
   * and nothing numbers them.
   */
  boolean takesRowsLater();

  /** Makes its jobs quarantine late rows, whatever its clauses say. */
  void keepLateRows();

  /** Plans a new table, or one that starts again, only to validate it. */
  Plan dryRun(List<StoredOperator> stored);

  /**
   * Plans the job into a table with this layout; with no table, only to validate it. Its operators
   * take the uids of the {@code stored} ones that they match.
   */
  Plan plan(
      TableLayout target,
      @Nullable StreamingTable table,
      boolean quarantinedBefore,
      List<StoredOperator> stored);
}

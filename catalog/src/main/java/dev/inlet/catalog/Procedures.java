package dev.inlet.catalog;

import static java.util.stream.Collectors.toUnmodifiableMap;

import dev.inlet.catalog.control.RunLog;
import dev.inlet.catalog.control.RunRecord;
import dev.inlet.catalog.lease.Lease;
import dev.inlet.catalog.paimon.PaimonOptions;
import dev.inlet.catalog.paimon.TableMaintenance;
import dev.inlet.catalog.paimon.TableName;
import dev.inlet.catalog.table.StreamingTable;
import dev.inlet.catalog.table.Warehouse;
import dev.inlet.errors.ErrorCode;
import dev.inlet.errors.InletException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.paimon.catalog.Identifier;
import org.apache.paimon.utils.ParameterUtils;

/** Decides which of Paimon's procedures may run on which table of a warehouse. */
public final class Procedures {

  enum Kind {
    /** It changes no row and no file that the table needs. */
    ANY_TABLE(
        "clear_consumers create_branch create_tag create_tag_from_timestamp"
            + " create_tag_from_watermark delete_branch delete_tag expire_tags rename_branch"
            + " rename_tag replace_tag reset_consumer trigger_tag_automatic_creation"),
    /** It changes no row, but rewrites or deletes files. */
    MAINTENANCE(
        "compact compact_manifest expire_changelogs expire_snapshots remove_orphan_files"
            + " rewrite_file_index"),
    /** It changes rows, as DELETE or UPDATE would. */
    ORDINARY_TABLE(
        "alter_column_default_value drop_partition expire_partitions fast_forward"
            + " mark_partition_done merge_into purge_files remove_unexisting_files"
            + " remove_unexisting_manifests repair_earliest_snapshot rollback_to"
            + " rollback_to_as_latest rollback_to_timestamp rollback_to_watermark"),
    /**
     * It works on many tables, opens a port, moves rows to buckets in which the next write would
     * not look, or is for a kind of table or catalog that a warehouse does not have.
     */
    REFUSED(
        "alter_function alter_view_dialect clone compact_chain_table compact_database copy_files"
            + " create_function create_global_index data_evolution_merge_into drop_function"
            + " drop_global_index full_text_search import_files materialize_deletion_vectors"
            + " merge_branch migrate_database migrate_table query_service reassign_row_id"
            + " remove_orphan_blobs repair rescale vector_search");

    private final String names;

    Kind(String names) {
      this.names = names;
    }
  }

  public static final Map<String, Kind> KINDS =
      Stream.of(Kind.values())
          .flatMap(kind -> Stream.of(kind.names.split(" ")).map(name -> Map.entry(name, kind)))
          .collect(toUnmodifiableMap(Map.Entry::getKey, Map.Entry::getValue));

  /** The position of the argument whose options override the table's. */
  private static final Map<String, Integer> OPTIONS_ARGUMENT =
      Map.of("compact", 4, "compact_manifest", 1, "expire_snapshots", 5, "expire_partitions", 6);

  private static final int COMPACT_ORDER_ARGUMENT = 2;

  private final Warehouse warehouse;

  Procedures(Warehouse warehouse) {
    this.warehouse = warehouse;
  }

  static boolean isSupported(String name) {
    return KINDS.getOrDefault(name, Kind.REFUSED) != Kind.REFUSED;
  }

  static InletException refusal(String name) {
    return new InletException(
        ErrorCode.UNSUPPORTED,
        "The procedure " + name + " is not supported in a warehouse.",
        "SHOW PROCEDURES IN sys lists those that are. To copy a table or change its buckets, use"
            + " CREATE OR REPLACE TABLE ... AS SELECT.");
  }

  /**
   * Runs the call if it is allowed with these arguments. An omitted argument is an empty string.
   */
  public <T> T call(String name, List<String> arguments, Supplier<T> call) {
    Identifier target = tableOf(arguments.get(0));
    checkNames(name, arguments);
    Optional.ofNullable(OPTIONS_ARGUMENT.get(name))
        .map(arguments::get)
        .filter(options -> !options.isBlank())
        .map(ParameterUtils::parseCommaSeparatedKeyValues)
        .ifPresent(options -> options.forEach(PaimonOptions::checkForStatement));
    TableName table = new TableName(target.getDatabaseName(), target.getTableName());
    Optional<StreamingTable> owner = warehouse.ownerOf(table);
    if (owner.isEmpty() || KINDS.get(name) == Kind.ANY_TABLE) {
      return call.get();
    }
    // Sorting overwrites the table.
    if (KINDS.get(name) != Kind.MAINTENANCE
        || (name.equals("compact") && !arguments.get(COMPACT_ORDER_ARGUMENT).isBlank())) {
      throw WarehouseTableFactory.readOnly(owner.get().name().path());
    }
    try (Lease lease = warehouse.lease(owner.get().name())) {
      checkLastRunEndedCleanly(owner.get().name());
      return TableMaintenance.retainingLastRefreshSnapshot(
          warehouse.live().find(table).orElseThrow(), call);
    }
  }

  /**
   * Paimon makes paths of these names unchecked, and the main branch's folder is the table's own.
   */
  private static void checkNames(String name, List<String> arguments) {
    boolean takesNames = KINDS.get(name) == Kind.ANY_TABLE || name.equals("fast_forward");
    if ((takesNames ? arguments : arguments.subList(0, 1))
        .stream().anyMatch(each -> each.contains("/"))) {
      throw new InletException(
          ErrorCode.INVALID_ARGUMENT,
          "The name of a branch, tag or consumer can't hold a slash.",
          "Give the name alone.");
    } else if (name.matches("(delete|rename)_branch")
        && Stream.of(arguments.get(1).split(",", -1))
            .anyMatch(branch -> branch.strip().matches("(?i)(main)?"))) {
      throw new InletException(
          ErrorCode.INVALID_ARGUMENT,
          "The branch main is the table itself.",
          "Name another branch, or use DROP TABLE.");
    }
  }

  private Identifier tableOf(String argument) {
    if (argument.contains(".")) {
      Identifier table = Identifier.fromString(argument);
      if (warehouse.exists(new TableName(table.getDatabaseName(), table.getTableName()))) {
        return table;
      }
    }
    throw new InletException(
        ErrorCode.TABLE_NOT_FOUND,
        "The warehouse has no table '" + argument + "'.",
        "Name one table with its database, as in '" + TableName.DEFAULT_DATABASE + ".orders'.");
  }

  /** The state of an aborted run may hold a pending commit, whose files no snapshot lists yet. */
  private void checkLastRunEndedCleanly(TableName table) {
    RunLog runs = warehouse.controls().of(table).runs();
    if (runs.clusterJob().isPresent()
        || runs.all().stream().findFirst().filter(RunRecord::endedCleanly).isEmpty()) {
      throw new InletException(
          ErrorCode.TABLE_BUSY,
          "The latest refresh of "
              + table
              + " has not ended cleanly, and may still need its files.",
          "Stop the table if it runs, and refresh it once. Then call the procedure again.");
    }
  }
}

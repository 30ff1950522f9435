package dev.inlet.session.internal.statement;

import dev.inlet.catalog.paimon.TableName;
import dev.inlet.catalog.paimon.WrittenRows;
import dev.inlet.session.internal.workspace.Workspace;
import java.util.Locale;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.Supplier;
import org.apache.flink.table.catalog.CatalogTable;
import org.apache.flink.table.catalog.ObjectIdentifier;
import org.apache.flink.table.operations.CreateTableASOperation;
import org.apache.flink.table.operations.Operation;
import org.apache.flink.table.operations.ReplaceTableAsOperation;
import org.apache.flink.table.operations.SinkModifyOperation;
import org.apache.flink.table.operations.ddl.CreateTableOperation;
import org.apache.flink.table.operations.ddl.CreateViewOperation;
import org.apache.flink.table.operations.ddl.DropTableOperation;
import org.apache.flink.table.operations.ddl.DropViewOperation;

/** Says what one of Flink's own statements has done. */
record Confirmations(Workspace workspace) {
  /** Looks at what there is before the statement, and returns what to say after it. */
  Supplier<Optional<String>> before(Operation operation) {
    if (operation instanceof SinkModifyOperation write) {
      ObjectIdentifier name = write.getContextResolvedTable().getIdentifier();
      return write.isUpdate() || write.isDelete()
          ? () -> Optional.of("Changed " + shown(name) + ".")
          : counted(
              !write.isOverwrite()
                  ? "Inserted into "
                  : write.getContextResolvedTable().getResolvedTable() instanceof CatalogTable table
                          && table.isPartitioned()
                      ? "Overwrote partitions of "
                      : "Overwrote ",
              name);
    } else if (operation instanceof CreateTableASOperation create) {
      ObjectIdentifier name = create.getCreateTableOperation().getTableIdentifier();
      return exists(name) ? Optional::empty : counted("Created ", name);
    } else if (operation instanceof ReplaceTableAsOperation replace) {
      ObjectIdentifier name = replace.getCreateTableOperation().getTableIdentifier();
      return () ->
          Optional.of(
              "Created "
                  + shown(name)
                  + rows(
                      isStored(name)
                          ? new WrittenRows(
                                  workspace.warehouse.live(), TableName.of(name.toObjectPath()), 0)
                              .count()
                          : OptionalLong.empty()));
    } else if (operation instanceof CreateTableOperation create) {
      return created(
          create.getTableIdentifier(), create.isTemporary(), create.isIgnoreIfExists(), "");
    } else if (operation instanceof CreateViewOperation create) {
      return created(
          create.getViewIdentifier(), create.isTemporary(), create.isIgnoreIfExists(), "the view ");

    } else if (operation instanceof DropTableOperation drop) {
      return dropped(drop.getTableIdentifier());
    } else if (operation instanceof DropViewOperation drop) {
      return dropped(drop.getViewIdentifier());
    }
    return Optional::empty;
  }

  private Supplier<Optional<String>> counted(String verb, ObjectIdentifier name) {
    WrittenRows written =
        isStored(name)
            ? WrittenRows.fromNow(workspace.warehouse.live(), TableName.of(name.toObjectPath()))
            : null;
    return () ->
        Optional.of(
            verb + shown(name) + rows(written == null ? OptionalLong.empty() : written.count()));
  }

  private static String rows(OptionalLong count) {
    return count.isEmpty()
        ? "."
        : String.format(
            Locale.ROOT, ": %,d %s.", count.getAsLong(), count.getAsLong() == 1 ? "row" : "rows");
  }

  private Supplier<Optional<String>> created(
      ObjectIdentifier name, boolean temporary, boolean ifNotExists, String kind) {
    boolean existed =
        ifNotExists && (temporary ? workspace.catalogs.isTemporaryTable(name) : exists(name));
    return () ->
        Optional.of(
            existed ? shown(name) + " exists already." : "Created " + kind + shown(name) + ".");
  }

  private Supplier<Optional<String>> dropped(ObjectIdentifier name) {
    // IF EXISTS passes over an object of another kind.
    boolean stored = exists(name);
    boolean temporary = workspace.catalogs.isTemporaryTable(name);
    String shown = shown(name);
    return () ->
        stored != exists(name) || temporary != workspace.catalogs.isTemporaryTable(name)
            ? Optional.of("Dropped " + shown + ".")
            : Optional.of(shown + " stays, since it is of another kind than the statement says.")
                .filter(said -> stored || temporary);
  }

  /** It does not open the table, which may be damaged. */
  private boolean exists(ObjectIdentifier name) {
    return workspace
        .catalogs
        .getCatalog(name.getCatalogName())
        .filter(catalog -> catalog.tableExists(name.toObjectPath()))
        .isPresent();
  }

  private boolean isStored(ObjectIdentifier name) {
    return name.getCatalogName().equals(TableName.CATALOG)
        && !workspace.catalogs.isTemporaryTable(name);
  }

  private String shown(ObjectIdentifier name) {
    return workspace.catalogs.isTemporaryTable(name)
        ? name.getObjectName()
        : name.toObjectPath().getFullName();
  }
}

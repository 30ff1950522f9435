package dev.inlet.session.internal.workspace;

import dev.inlet.catalog.table.StreamingTable;
import dev.inlet.catalog.table.TableDefinition;
import dev.inlet.errors.InletException;
import dev.inlet.refresh.define.KnownSources;
import dev.inlet.refresh.define.TableDraft;
import dev.inlet.refresh.define.TablePlanner;
import dev.inlet.session.Statement;
import dev.inlet.session.internal.report.Execution;
import dev.inlet.sources.option.LiteralSecrets;
import java.util.List;
import java.util.Map;
import org.apache.flink.table.types.logical.RowType;
import org.jspecify.annotations.Nullable;

/** Makes drafts: from the statement that the user has just written, or from a stored definition. */
public final class SessionTablePlanner implements TablePlanner {
  private final Workspace workspace;
  private final Execution execution;

  public SessionTablePlanner(Workspace workspace, Execution execution) {
    this.workspace = workspace;
    this.execution = execution;
  }

  /** Returns what validates a definition, once the table's lease is held. */
  public Statement statement(WrittenDataset written) {
    return known ->
        new SqlTableDraft(workspace, sqlOf(written, known.before(), known.startsAgain()), known);
  }

  /** Returns what would be stored. */
  public TableDefinition.Text textOf(WrittenDataset written, StreamingTable table) {
    LiteralSecrets.restore(table.literalSecrets());
    return sqlOf(written, table.definition(), false).text();
  }

  /** Validates a definition without planning it, and returns its columns. */
  public RowType columnsOf(WrittenDataset written) {
    return new SqlTableDraft(workspace, sqlOf(written, null, false), KnownSources.NONE).columns();
  }

  private DatasetSql sqlOf(
      WrittenDataset written, @Nullable TableDefinition before, boolean startsAgain) {
    if (before != null
        && (written.header() == null
            || before.text().flows().stream().anyMatch(written.keepsFlow()))) {
      List<String> unused = new Jars(workspace.resources).restore(before.text().jars(), execution);
    }
    return DatasetSql.of(written, before == null ? null : before.text(), workspace, execution)
        .withUncorrectedSubqueries(
            before != null && !startsAgain && before.text().hasUncorrectedSubqueries());
  }

  @Override
  public Map<String, String> sessionSettings() {
    return TableSettings.of(workspace.settings.userSettings());
  }

  @Override
  public TableDraft stored(StreamingTable table, Map<String, String> settings, KnownSources known) {
    TableDefinition definition = table.definition();
    LiteralSecrets.restore(table.literalSecrets());
    List<String> goneJars =
        new Jars(workspace.resources).restore(definition.text().jars(), execution);

    TableDefinition.Text text = definition.text().withSettings(settings);
    try {
      return new SqlTableDraft(
          workspace,
          DatasetSql.stored(
              known.startsAgain() ? text.withUncorrectedSubqueries(false) : text,
              workspace,
              execution),
          known);
    } catch (RuntimeException e) {
      InletException error = execution.explain(e);
      // The error's position is in the stored query, not in this statement.
      throw (goneJars.isEmpty() ? error : Jars.missing(goneJars, error)).showing(null, "");
    }
  }
}

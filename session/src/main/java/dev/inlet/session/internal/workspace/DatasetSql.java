package dev.inlet.session.internal.workspace;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.inlet.catalog.paimon.TableName;
import dev.inlet.catalog.table.Flow;
import dev.inlet.catalog.table.TableDefinition;
import dev.inlet.catalog.table.TemporaryView;
import dev.inlet.errors.ErrorCode;
import dev.inlet.errors.InletException;
import dev.inlet.parser.dataset.TableReferences;
import dev.inlet.parser.spark.DialectSetting;
import dev.inlet.session.internal.report.Execution;
import dev.inlet.session.internal.workspace.WrittenDataset.WrittenFlow;
import dev.inlet.session.internal.workspace.WrittenDataset.WrittenView;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiPredicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * All the SQL of a dataset: what is to be stored, and the same in fragments that know where they
 * came from.
 */
record DatasetSql(
    TableDefinition.Text text,
    Outline header,
    List<WrittenFlow> flows,
    Map<TableName, WrittenView> views) {
  static DatasetSql stored(TableDefinition.Text text, Workspace workspace, Execution execution) {
    Map<TableName, WrittenView> views = new LinkedHashMap<>();
    text.views()
        .forEach(
            view ->
                views.put(
                    view.name(),
                    new WrittenView(
                        SqlFragment.stored(
                            view.definition(), execution, "the view " + view.name().table()),
                        view.currentDatabase(),
                        view.databricks())));
    return new DatasetSql(
        text,
        Outline.of(
            SqlFragment.stored("CREATE STREAMING TABLE t\n" + text.clauses(), execution, ""),
            DialectSetting.isDatabricks(text.settings()),
            workspace),
        text.flows().stream()
            .map(
                flow ->
                    new WrittenFlow(
                        flow.name(),
                        flow.kind(),
                        SqlFragment.stored(
                            flow.query(),
                            execution,
                            flow.name().equals(Flow.DEFAULT) ? "" : "the flow " + flow.name()),
                        flow.currentDatabase()))
            .toList(),
        views);
  }

  /** Joins what was written with what stays of the stored definition. */
  static DatasetSql of(
      WrittenDataset written,
      TableDefinition.@Nullable Text before,
      Workspace workspace,
      Execution execution) {
    DatasetSql stored = before == null ? null : stored(before, workspace, execution);
    boolean databricks = workspace.settings.isDatabricks();
    Map<String, WrittenFlow> byName = new LinkedHashMap<>();
    Map<String, Flow> toStore = new LinkedHashMap<>();
    Map<TableName, WrittenView> views = new LinkedHashMap<>();
    for (WrittenFlow flow : written.flows()) {
      String name =
          Optional.ofNullable(before)
              .flatMap(text -> text.flow(flow.name()))
              .map(Flow::name)
              .orElse(flow.name());
      byName.put(name, new WrittenFlow(name, flow.kind(), flow.query(), flow.currentDatabase()));
      toStore.put(
          name,
          new Flow(
              name,
              flow.kind(),
              flow.query()
                  .check(
                      () ->
                          StoredSql.replaceLiteralSecrets(flow.query().sql(), databricks, before)),
              flow.currentDatabase()));
      addViews(
          new WrittenView(flow.query(), flow.currentDatabase(), databricks),
          written.views(),
          workspace,
          new HashSet<>(),
          views);
    }
    for (int i = 0; stored != null && i < stored.flows().size(); i++) {
      Flow flow = stored.text().flows().get(i);
      if (written.keepsFlow().test(flow) && toStore.putIfAbsent(flow.name(), flow) == null) {
        byName.put(flow.name(), stored.flows().get(i));
        addViews(
            new WrittenView(
                stored.flows().get(i).query(), flow.currentDatabase(), stored.isDatabricks()),
            (name, parts) -> Optional.ofNullable(stored.views().get(name)),
            workspace,
            new HashSet<>(),
            views);
      }
    }
    Outline header = written.header();
    if (stored != null
        && stored.isDatabricks() != databricks
        && (header == null ? !written.flows().isEmpty() : byName.size() > written.flows().size())) {
      throw new InletException(
          ErrorCode.UNSUPPORTED,
          "The table and its flows are in the dialect "
              + (databricks ? "flink" : "databricks")
              + ", and all must be in one.",
          "Run SET 'inlet.dialect' first.");
    }
    // The stored flows keep their order, which is that of the columns that they bring.
    List<String> order =
        Stream.concat(
                Stream.ofNullable(before)
                    .flatMap(text -> text.flows().stream())
                    .map(Flow::name)
                    .filter(byName::containsKey),
                byName.keySet().stream())
            .distinct()
            .toList();
    List<Flow> flows = order.stream().map(name -> requireNonNull(toStore.get(name))).toList();
    List<TemporaryView> storedViews =
        views.entrySet().stream()
            .map(
                view ->
                    new TemporaryView(
                        view.getKey(),
                        StoredSql.replaceLiteralSecrets(
                            view.getValue().definition().sql(),
                            view.getValue().databricks(),
                            before),
                        view.getValue().currentDatabase(),
                        view.getValue().databricks()))
            .toList();
    List<String> jars = new Jars(workspace.resources).paths();
    TableDefinition.Text text =
        header == null
            ? new TableDefinition.Text(
                requireNonNull(before).clauses(),
                flows,
                storedViews,
                before.timeZone(),
                before.settings(),
                jars)
            : new TableDefinition.Text(
                header.clauses().texts().stream()
                    .map(range -> header.part(range).sql())
                    .collect(joining("\n")),
                flows,
                storedViews,
                workspace.timeZone().getId(),
                TableSettings.of(workspace.settings.userSettings()),
                jars);
    return new DatasetSql(
        text,
        header == null ? requireNonNull(stored).header() : header,
        order.stream().map(name -> requireNonNull(byName.get(name))).toList(),
        views);
  }

  DatasetSql withUncorrectedSubqueries(boolean uncorrected) {
    return new DatasetSql(text.withUncorrectedSubqueries(uncorrected), header, flows, views);
  }

  /** Adds the temporary views that a query reads, each after its own. */
  private static void addViews(
      WrittenView reader,
      WrittenDataset.Views known,
      Workspace workspace,
      Set<TableName> seen,
      Map<TableName, WrittenView> found) {
    for (List<String> parts : TableReferences.in(reader.definition().sql())) {
      workspace
          .resolve(parts, reader.currentDatabase(), reader.databricks())
          .filter(seen::add)
          .ifPresent(
              name ->
                  known
                      .find(name, parts)
                      .ifPresent(
                          view -> {
                            addViews(view, known, workspace, seen, found);
                            found.putIfAbsent(name, view);
                          }));
    }
  }

  boolean isDatabricks() {
    return DialectSetting.isDatabricks(text.settings());
  }

  BiPredicate<String, String> sameName() {
    return isDatabricks() ? String::equalsIgnoreCase : String::equals;
  }

  @Override
  public String toString() {
    return "a dataset's SQL";
  }
}

package dev.inlet.session.internal.completion;

import dev.inlet.errors.InletException;
import dev.inlet.functions.read.ReadFunctions;
import dev.inlet.functions.read.ScalarFunctions;
import dev.inlet.functions.spark.SparkDialect;
import dev.inlet.parser.lexer.Lexeme;
import dev.inlet.session.internal.report.Keywords;
import dev.inlet.session.internal.report.SessionNames;
import dev.inlet.session.internal.workspace.Workspace;
import dev.inlet.sources.function.Argument;
import dev.inlet.sources.function.ReadFunction;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.flink.sql.parser.ddl.SqlTableColumn;
import org.apache.flink.table.api.Schema;
import org.apache.flink.table.catalog.CatalogBaseTable;
import org.apache.flink.table.catalog.CatalogManager;
import org.apache.flink.table.catalog.ObjectIdentifier;
import org.apache.flink.table.catalog.ResolvedSchema;
import org.apache.flink.table.catalog.UnresolvedIdentifier;
import org.apache.flink.table.catalog.exceptions.TableNotExistException;
import org.apache.flink.table.utils.EncodingUtils;

/** The tables and columns that a workspace can name without planning anything. */
public record KnownNames(Workspace workspace) implements SessionNames {
  /** A column, with its type as far as that is known. */
  record Field(String name, String type) {}

  @Override
  public String currentDatabase() {
    return workspace.catalogs.getCurrentDatabase();
  }

  @Override
  public boolean isDatabricks() {
    return workspace.settings.isDatabricks();
  }

  @Override
  public List<String> functions() {
    return (isDatabricks()
            ? Stream.concat(
                SparkDialect.functions().keySet().stream(),
                Stream.of(workspace.functions.getUserDefinedFunctions()))
            : Stream.concat(
                    ScalarFunctions.ALL.stream().map(ScalarFunctions.Declared::name),
                    Stream.of(workspace.functions.getFunctions())
                        .filter(name -> name.matches("[a-zA-Z][a-z\\d_]*|[A-Z][A-Z\\d_]*")))
                .map(name -> name.toLowerCase(Locale.ROOT)))
        .collect(
            Collectors.collectingAndThen(
                Collectors.toCollection(TreeSet::new),
                names ->
                    Stream.concat(
                            names.stream(), ReadFunctions.ALL.stream().map(ReadFunction::name))
                        .toList()));
  }

  @Override
  public Map<String, String> columnsIn(String sql) {
    Map<String, String> columns = new LinkedHashMap<>();
    columnsIn(new Caret(Lexeme.scan(sql), 0, 0, 0))
        .forEach(field -> columns.putIfAbsent(field.name(), field.type()));
    return columns;
  }

  @Override
  public List<String> databases() {
    return List.copyOf(workspace.catalogs.listSchemas(workspace.catalogs.getCurrentCatalog()));
  }

  List<String> tables(String database) {
    return databases().contains(database)
        ? List.copyOf(
            workspace.catalogs.listTables(workspace.catalogs.getCurrentCatalog(), database))
        : List.of();
  }

  /** Returns every table's name, with its database unless that is the current one. */
  @Override
  public List<String> allTables() {
    String current = workspace.catalogs.getCurrentDatabase();
    return databases().stream()
        .flatMap(
            database ->
                tables(database).stream()
                    .map(
                        table ->
                            (database.equals(current) ? "" : quoted(database) + ".")
                                + quoted(table)))
        .toList();
  }

  static String quoted(String name) {
    return name.matches("[\\p{L}_][\\p{L}\\d_]*")
            && !Keywords.ALL.contains(name.toUpperCase(Locale.ROOT))
        ? name
        : EncodingUtils.escapeIdentifier(name);
  }

  /** Returns the columns of the table with this dotted name, or none if there is no such table. */
  List<Field> columns(List<String> name) {
    if (name.size() > 3 || name.stream().anyMatch(String::isBlank)) {
      return List.of();
    }
    CatalogManager catalogs = workspace.catalogs;
    ObjectIdentifier id = catalogs.qualifyIdentifier(UnresolvedIdentifier.of(name));
    try {
      CatalogBaseTable table =
          catalogs.isTemporaryTable(id)
              ? catalogs.getTableOrError(id).getTable()
              : catalogs.getCatalogOrError(id.getCatalogName()).getTable(id.toObjectPath());
      return table.getUnresolvedSchema().getColumns().stream()
          .map(
              column ->
                  new Field(
                      column.getName(),
                      column instanceof Schema.UnresolvedPhysicalColumn typed
                          ? typed.getDataType().toString()
                          : ""))
          .toList();
    } catch (TableNotExistException | RuntimeException notATable) {
      return List.of();
    }
  }

  /**
   * Returns the columns of the tables that a statement names, and those that its read calls
   * declare.
   */
  List<Field> columnsIn(Caret caret) {
    List<Field> fields = new ArrayList<>();
    Set<String> tables =
        databases().stream()
            .flatMap(database -> tables(database).stream())
            .collect(Collectors.toSet());
    caret.names().stream()
        .distinct()
        .filter(name -> tables.contains(name.get(name.size() - 1)))
        .forEach(name -> fields.addAll(columns(name)));
    List<Lexeme> lexemes = caret.statement();
    for (int i = 0; i < lexemes.size(); i++) {
      Optional<ReadFunction> function = ReadFunctions.named(lexemes.get(i).text());
      Optional<ResolvedSchema> planned =
          function.isEmpty()
              ? Optional.empty()
              : workspace.readColumns.find(
                  function.get().name(),
                  textArguments(function.get(), lexemes.subList(i + 1, lexemes.size())));
      if (planned.isPresent()) {
        planned
            .get()
            .getColumns()
            .forEach(
                column -> fields.add(new Field(column.getName(), column.getDataType().toString())));
      } else if (function.isPresent()) {
        Stream.of(function.get().defaultColumns(), function.get().metadataColumns())
            .forEach(columns -> columns.forEach((name, type) -> fields.add(new Field(name, type))));
      } else if (i >= 2 && lexemes.get(i - 2).is("schema") && lexemes.get(i - 1).is("=>")) {
        fields.addAll(declared(lexemes.get(i).unquoted()));
      }
    }
    return fields;
  }

  private static List<Field> declared(String schema) {
    try {
      return ReadFunctions.DIALECT.parseColumns(schema).stream()
          .map(
              column ->
                  new Field(
                      column.getName().getSimple(),
                      column instanceof SqlTableColumn.SqlRegularColumn typed
                          ? typed.getType().toString()
                          : ""))
          .toList();
    } catch (InletException unfinished) {
      return List.of();
    }
  }

  /** Returns the arguments that are plain strings, of the call whose bracket opens {@code rest}. */
  private static Map<String, String> textArguments(ReadFunction function, List<Lexeme> rest) {
    Map<String, String> arguments = new HashMap<>();
    for (int i = 0, depth = 0; i < rest.size() && (i == 0 || depth > 0); i++) {
      Lexeme lexeme = rest.get(i);
      depth += lexeme.is("(") ? 1 : lexeme.is(")") ? -1 : 0;
      if (depth == 1
          && lexeme.kind() == Lexeme.Kind.STRING
          && !lexeme.text().contains("${")
          && (i == 1 || rest.get(i - 1).is("=>"))) {
        arguments.put(
            Argument.normalize(
                i == 1 ? function.arguments().get(0).name() : rest.get(i - 2).unquoted()),
            lexeme.unquoted());
      }
    }
    return arguments;
  }
}

package dev.inlet.functions.read;

import dev.inlet.sources.function.InferredSchemas;
import dev.inlet.sources.function.ReadCall;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import org.apache.calcite.sql.SqlFunctionCategory;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlOperator;
import org.apache.calcite.sql.SqlOperatorTable;
import org.apache.calcite.sql.SqlSyntax;
import org.apache.calcite.sql.validate.SqlNameMatcher;
import org.apache.calcite.sql.validate.SqlValidator;
import org.apache.flink.table.catalog.CatalogTable;
import org.apache.flink.table.catalog.ContextResolvedTable;
import org.apache.flink.table.catalog.ResolvedSchema;
import org.apache.flink.table.planner.calcite.FlinkContext;
import org.jspecify.annotations.Nullable;

/**
 * Resolves the read functions for one planner: a statement's, or that of a user's own environment.
 */
public final class ReadOperatorTable implements SqlOperatorTable {
  private final InferredSchemas inferred;
  private final BiConsumer<ReadCall, ResolvedSchema> onRead;
  private final ScalarFunctions scalars;
  private final List<BoundRead> unchecked = new ArrayList<>();
  private @Nullable SqlValidator lastValidator;
  private int bound;

  /** Equal calls share one table, so that Flink reads their queue once. */
  private final Map<ReadCall, ContextResolvedTable> tables = new HashMap<>();

  /** {@code onRead} is told the columns of each call. */
  public ReadOperatorTable(InferredSchemas inferred, BiConsumer<ReadCall, ResolvedSchema> onRead) {
    this.onRead = onRead;
    this.inferred = inferred;
    scalars = new ScalarFunctions(inferred);
  }

  InferredSchemas inferred() {
    return inferred;
  }

  @Override
  public void lookupOperatorOverloads(
      SqlIdentifier name,
      @Nullable SqlFunctionCategory category,
      SqlSyntax syntax,
      List<SqlOperator> found,
      SqlNameMatcher matcher) {
    found.replaceAll(LeadLagOperator::replacing);
    // Flink's own tables are asked first, and a user's function of the same name wins.
    if (!found.isEmpty() || !name.isSimple() || syntax != SqlSyntax.FUNCTION) {
      return;
    }
    if (name.getSimple().equalsIgnoreCase(SecretOperator.INSTANCE.getName())) {
      found.add(SecretOperator.INSTANCE);
    } else if (name.getSimple().equalsIgnoreCase(WatermarkOperator.INSTANCE.getName())) {
      found.add(WatermarkOperator.INSTANCE);
    } else if (name.getSimple().equalsIgnoreCase(ViewStreamOperator.INSTANCE.getName())) {
      found.add(ViewStreamOperator.INSTANCE);
    } else if (category != null && category.isTableFunction()) {
      ReadFunctions.named(name.getSimple())
          .ifPresent(read -> found.add(new ReadOperator(read, this)));
    } else {
      scalars.find(name).ifPresent(found::add);
    }
  }

  @Override
  public List<SqlOperator> getOperatorList() {
    return ReadFunctions.ALL.stream()
        .<SqlOperator>map(read -> new ReadOperator(read, this))
        .toList();
  }

  BoundRead bind(ParsedReadCall written, FlinkContext flink, SqlValidator validator) {
    // Calcite tells calls apart by their operator's name.
    String uniqueName = written.call().function().name() + "$" + ++bound;
    BoundRead read = new BoundRead(uniqueName, written, flink, this);
    // Calls bound by another validator may belong to a statement that has failed.
    if (validator != lastValidator) {
      unchecked.clear();
    }
    lastValidator = validator;
    unchecked.add(read);
    return read;
  }

  /** Checks every call so far, before the first of them connects. */
  void checkUses() {
    unchecked.forEach(BoundRead::checkUse);
  }

  ContextResolvedTable tableOf(ReadCall call, FlinkContext flink) {
    ContextResolvedTable table = tables.get(call);
    if (table == null) {
      CatalogTable declared =
          call.function().table(call, new FlinkPlanningContext(flink, inferred));
      table =
          ContextResolvedTable.anonymous(
              call.function().name(), flink.getCatalogManager().resolveCatalogTable(declared));
      tables.put(call, table);
      onRead.accept(call, table.getResolvedSchema());
    }
    return table;
  }
}

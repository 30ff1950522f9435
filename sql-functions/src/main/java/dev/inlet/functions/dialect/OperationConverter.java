package dev.inlet.functions.dialect;

import dev.inlet.errors.ErrorCode;
import dev.inlet.errors.InletException;
import dev.inlet.functions.read.ScalarFunctions;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.flink.sql.parser.ddl.SqlCreateView;
import org.apache.flink.sql.parser.dml.SqlCompileAndExecutePlan;
import org.apache.flink.sql.parser.dml.SqlExecutePlan;
import org.apache.flink.table.catalog.CatalogManager;
import org.apache.flink.table.operations.Operation;
import org.apache.flink.table.operations.ddl.AlterViewAsOperation;
import org.apache.flink.table.operations.ddl.CreateViewOperation;
import org.apache.flink.table.planner.calcite.FlinkPlannerImpl;
import org.apache.flink.table.planner.delegation.PlannerBase;
import org.apache.flink.table.planner.operations.SqlNodeToOperationConversion;

/** Converts a parsed statement to a Flink operation, adding Inlet's own rewrites and checks. */
public final class OperationConverter {
  private OperationConverter() {}

  public static Operation of(SqlNode statement, PlannerBase planner, InListCoercion lists) {
    StatementDepth.check(statement);
    ConstructorCalls.apply(statement);
    HiddenColumns.apply(statement, planner::createFlinkPlanner);
    StarExpansion.apply(statement, planner::createFlinkPlanner);
    QualifyClauses.apply(statement, planner::createFlinkPlanner);
    FlinkPlannerImpl converter = planner.createFlinkPlanner();
    if (statement instanceof SqlExecutePlan || statement instanceof SqlCompileAndExecutePlan) {
      ScalarFunctions.prepareAll(converter.getOrCreateSqlValidator());
    }
    CatalogManager catalogs = planner.catalogManager();
    Operation operation =
        SqlNodeToOperationConversion.convert(converter, catalogs, OrderedViews.rewrite(statement))
            .orElseThrow(
                () ->
                    new InletException(
                        ErrorCode.UNSUPPORTED,
                        "Flink does not run " + statement.getKind() + " statements.",
                        statement.getKind() == SqlKind.MERGE
                            ? "INSERT into a table with a PRIMARY KEY replaces the row of the same"
                                + " key. For a stream of changes, use AUTO CDC."
                            : "help lists the statements that there are."));
    lists.inspect(statement, converter.getOrCreateSqlValidator());
    if (operation instanceof AlterViewAsOperation alter) {
      ViewCycles.check(alter.getViewIdentifier(), alter.getNewView(), catalogs);
    } else if (operation instanceof CreateViewOperation create && !create.isIgnoreIfExists()) {
      ViewCycles.check(create.getViewIdentifier(), create.getCatalogView(), catalogs);
      if (statement instanceof SqlCreateView view && view.getReplace()) {
        return new ReplaceViewOperation(create);
      }
    }
    return operation;
  }
}

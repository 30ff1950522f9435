package dev.inlet.refresh;

import dev.inlet.sources.foreign.GenericTableFactory;
import java.util.Map;
import java.util.Optional;
import org.apache.flink.api.dag.Transformation;
import org.apache.flink.streaming.api.transformations.TransformationWithLineage;
import org.apache.flink.table.catalog.CatalogBaseTable;

/** Finds the table behind a source operator, in the lineage that the planner leaves on it. */
final class TableLineage {
  private TableLineage() {}

  /** Returns the table's options as its connector takes them, or none if it has no table. */
  static Map<String, String> options(Transformation<?> operator) {
    if (!(operator instanceof TransformationWithLineage<?> source)
        || source.getLineageVertex() == null) {
      return Map.of();
    }
    return source.getLineageVertex().datasets().stream()
        .flatMap(dataset -> tableOf(dataset).stream())
        .map(table -> GenericTableFactory.unwrap(table.getOptions()))
        .findFirst()
        .orElse(Map.of());
  }

  /** {@code TableLineageDataset} lies in the planner's jar, which this module is without. */
  private static Optional<CatalogBaseTable> tableOf(Object dataset) {
    try {
      return Optional.of((CatalogBaseTable) dataset.getClass().getMethod("table").invoke(dataset));
    } catch (ReflectiveOperationException e) {
      return Optional.empty();
    }
  }
}

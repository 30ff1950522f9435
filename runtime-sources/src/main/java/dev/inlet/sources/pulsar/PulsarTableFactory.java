package dev.inlet.sources.pulsar;

import dev.inlet.errors.ErrorCode;
import dev.inlet.errors.InletException;
import dev.inlet.sources.QueueFactory;
import dev.inlet.sources.SourceOptions;
import java.util.Set;
import java.util.function.Consumer;
import org.apache.flink.configuration.ConfigOption;
import org.apache.flink.table.connector.source.DynamicTableSource;
import org.apache.flink.table.factories.FactoryUtil;
import org.apache.flink.table.types.logical.RowType;

/** The connector {@code inlet-pulsar}. */
public final class PulsarTableFactory implements QueueFactory {
  @Override
  public String factoryIdentifier() {
    return PulsarOptions.CONNECTOR;
  }

  @Override
  public Set<ConfigOption<?>> requiredOptions() {
    return Set.of(PulsarOptions.SERVICE_URL);
  }

  @Override
  public Set<ConfigOption<?>> optionalOptions() {
    return PulsarOptions.OPTIONAL;
  }

  @Override
  public DynamicTableSource createDynamicTableSource(Context context) {
    FactoryUtil.createTableFactoryHelper(this, context).validate();
    SourceOptions options = new SourceOptions(context.getCatalogTable().getOptions());
    PulsarOptions.validate(options);
    RowType columns = (RowType) context.getPhysicalRowDataType().getLogicalType();
    return new PulsarTableSource(options, columns, null);
  }

  @Override
  public void release(SourceOptions options, String tableId, Consumer<String> notices) {
    try (PulsarConnection connection = new PulsarConnection(options)) {
      new BacklogHold(connection, tableId).remove(Topics.of(options).partitions(connection));
    } catch (InletException e) {
      if (e.code() != ErrorCode.TOPIC_NOT_FOUND) {
        notices.accept(
            "The subscription "
                + BacklogHold.name(tableId)
                + " could not be removed, and holds"
                + " messages until it is. "
                + e.problem());
      }
    }
  }
}

package dev.inlet.sources.spi;

import dev.inlet.sources.option.SourceOptions;
import dev.inlet.sources.reader.StateFiles;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.flink.configuration.ConfigOption;
import org.apache.flink.table.connector.source.DynamicTableSource;

/**
 * The entry point of a source that can feed a streaming table. Inlet supplies its Flink source and
 * reader; docs/internals/adding-a-source.md shows what is left to write.
 */
public interface QueueConnector extends SourceConnector {
  /** Checks a table's options and columns, from a call or from DDL, and says how it is read. */
  QueueScan scan(SourceOptions options, Context context);

  /**
   * Connects, and estimates the messages that a table has still to load. {@code positions} are the
   * last that {@link MessageReader#acknowledge} returned.
   */
  default OptionalLong backlog(
      SourceOptions options, Map<String, String> positions, StateFiles files) {
    return OptionalLong.empty();
  }

  /** Removes what a table keeps at the source, such as a subscription, or says that it can't. */
  default void release(SourceOptions options, String tableId, Consumer<String> notices) {}

  /** Returns the name of the warehouse's table that is read, if the source is one. */
  default Optional<String> upstreamTable(Map<String, String> options) {
    return Optional.empty();
  }

  @Override
  default DynamicTableSource createDynamicTableSource(Context context) {
    return QueueTableSource.of(
        scan(new SourceOptions(context.getCatalogTable().getOptions()), context), context);
  }

  @Override
  default Set<ConfigOption<?>> requiredOptions() {
    return declaredOptions(true);
  }

  @Override
  default Set<ConfigOption<?>> optionalOptions() {
    return declaredOptions(false);
  }

  private Set<ConfigOption<?>> declaredOptions(boolean required) {
    return function().arguments().stream()
        .filter(argument -> argument.required() == required)
        .<ConfigOption<?>>flatMap(argument -> Stream.ofNullable(argument.option()))
        .collect(Collectors.toSet());
  }
}

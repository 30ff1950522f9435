package dev.inlet.functions;

import static dev.inlet.functions.ArgumentType.BIGINT;
import static dev.inlet.functions.ArgumentType.STRING;

import dev.inlet.sources.SourceOptions;
import dev.inlet.sources.pulsar.PulsarOptions;
import dev.inlet.sources.pulsar.PulsarSchemas;
import java.util.List;
import java.util.Map;
import org.apache.flink.table.api.Schema;
import org.apache.flink.table.catalog.CatalogTable;
import org.apache.flink.table.factories.FactoryUtil;
import org.apache.flink.table.planner.calcite.FlinkContext;

/** {@code read_pulsar}. */
final class ReadPulsar extends ReadFunction {
  private static final List<Argument> ARGUMENTS =
      List.of(
          Argument.of(PulsarOptions.SERVICE_URL, STRING, "The broker's address.").asRequired(),
          Argument.of(PulsarOptions.TOPIC, STRING, "The topic, plain or partitioned.").asRequired(),
          Argument.of(PulsarOptions.STARTING_OFFSETS, STRING, "`earliest` or `latest`."),
          Argument.of(
                  PulsarOptions.POLL_TIMEOUT_MS,
                  BIGINT,
                  "How long to wait for a message that is known to exist.")
              .asLoose(),
          Argument.of(PulsarOptions.AUTH_PLUGIN, STRING, "The client's authentication plugin."),
          Argument.of(PulsarOptions.AUTH_PARAMS, STRING, "That plugin's parameters."));

  @Override
  public String name() {
    return "read_pulsar";
  }

  @Override
  public List<Argument> arguments() {
    return ARGUMENTS;
  }

  @Override
  void check(ReadCall call, FlinkContext flink) {
    PulsarOptions.validate(new SourceOptions(call.options()));
  }

  @Override
  CatalogTable table(ReadCall call, FlinkContext flink) {
    Map<String, String> options = call.options();
    Schema.Builder schema = Schema.newBuilder();
    PulsarSchemas.columns(new SourceOptions(options))
        .forEach(column -> schema.column(column.getName(), column.getDataType()));
    options.put(FactoryUtil.CONNECTOR.key(), PulsarOptions.CONNECTOR);
    return CatalogTable.newBuilder().schema(schema.build()).options(options).build();
  }
}

package dev.inlet.sources.pulsar;

import dev.inlet.sources.function.FormatOptions;
import dev.inlet.sources.function.InferenceArguments;
import dev.inlet.sources.function.PayloadSchema;
import dev.inlet.sources.function.PlanningContext;
import dev.inlet.sources.function.ReadCall;
import dev.inlet.sources.function.SchemaArguments;
import dev.inlet.sources.option.InvalidOptionException;
import dev.inlet.sources.option.SourceOptions;
import dev.inlet.sources.pulsar.client.PulsarOptions;
import dev.inlet.sources.pulsar.schema.PulsarSchemas;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.flink.table.api.DataTypes;
import org.apache.flink.table.api.Schema;

/** The columns of a {@code read_pulsar} call: metadata around the user's schema or the topic's. */
final class PulsarCallSchema {
  private PulsarCallSchema() {}

  /** Checks what needs no connection. */
  static void check(ReadCall call, PlanningContext planner) {
    SourceOptions options = new SourceOptions(call.options());
    PayloadSchema.check(call, options.get(PulsarOptions.FORMAT), planner);
    if (call.has(SchemaArguments.SCHEMA)) {
      if (!SchemaArguments.isAuto(call)) {
        SchemaArguments.schema(
            withMetadata(PayloadSchema.declared(call, planner), options), call, planner);
      }
      FormatOptions.check(
          options.get(PulsarOptions.FORMAT), new SourceOptions(formatOptions(call)), planner);
    } else {
      FormatOptions.refuseWithoutSchema(
          call,
          PulsarOptions.FORMAT,
          "Add schema => 'auto', or schema => 'id BIGINT, ...'. A topic that has its own schema"
              + " needs neither.");
    }
  }

  /** Returns the options that make the source read by a format. */
  private static Map<String, String> formatOptions(ReadCall call) {
    String format = new SourceOptions(call.options()).get(PulsarOptions.FORMAT);
    Map<String, String> options = FormatOptions.prefixed(format, call);
    options.put(PulsarOptions.FORMAT.key(), format);
    return options;
  }

  /**
   * Builds the schema, and adds the format to the {@code given} options, which must include the
   * topics' schema.
   */
  static Schema.Builder schema(ReadCall call, Map<String, String> given, PlanningContext planner) {
    SourceOptions options = new SourceOptions(given);
    boolean auto = SchemaArguments.isAuto(call);
    boolean hasOwn =
        !call.has(SchemaArguments.SCHEMA)
            || (auto
                && PulsarSchemas.isStructured(options)
                && InferenceArguments.ALL.stream().noneMatch(call::has)
                && !call.has(FormatOptions.ARGUMENT));
    if (hasOwn) {
      given.remove(PulsarOptions.FORMAT.key());
      return SchemaArguments.schema(unresolved(PulsarSchemas.columns(options)), call, planner);
    }
    if (!auto || PulsarSchemas.isStructured(options)) {
      PulsarSchemas.requireSchemaless(options, SchemaArguments.SCHEMA.name());
    }
    PayloadSchema payload =
        PayloadSchema.of(
            call,
            planner,
            PulsarOptionValidator.identity(options),
            PulsarSchemas.metadata(options).stream().map(DataTypes.Field::getName).toList(),
            List.of(),
            payloads -> TopicSample.read(options, payloads));
    given.putAll(formatOptions(call));
    given.putAll(payload.options());
    return SchemaArguments.schema(withMetadata(payload, options), call, planner);
  }

  private static List<Schema.UnresolvedColumn> withMetadata(
      PayloadSchema schema, SourceOptions options) {
    List<Schema.UnresolvedColumn> columns =
        new ArrayList<>(unresolved(PulsarSchemas.metadata(options)));
    List<Schema.UnresolvedColumn> payload = schema.columns();
    for (Schema.UnresolvedColumn column : payload) {
      if (columns.stream().anyMatch(metadata -> metadata.getName().equals(column.getName()))) {
        throw new InvalidOptionException(
            SchemaArguments.SCHEMA.name(),
            "schema can't have a column " + column.getName() + ", the name of a metadata column.",
            "Remove it from schema: every row has the metadata columns.");
      }
    }
    columns.addAll(1, payload);
    return columns;
  }

  private static List<Schema.UnresolvedColumn> unresolved(List<DataTypes.Field> fields) {
    Schema.Builder schema = Schema.newBuilder();
    fields.forEach(field -> schema.column(field.getName(), field.getDataType()));
    return schema.build().getColumns();
  }
}

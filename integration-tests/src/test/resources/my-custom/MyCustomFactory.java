package example;

import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Set;
import org.apache.flink.api.common.serialization.DeserializationSchema;
import org.apache.flink.configuration.ConfigOption;
import org.apache.flink.configuration.ConfigOptions;
import org.apache.flink.configuration.ReadableConfig;
import org.apache.flink.legacy.table.connector.source.SourceFunctionProvider;
import org.apache.flink.streaming.api.functions.source.legacy.SourceFunction;
import org.apache.flink.table.api.ValidationException;
import org.apache.flink.table.connector.ChangelogMode;
import org.apache.flink.table.connector.format.DecodingFormat;
import org.apache.flink.table.connector.source.DynamicTableSource;
import org.apache.flink.table.connector.source.ScanTableSource;
import org.apache.flink.table.data.GenericRowData;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.data.StringData;
import org.apache.flink.table.factories.DeserializationFormatFactory;
import org.apache.flink.table.factories.DynamicTableSourceFactory;
import org.apache.flink.table.factories.FactoryUtil;
import org.apache.flink.table.types.DataType;
import org.apache.flink.table.types.logical.LogicalTypeRoot;

/** A user's own connector. It connects to nothing, and its two rows show the options it got. */
public final class MyCustomFactory implements DynamicTableSourceFactory {
  private static final ConfigOption<String> HOST = text("host");
  private static final ConfigOption<String> ENDPOINT = text("endpoint");
  private static final ConfigOption<String> LOGIN = text("login");
  private static final ConfigOption<Integer> PORT =
      ConfigOptions.key("port").intType().noDefaultValue();

  private static ConfigOption<String> text(String key) {
    return ConfigOptions.key(key).stringType().noDefaultValue();
  }

  @Override
  public String factoryIdentifier() {
    return "my-custom";
  }

  @Override
  public Set<ConfigOption<?>> requiredOptions() {
    return Set.of();
  }

  @Override
  public Set<ConfigOption<?>> optionalOptions() {
    return Set.of(HOST, PORT, ENDPOINT, LOGIN, FactoryUtil.FORMAT);
  }

  @Override
  public DynamicTableSource createDynamicTableSource(Context context) {
    FactoryUtil.TableFactoryHelper helper = FactoryUtil.createTableFactoryHelper(this, context);
    DecodingFormat<DeserializationSchema<RowData>> format =
        helper
            .discoverOptionalDecodingFormat(DeserializationFormatFactory.class, FactoryUtil.FORMAT)
            .orElse(null);
    helper.validate();
    ReadableConfig options = helper.getOptions();
    String login = options.getOptional(LOGIN).orElse("open-sesame");
    if (!login.equals("open-sesame")) {
      throw new ValidationException("The login " + login + " is wrong.");
    }
    if (format != null && context.getPrimaryKeyIndexes().length == 0) {
      throw new ValidationException("With a format, a primary key is needed.");
    }
    return new Table(
        context.getPhysicalRowDataType(), format, options.get(HOST) + ":" + options.get(PORT));
  }

  private record Table(
      DataType row, DecodingFormat<DeserializationSchema<RowData>> format, String address)
      implements ScanTableSource {
    @Override
    public ScanRuntimeProvider getScanRuntimeProvider(ScanContext context) {
      return SourceFunctionProvider.of(
          new Rows(row, format == null ? null : format.createRuntimeDecoder(context, row), address),
          true);
    }

    @Override
    public ChangelogMode getChangelogMode() {
      return ChangelogMode.insertOnly();
    }

    @Override
    public DynamicTableSource copy() {
      return this;
    }

    @Override
    public String asSummaryString() {
      return "my-custom";
    }
  }

  private record Rows(DataType row, DeserializationSchema<RowData> decoder, String address)
      implements SourceFunction<RowData> {
    @Override
    public void run(SourceContext<RowData> out) throws Exception {
      if (decoder == null) {
        boolean named = row.getChildren().get(1).getLogicalType().is(LogicalTypeRoot.VARCHAR);
        for (long id = 1; id <= 2; id++) {
          out.collect(GenericRowData.of(id, named ? StringData.fromString(address) : id * 60_000));
        }
        return;
      }
      decoder.open(null);
      for (String message : List.of("{\"id\": 1}", "not JSON", "{\"id\": 2}")) {
        RowData decoded = decoder.deserialize(message.getBytes(StandardCharsets.UTF_8));
        if (decoded != null) {
          out.collect(decoded);
        }
      }
    }

    @Override
    public void cancel() {}
  }
}

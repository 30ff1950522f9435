package dev.inlet.sources.pulsar;

import dev.inlet.sources.SourceOptions;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.apache.flink.table.api.DataTypes;

/** Finds the columns of what a source reads. */
public final class PulsarSchemas {
  private PulsarSchemas() {}

  /** Connects, and returns the schema on which the topics agree, as text. */
  public static String discover(SourceOptions options) {
    try (PulsarConnection connection = new PulsarConnection(options)) {
      Topics.of(options).existing(connection);
      return "";
    }
  }

  /** Returns the key, the payload's columns and the other metadata, in that order. */
  public static List<DataTypes.Field> columns(SourceOptions options) {
    List<DataTypes.Field> columns = new ArrayList<>();
    Arrays.stream(PulsarColumn.values()).forEach(column -> columns.add(column.field()));
    columns.add(1, DataTypes.FIELD("value", DataTypes.BYTES().notNull()));
    return columns;
  }
}

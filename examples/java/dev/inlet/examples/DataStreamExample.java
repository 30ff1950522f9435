package dev.inlet.examples;

import dev.inlet.session.InletDialect;
import java.util.Locale;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.table.api.Table;
import org.apache.flink.table.api.bridge.java.StreamTableEnvironment;

/** Reads the sandbox's orders with SQL in a Flink program, and goes on with a DataStream. */
public final class DataStreamExample {
  private DataStreamExample() {}

  public static void main(String[] args) throws Exception {
    StreamExecutionEnvironment flink = StreamExecutionEnvironment.getExecutionEnvironment();
    customers(flink, "pulsar://127.0.0.1:6650").print();
    flink.execute();
  }

  public static DataStream<String> customers(StreamExecutionEnvironment flink, String broker) {
    StreamTableEnvironment tables = StreamTableEnvironment.create(flink);
    InletDialect.addTo(tables);
    Table orders =
        tables.sqlQuery(
            "SELECT value::string:customer FROM STREAM read_pulsar(serviceUrl => '%s', topic => 'orders')"
                .formatted(broker.replace("'", "''")));
    return tables.toDataStream(orders, String.class).map(name -> name.toUpperCase(Locale.ROOT));
  }
}

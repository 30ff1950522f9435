package dev.inlet.benchmarks;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.inlet.benchmarks.ChildProcess.Moment;
import dev.inlet.benchmarks.Measurements.Measure;
import dev.inlet.benchmarks.Measurements.Row;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.apache.flink.util.FileUtils;

/**
 * Loads the same orders into Parquet files with Inlet and with its peers. Each also loads a
 * thousand, and that cost is taken off.
 */
record Peers(BenchmarkContext bench) {
  static final String JSON = "JSON into Parquet";
  static final String CSV = "CSV into Parquet";
  static final String SPARK = "Spark, from Kafka";
  static final String DUCKDB = "DuckDB, from a file";
  static final String FILES = "Inlet, read_files";
  static final String PULSAR = "Inlet, read_pulsar";
  static final String KAFKA = "Inlet, read_kafka";
  static final String FROM_JSON = "Inlet, read_kafka and from_json";
  static final String KEYED = "JSON into a keyed table";
  static final String CONNECTOR = "Flink's Kafka connector, into Paimon";
  static final String SCD = "Inlet, AUTO CDC from read_kafka";
  static final String FOLLOWER = "Inlet, STREAM of a table";
  private static final long KEYS = 1_000_000;
  static final String LOADED = "Loaded";
  private static final long FEW = 1000;

  /** Starts a process that loads so many orders into a folder, and then prints a line. */
  private interface Load {
    ChildProcess start(long orders, Path folder) throws Exception;
  }

  /** Returns a query over so many orders. */
  private interface Query {
    String over(long orders) throws Exception;
  }

  private String readKafka(long orders, String arguments) throws Exception {
    KafkaServer kafka = bench.servers().kafka();
    return "STREAM read_kafka(bootstrapServers => '%s', subscribe => '%s', startingOffsets => 'earliest'%s)"
        .formatted(kafka.address, kafka.topicWith(orders), arguments);
  }

  private String decodedKafka(long orders) throws Exception {
    return readKafka(orders, ", schema => '" + Order.SCHEMA + "'");
  }

  private String readPulsar(long orders) throws Exception {
    return bench.readPulsar(bench.servers().topicWith(Servers.Backlog.json(orders, 4)), true);
  }

  /** Any option of Parquet's makes Paimon use its own writer. */
  private ChildProcess connector(
      long orders, Path folder, String columns, String options, String selected) throws Exception {
    KafkaServer kafka = bench.servers().kafka();
    return sql(
        folder,
        "ADD JAR '"
            + bench
                .programs()
                .checkout()
                .resolve("benchmarks/runner/target/connectors/flink-sql-connector-kafka.jar")
            + "'",
        "CREATE TEMPORARY TABLE orders (%s) WITH ('connector' = 'kafka', 'properties.bootstrap.servers' = '%s', 'topic' = '%s', 'format' = 'json', 'scan.startup.mode' = 'earliest-offset', 'scan.bounded.mode' = 'latest-offset')"
            .formatted(Order.SCHEMA, kafka.address, kafka.topicWith(orders)),
        "CREATE TABLE t0 (%s) WITH ('parquet.enable.dictionary' = 'true'%s)"
            .formatted(columns, options),
        "SET 'execution.runtime-mode' = 'streaming'",
        "INSERT INTO t0 SELECT " + selected + " FROM orders");
  }

  /** A key's orders share a partition, so the last of them is known. */
  void keyed() throws Exception {
    String selected = "MOD(id, " + KEYS + ") AS k, " + Order.COLUMNS;
    String columns = "k BIGINT, " + Order.SCHEMA + ", PRIMARY KEY (k) NOT ENFORCED";
    measure(
        KEYED,
        KAFKA,
        true,
        (orders, folder) ->
            sql(
                folder,
                "CREATE STREAMING TABLE t0 (%s) AS SELECT %s FROM %s"
                    .formatted(columns, selected, decodedKafka(orders))));
    measure(
        KEYED,
        SCD,
        true,
        (orders, folder) ->
            sql(
                folder,
                "CREATE TEMPORARY VIEW changes AS SELECT %s FROM %s"
                    .formatted(selected, decodedKafka(orders)),
                "CREATE STREAMING TABLE t0",
                "CREATE FLOW f AS AUTO CDC INTO t0 FROM STREAM(changes) KEYS (k) SEQUENCE BY id"));
    measure(
        KEYED,
        CONNECTOR,
        true,
        (orders, folder) -> connector(orders, folder, columns, ", 'bucket' = '4'", selected));
  }

  void appended() throws Exception {
    KafkaServer kafka = bench.servers().kafka();
    measure(
        JSON,
        CONNECTOR,
        true,
        (orders, folder) -> connector(orders, folder, Order.SCHEMA, "", "*"));
    measure(
        JSON,
        SPARK,
        false,
        (orders, folder) ->
            bench
                .programs()
                .spark(
                    kafka.address,
                    kafka.topicWith(orders),
                    Order.NULLABLE_SCHEMA,
                    folder.toString()));
    for (String format : List.of("json", "csv")) {
      String scenario = format.equals("json") ? JSON : CSV;
      inlet(
          scenario,
          FILES,
          orders ->
              "STREAM read_files('%s', schema => '%s')"
                  .formatted(fileWith(orders, format), Order.SCHEMA));
      measure(
          scenario,
          DUCKDB,
          false,
          (orders, folder) ->
              bench
                  .programs()
                  .client(
                      DuckDbLoad.class,
                      format,
                      fileWith(orders, format).toString(),
                      folder.toString()));
    }
    inlet(JSON, PULSAR, this::readPulsar);
    inlet(JSON, KAFKA, this::decodedKafka);
    inlet(
        JSON,
        FROM_JSON,
        orders ->
            "(SELECT j.* FROM (SELECT from_json(value::string, '%s') AS j FROM %s))"
                .formatted(Order.NULLABLE_SCHEMA, readKafka(orders, "")));
    measure(
        JSON,
        FOLLOWER,
        true,
        (orders, folder) -> {
          try (ChildProcess upstream =
              sql(
                  folder,
                  "CREATE STREAMING TABLE t1 AS SELECT "
                      + Order.COLUMNS
                      + " FROM "
                      + readPulsar(orders))) {
            upstream.finish();
          }
          return sql(folder, "CREATE STREAMING TABLE t0 AS SELECT * FROM STREAM t1");
        });
  }

  private void inlet(String scenario, String reader, Query source) throws Exception {
    measure(
        scenario,
        reader,
        true,
        (orders, folder) ->
            sql(
                folder,
                "CREATE STREAMING TABLE t0 AS SELECT "
                    + Order.COLUMNS
                    + " FROM "
                    + source.over(orders)));
  }

  /** The last statement needs no job, and its row marks the end of the others. */
  private ChildProcess sql(Path warehouse, String... statements) throws IOException {
    ChildProcess inlet = bench.programs().inletSql(warehouse, statements);
    inlet.type("SHOW CURRENT CATALOG;");
    return inlet;
  }

  private void measure(String scenario, String reader, boolean writesPaimon, Load load)
      throws Exception {
    Moment fixed = run(load, FEW, FEW, writesPaimon);
    Moment whole =
        run(
            load,
            bench.messages(),
            scenario.equals(KEYED) ? Math.min(KEYS, bench.messages()) : bench.messages(),
            writesPaimon);
    bench
        .figures()
        .add(
            new Row(scenario, reader),
            Map.of(
                Measure.CPU,
                (whole.cpuSeconds() - fixed.cpuSeconds()) * 1e6 / (bench.messages() - FEW),
                Measure.FIXED_CPU,
                fixed.cpuSeconds(),
                Measure.SECONDS,
                whole.seconds()));
  }

  private Moment run(Load load, long orders, long rows, boolean writesPaimon) throws Exception {
    Path folder = bench.programs().newFolder();
    Moment end;
    try (ChildProcess loader = load.start(orders, folder)) {
      loader.await(writesPaimon ? "{\"current catalog" : LOADED);
      end = loader.now();
    }
    if (orders > FEW) {
      new Tables(bench)
          .verify(
              writesPaimon ? folder : bench.programs().newFolder(),
              List.of(
                  writesPaimon
                      ? "t0"
                      : "read_files('%s', format => 'parquet', schema => '%s')"
                          .formatted(folder, Order.SCHEMA)),
              orders,
              rows);
    }
    FileUtils.deleteDirectory(folder.toFile());
    return end;
  }

  private Path fileWith(long orders, String format) throws IOException {
    Path file = bench.programs().scratch().resolve("orders-" + orders + "." + format);
    if (!Files.exists(file)) {
      try (OutputStream out = new BufferedOutputStream(Files.newOutputStream(file))) {
        out.write(
            (format.equals("csv") ? Order.COLUMNS.replace(" ", "") + "\n" : "").getBytes(UTF_8));
        for (long id = 0; id < orders; id++) {
          out.write(format.equals("csv") ? Order.numbered(id).csv() : Order.numbered(id).json());
          out.write('\n');
        }
      }
    }
    return file;
  }
}

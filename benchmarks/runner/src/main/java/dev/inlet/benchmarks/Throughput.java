package dev.inlet.benchmarks;

import dev.inlet.benchmarks.Measurements.Row;
import dev.inlet.benchmarks.Servers.Backlog;
import java.util.List;

/** Readers that each drain the same backlog. */
record Throughput(BenchmarkContext bench) {
  static final String JSON = "JSON";
  static final String TWO_COLUMNS = "JSON, 2 of 8 columns";
  static final String INFERRED = "Ways to JSON columns";
  static final String DECLARED = "Declared schema";
  static final String AUTO = "schema => 'auto'";
  static final String DIALECTS = "A projection and a filter";
  static final String AVRO = "Avro";
  static final String RAW = "Raw bytes";
  static final String UNBATCHED = "JSON, unbatched";
  static final String TENTH = "A tenth, 512 MB heap";
  static final String WHOLE = "The whole, 512 MB heap";

  void json() throws Exception {
    compare(JSON, bench.mainBacklog(), Selection.ALL);
    bare(JSON, bench.mainBacklog());
  }

  /** The inferred read also selects the rescued data, as a table would. */
  void inferred() throws Exception {
    String topic = bench.servers().topicWith(bench.mainBacklog());
    String bytes = bench.readPulsar(topic, false);
    String columns = Order.COLUMNS.replace("quantity", "CAST(quantity AS INT) AS quantity");
    allColumns(DECLARED, bench.readPulsar(topic, true));
    allColumns(
        AUTO,
        "(SELECT %s FROM %s WHERE _rescued_data IS NULL)"
            .formatted(columns, bytes.replaceFirst("\\)$", ", schema => 'auto')")));
    allColumns(
        "from_json",
        "(SELECT j.* FROM (SELECT from_json(value::string, '%s') AS j FROM %s))"
            .formatted(Order.NULLABLE_SCHEMA, bytes));
  }

  /** The expressions change no value, so that the checksum holds. */
  void dialects() throws Exception {
    String source =
        "(SELECT id + quantity - quantity AS id, lower(customer) AS customer, product, quantity, CASE WHEN quantity > 0 THEN amount END AS amount, paid, ordered_ms, note FROM %s WHERE amount * quantity >= 0 AND product <> 'none')"
            .formatted(bench.readPulsar(bench.servers().topicWith(bench.mainBacklog()), true));
    for (String dialect : List.of("flink", "databricks")) {
      ChildProcess reader =
          bench
              .programs()
              .inletSql(
                  bench.programs().newFolder(),
                  Selection.DECLARE_TALLY,
                  "SET 'inlet.dialect' = '" + dialect + "'",
                  Selection.ALL.query(source, bench.messages()));
      bench.measure(new Row(DIALECTS, dialect), reader, Selection.ALL, bench.messages());
    }
  }

  private void allColumns(String way, String source) throws Exception {
    ChildProcess reader =
        bench
            .programs()
            .inletSql(
                bench.programs().newFolder(),
                Selection.DECLARE_TALLY,
                Selection.ALL.query(source, bench.messages()));
    bench.measure(new Row(INFERRED, way), reader, Selection.ALL, bench.messages());
  }

  void twoColumns() throws Exception {
    compare(TWO_COLUMNS, bench.mainBacklog(), Selection.TWO);
  }

  void avro() throws Exception {
    compare(AVRO, new Backlog("avro", bench.messages(), 4, Backlog.BATCH), Selection.ALL);
  }

  void raw() throws Exception {
    compare(RAW, bench.mainBacklog(), Selection.BYTES);
  }

  void unbatched() throws Exception {
    Backlog backlog = new Backlog("json", bench.messages() / 40, 4, 1);
    compare(UNBATCHED, backlog, Selection.ALL);
    bare(UNBATCHED, backlog);
  }

  void tenTimes() throws Exception {
    Programs small = bench.programs().withHeap("512m");
    inlet(small, TENTH, Backlog.json(bench.messages() / 10, 4), Selection.ALL);
    inlet(small, WHOLE, bench.mainBacklog(), Selection.ALL);
  }

  void partitions() throws Exception {
    for (int partitions : List.of(1, 10, 100)) {
      String scenario = "Partitions: " + partitions;
      Backlog backlog = Backlog.json(bench.messages() / 2, partitions);
      inlet(bench.programs(), scenario, backlog, Selection.ALL);
      bare(scenario, backlog);
    }
  }

  private void compare(String scenario, Backlog backlog, Selection selection) throws Exception {
    inlet(bench.programs(), scenario, backlog, selection);
    String table =
        bench.apacheTable(
            bench.servers().topicWith(backlog),
            selection == Selection.BYTES ? "raw" : backlog.format());
    ChildProcess reader =
        bench
            .programs()
            .apacheConnector(
                Selection.DECLARE_TALLY, table, selection.query("orders", backlog.messages()));
    bench.measure(
        new Row(scenario, BenchmarkContext.APACHE), reader, selection, backlog.messages());
  }

  private void inlet(Programs programs, String scenario, Backlog backlog, Selection selection)
      throws Exception {
    String source =
        bench.readPulsar(
            bench.servers().topicWith(backlog), !backlog.isAvro() && selection != Selection.BYTES);
    ChildProcess reader =
        programs.inletSql(
            programs.newFolder(),
            Selection.DECLARE_TALLY,
            selection.query(source, backlog.messages()));
    bench.measure(new Row(scenario, BenchmarkContext.INLET), reader, selection, backlog.messages());
  }

  private void bare(String scenario, Backlog backlog) throws Exception {
    ChildProcess reader =
        bench
            .programs()
            .client(
                BareClient.class,
                bench.servers().pulsarUrl(),
                bench.servers().topicWith(backlog),
                Long.toString(backlog.messages()));
    bench.measure(
        new Row(scenario, BenchmarkContext.BARE), reader, Selection.BYTES, backlog.messages());
  }
}

package dev.inlet.it.clients;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.inlet.it.support.InletProcess;
import dev.inlet.it.support.Programs;
import dev.inlet.it.support.Pulsar;
import dev.inlet.it.support.StockFlink;
import java.io.File;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.apache.flink.util.function.FunctionUtils;
import org.apache.flink.util.function.FunctionWithException;
import org.apache.flink.util.function.ThrowingRunnable;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** {@code inlet serve} under Flink's own JDBC driver and SQL client. */
class GatewayTest {
  private static InletProcess server;
  private static String address;
  private static String webUi;

  private final Pulsar pulsar = Pulsar.shared();

  @BeforeAll
  static void start() throws Exception {
    server =
        new InletProcess(
            Map.of(),
            "serve",
            "--port=0",
            "--metrics",
            "--set=table.local-time-zone=UTC",
            "--set=sql-gateway.session.idle-timeout=20s");
    address = server.awaitNotice("jdbc:flink://(\\S+)\\. ");
    webUi = server.awaitNotice("web UI is at (\\S+)\\.");
  }

  @AfterAll
  static void stop() throws Exception {
    try (InletProcess ending = server) {
      ending.interrupt();
      ending.assertExit(0);
    }
  }

  private static Connection connect() throws SQLException {
    return DriverManager.getConnection("jdbc:flink://" + address);
  }

  /** Returns the first column of what a statement gives. */
  private static List<String> run(Connection connection, String sql) throws SQLException {
    List<String> values = new ArrayList<>();
    try (Statement statement = connection.createStatement()) {
      if (statement.execute(sql)) {
        for (ResultSet rows = statement.getResultSet(); rows.next(); ) {
          values.add(String.valueOf(rows.getObject(1)));
        }
      }
    }
    return values;
  }

  private String numbers(int count) throws Exception {
    String topic = pulsar.newTopic("served", 0);
    pulsar.keepAll(topic);
    pulsar.publishNumbers(topic, 0, count);
    return "SELECT value::string::int AS n FROM "
        + pulsar.read(topic, "startingOffsets => 'earliest'");
  }

  @Test
  void jdbcRunsTheTableStatements() throws Exception {
    try (Connection jdbc = connect()) {
      assertThat(run(jdbc, "CREATE STREAMING TABLE served.t AS " + numbers(3000) + ";"))
          .contains("Refreshed served.t: 3,000 new rows.");
      jdbc.setSchema("served");
      assertThat(jdbc.getSchema()).isEqualTo("served");
      assertThat(run(jdbc, "SELECT n FROM t")).hasSize(3000).doesNotHaveDuplicates();
      assertThat(run(jdbc, "REFRESH STREAMING TABLE t ASYNC").get(0))
          .startsWith("The server will refresh");
      await()
          .atMost(Duration.ofMinutes(1))
          .until(() -> run(jdbc, "DESCRIBE HISTORY t").size() == 2);
      assertThat(run(jdbc, "STOP STREAMING TABLE t")).containsExactly("Stopped served.t.");
      try (Statement statement = jdbc.createStatement();
          ResultSet shown = statement.executeQuery("SHOW STREAMING TABLES IN served")) {
        assertThat(shown.next()).isTrue();
        assertThat(shown.getLong("row_count")).isEqualTo(3000);
      }
      assertThat(run(jdbc, "DROP STREAMING TABLE t")).isEmpty();
    }
  }

  /** Returns the statements that the dialect adds, each with words from its result. */
  private Map<String, String> everyStatement(String table) throws Exception {
    Map<String, String> statements = new LinkedHashMap<>();
    statements.put("CREATE OR REFRESH STREAMING TABLE %s AS " + numbers(10), "10 new rows");
    statements.put("REFRESH STREAMING TABLE %s", ": 0 new rows");
    statements.put("REFRESH STREAMING TABLE %s FULL", "10 new rows");
    statements.put("ALTER STREAMING TABLE %s ADD SCHEDULE EVERY 1 HOUR", "");
    statements.put("SHOW CREATE TABLE %s", "SCHEDULE EVERY 1 HOUR");
    statements.put("SHOW STREAMING TABLES", table);
    statements.put("DESCRIBE HISTORY %s", String.valueOf(java.time.Year.now(ZoneOffset.UTC)));
    statements.put("DESCRIBE FUNCTION read_pulsar", "serviceUrl");
    statements.put("DESCRIBE SELECT * EXCEPT (n) FROM (SELECT n, n AS twin FROM %s)", "twin");
    statements.put("SELECT '{\"k\": \"live\"}':k AS k FROM STREAM %s LIMIT 1", "live");
    statements.put("REFRESH STREAMING TABLE %s ASYNC", "The server will refresh");
    statements.put("STOP STREAMING TABLE %s", "Stopped");
    statements.put("DROP STREAMING TABLE %s FORCE", "");
    Map<String, String> named = new LinkedHashMap<>();
    statements.forEach((sql, words) -> named.put(sql.replace("%s", table), words));
    return named;
  }

  @Test
  @Tag("heavy")
  void jdbcRunsEveryStatement() throws Exception {
    try (Connection jdbc = connect()) {
      for (Map.Entry<String, String> each : everyStatement("tour.by_jdbc").entrySet()) {
        assertThat(String.join("\n", run(jdbc, each.getKey())))
            .as(each.getKey())
            .contains(each.getValue());
      }
    }
  }

  @Test
  @Tag("heavy")
  void aContinuousRefreshRunsUntilAnotherConnectionStopsIt() throws Exception {
    try (Connection runner = connect();
        Connection other = connect()) {
      run(runner, "CREATE STREAMING TABLE endless.t AS " + numbers(5));
      CompletableFuture<List<String>> running =
          CompletableFuture.supplyAsync(
              FunctionUtils.uncheckedSupplier(
                  () -> run(runner, "REFRESH STREAMING TABLE endless.t CONTINUOUS")),
              work -> new Thread(work).start());
      server.awaitNotice("(endless.t is running continuously)");

      run(other, "STOP STREAMING TABLE endless.t");

      assertThat(running.get(1, TimeUnit.MINUTES)).contains("Refreshed endless.t: 0 new rows.");
    }
  }

  @Test
  void valuesKeepTheirTypes() throws Exception {
    try (Connection jdbc = connect();
        Statement statement = jdbc.createStatement();
        ResultSet row =
            statement.executeQuery(
                "SELECT 1.50 AS d, 'größe' AS s, x'00ff' AS b, TIMESTAMP '2026-01-02 03:04:05.678'"
                    + " AS t, CAST(NULL AS INT) AS i")) {
      assertThat(row.next()).isTrue();
      assertThat(row.getBigDecimal("d")).isEqualByComparingTo("1.50");
      assertThat(row.getString("s")).isEqualTo("größe");
      assertThat(row.getBytes("b")).containsExactly(0, -1);
      assertThat(row.getTimestamp("t")).hasToString("2026-01-02 03:04:05.678");
      assertThat(row.getObject("i")).isNull();
    }
  }

  @Test
  void anErrorHasItsCodeAndCaretAndNoSecretOrTrace() throws Exception {
    try (Connection jdbc = connect()) {
      assertThatThrownBy(
              () ->
                  run(jdbc, "SELECT * FROM STREAM read_mns(security_token => 'MARKER', topc => 1)"))
          .rootCause()
          .message()
          .contains("[UNKNOWN_ARGUMENT]", "^^^^")
          .doesNotContain("MARKER", "\tat ");
      assertThat(run(jdbc, "SHOW CURRENT CATALOG")).containsExactly("default_catalog");
    }
  }

  @Test
  void aLiveQueryShowsInTheUiAndTheMetricsUntilItIsClosed() throws Exception {
    try (Connection jdbc = connect();
        Statement statement = jdbc.createStatement();
        ResultSet rows = statement.executeQuery(numbers(7))) {
      assertThat(rows.next()).isTrue();
      assertThat(Programs.get(webUi)).contains("Apache Flink Web Dashboard");
      assertThat(Programs.liveJobs(webUi)).hasSize(1);
      await()
          .untilAsserted(
              () ->
                  assertThat(Programs.get("http://" + address + "/metrics"))
                      .containsPattern(
                          "(?m)^flink_taskmanager_job_task_operator_numRecordsIn\\{.*job_name=\"query\".*}"
                              + " 7$"));
    }
    assertThat(Programs.liveJobs(webUi)).isEmpty();
  }

  @Test
  void refusesWebPagesAndOtherHostNames() throws Exception {
    for (String headers :
        List.of("Host: localhost\r\nOrigin: http://localhost:1", "Host: rebound.invalid")) {
      try (Socket socket =
          new Socket(InetAddress.getLoopbackAddress(), URI.create("http://" + address).getPort())) {
        socket
            .getOutputStream()
            .write(("POST /v2/sessions HTTP/1.0\r\n" + headers + "\r\n\r\n").getBytes(UTF_8));
        assertThat(new String(socket.getInputStream().readAllBytes(), UTF_8))
            .startsWith("HTTP/1.1 403");
      }
    }
  }

  @Test
  void refusesToListenBeyondLoopbackUnasked() throws Exception {
    try (InletProcess open = new InletProcess(Map.of(), "serve", "--host=0.0.0.0")) {
      open.assertExit(2);
      assertThat(open.err()).contains("no authentication", "--allow-remote");
    }
  }

  @Test
  @Tag("heavy")
  void theQueryOfAClientThatHasGoneIsEnded() throws Exception {
    String session =
        "/v2/sessions/" + post("/v2/sessions", Map.of()).path("sessionHandle").asText();
    post(session + "/statements", Map.of("statement", numbers(1)));

    await().atMost(Duration.ofSeconds(20)).until(() -> Programs.liveJobs(webUi).size() == 1);
    await().atMost(Duration.ofMinutes(1)).until(() -> Programs.liveJobs(webUi).isEmpty());
  }

  private static JsonNode post(String path, Map<String, String> body) throws Exception {
    ObjectMapper json = new ObjectMapper();
    HttpRequest request =
        HttpRequest.newBuilder(URI.create("http://" + address + path))
            .POST(HttpRequest.BodyPublishers.ofString(json.writeValueAsString(body)))
            .build();
    return json.readTree(
        HttpClient.newBuilder()
            .version(HttpClient.Version.HTTP_1_1)
            .build()
            .send(request, HttpResponse.BodyHandlers.ofString())
            .body());
  }

  @Test
  @Tag("heavy")
  void theSqlClientRunsTheDialect() throws Exception {
    Map<String, String> statements = everyStatement("tour.by_client");
    String script =
        String.join(";\n", statements.keySet())
            + """
            ;
            CREATE TABLE copied (n INT);
            EXECUTE STATEMENT SET BEGIN
              INSERT INTO copied VALUES (45);
              INSERT INTO copied VALUES (1000);
            END;
            SELECT "sum " || sum(n)::string AS s, ARRAY[1, 2] AS a FROM copied;
            """;

    String printed = StockFlink.sqlClient(script, List.of(), "gateway", "--endpoint", address);

    String results =
        printed.lines().filter(line -> !line.matches("(Flink SQL)?> .*")).collect(joining("\n"));
    assertThat(results)
        .contains(statements.values())
        .contains("sum 1045", "[1,2]")
        .doesNotContain("[ERROR]");
  }

  @Test
  @Tag("heavy")
  void twentyClientsLeaveNoThreadConnectionOrJob() throws Exception {
    String live = numbers(100);
    Runnable client =
        ThrowingRunnable.unchecked(
            () -> {
              try (Connection jdbc = connect()) {
                assertThat(run(jdbc, live + " LIMIT 10")).hasSize(10);
                // Left open, for the closing of the connection to end.
                assertThat(jdbc.createStatement().executeQuery(live).next()).isTrue();
              }
            });
    together(20, client);
    long threads = settledThreads();
    long sockets = sockets();

    together(20, client);

    assertThat(Programs.liveJobs(webUi)).isEmpty();
    await()
        .atMost(Duration.ofMinutes(2))
        .untilAsserted(
            () -> {
              assertThat(threadNames())
                  .noneMatch(name -> name.matches("(pulsar|inlet-(rows|gateway|pulsar)).*"));
              // A leak would be one or more for each client. Flink's pools vary by a few.
              assertThat((long) threadNames().size())
                  .as("%s", threadNames())
                  .isLessThan(threads + 10);
              assertThat(sockets()).isLessThan(sockets + 5);
            });
    System.out.printf(
        "Threads: %d, then %d. Sockets: %d, then %d.%n",
        threads, threadNames().size(), sockets, sockets());
  }

  private static void together(int count, Runnable work) throws Exception {
    CompletableFuture.allOf(
            Stream.generate(
                    () -> CompletableFuture.runAsync(work, task -> new Thread(task).start()))
                .limit(count)
                .toArray(CompletableFuture<?>[]::new))
        .get(4, TimeUnit.MINUTES);
  }

  private static long settledThreads() {
    await()
        .atMost(Duration.ofMinutes(1))
        .until(() -> threadNames().stream().noneMatch(name -> name.startsWith("inlet-gateway")));
    return threadNames().size();
  }

  private static List<String> threadNames() {
    return ofServer("task", thread -> Files.readString(thread.resolve("comm")).strip());
  }

  private static long sockets() {
    return ofServer("fd", file -> Files.readSymbolicLink(file).toString()).stream()
        .filter(target -> target.startsWith("socket:"))
        .count();
  }

  private static List<String> ofServer(
      String folder, FunctionWithException<Path, String, IOException> read) {
    List<String> found = new ArrayList<>();
    for (File entry : new File("/proc/" + server.process.pid(), folder).listFiles()) {
      try {
        found.add(read.apply(entry.toPath()));
      } catch (IOException gone) {
        // It has just ended.
      }
    }
    return found;
  }
}

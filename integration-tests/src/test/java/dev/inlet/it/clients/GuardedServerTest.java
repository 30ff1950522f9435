package dev.inlet.it.clients;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.sun.net.httpserver.HttpServer;
import dev.inlet.it.support.InletProcess;
import dev.inlet.it.support.Programs;
import dev.inlet.it.support.Sandbox;
import dev.inlet.it.support.StockFlink;
import dev.inlet.it.support.TestKeys;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyStore;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.time.Duration;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** {@code inlet serve} with a token, TLS and a webhook. */
class GuardedServerTest {
  private static final String TOKEN = UUID.randomUUID().toString();
  private static final List<JsonNode> ALERTS = new CopyOnWriteArrayList<>();
  private static final AtomicBoolean HOOK_IS_DOWN = new AtomicBoolean(true);
  private static TestKeys keys;
  private static HttpServer hook;
  private static InletProcess server;
  private static HttpClient https;
  private static String address;

  @BeforeAll
  static void start() throws Exception {
    keys = new TestKeys();
    Files.writeString(
        Path.of(keys.file("key.pem")),
        "-----BEGIN PRIVATE KEY-----\n"
            + Base64.getMimeEncoder()
                .encodeToString(
                    keys.key("reader")
                        .getKey("reader", TestKeys.PASSWORD.toCharArray())
                        .getEncoded())
            + "\n-----END PRIVATE KEY-----\n");
    hook = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    hook.createContext(
        "/hidden-path",
        exchange -> {
          boolean down = HOOK_IS_DOWN.getAndSet(false);
          if (!down) {
            ALERTS.add(new ObjectMapper().readTree(exchange.getRequestBody()));
          }
          exchange.sendResponseHeaders(down ? 503 : 204, -1);
          exchange.close();
        });
    hook.start();
    server =
        new InletProcess(
            Map.of(
                "INLET_SECRET_SERVER_TOKEN",
                TOKEN,
                "INLET_SECRET_SERVER_HOOK",
                "http://127.0.0.1:" + hook.getAddress().getPort() + "/hidden-path"),
            "serve",
            "--port=0",
            "--token-secret=server/token",
            "--webhook=server/hook",
            "--tls-certificate=" + keys.file("reader.pem"),
            "--tls-key=" + keys.file("key.pem"));
    address = "localhost:" + server.awaitNotice("page is at https://127.0.0.1:(\\d+)");
    TrustManagerFactory trust = TrustManagerFactory.getInstance("PKIX");
    trust.init(
        KeyStore.getInstance(
            Path.of(keys.file("reader-trust.jks")).toFile(), TestKeys.PASSWORD.toCharArray()));
    SSLContext tls = SSLContext.getInstance("TLS");
    tls.init(null, trust.getTrustManagers(), null);
    https = HttpClient.newBuilder().sslContext(tls).build();
  }

  @AfterAll
  static void stop() throws Exception {
    hook.stop(0);
    try (InletProcess ending = server) {
      ending.interrupt();
      ending.assertExit(0);
      assertThat(ending.err()).doesNotContain(TOKEN, "hidden-path", "web UI");
    }
  }

  private static HttpResponse<String> get(String path, String authorization) throws Exception {
    return https.send(
        HttpRequest.newBuilder(URI.create("https://" + address + path))
            .header("Authorization", authorization)
            .build(),
        HttpResponse.BodyHandlers.ofString());
  }

  private static Connection connect(String token) throws Exception {
    return DriverManager.getConnection(
        "jdbc:flink://"
            + address
            + "?security.ssl.rest.enabled=true&security.ssl.rest.truststore="
            + keys.file("reader-trust.jks")
            + "&security.ssl.rest.truststore-password="
            + TestKeys.PASSWORD,
        "anyone",
        token);
  }

  @Test
  void everythingNeedsTheToken() throws Exception {
    for (String path :
        List.of("/", "/metrics", "/status/datasets", "/status/page.js", "/v1/info")) {
      assertThat(get(path, "Bearer wrong").statusCode()).as(path).isEqualTo(401);
      assertThat(
              get(
                      path,
                      "Basic "
                          + Base64.getEncoder().encodeToString(("me:" + TOKEN).getBytes(UTF_8)))
                  .statusCode())
          .as(path)
          .isEqualTo(200);
    }
    assertThat(get("/v1/sessions/" + UUID.randomUUID(), "none").statusCode()).isEqualTo(404);
    assertThatThrownBy(() -> connect("wrong")).hasStackTraceContaining("needs its token");
    try (Connection jdbc = connect(TOKEN);
        ResultSet settings = jdbc.createStatement().executeQuery("SET")) {
      while (settings.next()) {
        assertThat(settings.getString(1)).doesNotContain("password", "ssl");
      }
    }
  }

  @Test
  void aFailureAndItsEndReachTheWebhookAndTheMetrics() throws Exception {
    Path folder = Sandbox.scratch("alerted");
    Files.writeString(folder.resolve("1.json"), "{\"n\": 1}\nbad\n");
    String table =
        "CREATE OR REFRESH STREAMING TABLE t (CONSTRAINT small EXPECT (n < 2) %s) AS SELECT * FROM"
            + " STREAM read_files('"
            + folder
            + "', schema => 'n INT', on_error => 'quarantine')";
    try (Connection jdbc = connect(TOKEN)) {
      jdbc.createStatement().execute(table.formatted("ON VIOLATION FAIL UPDATE"));
      Files.writeString(folder.resolve("2.json"), "{\"n\": 2}");
      assertThatThrownBy(() -> jdbc.createStatement().execute("REFRESH STREAMING TABLE t"))
          .hasStackTraceContaining("EXPECTATION_FAILED");
      assertThat(get("/metrics", "Bearer " + TOKEN).body())
          .contains(
              "inlet_dataset_state{dataset=\"default_database.t\",state=\"failed\"} 1\n",
              "inlet_dataset_quarantine_rows{dataset=\"default_database.t\"} 1\n",
              "inlet_dataset_last_success_age_seconds{",
              "inlet_dataset_violations_total{dataset=\"default_database.t\",constraint=\"small\"}"
                  + " 1\n");
      jdbc.createStatement().execute(table.formatted(""));
    }
    await()
        .atMost(Duration.ofMinutes(1))
        .untilAsserted(
            () ->
                assertThat(ALERTS)
                    .extracting(alert -> alert.path("event").asText())
                    .containsExactly("failed", "recovered"));
    assertThat(ALERTS.get(0).path("cause").asText()).contains("small");
    assertThat(server.err()).contains("it answers 503");
    assertThat(get("/status/dataset?name=default_database.t", "Bearer " + TOKEN).body())
        .contains("\"payload\":\"bad\"", "CONSTRAINT small");
  }

  @Test
  @Tag("heavy")
  void promtoolAcceptsTheMetricsAndTheSampleRules() throws Exception {
    Path metrics =
        Files.writeString(
            Sandbox.scratch("metrics").resolve("metrics"),
            get("/metrics", "Bearer " + TOKEN).body());
    assertThat(
            Programs.run(
                new ProcessBuilder("promtool", "check", "metrics").redirectInput(metrics.toFile())))
        .isEmpty();
    assertThat(
            Programs.run(
                "promtool",
                "test",
                "rules",
                Sandbox.PROJECT.resolve("examples/prometheus/alerts-test.yml").toString()))
        .contains("SUCCESS");
  }

  @Test
  @Tag("heavy")
  void theSqlClientSendsTheTokenOverTls() throws Exception {
    assertThat(
            StockFlink.sqlClient(
                "SELECT 6 * 7 + 1000 AS n;",
                List.of(),
                Map.of("FLINK_REST_CLIENT_HEADERS", "Authorization:Bearer " + TOKEN),
                "gateway",
                "--endpoint",
                "https://" + address,
                "-Dsecurity.ssl.rest.truststore=" + keys.file("reader-trust.jks"),
                "-Dsecurity.ssl.rest.truststore-password=" + TestKeys.PASSWORD))
        .contains("1042");
  }
}

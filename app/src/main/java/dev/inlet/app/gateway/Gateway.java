package dev.inlet.app.gateway;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.core.JacksonException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import com.sun.net.httpserver.HttpsConfigurator;
import com.sun.net.httpserver.HttpsServer;
import dev.inlet.app.output.Reports;
import dev.inlet.app.status.StatusPage;
import dev.inlet.errors.Causes;
import dev.inlet.errors.ErrorCode;
import dev.inlet.errors.InletException;
import dev.inlet.session.InletServer;
import dev.inlet.session.SessionListener;
import dev.inlet.session.internal.monitor.Monitor;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;
import javax.net.ssl.SSLContext;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.runtime.rest.util.RestMapperUtils;
import org.apache.flink.util.NetUtils;
import org.apache.flink.util.concurrent.ExecutorThreadFactory;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The HTTP server. Each request has a thread, so that a fetch can wait for its rows. */
public final class Gateway implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Gateway.class);
  private static final int DEFAULT_PORT = 8083;
  private static final int MAX_REQUEST_BYTES = 8 << 20;
  private static final int BACKLOG = 256;
  private static final Pattern LOOPBACK_NAME =
      Pattern.compile("(?i)(localhost|127(\\.\\d+){3}|\\[[0:]+1])(:\\d+)?");
  private static final ObjectMapper JSON = new ObjectMapper();

  /** The server's settings. If {@code port} is null, the default port is used if it is free. */
  public record Settings(
      InetAddress host,
      @Nullable Integer port,
      boolean metrics,
      boolean verbose,
      Configuration flink,
      @Nullable String token,
      @Nullable SSLContext tls) {
    @Override
    public String toString() {
      return "a server's settings";
    }
  }

  private final Settings settings;
  private final ExecutorService threads =
      new ThreadPoolExecutor(
          0,
          Integer.MAX_VALUE,
          5,
          TimeUnit.SECONDS,
          new SynchronousQueue<>(),
          new ExecutorThreadFactory("inlet-gateway"));
  private final HttpServer http;
  private final Clients clients;
  private final Routes routes;
  private final Monitor monitor;
  private final StatusPage page;

  public Gateway(InletServer server, Settings settings, SessionListener serverLog) {
    this.settings = settings;
    // Without TCP_NODELAY, each reply would wait for the client's delayed ACK.
    System.setProperty("sun.net.httpserver.nodelay", "true");
    http = listen(settings);
    clients = new Clients(server, settings.flink(), serverLog, threads);
    routes = new Routes(clients);
    monitor = server.monitor();
    page = new StatusPage(monitor);
    http.createContext("/", this::handle);
    http.setExecutor(threads);
    http.start();
  }

  private static HttpServer listen(Settings settings) {
    IOException failure = null;
    for (int port : settings.port() == null ? List.of(DEFAULT_PORT, 0) : List.of(settings.port())) {
      try {
        InetSocketAddress address = new InetSocketAddress(settings.host(), port);
        if (settings.tls() == null) {
          return HttpServer.create(address, BACKLOG);
        }
        HttpsServer https = HttpsServer.create(address, BACKLOG);
        https.setHttpsConfigurator(new HttpsConfigurator(settings.tls()));
        return https;
      } catch (IOException e) {
        failure = e;
      }
    }
    throw new InletException(
        ErrorCode.LISTEN_FAILED,
        "Can't listen on port "
            + settings.port()
            + " of "
            + settings.host().getHostAddress()
            + ": "
            + Causes.rootMessage(requireNonNull(failure))
            + ".",
        "Give another --port or --host.");
  }

  /** Returns the host and port. */
  public String address() {
    return NetUtils.ipAddressAndPortToUrlString(settings.host(), http.getAddress().getPort());
  }

  private void handle(HttpExchange exchange) throws IOException {
    try (exchange) {
      try {
        refuseWebPages(exchange);
        JsonNode body = body(exchange);
        if (settings.token() != null) {
          new TokenCheck(settings.token()).check(exchange, body);
        }
        Optional<StatusPage.Resource> resource =
            exchange.getRequestMethod().equals("GET")
                ? page.find(exchange.getRequestURI())
                : Optional.empty();
        if (resource.isPresent()) {
          StatusPage.HEADERS.forEach(exchange.getResponseHeaders()::set);
          send(exchange, 200, resource.get().type(), resource.get().text().getBytes(UTF_8));
        } else if (exchange.getRequestURI().getPath().equals("/metrics")) {
          send(
              exchange,
              200,
              "text/plain; version=0.0.4; charset=utf-8",
              (monitor.metrics() + (settings.metrics() ? PrometheusMetrics.scrape() : ""))
                  .getBytes(UTF_8));
        } else {
          sendJson(
              exchange,
              200,
              routes.answer(exchange.getRequestMethod(), exchange.getRequestURI(), body));
        }
      } catch (Refusal e) {
        sendJson(exchange, e.status, Map.of("errors", List.of(String.valueOf(e.getMessage()))));
      } catch (RuntimeException | LinkageError | StackOverflowError e) {
        LOG.info("A request failed", e);
        sendJson(exchange, 500, Map.of("errors", List.of(Reports.error(e, settings.verbose()))));
      }
    }
  }

  /**
   * Prevents cross-site requests and DNS rebinding: any page in the user's browser can send
   * requests to loopback, even under its own host name.
   */
  private void refuseWebPages(HttpExchange exchange) {
    String host = requireNonNullElse(exchange.getRequestHeaders().getFirst("Host"), "localhost");
    if (exchange.getRequestHeaders().containsKey("Origin")) {
      throw new Refusal(403, "Requests from web pages are refused.");
    } else if (settings.host().isLoopbackAddress() && !LOOPBACK_NAME.matcher(host).matches()) {
      throw new Refusal(403, "The Host header must be localhost or a loopback address.");
    }
  }

  private static JsonNode body(HttpExchange exchange) throws IOException {
    byte[] bytes = exchange.getRequestBody().readNBytes(MAX_REQUEST_BYTES + 1);
    if (bytes.length > MAX_REQUEST_BYTES) {
      throw new Refusal(413, "A request may have up to 8 MiB.");
    }
    try {
      return JSON.readTree(bytes);
    } catch (JacksonException e) {
      // Its message would quote the request, which may hold secrets.
      throw new Refusal(400, "The request's body is not JSON.");
    }
  }

  private static void sendJson(HttpExchange exchange, int status, Object body) throws IOException {
    send(
        exchange,
        status,
        "application/json; charset=UTF-8",
        RestMapperUtils.getStrictObjectMapper().writeValueAsBytes(body));
  }

  private static void send(HttpExchange exchange, int status, String type, byte[] body)
      throws IOException {
    exchange.getResponseHeaders().set("Content-Type", type);
    exchange.sendResponseHeaders(status, body.length == 0 ? -1 : body.length);
    exchange.getResponseBody().write(body);
  }

  /** Ends every client's statements, and waits for them. */
  @Override
  public void close() {
    http.stop(0);
    clients.close();
    threads.shutdown();
  }
}

package dev.inlet.it.support;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.URI;
import java.util.Base64;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;

/** An HTTP proxy on loopback that asks for a password, and forwards to one server only. */
public final class HttpProxy implements AutoCloseable {
  private final HttpServer server =
      HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
  private final ExecutorService threads = Executors.newCachedThreadPool();
  private final AtomicInteger forwarded = new AtomicInteger();

  public HttpProxy(URI target, String userAndPassword) throws IOException {
    String expected =
        "Basic " + Base64.getEncoder().encodeToString(userAndPassword.getBytes(UTF_8));
    server.createContext(
        "/",
        exchange -> {
          try (exchange) {
            if (expected.equals(exchange.getRequestHeaders().getFirst("Proxy-Authorization"))) {
              forward(exchange, target);
            } else {
              exchange.getResponseHeaders().set("Proxy-Authenticate", "Basic realm=\"test\"");
              exchange.sendResponseHeaders(407, -1);
            }
          }
        });
    server.setExecutor(threads);
    server.start();
  }

  /** Speaks HTTP/1.0 on a bare socket, since an HTTP client would change the signed headers. */
  private void forward(HttpExchange exchange, URI target) throws IOException {
    URI asked = exchange.getRequestURI();
    StringBuilder head =
        new StringBuilder(
            exchange.getRequestMethod()
                + " "
                + asked.getRawPath()
                + (asked.getRawQuery() == null ? "" : "?" + asked.getRawQuery())
                + " HTTP/1.0\r\n");
    exchange
        .getRequestHeaders()
        .forEach(
            (name, values) -> {
              if (!name.equalsIgnoreCase("Connection")) {
                head.append(name + ": " + values.get(0) + "\r\n");
              }
            });
    try (Socket behind = new Socket(target.getHost(), target.getPort())) {
      behind.getOutputStream().write((head + "\r\n").getBytes(UTF_8));
      exchange.getRequestBody().transferTo(behind.getOutputStream());
      String[] reply =
          new String(behind.getInputStream().readAllBytes(), UTF_8).split("\r\n\r\n", 2);
      reply[0]
          .lines()
          .skip(1)
          .map(line -> line.split(": ", 2))
          .filter(header -> !header[0].equalsIgnoreCase("Connection"))
          .forEach(header -> exchange.getResponseHeaders().set(header[0], header[1]));
      byte[] body = reply[1].getBytes(UTF_8);
      forwarded.incrementAndGet();
      exchange.sendResponseHeaders(
          Integer.parseInt(reply[0].split(" ", 3)[1]), body.length == 0 ? -1 : body.length);
      exchange.getResponseBody().write(body);
    }
  }

  public int port() {
    return server.getAddress().getPort();
  }

  public int forwarded() {
    return forwarded.get();
  }

  @Override
  public void close() {
    server.stop(0);
    threads.shutdownNow();
  }
}

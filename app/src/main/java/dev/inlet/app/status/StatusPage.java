package dev.inlet.app.status;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.inlet.session.internal.monitor.Monitor;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.URI;
import java.net.URLDecoder;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The page's files, and the data that it asks for. Nothing here changes anything. */
public final class StatusPage {
  /** The browser runs and fetches only what this server gives it. */
  public static final Map<String, String> HEADERS =
      Map.of(
          "Content-Security-Policy",
          "default-src 'self'; img-src data:; frame-ancestors 'none'; base-uri 'none'; form-action"
              + " 'none'",
          "X-Content-Type-Options",
          "nosniff",
          "Cache-Control",
          "no-store");

  /** An answer, with its media type. */
  public record Resource(String type, String text) {}

  private final Monitor monitor;
  private Map<String, List<String>> laidOut = Map.of();
  private @Nullable JsonNode layout;

  public StatusPage(Monitor monitor) {
    this.monitor = monitor;
  }

  public Optional<Resource> find(URI uri) {
    return switch (uri.getPath()) {
      case "/" -> file("page.html", "text/html");
      case "/status/page.css" -> file("page.css", "text/css");
      case "/status/page.js" -> file("page.js", "text/javascript");
      case "/status/datasets" -> Optional.of(json(overview()));
      case "/status/dataset" ->
          monitor
              .details(
                  URLDecoder.decode(
                      String.valueOf(uri.getRawQuery()).replaceFirst("^name=", ""), UTF_8))
              .map(StatusPage::json);
      default -> Optional.empty();
    };
  }

  private static Resource json(JsonNode value) {
    return new Resource("application/json; charset=utf-8", value.toString());
  }

  private static Optional<Resource> file(String name, String type) {
    try (InputStream in = StatusPage.class.getResourceAsStream(name)) {
      return Optional.of(
          new Resource(type + "; charset=utf-8", new String(in.readAllBytes(), UTF_8)));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private synchronized JsonNode overview() {
    ArrayNode datasets = monitor.datasets();
    Map<String, List<String>> inputs = new TreeMap<>();
    for (JsonNode dataset : datasets) {
      List<String> own = new ArrayList<>();
      dataset.path("inputs").forEach(input -> own.add(input.asText()));
      inputs.put(dataset.path("name").asText(), own);
    }
    if (layout == null || !inputs.equals(laidOut)) {
      layout = GraphLayout.of(inputs);
      laidOut = inputs;
    }
    ObjectNode overview =
        JsonNodeFactory.instance.objectNode().put("now", System.currentTimeMillis());
    overview.set("datasets", datasets);
    overview.set("layout", layout);
    return overview;
  }
}

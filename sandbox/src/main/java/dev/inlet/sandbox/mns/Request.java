package dev.inlet.sandbox.mns;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import java.io.IOException;
import java.net.URI;
import java.net.URLDecoder;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;

/**
 * An HTTP request, read whole.
 *
 * @param target the path and query as they were sent
 * @param query keyed in lower case, since clients spell the names differently
 * @param headers keyed in lower case
 */
record Request(
    String method,
    String target,
    String path,
    Map<String, String> query,
    Map<String, String> headers,
    String body) {
  private static final int MAX_BODY_BYTES = 2 << 20;

  static Request read(HttpExchange exchange) throws IOException {
    byte[] body = exchange.getRequestBody().readNBytes(MAX_BODY_BYTES + 1);
    if (body.length > MAX_BODY_BYTES) {
      throw Refusal.invalid("The request is too large.");
    }
    Map<String, String> headers = new HashMap<>();
    exchange
        .getRequestHeaders()
        .forEach((name, values) -> headers.put(name.toLowerCase(Locale.ROOT), values.get(0)));
    URI uri = exchange.getRequestURI();
    String query = uri.getRawQuery();
    return new Request(
        exchange.getRequestMethod(),
        uri.getRawPath() + (query == null ? "" : "?" + query),
        uri.getPath(),
        query == null ? Map.of() : parse(query),
        Map.copyOf(headers),
        new String(body, UTF_8));
  }

  private static Map<String, String> parse(String query) {
    Map<String, String> parameters = new HashMap<>();
    for (String pair : query.split("&", -1)) {
      String[] sides = (pair.contains("=") ? pair : pair + "=").split("=", 2);
      // Clients leave the plus signs of a receipt handle unescaped.
      parameters.put(
          sides[0].toLowerCase(Locale.ROOT),
          URLDecoder.decode(sides[1].replace("+", "%2B"), UTF_8));
    }
    return Map.copyOf(parameters);
  }

  String header(String name) {
    return headers.getOrDefault(name, "");
  }

  Optional<String> parameter(String name) {
    return Optional.ofNullable(query.get(name.toLowerCase(Locale.ROOT)));
  }

  String required(String name) {
    return parameter(name).orElseThrow(() -> Refusal.invalid(name + " is missing."));
  }

  Optional<Integer> number(String name, int min, int max) {
    return parameter(name).map(text -> Refusal.unlessBetween(name, text, min, max));
  }
}

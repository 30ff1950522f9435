package dev.inlet.app.gateway;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import dev.inlet.session.Statement;
import java.net.URI;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.flink.FlinkVersion;
import org.apache.flink.table.gateway.api.operation.OperationStatus;
import org.apache.flink.table.gateway.rest.util.RowFormat;

/**
 * Versions 1 and 2 of the gateway's protocol. Later ones add only materialized tables and
 * deployments.
 */
record Routes(Clients clients) {
  private static final Pattern PATH =
      Pattern.compile(
          "(?:/v\\d+)?/(\\w+)(?:/([\\w-]+)(?:/([\\w-]+)(?:/([\\w-]+)/(\\w+)(?:/(\\d{1,18}))?)?)?)?/?");

  /** Returns what is to be sent as JSON. */
  Object answer(String method, URI uri, JsonNode body) {
    Matcher path = PATH.matcher(uri.getPath());
    if (!path.matches()) {
      throw unknown();
    } else if (path.group(2) == null) {
      return switch (method + " " + path.group(1)) {
        case "GET info" ->
            Map.of("productName", "Apache Flink", "version", FlinkVersion.current().toString());
        case "GET api_versions" -> Map.of("versions", List.of("V1", "V2"));
        case "POST sessions" ->
            Map.of("sessionHandle", clients.open(strings(body.path("properties"))));
        default -> throw unknown();
      };
    } else if (!path.group(1).equals("sessions")) {
      throw unknown();
    }
    Client client = clients.get(path.group(2));
    if (path.group(4) == null) {
      return ofSession(
          method + " " + requireNonNullElse(path.group(3), "session"), path.group(2), client, body);
    }
    String handle = path.group(4);
    return switch (method
        + " "
        + path.group(3)
        + " "
        + path.group(5)
        + (path.group(6) == null ? "" : " page")) {
      case "GET operations result page" ->
          fetch(client.operation(handle), Long.parseLong(path.group(6)), uri);
      case "GET operations status" -> Map.of("status", client.operation(handle).status());
      case "POST operations cancel" -> Map.of("status", client.operation(handle).cancel());
      case "DELETE operations close" -> {
        client.closeOperation(handle);
        yield Map.of("status", OperationStatus.CLOSED);
      }
      default -> throw unknown();
    };
  }

  private Object ofSession(String request, String handle, Client client, JsonNode body) {
    return switch (request) {
      case "GET session" -> Map.of("properties", client.settings());
      case "POST heartbeat" -> Map.of();
      case "POST statements" -> Map.of("operationHandle", client.submit(statement(body, client)));
      case "GET complete-statement" ->
          Map.of(
              "candidates",
              client.complete(body.path("statement").asText(), body.path("position").asInt()));
      case "POST configure-session" -> {
        client.runToEnd(statement(body, client));
        yield Map.of();
      }
      case "DELETE session" -> {
        clients.close(handle);
        yield Map.of("status", "CLOSED");
      }
      default -> throw unknown();
    };
  }

  private static Object fetch(Operation operation, long token, URI uri) {
    String query = requireNonNullElse(uri.getRawQuery(), "");
    RowFormat format =
        query.toUpperCase(Locale.ROOT).contains("ROWFORMAT=PLAIN_TEXT")
            ? RowFormat.PLAIN_TEXT
            : RowFormat.JSON;
    return operation.fetch(
        token,
        format,
        next ->
            uri.getRawPath().replaceFirst("\\d+/?$", String.valueOf(next))
                + (query.isEmpty() ? "" : "?" + query));
  }

  private static Statement statement(JsonNode body, Client client) {
    if (body.path("executionTimeout").asLong() > 0 || !body.path("executionConfig").isEmpty()) {
      throw new Refusal(
          400,
          "executionTimeout and executionConfig are not supported. Use SET, and cancel the"
              + " operation.");
    }
    String text = body.path("statement").asText("");
    List<Statement> statements = client.split(text);
    if (statements.isEmpty()) {
      throw new Refusal(400, "The request has no statement.");
    }
    // The session refuses several, and says where the second begins.
    return statements.size() == 1 ? statements.get(0) : Statement.of(text);
  }

  private static Map<String, String> strings(JsonNode object) {
    Map<String, String> strings = new HashMap<>();
    object.properties().forEach(field -> strings.put(field.getKey(), field.getValue().asText()));
    // They say how the client reaches this server.
    strings.keySet().removeIf(key -> key.startsWith("security.ssl."));
    return strings;
  }

  private static Refusal unknown() {
    return new Refusal(404, "There is no such route.");
  }
}

package dev.inlet.sources.mns;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Splits an OSS notification into its events, each flattened to camel-cased paths. */
final class OssEvents {
  private static final ObjectMapper JSON = new ObjectMapper();

  /** Some notifications have these inside {@code oss}, and others beside it. */
  private static final List<String> MOVABLE =
      List.of("region", "requestParameters", "responseElements", "userIdentity", "xVars");

  private OssEvents() {}

  static List<byte[]> split(byte[] notification) throws IOException {
    JsonNode events = JSON.readTree(notification).path("events");
    if (!events.isArray()) {
      throw new IOException("it is not an OSS notification, which has an \"events\" array");
    }
    List<byte[]> flattened = new ArrayList<>();
    for (JsonNode element : events) {
      if (!(element instanceof ObjectNode event)) {
        throw new IOException("one of its events is not a JSON object");
      }
      MOVABLE.stream()
          .filter(event.path("oss")::has)
          .forEach(name -> event.putIfAbsent(name, event.get("oss").get(name)));
      ObjectNode flat = JSON.createObjectNode();
      event.properties().forEach(field -> flatten(field.getKey(), field.getValue(), flat));
      flattened.add(JSON.writeValueAsBytes(flat));
    }
    return flattened;
  }

  /** Objects are kept whole too, for columns of type ROW or MAP. */
  private static void flatten(String path, JsonNode value, ObjectNode flat) {
    flat.set(path, value);
    for (Map.Entry<String, JsonNode> field : value.properties()) {
      String name = field.getKey();
      if (!name.isEmpty()) {
        flatten(
            path + Character.toUpperCase(name.charAt(0)) + name.substring(1),
            field.getValue(),
            flat);
      }
    }
  }
}

package dev.inlet.sandbox.mns;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;
import java.util.List;

/** The part of a message that its producer chose. */
record Content(String body, int priority, List<Property> properties) {
  private static final int DEFAULT_PRIORITY = 8;

  record Property(String name, String value, String type) {
    String toXml() {
      return Xml.group(
          "PropertyValue",
          Xml.field("Name", name) + Xml.field("Value", value) + Xml.field("Type", type));
    }
  }

  static Content of(String body) {
    return new Content(body, DEFAULT_PRIORITY, List.of());
  }

  static Content from(Xml message) {
    return new Content(
        message.required("MessageBody"),
        message.number("Priority", 1, 16).orElse(DEFAULT_PRIORITY),
        message.children("UserProperties").stream()
            .flatMap(all -> all.children("PropertyValue").stream())
            .map(p -> new Property(p.required("Name"), p.required("Value"), p.required("Type")))
            .toList());
  }

  String md5() {
    try {
      byte[] digest = MessageDigest.getInstance("MD5").digest(body.getBytes(UTF_8));
      return HexFormat.of().withUpperCase().formatHex(digest);
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException(e);
    }
  }

  String toXml() {
    String userProperties = properties.stream().map(Property::toXml).collect(joining());
    return Xml.field("MessageBody", body)
        + Xml.field("Priority", priority)
        + (properties.isEmpty() ? "" : Xml.group("UserProperties", userProperties));
  }
}

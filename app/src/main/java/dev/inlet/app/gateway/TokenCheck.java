package dev.inlet.app.gateway;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.sun.net.httpserver.HttpExchange;
import java.security.MessageDigest;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.regex.Pattern;

/**
 * Admits the requests that have the server's token. Flink's JDBC driver can send no header, so it
 * gives the token as a property when it opens a session, whose random handle then stands for it.
 */
record TokenCheck(String token) {
  private static final List<String> PROPERTIES = List.of("inlet.token", "password");
  private static final Pattern IN_SESSION_OR_HANDSHAKE =
      Pattern.compile("(/v\\d+)?/(sessions/[\\w-]+(/.*)?|api_versions)");

  /** Also takes the token out of the body, so that it is no setting of the session. */
  void check(HttpExchange exchange, JsonNode body) {
    List<String> given =
        new ArrayList<>(
            List.of(
                inHeader(
                    requireNonNullElse(
                        exchange.getRequestHeaders().getFirst("Authorization"), ""))));
    if (body.path("properties") instanceof ObjectNode properties) {
      PROPERTIES.forEach(name -> given.add(properties.path(name).asText()));
      properties.remove(PROPERTIES);
    }
    if (!IN_SESSION_OR_HANDSHAKE.matcher(exchange.getRequestURI().getPath()).matches()
        && given.stream()
            .noneMatch(
                each -> MessageDigest.isEqual(each.getBytes(UTF_8), token.getBytes(UTF_8)))) {
      exchange
          .getResponseHeaders()
          .set("WWW-Authenticate", "Basic realm=\"Inlet\", charset=\"UTF-8\"");
      throw new Refusal(
          401,
          "This server needs its token: as a bearer token, as a password, or in the session's"
              + " property inlet.token.");
    }
  }

  /** A browser sends it as the password of any user. */
  private static String inHeader(String header) {
    String value = header.substring(header.indexOf(' ') + 1).strip();
    try {
      return header.matches("(?i)Basic .*")
          ? new String(Base64.getDecoder().decode(value), UTF_8).replaceFirst("^[^:]*:", "")
          : value;
    } catch (IllegalArgumentException e) {
      return "";
    }
  }

  @Override
  public String toString() {
    return "a token";
  }
}

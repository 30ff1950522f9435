package dev.inlet.sandbox.mns;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import java.net.URLEncoder;
import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeParseException;
import java.util.Base64;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;

/** Checks who signed a request, and when. */
final class Signatures {
  private static final Map<String, Key> KEYS =
      Map.of(
          "sandbox-id", new Key("sandbox-secret", ""),
          "STS.sandbox-id", new Key("sandbox-sts-secret", "sandbox-token"));
  private static final Duration ALLOWED_SKEW = Duration.ofMinutes(15);
  private static final String V4_ALGORITHM = "MNS4-HMAC-SHA256";
  private static final Pattern V2 = Pattern.compile("MNS ([^:]+):(.+)");
  private static final Pattern V4 =
      Pattern.compile(V4_ALGORITHM + " Credential=([^/]+)/\\d{8}/([^/]+)/[^,]+, ?Signature=(.+)");
  private static final DateTimeFormatter V4_TIME =
      DateTimeFormatter.ofPattern("yyyyMMdd'T'HHmmss'Z'").withZone(ZoneOffset.UTC);

  /** Only a temporary (STS) key has a token. */
  private record Key(String secret, String token) {}

  private Signatures() {}

  /**
   * Returns the region that a V4 signature names. Any region passes, so that a test can see which
   * one each client used.
   */
  static Optional<String> verify(Request request) {
    Matcher v2 = V2.matcher(request.header("authorization"));
    if (v2.matches()) {
      requireRecent(request);
      requireEqual(signV2(request, secretOf(v2.group(1), request)), v2.group(2));
      return Optional.empty();
    }
    Matcher v4 = V4.matcher(request.header("authorization"));
    if (v4.matches()) {
      Instant time = requireRecent(request);
      requireEqual(signV4(request, secretOf(v4.group(1), request), time, v4.group(2)), v4.group(3));
      return Optional.of(v4.group(2));
    }
    throw new Refusal(403, "AccessDenied", "The Authorization header is missing or malformed.");
  }

  private static String secretOf(String keyId, Request request) {
    Key key = KEYS.get(keyId);
    if (key == null) {
      throw new Refusal(403, "InvalidAccessKeyId", "The access key id is unknown.");
    }
    if (!key.token().equals(request.header("security-token"))) {
      throw new Refusal(403, "AccessDenied", "The security token does not belong to this key.");
    }
    return key.secret();
  }

  private static Instant requireRecent(Request request) {
    Instant time;
    try {
      time = DateTimeFormatter.RFC_1123_DATE_TIME.parse(request.header("date"), Instant::from);
    } catch (DateTimeParseException e) {
      throw Refusal.invalid("The Date header is missing or malformed.");
    }
    if (Duration.between(time, Instant.now()).abs().compareTo(ALLOWED_SKEW) > 0) {
      throw new Refusal(408, "TimeExpired", "The request's date is too far from the server's.");
    }
    return time;
  }

  private static void requireEqual(String expected, String given) {
    if (!MessageDigest.isEqual(expected.getBytes(UTF_8), given.getBytes(UTF_8))) {
      throw new Refusal(403, "SignatureDoesNotMatch", "The signature is not the expected one.");
    }
  }

  private static String signV2(Request request, String secret) {
    String text =
        String.join(
            "\n",
            request.method(),
            request.header("content-md5"),
            request.header("content-type"),
            request.header("date"),
            signedHeaders(request, Set.of()) + request.target());
    return Base64.getEncoder().encodeToString(hmac("HmacSHA1", secret.getBytes(UTF_8), text));
  }

  private static String signV4(Request request, String secret, Instant time, String region) {
    String stamp = V4_TIME.format(time);
    List<String> scope = List.of(stamp.substring(0, 8), region, "mns", "aliyun_v4_request");
    byte[] key = ("aliyun_v4" + secret).getBytes(UTF_8);
    for (String part : scope) {
      key = hmac("HmacSHA256", key, part);
    }
    String text =
        String.join(
            "\n",
            V4_ALGORITHM,
            stamp,
            String.join("/", scope),
            request.method(),
            encode(request.path()).replace("%2F", "/"),
            sortedQuery(request),
            signedHeaders(request, Set.of("content-md5", "content-type")),
            "");
    return HexFormat.of().formatHex(hmac("HmacSHA256", key, text));
  }

  private static String sortedQuery(Request request) {
    return new TreeMap<>(request.query())
        .entrySet().stream()
            .map(
                p ->
                    encode(p.getKey()) + (p.getValue().isEmpty() ? "" : "=" + encode(p.getValue())))
            .collect(joining("&"));
  }

  private static String signedHeaders(Request request, Set<String> others) {
    return request.headers().keySet().stream()
        .filter(name -> name.startsWith("x-mns-") || others.contains(name))
        .sorted()
        .map(name -> name + ":" + request.header(name) + "\n")
        .collect(joining());
  }

  private static String encode(String text) {
    return URLEncoder.encode(text, UTF_8)
        .replace("+", "%20")
        .replace("*", "%2A")
        .replace("%7E", "~");
  }

  private static byte[] hmac(String algorithm, byte[] key, String text) {
    try {
      Mac mac = Mac.getInstance(algorithm);
      mac.init(new SecretKeySpec(key, algorithm));
      return mac.doFinal(text.getBytes(UTF_8));
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException(e);
    }
  }
}

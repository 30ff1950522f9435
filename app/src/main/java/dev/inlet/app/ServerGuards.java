package dev.inlet.app;

import static java.util.Objects.requireNonNullElse;

import dev.inlet.errors.ErrorCode;
import dev.inlet.errors.InletException;
import dev.inlet.sources.option.Secrets;
import java.io.File;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLException;
import org.apache.flink.shaded.netty4.io.netty.handler.ssl.JdkSslContext;
import org.apache.flink.shaded.netty4.io.netty.handler.ssl.SslContextBuilder;
import org.apache.flink.shaded.netty4.io.netty.handler.ssl.SslProvider;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The flags of {@code inlet serve} that keep strangers out. */
final class ServerGuards {
  private static final int MIN_TOKEN_LENGTH = 16;

  @Option(
      names = "--token-secret",
      paramLabel = "SCOPE/KEY",
      description = "The secret with the token that SQL, metrics and the status page then need.")
  @Nullable String tokenSecret;

  @Option(
      names = "--tls-certificate",
      paramLabel = "FILE",
      description = "Serves HTTPS with this PEM certificate chain.")
  @Nullable File certificate;

  @Option(names = "--tls-key", paramLabel = "FILE", description = "Its private key, as PKCS#8 PEM.")
  @Nullable File key;

  @Nullable String token() {
    String token = tokenSecret == null ? null : secret(tokenSecret).strip();
    if (token != null && token.length() < MIN_TOKEN_LENGTH) {
      throw new InletException(
          ErrorCode.INVALID_ARGUMENT,
          "The token has fewer than " + MIN_TOKEN_LENGTH + " characters, and could be guessed.",
          "Make one with: openssl rand -hex 24");
    }
    return token;
  }

  static String secret(String scopeAndKey) {
    String[] parts = scopeAndKey.split("/", -1);
    if (parts.length != 2) {
      throw new InletException(
          ErrorCode.INVALID_SECRET_NAME,
          "The flag takes a secret's name, and not its value.",
          "Write SCOPE/KEY, such as server/token.");
    }
    return Secrets.named(parts[0], parts[1]);
  }

  @Nullable SSLContext tls() {
    if (certificate == null && key == null) {
      return null;
    }
    try {
      return ((JdkSslContext)
              SslContextBuilder.forServer(
                      requireNonNullElse(certificate, key), requireNonNullElse(key, certificate))
                  .sslProvider(SslProvider.JDK)
                  .build())
          .context();
    } catch (SSLException | IllegalArgumentException e) {
      throw new InletException(
          ErrorCode.TLS_FAILED,
          "TLS can't be set up: " + e.getMessage() + ".",
          "Give --tls-certificate a PEM certificate, and --tls-key a file that has BEGIN PRIVATE"
              + " KEY; openssl pkey converts other keys.");
    }
  }
}

package dev.inlet.it.support;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.net.InetAddress;
import java.net.Socket;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Stream;

/**
 * An S3 server on loopback that checks signatures: SeaweedFS, whose {@code weed} must be on the
 * PATH.
 */
public final class SeaweedS3 implements AutoCloseable {
  public static final String SECRET = "local-s3-secret";

  private final int port = Programs.freePort();
  private final Process process;

  public SeaweedS3() throws Exception {
    Path folder = Sandbox.scratch("s3");
    Path keys =
        Files.writeString(
            folder.resolve("keys.json"),
            """
            {"identities": [{"name": "tests", "actions": ["Admin", "Read", "Write", "List"],
              "credentials": [{"accessKey": "local-s3-id", "secretKey": "%s"}]}]}
            """
                .formatted(SECRET));
    int filer = Programs.freePort();
    ProcessBuilder command =
        new ProcessBuilder(
            "weed",
            "server",
            "-dir=" + folder,
            "-ip=127.0.0.1",
            "-ip.bind=127.0.0.1",
            "-master.telemetry=false",
            "-master.volumeSizeLimitMB=256",
            "-volume.max=32",
            "-volume.minFreeSpace=0",
            "-s3",
            "-s3.config=" + keys,
            "-s3.port=" + port,
            "-s3.port.iceberg=0",
            "-filer.port=" + filer);
    Stream.of(
            "master.port",
            "master.port.grpc",
            "volume.port",
            "volume.port.grpc",
            "filer.port.grpc",
            "s3.port.grpc")
        .forEach(flag -> command.command().add("-" + flag + "=" + Programs.freePort()));
    process = Programs.start(command.directory(folder.toFile()), folder.resolve("output"));
    // A file put through the filer makes the bucket, and shows that a volume takes writes.
    HttpRequest first =
        HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + filer + "/buckets/tables/ready"))
            .PUT(HttpRequest.BodyPublishers.ofString("ready"))
            .build();
    HttpClient http = HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
    await()
        .atMost(Duration.ofMinutes(2))
        .ignoreExceptions()
        .failFast("see " + folder, () -> !process.isAlive())
        .untilAsserted(
            () -> {
              assertThat(http.send(first, HttpResponse.BodyHandlers.discarding()).statusCode())
                  .isEqualTo(201);
              new Socket(InetAddress.getLoopbackAddress(), port).close();
            });
  }

  public String newWarehouse() {
    return "s3://tables/" + UUID.randomUUID();
  }

  /** Returns Flink's options for this server. The one provider named takes only these keys. */
  public Map<String, String> settings() {
    return Map.of(
        "s3.endpoint", "http://127.0.0.1:" + port,
        "s3.endpoint.region", "us-east-1",
        "s3.path.style.access", "true",
        "s3.aws.credentials.provider", "org.apache.hadoop.fs.s3a.SimpleAWSCredentialsProvider",
        "s3.access-key", "local-s3-id",
        "s3.secret-key", SECRET);
  }

  public List<String> flags() {
    return settings().entrySet().stream()
        .map(each -> "--set=" + each.getKey() + "=" + each.getValue())
        .toList();
  }

  @Override
  public void close() {
    process.destroyForcibly().onExit().join();
  }
}

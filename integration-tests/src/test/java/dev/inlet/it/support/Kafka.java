package dev.inlet.it.support;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/** A Kafka broker in its own process, on loopback. Its jars come with the heavy profile. */
public final class Kafka implements AutoCloseable {
  private static final Path JARS = Sandbox.PROJECT.resolve("kafka-broker/target");
  public static final Path CONNECTOR = JARS.resolve("flink-sql-connector-kafka.jar");

  public final String address;
  private final Path folder = Sandbox.scratch("kafka");
  private final Process process;

  public Kafka() throws Exception {
    int port;
    int controllerPort;
    InetAddress loopback = InetAddress.getLoopbackAddress();
    try (ServerSocket first = new ServerSocket(0, 1, loopback);
        ServerSocket second = new ServerSocket(0, 1, loopback)) {
      port = first.getLocalPort();
      controllerPort = second.getLocalPort();
    }
    address = "127.0.0.1:" + port;
    String settings =
        Files.writeString(
                folder.resolve("server.properties"),
                """
                process.roles=broker,controller
                node.id=1
                controller.quorum.voters=1@127.0.0.1:%2$d
                controller.listener.names=CONTROLLER
                listeners=PLAINTEXT://%1$s,CONTROLLER://127.0.0.1:%2$d
                log.dirs=%3$s
                num.partitions=3
                offsets.topic.replication.factor=1
                offsets.topic.num.partitions=1
                transaction.state.log.replication.factor=1
                transaction.state.log.min.isr=1
                transaction.state.log.num.partitions=1
                """
                    .formatted(address, controllerPort, folder.resolve("data")))
            .toString();
    Process format =
        java("kafka.tools.StorageTool", "format", "-t", "aW5sZXQtdGVzdC1rYWZrYQ", "-c", settings);
    assertThat(format.waitFor()).as("formatting; see %s", folder).isZero();
    process = java("kafka.Kafka", settings);
    Runtime.getRuntime().addShutdownHook(new Thread(process::destroyForcibly));
    await()
        .atMost(Duration.ofMinutes(2))
        .failFast("the broker ended; see " + folder, () -> !process.isAlive())
        .ignoreExceptions()
        .untilAsserted(() -> new Socket(loopback, port).close());
  }

  private Process java(String... arguments) throws IOException {
    List<String> command =
        new ArrayList<>(
            List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-Xmx512m",
                "-XX:TieredStopAtLevel=1",
                "-cp",
                Files.readString(JARS.resolve("classpath.txt")).strip()));
    command.addAll(List.of(arguments));
    return new ProcessBuilder(command)
        .redirectErrorStream(true)
        .redirectOutput(ProcessBuilder.Redirect.appendTo(folder.resolve("output").toFile()))
        .start();
  }

  @Override
  public void close() {
    process.destroyForcibly().onExit().join();
  }
}

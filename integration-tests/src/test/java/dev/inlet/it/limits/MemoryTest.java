package dev.inlet.it.limits;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.inlet.it.support.Pulsar;
import dev.inlet.it.support.Sandbox;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Base64;
import java.util.List;
import java.util.Random;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.apache.pulsar.client.api.Producer;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The command in a heap of 512 MB. */
@Tag("heavy")
class MemoryTest {

  private static final int MILLION = 1_000_000;

  @TempDir Path folder;

  private record Outcome(int status, List<String> out, String err) {}

  @Test
  void stateMayBeLargerThanTheHeap() throws Exception {
    writeKeys("first", 10 * MILLION);
    Outcome first = sql(countByKey());
    assertThat(first.status()).as(first.err()).isZero();
    writeKeys("second", 1000);

    Outcome second = sql("REFRESH STREAMING TABLE t; SELECT count(*), sum(c), max(c) FROM t");

    assertThat(second.out()).as(second.err()).endsWith("10000000,10001000,2");
  }

  @Test
  void aFullHeapEndsTheStatement() throws Exception {
    writeKeys("first", 3 * MILLION);

    Outcome onHeap = sql("SET 'state.backend.type' = 'hashmap'; " + countByKey());

    assertThat(onHeap.status()).as(onHeap.err()).isEqualTo(1);
    assertThat(onHeap.err()).contains("[OUT_OF_MEMORY]", "-Xmx");
  }

  @Test
  void largeMessagesAreWrittenAndRead() throws Exception {
    Pulsar pulsar = Pulsar.shared();
    String topic = pulsar.newTopic("large", 0);
    pulsar.keepAll(topic);
    Random random = new Random(1);
    byte[] bytes = new byte[3 * MILLION];
    try (Producer<byte[]> producer = pulsar.client.newProducer().topic(topic).create()) {
      for (int i = 0; i < 150; i++) {
        random.nextBytes(bytes);
        producer.send(Base64.getEncoder().encode(bytes));
      }
    }

    Outcome loaded =
        sql(
            "CREATE STREAMING TABLE t AS SELECT CAST(value AS STRING) AS body FROM "
                + pulsar.read(topic, "startingOffsets => 'earliest'")
                + "; SELECT count(DISTINCT md5(body)), sum(char_length(body)) FROM t");

    assertThat(loaded.out()).as(loaded.err()).endsWith("150,600000000");
  }

  @Test
  void aThousandColumnsAreWrittenAndRead() throws Exception {
    Random random = new Random(1);
    try (Writer out =
        Files.newBufferedWriter(
            Files.createDirectories(folder.resolve("in")).resolve("wide.json"))) {
      for (int row = 0; row < 40_000; row++) {
        out.write(
            IntStream.range(0, 999)
                .mapToObj(column -> "\"c" + column + "\":\"" + random.nextInt() + "\",")
                .collect(joining("", "{", "\"n\":" + row + "}\n")));
      }
    }
    String schema =
        IntStream.range(0, 999)
            .mapToObj(column -> "c" + column + " STRING, ")
            .collect(joining("", "", "n INT"));
    Outcome loaded =
        sql(
            "CREATE STREAMING TABLE t AS SELECT * FROM STREAM read_files('"
                + folder.resolve("in")
                + "', schema => '"
                + schema
                + "'); SELECT count(DISTINCT n), count(c998) FROM t");
    assertThat(loaded.out()).as(loaded.err()).endsWith("40000,40000");
  }

  @Test
  void aHundredPartitionsOfATopicGoToAHundredOfATable() throws Exception {
    Pulsar pulsar = Pulsar.shared();
    String topic = pulsar.newTopic("partitions", 100);
    pulsar.keepAll(topic);
    Random random = new Random(1);
    byte[] bytes = new byte[1500];
    try (Producer<byte[]> producer =
        pulsar.client.newProducer().topic(topic).blockIfQueueFull(true).create()) {
      for (int n = 0; n < 300_000; n++) {
        random.nextBytes(bytes);
        Future<?> unused =
            producer.sendAsync(
                ("{\"n\":" + n + ",\"body\":\"" + Base64.getEncoder().encodeToString(bytes) + "\"}")
                    .getBytes(UTF_8));
      }
      producer.flush();
    }
    Outcome loaded =
        sql(
            "CREATE STREAMING TABLE t PARTITIONED BY (part) AS SELECT n, body, MOD(n, 100) AS part"
                + " FROM "
                + pulsar.read(
                    topic, "startingOffsets => 'earliest'", "schema => 'n INT, body STRING'")
                + "; SELECT count(*), count(DISTINCT n), count(DISTINCT part) FROM t");
    assertThat(loaded.out()).as(loaded.err()).endsWith("300000,300000,100");
  }

  private String countByKey() {
    return "CREATE STREAMING TABLE t (PRIMARY KEY (n)) AS SELECT n, count(*) AS c FROM STREAM"
        + " read_generic('filesystem', schema => 'n BIGINT', options => map('path', '"
        + folder.resolve("in")
        + "', 'format', 'csv', 'source.monitor-interval', '1 s')) GROUP BY n";
  }

  private void writeKeys(String name, int count) throws IOException {
    Files.writeString(
        Files.createDirectories(folder.resolve("in")).resolve(name + ".csv"),
        LongStream.range(0, count).mapToObj(n -> n + "\n").collect(joining()));
  }

  private Outcome sql(String statements) throws Exception {
    ProcessBuilder command =
        new ProcessBuilder(
                Sandbox.PROJECT.resolve("packaging/distribution/src/bin/inlet").toString(),
                "sql",
                "--output=csv",
                "--warehouse=" + folder.resolve("warehouse"),
                "-e",
                statements)
            .redirectOutput(folder.resolve("out").toFile())
            .redirectError(folder.resolve("err").toFile());
    command.environment().put("INLET_CLASSPATH", System.getProperty("java.class.path"));
    command.environment().put("INLET_CACHE_DIR", "");
    command.environment().put("INLET_LOG_DIR", Sandbox.scratch("logs").toString());
    command.environment().put("INLET_JAVA_OPTS", "-Xmx512m -Djava.io.tmpdir=" + folder);
    Process process = command.start();
    try {
      assertThat(process.waitFor(30, TimeUnit.MINUTES)).as("ended").isTrue();
      return new Outcome(
          process.exitValue(),
          Files.readAllLines(folder.resolve("out")),
          Files.readString(folder.resolve("err")));
    } finally {
      process.destroyForcibly();
    }
  }
}

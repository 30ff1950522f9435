package dev.inlet.it.release;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;

import dev.inlet.it.support.Kafka;
import dev.inlet.it.support.Mns;
import dev.inlet.it.support.MnsQueue;
import dev.inlet.it.support.Pulsar;
import dev.inlet.it.support.TestSession;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.flink.util.FileUtils;
import org.apache.pulsar.client.api.Producer;

/** What the tables of a fixture read, the same when it is written and when resumed. */
final class ReleaseSources implements AutoCloseable {
  /** A file source's state holds absolute paths, so every run uses this folder, one at a time. */
  static final Path FOLDER = Path.of("/tmp/inlet-release-fixture");

  private final FileChannel lock = FileChannel.open(Path.of(FOLDER + ".lock"), CREATE, WRITE);
  private final Map<String, MnsQueue> queues = new HashMap<>();
  private final Pulsar pulsar = Pulsar.shared();
  private final Kafka kafka = Kafka.ofTheFixtures();
  private final TestSession writer = new TestSession();

  /** Gives the files and Kafka their first rows. A queue forgets those, and is left empty. */
  ReleaseSources() throws Exception {
    lock.lock();
    FileUtils.deleteDirectory(FOLDER.toFile());
    // An MNS source's state goes by its host, unless that is a secret.
    Path secrets = Files.createDirectories(Path.of(System.getenv("INLET_SECRETS_DIR"), "release"));
    Files.writeString(
        secrets.resolve("host"), Mns.shared().url.replace("http://127.0.0.1", "localhost"));
    for (String name : List.of("events", "killed", "reloaded")) {
      queues.put(name, Mns.shared().createQueue("release-" + name, 30));
    }
    pulsar.admin.topics().createNonPartitionedTopic("release-clicks");
    writer.run("ADD JAR '" + Kafka.CONNECTOR + "'");
    addNumbers("first", "(1), (2), (3)");
  }

  Fixture fixture(String name) {
    return new Fixture(
        name,
        Map.of("@{pulsar}", pulsar.url, "@{kafka}", kafka.address, "@{jar}", "" + Kafka.CONNECTOR));
  }

  /** Returns the statements that made a fixture. */
  String script(String name) throws IOException {
    String script =
        Files.readString(Path.of("src/test/warehouses", name + ".sql"))
            .replace("@{dir}", FOLDER.toString());
    for (var address : fixture(name).addresses().entrySet()) {
      script = script.replace(address.getKey(), address.getValue());
    }
    return script;
  }

  static Path pipeline(String sql) throws IOException {
    return Files.writeString(FOLDER.resolve("pipeline.sql"), sql);
  }

  MnsQueue queue(String name) {
    return queues.get(name);
  }

  void publishClicks(String... messages) throws IOException {
    try (Producer<byte[]> producer = pulsar.client.newProducer().topic("release-clicks").create()) {
      for (String message : messages) {
        producer.send(message.getBytes(UTF_8));
      }
    }
  }

  /** Adds rows to the Kafka topic, and as a new file to the folder of each format. */
  void addNumbers(String fileName, String values) throws IOException {
    StringBuilder inserts = new StringBuilder("INSERT INTO kafka VALUES " + values + ";\n");
    writer.run(
        """
        CREATE TEMPORARY TABLE IF NOT EXISTS kafka (n INT) WITH ('connector' = 'kafka',
          'topic' = 'numbers', 'properties.bootstrap.servers' = '%s', 'format' = 'json',
          'key.format' = 'json', 'key.fields' = 'n')
        """
            .formatted(kafka.address));
    List<String> formats = List.of("csv", "json", "parquet", "avro");
    for (String format : formats) {
      writer.run(
          """
          CREATE TEMPORARY TABLE IF NOT EXISTS to_%1$s (n INT)
          WITH ('connector' = 'filesystem', 'path' = '%2$s/drafts/%1$s', 'format' = '%1$s')
          """
              .formatted(format, FOLDER));
      inserts.append("INSERT INTO to_" + format + " VALUES " + values + ";\n");
    }
    writer.run("EXECUTE STATEMENT SET BEGIN\n" + inserts + "END");
    for (String format : formats) {
      Path draft = FOLDER.resolve("drafts/" + format).toFile().listFiles()[0].toPath();
      Files.move(draft, Files.createDirectories(FOLDER.resolve(format)).resolve(fileName));
    }
  }

  @Override
  public void close() throws IOException {
    writer.close();
    kafka.close();
    FileUtils.deleteDirectory(FOLDER.toFile());
    lock.close();
  }
}

package dev.inlet.it.fault;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.inlet.it.support.Pulsar;
import dev.inlet.it.support.Sandbox;
import dev.inlet.it.support.TestSession;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.zip.ZipEntry;
import java.util.zip.ZipInputStream;
import java.util.zip.ZipOutputStream;
import org.apache.pulsar.client.api.Producer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledIfSystemProperty;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;

/** A warehouse that an earlier build wrote must open and resume. Add fixtures; never redo one. */
class StoredWarehouseTest {
  private static final Path FIXTURE = Path.of("src/test/warehouses/0.1.0.zip");
  private static final String TOPIC = "stored-warehouse";

  /** Stands in the fixture's definitions for the broker, which is another in each run. */
  private static final String BROKER = "@{pulsar}";

  private final Pulsar pulsar = Pulsar.shared();

  @Test
  @DisabledIfSystemProperty(named = "fixture.folder", matches = ".+")
  void opensElsewhereAndResumes() throws Exception {
    Path warehouse = Sandbox.scratch("stored");
    unpack(warehouse);
    try (TestSession inlet = new TestSession(warehouse)) {
      assertThat(inlet.run("SELECT n FROM shop.events")).containsExactlyInAnyOrder("1", "2", "3");

      pulsar.admin.topics().createNonPartitionedTopic(TOPIC);
      publish("{\"n\": 4}", "worse", "{\"n\": 5}");
      inlet.run("REFRESH STREAMING TABLE shop.events; REFRESH STREAMING TABLE shop.totals");

      assertThat(inlet.run("SELECT n FROM shop.events"))
          .containsExactlyInAnyOrder("1", "2", "3", "4", "5");
      assertThat(inlet.run("SELECT * FROM shop.totals")).containsExactlyInAnyOrder("0,6", "1,9");
      assertThat(inlet.run("SELECT CAST(payload AS STRING) FROM shop.events_quarantine"))
          .containsExactlyInAnyOrder("bad", "worse");
    }
  }

  /** Flink's state names the folder that it was written in, so choose one that tells nothing. */
  @Test
  @EnabledIfSystemProperty(named = "fixture.folder", matches = ".+")
  void write() throws Exception {
    Path warehouse = Files.createDirectory(Path.of(System.getProperty("fixture.folder")));
    pulsar.admin.topics().createNonPartitionedTopic(TOPIC);
    publish("{\"n\": 1}", "bad", "{\"n\": 2}", "{\"n\": 3}");
    // The topic of a later run is a new one, which would otherwise be refused as a loss.
    String read =
        pulsar.read(
            TOPIC,
            "startingOffsets => 'earliest', schema => 'n INT'",
            "on_error => 'quarantine', failOnDataLoss => false");
    try (TestSession inlet = new TestSession(warehouse)) {
      inlet.run("CREATE STREAMING TABLE shop.events AS SELECT n FROM " + read);
      inlet.run(
          "CREATE STREAMING TABLE shop.totals (PRIMARY KEY (odd))"
              + " AS SELECT MOD(n, 2) AS odd, sum(n) AS total FROM "
              + read
              + " GROUP BY MOD(n, 2)");
      assertThat(inlet.run("SELECT * FROM shop.totals")).containsExactlyInAnyOrder("0,2", "1,4");
    }
    pack(warehouse);
  }

  private void publish(String... messages) throws Exception {
    try (Producer<byte[]> producer = pulsar.client.newProducer().topic(TOPIC).create()) {
      for (String message : messages) {
        producer.send(message.getBytes(UTF_8));
      }
    }
  }

  private void pack(Path warehouse) throws IOException {
    Files.createDirectories(FIXTURE.getParent());
    try (ZipOutputStream zip = new ZipOutputStream(Files.newOutputStream(FIXTURE))) {
      for (Path file : Folders.filesIn(warehouse)) {
        replaceInDefinition(file, pulsar.url, BROKER);
        zip.putNextEntry(new ZipEntry(warehouse.relativize(file).toString()));
        Files.copy(file, zip);
      }
    }
  }

  private void unpack(Path warehouse) throws IOException {
    try (ZipInputStream zip = new ZipInputStream(Files.newInputStream(FIXTURE))) {
      for (ZipEntry entry = zip.getNextEntry(); entry != null; entry = zip.getNextEntry()) {
        Path file = warehouse.resolve(entry.getName());
        Files.createDirectories(file.getParent());
        Files.copy(zip, file);
        replaceInDefinition(file, BROKER, pulsar.url);
      }
    }
  }

  private static void replaceInDefinition(Path file, String from, String to) throws IOException {
    if (file.endsWith("definition.json")) {
      Files.writeString(file, Files.readString(file).replace(from, to));
    }
  }
}

package dev.inlet.it.fault;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.inlet.it.release.Fixture;
import dev.inlet.it.support.Pulsar;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import org.apache.pulsar.client.api.Producer;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/**
 * The first refresh of a warehouse of release 0.1.0, which upgrades it, under a fault at a random
 * file call.
 */
@Tag("soak")
class UpgradeFaultTest {
  private static final int FAULTS = Integer.getInteger("soak.upgrades", 20);
  private static final String TOPIC = "stored-warehouse";
  private static final String REFRESH =
      "REFRESH STREAMING TABLE shop.events; REFRESH STREAMING TABLE shop.totals";
  private static final Duration NO_LIMIT = Duration.ofMinutes(5);

  @Test
  void theNextRefreshGoesOn() throws Exception {
    Random random = new Random(Long.getLong("soak.seed", 1));
    FaultyDisk disk = new FaultyDisk();
    Worker worker = new Worker(disk, "");
    try {
      for (int struck = 0; struck < FAULTS; ) {
        Path warehouse = withBacklog(Files.createTempDirectory(disk.root, "released"));
        FaultyDisk.Fault fault = List.of(FaultyDisk.Fault.values()).get(random.nextInt(4));
        disk.arm(fault, random.nextInt(random.nextBoolean() ? 30 : 200), 1);
        Worker.Outcome outcome = worker.run(warehouse, REFRESH, NO_LIMIT);
        disk.disarm();
        struck += disk.hasStruck() ? 1 : 0;
        System.out.println(fault + ": " + outcome);
        assertThat(outcome.code()).as(outcome.message()).isNotEqualTo("INTERNAL_ERROR");
        if (outcome.code().equals(Worker.DIED)) {
          worker.close();
          System.out.println("A power cut lost " + disk.cutPower() + " bytes.");
          worker = new Worker(disk, "");
        }
        assertThat(worker.run(warehouse, REFRESH, NO_LIMIT))
            .isEqualTo(new Worker.Outcome(Worker.SUCCEEDED, ""));
        Path shop = warehouse.resolve("shop.db");
        assertThat(StoredRows.of(shop, "events"))
            .extracting(row -> row.get("n"))
            .containsExactlyInAnyOrder("1", "2", "3", "4", "5");
        assertThat(StoredRows.of(shop, "events_quarantine"))
            .extracting(row -> row.get("payload"))
            .containsExactlyInAnyOrder("bad", "worse");
        assertThat(StoredRows.of(shop, "totals"))
            .extracting(row -> Set.copyOf(row.values()))
            .containsExactlyInAnyOrder(Set.of("0", "6"), Set.of("1", "9"));
      }
    } finally {
      worker.close();
    }
  }

  private static Path withBacklog(Path warehouse) throws Exception {
    Pulsar pulsar = Pulsar.shared();
    new Fixture("0.1.0", Map.of("@{pulsar}", pulsar.url)).unpack(warehouse);
    if (pulsar.exists(TOPIC)) {
      pulsar.admin.topics().delete(TOPIC, true);
    }
    pulsar.admin.topics().createNonPartitionedTopic(TOPIC);
    try (Producer<byte[]> producer = pulsar.client.newProducer().topic(TOPIC).create()) {
      for (String message : List.of("{\"n\": 4}", "worse", "{\"n\": 5}")) {
        producer.send(message.getBytes(UTF_8));
      }
    }
    return warehouse;
  }
}

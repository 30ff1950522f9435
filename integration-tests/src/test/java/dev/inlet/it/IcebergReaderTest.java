package dev.inlet.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.InstanceOfAssertFactories.LIST;

import dev.inlet.it.support.IcebergReader;
import dev.inlet.it.support.Pulsar;
import dev.inlet.it.support.TestSession;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** One table property lets Iceberg's own reader read a streaming table. */
@Tag("heavy")
class IcebergReaderTest {
  private final Pulsar pulsar = Pulsar.shared();

  @ParameterizedTest
  @ValueSource(strings = {"", "(PRIMARY KEY (n))"})
  void readsItAfterEachRefreshAndNotAfterDrop(String key) throws Exception {
    String topic = pulsar.newTopic("iceberg", 0);
    String create =
        "CREATE STREAMING TABLE lake.numbers "
            + key
            + " TBLPROPERTIES ('metadata.iceberg.storage' = 'hadoop-catalog')"
            + " AS SELECT CAST(CAST(value AS STRING) AS INT) AS n, __publishTime FROM "
            + pulsar.read(topic, "startingOffsets => 'earliest'");
    String refresh = "REFRESH STREAMING TABLE lake.numbers";
    try (TestSession inlet = new TestSession();
        IcebergReader iceberg = new IcebergReader()) {
      Path catalog = inlet.warehouse.resolve("iceberg");
      int published = 0;
      for (String statement : List.of(create, refresh + " FULL", refresh)) {
        pulsar.publishNumbers(topic, published, published + 10);
        published += 10;
        inlet.run(statement);
        assertThat(iceberg.read(catalog, "lake.numbers", "n"))
            .as(statement)
            .get(LIST)
            .containsExactlyInAnyOrder(IntStream.range(0, published).boxed().toArray());
      }

      inlet.run("DROP TABLE lake.numbers");
      assertThat(iceberg.read(catalog, "lake.numbers", "n")).isEmpty();
    }
  }
}

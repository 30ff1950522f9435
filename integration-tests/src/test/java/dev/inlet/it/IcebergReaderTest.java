package dev.inlet.it;

import static org.assertj.core.api.Assertions.assertThat;

import dev.inlet.it.support.Pulsar;
import dev.inlet.it.support.TestSession;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.hadoop.conf.Configuration;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.data.IcebergGenerics;
import org.apache.iceberg.hadoop.HadoopCatalog;
import org.apache.iceberg.io.CloseableIterable;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** One table property lets Iceberg's own reader read a streaming table. */
class IcebergReaderTest {
  private static final TableIdentifier TABLE = TableIdentifier.of("lake", "numbers");

  private final Pulsar pulsar = Pulsar.shared();

  @ParameterizedTest
  @ValueSource(strings = {"", "(PRIMARY KEY (n))"})
  void readsItAfterEachRefreshAndNotAfterDrop(String key) throws Exception {
    String topic = pulsar.newTopic("iceberg", 0);
    pulsar.publishNumbers(topic, 0, 10);
    try (TestSession inlet = new TestSession();
        HadoopCatalog iceberg =
            new HadoopCatalog(new Configuration(), "file:" + inlet.warehouse.resolve("iceberg"))) {
      inlet.run(
          "CREATE STREAMING TABLE lake.numbers "
              + key
              + " TBLPROPERTIES ('metadata.iceberg.storage' = 'hadoop-catalog')"
              + " AS SELECT CAST(CAST(value AS STRING) AS INT) AS n, __publishTime FROM "
              + pulsar.read(topic, "startingOffsets => 'earliest'"));
      assertReads(iceberg, 10);

      int published = 10;
      for (String kind : List.of("", " FULL", "")) {
        pulsar.publishNumbers(topic, published, published + 10);
        published += 10;
        inlet.run("REFRESH STREAMING TABLE lake.numbers" + kind);
        assertReads(iceberg, published);
      }

      inlet.run("DROP TABLE lake.numbers");
      assertThat(iceberg.tableExists(TABLE)).isFalse();
    }
  }

  private static void assertReads(HadoopCatalog iceberg, int count) throws IOException {
    try (CloseableIterable<org.apache.iceberg.data.Record> rows =
        IcebergGenerics.read(iceberg.loadTable(TABLE)).build()) {
      List<Object> numbers = new ArrayList<>();
      rows.forEach(row -> numbers.add(row.getField("n")));
      assertThat(numbers).containsExactlyInAnyOrder(IntStream.range(0, count).boxed().toArray());
    }
  }
}

package dev.inlet.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.inlet.errors.ErrorCode;
import dev.inlet.errors.InletException;
import dev.inlet.it.support.Mns;
import dev.inlet.it.support.MnsQueue;
import dev.inlet.it.support.Pulsar;
import dev.inlet.it.support.SchemaWriter;
import dev.inlet.it.support.TestSession;
import java.io.IOException;
import java.io.UncheckedIOException;
import org.apache.pulsar.client.api.Producer;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;

/** What a table keeps when its source or its definition changes. */
class TableLifecycleTest {
  private static final String EARLIEST = "startingOffsets => 'earliest'";
  private static final String NUMBERS = " AS SELECT CAST(CAST(value AS STRING) AS INT) AS n FROM ";
  private static final TestSession INLET = new TestSession();

  private final Pulsar pulsar = Pulsar.shared();

  @AfterAll
  static void close() {
    INLET.close();
  }

  @Test
  void fullNeedsForceOnceTheFirstLedgerIsTrimmed() throws Exception {
    String topic = pulsar.newTopic("trimmed", 0);
    pulsar.keepAll(topic);
    pulsar.publishNumbers(topic, 0, 10);
    INLET.run("CREATE STREAMING TABLE trimmed" + NUMBERS + pulsar.read(topic, EARLIEST));
    pulsar.admin.topics().unload(topic);
    pulsar.publishNumbers(topic, 10, 20);
    pulsar.publishNumbers(topic, 20, 30);
    INLET.run("REFRESH STREAMING TABLE trimmed FULL");

    pulsar.trimClosedLedgers(topic);

    assertThat(INLET.failure("REFRESH STREAMING TABLE trimmed FULL").code())
        .isEqualTo(ErrorCode.FORCE_REQUIRED);
    INLET.assertEachOnce("trimmed", 30);
    assertThat(
            INLET.run(
                "REFRESH STREAMING TABLE trimmed FULL FORCE; SELECT count(*), min(n) FROM trimmed"))
        .containsExactly("20,10");
  }

  @Test
  void newAvroFieldsAreAddedUnderSelectStar() throws Exception {
    String topic = pulsar.newTopic("growing", 0);
    String fields =
        "{'name':'id','type':'int'},{'name':'r','type':{'type':'record','name':'In','fields':["
            + "{'name':'a','type':'int'}%s]}}%s";
    publish(topic, fields.formatted("", ""), "{'id':1,'r':{'a':2}}");
    INLET.run("CREATE STREAMING TABLE growing AS SELECT * FROM " + pulsar.read(topic, EARLIEST));

    String added = ",{'name':'%s','type':'int','default':0}";
    publish(
        topic,
        fields.formatted(added.formatted("b"), added.formatted("top")),
        "{'id':3,'r':{'a':4,'b':5},'top':6}");
    INLET.run("REFRESH STREAMING TABLE growing");

    assertThat(INLET.run("SELECT id, g.r.a, g.r.b, `top` FROM growing AS g"))
        .containsExactlyInAnyOrder("1,2,,", "3,4,5,6");
  }

  private void publish(String topic, String fields, String value) throws Exception {
    try (Producer<String> producer =
        pulsar.client.newProducer(SchemaWriter.avro(fields)).topic(topic).create()) {
      producer.send(value);
    }
  }

  @Test
  void showCreateTableRunsAgainWithoutShowingALiteralSecret() {
    MnsQueue queue = Mns.shared().newQueue("shown");
    queue.sendNumbers(0, 5);
    INLET.run(
        "CREATE STREAMING TABLE shown (CONSTRAINT known EXPECT (n >= 0)) COMMENT 'it''s'"
            + " TBLPROPERTIES ('team' = 'a') AS SELECT n FROM "
            + queue.read());
    String statement = showCreate("shown");
    assertThat(statement).doesNotContain(Mns.KEY_SECRET);
    queue.sendNumbers(5, 10);

    INLET.run(statement);

    INLET.assertEachOnce("shown", 10);
    assertThat(showCreate("shown")).isEqualTo(statement);
  }

  private static String showCreate(String table) {
    String json = INLET.run("SHOW CREATE TABLE " + table, dev.inlet.app.output.OutputFormat.JSON);
    try {
      return new com.fasterxml.jackson.databind.ObjectMapper()
          .readTree(json)
          .required("result")
          .asText();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Test
  void aSecondFullNeedsForceToDiscardWhatTheFirstTookFromAQueue() throws Exception {
    String topic = pulsar.newTopic("widened", 0);
    pulsar.keepAll(topic);
    String query = NUMBERS + pulsar.read(topic, EARLIEST);
    INLET.run("CREATE STREAMING TABLE widened" + query);
    MnsQueue queue = Mns.shared().newQueue("widened");
    queue.sendNumbers(0, 5);
    // It can't settle while a message stays undeleted, and so is still running when cancelled.
    queue.fail("DELETE", "FAILED_HANDLE", MnsQueue.ALWAYS);
    String full =
        "CREATE OR REFRESH STREAMING TABLE widened FULL"
            + query
            + " UNION ALL SELECT n FROM "
            + queue.read();
    java.util.concurrent.CompletableFuture<InletException> first =
        java.util.concurrent.CompletableFuture.supplyAsync(() -> INLET.failure(full));
    await()
        .atMost(java.time.Duration.ofMinutes(1))
        .pollInterval(java.time.Duration.ofMillis(10))
        .until(() -> queue.fired("DELETE", "FAILED_HANDLE") > 0);
    INLET.cancel();
    assertThat(first.join().code()).isEqualTo(ErrorCode.CANCELLED);

    assertThat(INLET.failure(full).code()).isEqualTo(ErrorCode.FORCE_REQUIRED);
  }
}

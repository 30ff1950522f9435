package dev.inlet.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.aliyun.mns.client.CloudQueue;
import com.aliyun.mns.client.DefaultMNSClient;
import com.aliyun.mns.common.http.ClientConfiguration;
import com.aliyun.mns.model.QueueMeta;
import dev.inlet.it.support.InletProcess;
import dev.inlet.it.support.MnsQueue;
import dev.inlet.it.support.TestSession;
import java.time.Duration;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfEnvironmentVariable;

/** Loads a queue of a real account. It runs only for someone who names an empty queue to use. */
@EnabledIfEnvironmentVariable(named = "INLET_TEST_MNS_ENDPOINT", matches = ".+")
@EnabledIfEnvironmentVariable(named = "INLET_TEST_MNS_REGION", matches = ".+")
@EnabledIfEnvironmentVariable(named = "INLET_TEST_MNS_QUEUE", matches = ".+")
@EnabledIfEnvironmentVariable(named = "INLET_TEST_MNS_KEY_ID", matches = ".+")
@EnabledIfEnvironmentVariable(named = "INLET_TEST_MNS_KEY_SECRET", matches = ".+")
class HostedMnsTest {
  private static final int MESSAGES = 320;
  private static final String CREATE =
      """
      CREATE STREAMING TABLE hosted AS SELECT * FROM STREAM read_mns('%s', region => '%s',
        queue_name => '%s', access_key_id => secret('mns', 'id'),
        access_key_secret => secret('mns', 'secret'), schema => 'n INT', batch_size => 16)
      """;

  @Test
  void loadsEachMessageOnceAndLeavesTheQueueEmpty() throws Exception {
    DefaultMNSClient client =
        new DefaultMNSClient(
            setting("ENDPOINT"),
            setting("KEY_ID"),
            setting("KEY_SECRET"),
            new ClientConfiguration(),
            setting("REGION"));
    try (TestSession session = new TestSession()) {
      CloudQueue queue = client.getQueueRef(setting("QUEUE"));
      assertThat(size(queue)).as("messages that this test would consume").isZero();
      for (int from = 0; from < MESSAGES; from += 16) {
        queue.batchPutMessage(
            IntStream.range(from, from + 16)
                .mapToObj(n -> MnsQueue.raw("{\"n\":" + n + "}"))
                .toList());
      }
      try (InletProcess inlet =
          new InletProcess(
              Map.of(
                  "INLET_SECRET_MNS_ID", setting("KEY_ID"),
                  "INLET_SECRET_MNS_SECRET", setting("KEY_SECRET")),
              "sql",
              "--warehouse=" + session.warehouse,
              "-e",
              CREATE.formatted(setting("ENDPOINT"), setting("REGION"), setting("QUEUE")))) {
        inlet.assertExit(0);
      }
      session.assertEachOnce("hosted", MESSAGES);
      await()
          .atMost(Duration.ofMinutes(2))
          .pollInterval(Duration.ofSeconds(2))
          .until(() -> size(queue) == 0);
    } finally {
      client.close();
    }
  }

  private static long size(CloudQueue queue) {
    QueueMeta now = queue.getAttributes();
    return now.getActiveMessages() + now.getInactiveMessages() + now.getDelayMessages();
  }

  private static String setting(String name) {
    return System.getenv("INLET_TEST_MNS_" + name);
  }
}

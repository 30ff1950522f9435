package dev.inlet.benchmarks;

import com.aliyun.mns.client.CloudQueue;
import com.aliyun.mns.client.DefaultMNSClient;
import com.aliyun.mns.client.MNSClient;
import com.aliyun.mns.common.http.ClientConfiguration;
import com.aliyun.mns.model.Message;
import dev.inlet.benchmarks.tally.Checksums;
import dev.inlet.benchmarks.tally.Total;
import java.util.List;

/** Receives a batch from MNS and deletes it, over and over, with no decoding. */
final class PlainLoop {
  static final int BATCH = 16;

  private PlainLoop() {}

  static MNSClient connect(String endpoint) {
    return new DefaultMNSClient(
        endpoint, "sandbox-id", "sandbox-secret", new ClientConfiguration(), "cn-hangzhou");
  }

  public static void main(String[] arguments) throws Exception {
    CloudQueue queue = connect(arguments[0]).getQueueRef(arguments[1]);
    long expected = Long.parseLong(arguments[2]);
    Total total = new Total();
    while (true) {
      List<Message> batch = queue.batchPopMessage(BATCH, 10);
      if (batch != null) {
        batch.forEach(
            message -> total.add(expected, Checksums.of(message.getMessageBodyAsRawBytes())));
        queue.batchDeleteMessage(batch.stream().map(Message::getReceiptHandle).toList());
      }
    }
  }
}

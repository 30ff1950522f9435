package dev.inlet.benchmarks;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.inlet.benchmarks.tally.Checksums;
import dev.inlet.benchmarks.tally.Total;
import java.io.IOException;
import org.apache.pulsar.client.api.MessageId;
import org.apache.pulsar.client.api.PulsarClient;
import org.apache.pulsar.client.api.Reader;

/**
 * Pulsar's own Reader with no decoding. Given a count, it tallies messages; else it prints them.
 */
final class BareClient {
  private BareClient() {}

  public static void main(String[] arguments) throws IOException {
    try (PulsarClient client = Servers.connect(arguments[0]);
        Reader<byte[]> reader =
            client
                .newReader()
                .topic(arguments[1])
                .startMessageId(MessageId.earliest)
                .receiverQueueSize(10_000)
                .create()) {
      long expected = arguments.length > 2 ? Long.parseLong(arguments[2]) : 0;
      Total total = new Total();
      while (true) {
        byte[] payload = reader.readNext().getData();
        if (expected > 0) {
          total.add(expected, Checksums.of(payload));
        } else {
          System.out.println(new String(payload, UTF_8));
        }
      }
    }
  }
}

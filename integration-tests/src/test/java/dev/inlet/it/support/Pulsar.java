package dev.inlet.it.support;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.apache.pulsar.client.admin.PulsarAdmin;
import org.apache.pulsar.client.admin.PulsarAdminException;
import org.apache.pulsar.client.api.MessageId;
import org.apache.pulsar.client.api.Producer;
import org.apache.pulsar.client.api.PulsarClient;
import org.apache.pulsar.client.api.PulsarClientException;

/** The tests' own way to a broker: the stock client and admin API. */
public final class Pulsar {
  private static final AtomicInteger TOPICS = new AtomicInteger();
  private static Pulsar shared;

  public final String url;
  public final PulsarClient client;
  public final PulsarAdmin admin;

  public Pulsar(Sandbox sandbox) throws PulsarClientException {
    url = sandbox.address("pulsarUrl");
    client = PulsarClient.builder().serviceUrl(url).build();
    admin = PulsarAdmin.builder().serviceHttpUrl(sandbox.address("adminUrl")).build();
  }

  public static synchronized Pulsar shared() {
    try {
      if (shared == null) {
        shared = new Pulsar(Sandbox.shared());
      }
      return shared;
    } catch (PulsarClientException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Creates a topic with a name of its own; 0 partitions make a plain one. */
  public String newTopic(String name, int partitions) throws PulsarAdminException {
    String topic = name + "-" + TOPICS.incrementAndGet();
    if (partitions == 0) {
      admin.topics().createNonPartitionedTopic(topic);
    } else {
      admin.topics().createPartitionedTopic(topic, partitions);
    }
    return topic;
  }

  /** Publishes the numbers from {@code from} up to, but without, {@code to}, in batches. */
  public void publishNumbers(String topic, int from, int to) throws PulsarClientException {
    try (Producer<byte[]> producer =
        client
            .newProducer()
            .topic(topic)
            .blockIfQueueFull(true)
            .batchingMaxMessages(100)
            .batchingMaxPublishDelay(1, TimeUnit.SECONDS)
            .create()) {
      List<CompletableFuture<MessageId>> sent = new ArrayList<>();
      for (int n = from; n < to; n++) {
        sent.add(
            producer
                .newMessage()
                .key("k" + n)
                .value(String.valueOf(n).getBytes(UTF_8))
                .sendAsync());
      }
      producer.flush();
      sent.forEach(CompletableFuture::join);
    }
  }

  /** Returns a call that reads a topic, with any further arguments. */
  public String read(String topic, String... arguments) {
    return Stream.concat(
            Stream.of("serviceUrl => '" + url + "'", "topic => '" + topic + "'"),
            Stream.of(arguments))
        .collect(joining(", ", "STREAM read_pulsar(", ")"));
  }

  /** Returns the names of the durable subscriptions that Inlet's tables have on a topic. */
  public List<String> holds(String topic) throws PulsarAdminException {
    return admin.topics().getSubscriptions(topic).stream()
        .filter(name -> !name.startsWith("inlet-reader-"))
        .toList();
  }
}

package dev.inlet.sources.pulsar;

import dev.inlet.errors.InletException;
import dev.inlet.sources.SourceOptions;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Function;
import org.apache.pulsar.client.api.ClientBuilder;
import org.apache.pulsar.client.api.MessageId;
import org.apache.pulsar.client.api.PulsarClient;
import org.apache.pulsar.client.api.PulsarClientException;
import org.apache.pulsar.client.impl.PulsarClientImpl;

/** A Pulsar client, whose failures come out as errors that name the service and the topic. */
final class PulsarConnection implements AutoCloseable {
  /** Short, so that a wrong address is reported while the user still waits for it. */
  private static final int TIMEOUT_SECONDS = 5;

  private final SourceOptions options;
  private final PulsarClientImpl client;

  PulsarConnection(SourceOptions options) {
    this.options = options;
    try {
      ClientBuilder builder =
          PulsarClient.builder()
              .serviceUrl(options.get(PulsarOptions.SERVICE_URL))
              .ioThreads(1)
              .listenerThreads(1)
              .statsInterval(0, TimeUnit.SECONDS)
              .connectionTimeout(TIMEOUT_SECONDS, TimeUnit.SECONDS)
              .operationTimeout(TIMEOUT_SECONDS, TimeUnit.SECONDS);
      if (options.has(PulsarOptions.AUTH_PLUGIN)) {
        builder.authentication(
            options.get(PulsarOptions.AUTH_PLUGIN),
            options.find(PulsarOptions.AUTH_PARAMS).orElse(""));
      }
      client = (PulsarClientImpl) builder.build();
    } catch (PulsarClientException | IllegalArgumentException e) {
      throw PulsarErrors.badSettings(e);
    }
  }

  List<String> partitionsOf(String topic) {
    return await(
        topic, client.getPartitionsForTopic(topic, /* metadataAutoCreationEnabled= */ false));
  }

  /** Returns each partition's last readable entry. */
  Map<String, Position> endsOf(Collection<String> partitions) {
    return forEach(
        partitions, partition -> once(read(partition, MessageId.latest), EntryConsumer::end));
  }

  EntryConsumer read(String partition, MessageId start) {
    return EntryConsumer.reading(client, partition, start);
  }

  EntryConsumer hold(String partition, String subscription) {
    return EntryConsumer.holding(client, partition, subscription);
  }

  /** Makes one request of a consumer when it is ready, then closes it. */
  static <T> CompletableFuture<T> once(
      EntryConsumer consumer, Function<EntryConsumer, CompletableFuture<T>> request) {
    return consumer
        .ready()
        .thenCompose(request)
        .thenCompose(answer -> consumer.closeAsync().thenApply(closed -> answer))
        .whenComplete((answer, failure) -> consumer.abandon());
  }

  /** Makes a request for every partition at once, and waits for all the answers. */
  <T> Map<String, T> forEach(
      Collection<String> partitions, Function<String, CompletableFuture<T>> request) {
    Map<String, CompletableFuture<T>> requests = new LinkedHashMap<>();
    partitions.forEach(partition -> requests.put(partition, request.apply(partition)));
    Map<String, T> answers = new LinkedHashMap<>();
    requests.forEach((partition, answer) -> answers.put(partition, await(partition, answer)));
    return answers;
  }

  <T> T await(String topic, CompletableFuture<T> request) {
    try {
      return request.get(TIMEOUT_SECONDS + 2L, TimeUnit.SECONDS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new CancellationException("Interrupted while waiting for Pulsar");
    } catch (ExecutionException | TimeoutException e) {
      throw explain(topic, e);
    }
  }

  InletException explain(String topic, Throwable failure) {
    return PulsarErrors.explain(options, topic, failure);
  }

  @Override
  public void close() {
    // The client's threads take their time to end, and nobody needs to wait for that.
    Future<?> unused = client.closeAsync();
  }
}

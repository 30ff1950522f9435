package dev.inlet.sources.pulsar;

import static java.util.Objects.requireNonNull;

import dev.inlet.errors.Causes;
import dev.inlet.errors.ErrorCode;
import dev.inlet.errors.InletException;
import dev.inlet.sources.InvalidOptionException;
import dev.inlet.sources.SourceOptions;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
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
import org.apache.pulsar.client.impl.MessageIdImpl;
import org.apache.pulsar.client.impl.PulsarClientImpl;
import org.apache.pulsar.common.api.proto.CommandGetTopicsOfNamespace;
import org.apache.pulsar.common.naming.NamespaceName;
import org.apache.pulsar.common.naming.TopicName;
import org.apache.pulsar.common.schema.SchemaInfo;
import org.jspecify.annotations.Nullable;

/** A Pulsar client, whose failures come out as errors that name the service and the topic. */
final class PulsarConnection implements AutoCloseable {
  /** Short, so that a wrong address is reported while the user still waits for it. */
  private static final int TIMEOUT_SECONDS = 5;

  private final SourceOptions options;
  private final ConnectionSecurity security;
  private final PulsarClientImpl client;

  PulsarConnection(SourceOptions options) {
    this.options = options;
    security = new ConnectionSecurity(options, PulsarOptions.CLIENT, PulsarOptions.SERVICE_URL);
    ClientBuilder builder =
        PulsarClient.builder()
            .ioThreads(1)
            .listenerThreads(1)
            .statsInterval(0, TimeUnit.SECONDS)
            .connectionTimeout(TIMEOUT_SECONDS, TimeUnit.SECONDS)
            .operationTimeout(TIMEOUT_SECONDS, TimeUnit.SECONDS);
    Map<String, Object> configuration = security.configuration();
    configuration.putAll(PassedSettings.of(options));
    try {
      builder.loadConf(configuration).serviceUrl(options.get(PulsarOptions.SERVICE_URL));
      security.authentication().ifPresent(builder::authentication);
      client = (PulsarClientImpl) builder.build();
    } catch (InvalidOptionException e) {
      throw e;
    } catch (PulsarClientException | RuntimeException e) {
      throw PulsarErrors.badSettings(e);
    }
  }

  List<String> topicsIn(String namespace) {
    return await(
            namespace,
            client
                .getLookup()
                .getTopicsUnderNamespace(
                    NamespaceName.get(namespace),
                    CommandGetTopicsOfNamespace.Mode.PERSISTENT,
                    null,
                    null))
        .getTopics();
  }

  /** Returns a version of a topic's schema; with a null version, the latest. */
  Optional<SchemaInfo> schemaOf(String topic, byte @Nullable [] version) {
    return await(topic, client.getLookup().getSchema(TopicName.get(topic), version));
  }

  /**
   * Returns the first entry from a place on, in each of these partitions, which must not be empty
   * there.
   */
  Map<String, Position> firstEntries(Map<String, Position> from) {
    return forEach(
        from.keySet(),
        partition -> {
          Position start = requireNonNull(from.get(partition));
          return once(
              read(partition, new MessageIdImpl(start.ledger(), start.entry(), -1)),
              EntryConsumer::firstEntry);
        });
  }

  Position positionBefore(String partition, long publishTime) {
    return await(
        partition,
        once(read(partition, MessageId.earliest), consumer -> consumer.cursorAt(publishTime)));
  }

  /**
   * Asks without creating it: the broker refuses a passing subscription the name of a durable one.
   */
  boolean hasSubscription(String partition, String subscription) {
    CompletableFuture<Boolean> refused =
        once(
                EntryConsumer.reading(client, partition, subscription, MessageId.latest, false),
                consumer -> CompletableFuture.completedFuture(false))
            .exceptionallyCompose(
                failure ->
                    Causes.rootMessage(failure).contains("same name already exists")
                        ? CompletableFuture.completedFuture(true)
                        : CompletableFuture.failedFuture(failure));
    return await(partition, orIfMissing(refused, false));
  }

  /** Returns the last entry that a subscription has acknowledged, if the subscription exists. */
  Optional<Position> cursorOf(String partition, String subscription) {
    return hasSubscription(partition, subscription)
        ? Optional.of(await(partition, once(hold(partition, subscription), EntryConsumer::cursor)))
        : Optional.empty();
  }

  /** A partition may be listed before its first producer has created it. */
  static <T> CompletableFuture<T> orIfMissing(CompletableFuture<T> request, @Nullable T otherwise) {
    return request.exceptionallyCompose(
        failure ->
            PulsarErrors.isMissingTopic(failure)
                ? CompletableFuture.completedFuture(otherwise)
                : CompletableFuture.failedFuture(failure));
  }

  List<String> partitionsOf(String topic) {
    return await(
        topic, client.getPartitionsForTopic(topic, /* metadataAutoCreationEnabled= */ false));
  }

  /** Returns each partition's last readable entry. */
  Map<String, Position> endsOf(Collection<String> partitions) {
    return forEach(
        partitions,
        partition ->
            orIfMissing(
                once(read(partition, MessageId.latest), EntryConsumer::end), Position.BEGINNING));
  }

  EntryConsumer read(String partition, MessageId start) {
    String name = options.get(PulsarOptions.SUBSCRIPTION_PREFIX) + "-reader-" + UUID.randomUUID();
    return EntryConsumer.reading(
        client, partition, name, start, options.get(PulsarOptions.READ_COMPACTED));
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
      return request.get(
          client.getConfiguration().getOperationTimeoutMs() + 1000, TimeUnit.MILLISECONDS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new CancellationException("Interrupted while waiting for Pulsar");
    } catch (ExecutionException | TimeoutException e) {
      InletException error = explain(topic, e);
      throw error.code() == ErrorCode.SOURCE_UNREACHABLE
          ? security.diagnose().orElse(error)
          : error;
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

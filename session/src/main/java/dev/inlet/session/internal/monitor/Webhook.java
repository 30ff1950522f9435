package dev.inlet.session.internal.monitor;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import dev.inlet.refresh.status.HealthChanges;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.concurrent.BlockingDeque;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.LinkedBlockingDeque;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Consumer;
import java.util.stream.Stream;

/**
 * Posts changes of health in their order, on a thread that nothing waits for. Its URL may be a
 * secret, and is never shown.
 */
final class Webhook {
  private static final Duration TIMEOUT = Duration.ofSeconds(5);
  private static final List<Duration> RETRIES =
      Stream.of(0, 1, 5, 30, 120).map(Duration::ofSeconds).toList();
  private static final int MAX_WAITING = 1000;

  private record Event(String summary, String body) {}

  private final URI url;
  private final Consumer<String> notices;
  private final HttpClient client =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).connectTimeout(TIMEOUT).build();
  private final BlockingDeque<Event> waiting = new LinkedBlockingDeque<>(MAX_WAITING);

  Webhook(URI url, Consumer<String> notices) {
    this.url = url;
    this.notices = notices;
  }

  void enqueue(HealthChanges.Change change) {
    String health = change.health().name().toLowerCase(Locale.ROOT);
    String summary = change.dataset() + " has " + health;
    String text = summary + (change.cause() == null ? "." : ": " + change.cause());
    // Chats take the text for markup, in which these three have a meaning.
    Event event =
        new Event(
            summary,
            JsonNodeFactory.instance
                .objectNode()
                .put("event", health)
                .put("dataset", change.dataset().toString())
                .put("cause", change.cause())
                .put("at", Instant.now().toString())
                .put("text", text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;"))
                .toString());
    while (!waiting.offer(event)) {
      Optional.ofNullable(waiting.poll())
          .ifPresent(oldest -> giveUp(oldest, "too many others are waiting"));
    }
  }

  void deliverUntilInterrupted() {
    try {
      while (true) {
        deliver(waiting.take());
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private void deliver(Event event) throws InterruptedException {
    String failure = "";
    for (Duration delay : RETRIES) {
      Thread.sleep(delay.toMillis());
      Future<HttpResponse<Void>> answer =
          client.sendAsync(
              HttpRequest.newBuilder(url)
                  .header("Content-Type", "application/json")
                  .POST(HttpRequest.BodyPublishers.ofString(event.body()))
                  .build(),
              HttpResponse.BodyHandlers.discarding());
      try {
        int status = answer.get(TIMEOUT.toMillis(), TimeUnit.MILLISECONDS).statusCode();
        if (status / 100 == 2) {
          return;
        }
        failure = "it answers " + status;
      } catch (ExecutionException | TimeoutException e) {
        answer.cancel(true);
        failure = "it does not answer";
      }
      if (delay.isZero()) {
        notices.accept(
            "The webhook was not told that "
                + event.summary()
                + ": "
                + failure
                + ". Trying again.");
      }
    }
    giveUp(event, failure);
  }

  private void giveUp(Event event, String why) {
    notices.accept("Gave up telling the webhook that " + event.summary() + ": " + why + ".");
  }
}

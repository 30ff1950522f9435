package dev.inlet.it.support;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.aliyun.mns.client.CloudQueue;
import com.aliyun.mns.model.Message;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.net.URLEncoder;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A queue of the local MNS server. docs/reference/local-mns.md lists the faults and counters. */
public final class MnsQueue {
  public static final int ALWAYS = Integer.MAX_VALUE;

  private static final int BATCH = 16;
  private static final HttpClient HTTP =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

  public final String name;
  public final CloudQueue sdk;

  private final String url;

  MnsQueue(String url, String name, CloudQueue sdk) {
    this.url = url;
    this.name = name;
    this.sdk = sdk;
  }

  public static Message raw(String body) {
    Message message = new Message();
    message.setMessageBodyAsRawString(body);
    return message;
  }

  public void send(List<String> bodies) {
    // A poll outlives a client that has gone, and would hide what it finds from the next one.
    await()
        .atMost(Duration.ofSeconds(35))
        .pollDelay(Duration.ZERO)
        .until(() -> count("openPolls") == 0);
    for (int from = 0; from < bodies.size(); from += BATCH) {
      List<String> batch = bodies.subList(from, Math.min(from + BATCH, bodies.size()));
      sdk.batchPutMessage(batch.stream().map(MnsQueue::raw).toList());
    }
  }

  /** Sends JSON whose {@code n} runs from {@code from} up to, but without, {@code to}. */
  public void sendNumbers(int from, int to) {
    send(IntStream.range(from, to).mapToObj(n -> "{\"n\":" + n + "}").toList());
  }

  /** Returns a call that reads the numbers. Arguments are added, or replace those of their name. */
  public String read(String... arguments) {
    Map<String, String> byName = new LinkedHashMap<>();
    Stream.concat(
            Stream.of(
                "endpoint => '" + url + "'",
                "region => '" + Mns.REGION + "'",
                "queue_name => '" + name + "'",
                "access_key_id => '" + Mns.KEY_ID + "'",
                "access_key_secret => '" + Mns.KEY_SECRET + "'",
                "schema => 'n INT'",
                "batch_size => " + BATCH,
                "polling_wait_time => '1s'"),
            Stream.of(arguments))
        .forEach(argument -> byName.put(argument.split(" ", 2)[0], argument));
    return "STREAM read_mns(" + String.join(", ", byName.values()) + ")";
  }

  public void fail(String operation, String fault, int times) {
    fail(operation, fault, times, "");
  }

  public void fail(String operation, String fault, int times, String argument) {
    control(
        "POST",
        "faults?operation=%s&fault=%s&times=%d&argument=%s"
            .formatted(
                operation, fault, times, URLEncoder.encode(argument, UTF_8).replace("+", "%20")));
  }

  public long fired(String operation, String fault) {
    return count("fired." + operation + "." + fault);
  }

  public void expireHandles() {
    control("POST", "expire");
  }

  public long count(String counter) {
    return counters().path(counter).asLong();
  }

  /** Waits until so many messages are visible, and none is invisible. */
  public void awaitQueued(int visible) {
    await()
        .pollDelay(Duration.ZERO)
        .untilAsserted(
            () -> {
              JsonNode now = counters();
              assertThat(List.of(now.path("visible").asInt(), now.path("invisible").asInt()))
                  .as("the visible and invisible messages of %s", now)
                  .containsExactly(visible, 0);
            });
  }

  private JsonNode counters() {
    try {
      return new ObjectMapper().readTree(control("GET", "counters"));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private String control(String method, String action) {
    HttpRequest request =
        HttpRequest.newBuilder(URI.create(url + "/control/" + name + "/" + action))
            .method(method, HttpRequest.BodyPublishers.noBody())
            .build();
    HttpResponse<String> reply =
        HTTP.sendAsync(request, HttpResponse.BodyHandlers.ofString()).join();
    assertThat(reply.statusCode()).as(reply.body()).isIn(200, 204);
    return reply.body();
  }
}

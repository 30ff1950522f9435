package dev.inlet.it.script;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.inlet.it.support.CustomConnector;
import dev.inlet.it.support.Mns;
import dev.inlet.it.support.MnsQueue;
import dev.inlet.it.support.Pulsar;
import dev.inlet.it.support.Sandbox;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.pulsar.client.api.MessageId;
import org.apache.pulsar.client.api.Producer;
import org.apache.pulsar.client.api.PulsarClientException;
import org.apache.pulsar.client.api.TypedMessageBuilder;

/** The topics, queues and files of a script, and the variables that name them. */
final class Scene {
  private static final Pattern VARIABLE = Pattern.compile("@\\{(\\w+)}");

  private final Pulsar pulsar = Pulsar.shared();
  private final Mns mns = Mns.shared();
  private final Map<String, MnsQueue> queues = new HashMap<>();
  private final Path folder = Sandbox.scratch("files");
  private final Map<String, String> variables = new HashMap<>();

  Scene() {
    variables.put("pulsar", pulsar.url);
    variables.put("mns", mns.url);
    variables.put("dir", folder.toString());
  }

  String expand(String text) {
    return VARIABLE
        .matcher(text)
        .replaceAll(
            name ->
                Matcher.quoteReplacement(
                    requireNonNull(variables.get(name.group(1)), name.group())));
  }

  void set(String directive, String argument, List<String> lines) throws Exception {
    String[] words = argument.split(" ", 2);
    switch (directive) {
      case "let" -> variables.put(words[0], words[1]);
      case "topic" ->
          variables.put(
              words[0],
              pulsar.newTopic(words[0], words.length > 1 ? Integer.parseInt(words[1]) : 0));
      case "publish" -> publish(variables.get(argument), lines);
      case "connector" -> variables.put(argument, CustomConnector.buildJar().toString());
      case "queue" -> {
        MnsQueue queue =
            words.length > 1
                ? mns.newQueue(words[0], Long.parseLong(words[1]))
                : mns.newQueue(words[0]);
        queues.put(words[0], queue);
        variables.put(words[0], queue.name);
      }
      case "send" -> queues.get(argument).send(lines);
      case "send64" -> queues.get(argument).send(lines.stream().map(Scene::base64).toList());
      case "queued" -> queues.get(words[0]).awaitQueued(Integer.parseInt(words[1]));
      case "file" -> {
        Files.createDirectories(folder.resolve(argument).getParent());
        Files.write(folder.resolve(argument), lines);
      }
      default -> throw new IllegalArgumentException("Unknown directive " + directive);
    }
  }

  private static String base64(String text) {
    return Base64.getEncoder().encodeToString(text.getBytes(UTF_8));
  }

  private void publish(String topic, List<String> messages) throws PulsarClientException {
    try (Producer<byte[]> producer = pulsar.client.newProducer().topic(topic).create()) {
      List<CompletableFuture<MessageId>> sent = new ArrayList<>();
      for (String message : messages) {
        String[] keyAndValue = message.split(" -> ", 2);
        TypedMessageBuilder<byte[]> builder =
            producer.newMessage().value(keyAndValue[keyAndValue.length - 1].getBytes(UTF_8));
        sent.add((keyAndValue.length == 2 ? builder.key(keyAndValue[0]) : builder).sendAsync());
      }
      sent.forEach(CompletableFuture::join);
    }
  }
}

package dev.inlet.sources.pulsar.client;

import dev.inlet.errors.Causes;
import dev.inlet.errors.ErrorCode;
import dev.inlet.errors.InletException;
import dev.inlet.sources.option.InvalidOptionException;
import dev.inlet.sources.option.Secrets;
import dev.inlet.sources.option.SourceOptions;
import java.util.concurrent.TimeoutException;
import org.apache.flink.configuration.ConfigOption;
import org.apache.pulsar.client.api.PulsarClientException;

/** Translates the Pulsar client's exceptions into user errors. */
public final class PulsarErrors {
  private PulsarErrors() {}

  static InletException badSettings(Exception failure) {
    if (failure instanceof InletException explained) {
      return explained;
    }
    return new InletException(
        ErrorCode.INVALID_ARGUMENT,
        "The Pulsar client refused its settings: " + Secrets.scrub(Causes.rootMessage(failure)),
        "Check serviceUrl and the authentication arguments.");
  }

  static InletException explain(SourceOptions options, String topic, Throwable failure) {
    String service = Secrets.scrub(options.get(PulsarOptions.SERVICE_URL));
    String detail = Secrets.scrub(Causes.rootMessage(failure));
    if (is(failure, PulsarClientException.ConsumerBusyException.class)) {
      return new InletException(
          ErrorCode.SUBSCRIPTION_IN_USE,
          "Another consumer is attached to the subscription "
              + options.find(PulsarOptions.PREDEFINED_SUBSCRIPTION).orElse("of this table")
              + " on "
              + topic
              + ", and would lose the messages that Inlet acknowledges.",
          "Stop that consumer, or use another subscription.");
    }
    if (is(failure, PulsarClientException.SubscriptionNotFoundException.class)) {
      return new InletException(
          ErrorCode.SOURCE_FAILED,
          "Pulsar at "
              + service
              + " does not let Inlet create a subscription on "
              + topic
              + ", since its policy allowAutoSubscriptionCreation is off.",
          "Create one with `pulsar-admin topics create-subscription`, and name it in"
              + " predefinedSubscription; or do without one, with holdBacklog => false.");
    }
    if (isMissingTopic(failure)) {
      return new InletException(
          ErrorCode.TOPIC_NOT_FOUND,
          "The topic " + topic + " does not exist at " + service + ".",
          "Check its spelling, or create it first: Inlet never creates a topic. By default a"
              + " broker deletes one that has had no producer or subscription for a minute.",
          failure);
    }
    if (is(failure, PulsarClientException.AuthenticationException.class)
        || is(failure, PulsarClientException.GettingAuthenticationDataException.class)) {
      return new InletException(
          ErrorCode.ACCESS_DENIED,
          "Pulsar at " + service + " did not accept the credentials: " + detail,
          "Check pulsarClientAuthPluginClassName and pulsarClientAuthParams.");
    }
    if (is(failure, PulsarClientException.AuthorizationException.class)) {
      return new InletException(
          ErrorCode.ACCESS_DENIED,
          "These credentials may not read " + topic + ": " + detail,
          "Grant their role the consume permission.");
    }
    if (is(failure, PulsarClientException.NotAllowedException.class)
        || is(failure, PulsarClientException.InvalidTopicNameException.class)) {
      return new InletException(
          ErrorCode.SOURCE_FAILED,
          "Pulsar at " + service + " refused to serve " + topic + ": " + detail,
          "Check the namespace's policies.");
    }
    return new InletException(
        ErrorCode.SOURCE_UNREACHABLE,
        "Could not reach Pulsar at "
            + service
            + " for "
            + topic
            + ": "
            + (is(failure, TimeoutException.class) ? "no answer in time" : detail)
                .replaceFirst("\\.?$", "."),
        "Check serviceUrl, and that the broker is running.",
        failure);
  }

  public static InletException dataLoss(String partition, Position last, String evidence) {
    return new InletException(
        ErrorCode.DATA_LOSS,
        "Messages of " + partition + " after position " + last + " may be lost: " + evidence + ".",
        "To go on with what the topic holds now, set failOnDataLoss => false. To prevent it, keep"
            + " holdBacklog on, and refresh more often than the topic's TTL.");
  }

  public static String possibleExpiry(String partition, Position last) {
    return ("The broker has deleted %s up to the last message read (%s), as it does once a topic is"
            + " quiet. Unless the topic has a TTL or a quota that evicts, nothing is lost. To have"
            + " that checked, set holdLastMessage => true.")
        .formatted(partition, last);
  }

  static boolean isMissingTopic(Throwable failure) {
    return is(failure, PulsarClientException.TopicDoesNotExistException.class)
        || is(failure, PulsarClientException.NotFoundException.class);
  }

  static boolean is(Throwable failure, Class<? extends Throwable> type) {
    return Causes.find(failure, type).isPresent();
  }

  public static void require(
      boolean condition, ConfigOption<?> option, String fault, String remedy) {
    if (!condition) {
      throw new InvalidOptionException(option.key(), option.key() + " " + fault + ".", remedy);
    }
  }
}

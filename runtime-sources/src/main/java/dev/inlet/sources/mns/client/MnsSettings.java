package dev.inlet.sources.mns.client;

import com.aliyun.mns.common.auth.SignVersion;
import dev.inlet.sources.option.InvalidOptionException;
import dev.inlet.sources.option.Secrets;
import dev.inlet.sources.option.SourceOptions;
import dev.inlet.sources.reader.BadMessages;
import dev.inlet.sources.reader.CheckpointRequest;
import dev.inlet.sources.spi.Destructive.ReadMode;
import java.io.Serializable;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import org.apache.flink.configuration.ConfigOption;
import org.apache.flink.configuration.ReadableConfig;
import org.apache.flink.util.TimeUtils;

/** The MNS source's options, read and checked. */
public record MnsSettings(SourceOptions options) implements Serializable {
  /** The service's limit for one receive, peek or delete. */
  public static final int MAX_BATCH = 16;

  private static final int MAX_WAIT_SECONDS = 30;

  public enum MessageType {
    RAW,
    OSS
  }

  /** Checks the endpoint. */
  public void validateAccount() {
    require(
        matches(MnsOptions.ENDPOINT, "(?i)https?://[\\w.:\\[\\]-]+/?"),
        MnsOptions.ENDPOINT,
        "must be a URL like 'https://ACCOUNT.mns.REGION.aliyuncs.com'");
  }

  /** Checks every rule that needs no connection. */
  public void validate(ReadableConfig flink) {
    for (ConfigOption<?> option : MnsOptions.REQUIRED) {
      require(
          options.isSecret(option) || !options.get(option).toString().isBlank(),
          option,
          "must not be empty");
    }
    validateAccount();
    require(
        matches(MnsOptions.QUEUE_NAME, "\\w[\\w.-]{0,255}"),
        MnsOptions.QUEUE_NAME,
        "may hold only letters, digits and _ . -");
    requireBetween(MnsOptions.BATCH_SIZE, 1, MAX_BATCH);
    requireBetween(MnsOptions.CONCURRENT_POLLS, 1, 256);
    requireBetween(MnsOptions.MAX_UNDELETED, MAX_BATCH, 1_000_000);
    requireBetween(MnsOptions.MAX_BORROWED, 1, 1_000_000);
    requireBetween(MnsOptions.PROXY_PORT, 1, 65_535);
    require(
        options.get(MnsOptions.DELETE_MAX_RETRIES) >= 0,
        MnsOptions.DELETE_MAX_RETRIES,
        "must not be negative");
    require(startTime() >= 0, MnsOptions.START_TIME_MS, "must not be negative");
    require(
        options.find(MnsOptions.RATE_LIMIT).orElse(1.0) > 0,
        MnsOptions.RATE_LIMIT,
        "must be positive");
    for (ConfigOption<Duration> timeout :
        List.of(MnsOptions.CONNECT_TIMEOUT, MnsOptions.REQUEST_TIMEOUT, MnsOptions.RETRY_TIMEOUT)) {
      long millis = options.get(timeout).toMillis();
      require(
          millis > 0 && millis <= Duration.ofDays(7).toMillis(),
          timeout,
          "must be from 1 ms to 7 days");
    }
    require(
        options.has(MnsOptions.PROXY_HOST) == options.has(MnsOptions.PROXY_PORT),
        MnsOptions.PROXY_HOST,
        "and proxyPort go together");
    require(
        options.has(MnsOptions.PROXY_USERNAME) == options.has(MnsOptions.PROXY_PASSWORD)
            && (options.has(MnsOptions.PROXY_HOST) || !options.has(MnsOptions.PROXY_USERNAME)),
        MnsOptions.PROXY_USERNAME,
        "and proxyPassword go together, and with proxyHost");
    require(
        messageType() == MessageType.RAW || format().equals("json"),
        MnsOptions.FORMAT,
        "must be 'json' for OSS messages");
    require(
        !discardsEarlier() || options.has(MnsOptions.START_TIME_MS),
        MnsOptions.DISCARD_EARLIER,
        "needs a start time");
    require(
        options.find(MnsOptions.INVISIBLE_WAIT).orElse(Duration.ZERO).toDays() == 0,
        MnsOptions.INVISIBLE_WAIT,
        "must be under a day");
    waitSeconds();
    BadMessages.quarantines(options);
    bodyEncoding();
    readMode();
    signatureVersion();
    CheckpointRequest.requireCheckpointing(
        flink, "Deleting MNS messages safely needs checkpointing");
  }

  /** Connects, to find wrong keys or a missing queue before a job starts. */
  public void checkQueue() {
    try (MnsClient client = new MnsClient(this)) {
      client.attributes();
    }
  }

  public String format() {
    return options.get(MnsOptions.FORMAT);
  }

  public String queueName() {
    return options.get(MnsOptions.QUEUE_NAME);
  }

  /** Returns the same text for a queue's public and internal endpoints, over HTTP or HTTPS. */
  public String queueIdentity() {
    String host =
        options
            .get(MnsOptions.ENDPOINT)
            .toLowerCase(Locale.ROOT)
            .replaceAll("^https?://|-internal(-vpc)?(?=\\.)|/$", "");
    return Secrets.scrub(host) + "/" + queueName();
  }

  public int waitSeconds() {
    try {
      Duration wait = TimeUtils.parseDuration(options.get(MnsOptions.POLLING_WAIT_TIME));
      if (wait.toNanosPart() == 0 && wait.toSeconds() <= MAX_WAIT_SECONDS) {
        return (int) wait.toSeconds();
      }
    } catch (IllegalArgumentException e) {
      // Reported below, with the form that is valid.
    }
    throw invalid(
        MnsOptions.POLLING_WAIT_TIME, "must be a duration of whole seconds, from '0s' to '30s'");
  }

  public long startTime() {
    return options.find(MnsOptions.START_TIME_MS).orElse(0L);
  }

  public boolean discardsEarlier() {
    return options.get(MnsOptions.DISCARD_EARLIER);
  }

  public MessageType messageType() {
    return options.choice(MnsOptions.MESSAGE_TYPE, MessageType.class);
  }

  public BodyEncoding bodyEncoding() {
    return options.choice(MnsOptions.BODY_ENCODING, BodyEncoding.class);
  }

  SignVersion signatureVersion() {
    return options.choice(MnsOptions.SIGNATURE_VERSION, SignVersion.class);
  }

  public Optional<ReadMode> readMode() {
    return options.has(MnsOptions.READ_MODE)
        ? Optional.of(options.choice(MnsOptions.READ_MODE, ReadMode.class))
        : Optional.empty();
  }

  private boolean matches(ConfigOption<String> option, String form) {
    return options.isSecret(option) || options.get(option).matches(form);
  }

  private void requireBetween(ConfigOption<Integer> option, int least, int most) {
    int value = options.find(option).orElse(least);
    require(value >= least && value <= most, option, "must be from " + least + " to " + most);
  }

  private static void require(boolean condition, ConfigOption<?> option, String rule) {
    if (!condition) {
      throw invalid(option, rule);
    }
  }

  private static InvalidOptionException invalid(ConfigOption<?> option, String rule) {
    return new InvalidOptionException(
        option.key(),
        option.key() + " " + rule + ".",
        "Give such a value, or omit it for the default.");
  }
}

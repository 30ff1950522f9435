package dev.inlet.app;

import dev.inlet.app.gateway.Gateway;
import dev.inlet.app.gateway.PrometheusMetrics;
import dev.inlet.errors.ErrorCode;
import dev.inlet.errors.InletException;
import dev.inlet.session.InletServer;
import dev.inlet.session.InletSession;
import dev.inlet.session.SessionListener;
import dev.inlet.sources.option.Secrets;
import java.net.InetAddress;
import java.net.URI;
import java.net.http.HttpRequest;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.RestOptions;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ParentCommand;
import picocli.CommandLine.Spec;

/** {@code inlet serve}. */
@Command(
    name = "serve",
    description =
        "Serves SQL to JDBC and Flink's SQL client, and runs scheduled and continuous tables, until"
            + " Ctrl-C.")
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
final class ServeCommand implements Callable<Integer> {
  @Spec CommandSpec spec;
  @ParentCommand Inlet inlet;
  @Mixin SessionOptions options;

  @Mixin ServerGuards guards;

  @Option(
      names = "--host",
      paramLabel = "ADDRESS",
      description = "Where to listen. Default: 127.0.0.1.")
  InetAddress host = InetAddress.getLoopbackAddress();

  @Option(
      names = "--port",
      paramLabel = "PORT",
      description = "The SQL port; 0 is any free one. Default: 8083 if it is free.")
  @Nullable Integer port;

  @Option(
      names = "--ui-port",
      paramLabel = "PORT",
      description = "The port of Flink's web UI. Default: any free one.")
  int uiPort;

  @Option(
      names = "--metrics",
      description = "Adds the metrics of Flink's jobs to those of the datasets at /metrics.")
  boolean metrics;

  @Option(
      names = "--allow-remote",
      description = "Lets --host be other than loopback, though there is no token.")
  boolean allowRemote;

  @Option(
      names = "--webhook",
      paramLabel = "URL",
      description =
          "Gets a POST when a dataset fails, stalls or recovers. May be a secret's SCOPE/KEY.")
  @Nullable String webhook;

  @Override
  public Integer call() {
    checkUsage();
    CompletableFuture<Boolean> stop = new CompletableFuture<>();
    InterruptHandler unused = new InterruptHandler(() -> stop.complete(true));
    SessionListener serverLog =
        new SessionListener() {
          @Override
          public void onNotice(String text) {
            Console.STANDARD.onNotice(Instant.now().truncatedTo(ChronoUnit.SECONDS) + " " + text);
          }
        };
    Gateway.Settings settings =
        new Gateway.Settings(
            host,
            port,
            metrics,
            inlet.verbose,
            Configuration.fromMap(options.settings),
            guards.token(),
            guards.tls());
    Optional<URI> alerted = Optional.ofNullable(webhook).map(ServeCommand::webhookUrl);
    try (InletServer server = builder().listener(serverLog).serve();
        Gateway gateway = new Gateway(server, settings, serverLog)) {
      alerted.ifPresent(url -> server.monitor().alert(url, serverLog::onNotice));
      if (showsWebUi()) {
        serverLog.onNotice("Flink's web UI is at " + server.webUi() + ".");
      }
      serverLog.onNotice(
          "The status page is at "
              + (settings.tls() == null ? "http://" : "https://")
              + gateway.address()
              + "/.");
      if (!host.isLoopbackAddress() && (settings.token() == null || settings.tls() == null)) {
        serverLog.onNotice(
            settings.token() == null
                ? "Warning: this server has no token, so anyone who reaches it can run any SQL as"
                    + " this user. Add --token-secret."
                : "Warning: without TLS, anyone on the network can read the token. Add"
                    + " --tls-certificate and --tls-key.");
      }
      serverLog.onNotice(
          "Serving "
              + options.warehouse()
              + " at jdbc:flink://"
              + gateway.address()
              + ". Ctrl-C stops its tables cleanly.");
      CompletableFuture.anyOf(stop, server.ended()).join();
      serverLog.onNotice("Stopping...");
    }
    return 0;
  }

  private void checkUsage() {
    if (!host.isLoopbackAddress() && !allowRemote && guards.tokenSecret == null) {
      throw new ParameterException(
          spec.commandLine(),
          "Without a token there is no authentication: anyone who reaches "
              + host.getHostAddress()
              + " could run any SQL as this user. Add --token-secret, or else --allow-remote.");
    } else if (options.cluster != null && (metrics || uiPort != 0)) {
      throw new ParameterException(
          spec.commandLine(),
          "With --cluster, the web UI and the metrics of jobs are that cluster's own.");
    }
  }

  private InletSession.Builder builder() {
    InletSession.Builder builder = options.builder();
    if (options.cluster == null && showsWebUi()) {
      builder
          .set(
              RestOptions.BIND_ADDRESS.key(),
              (guards.tokenSecret == null ? host : InetAddress.getLoopbackAddress())
                  .getHostAddress())
          .set(RestOptions.BIND_PORT.key(), String.valueOf(uiPort));
    }
    return metrics
        ? builder.set("metrics.reporter.scrape.factory.class", PrometheusMetrics.class.getName())
        : builder;
  }

  /** Flink's web UI knows no token, and shows every job's plan and errors. */
  private boolean showsWebUi() {
    return guards.tokenSecret == null
        || options.cluster != null
        || spec.commandLine().getParseResult().hasMatchedOption("--ui-port");
  }

  private static URI webhookUrl(String given) {
    String url =
        Secrets.remember(given.contains("://") ? given : ServerGuards.secret(given).strip());
    try {
      return HttpRequest.newBuilder(URI.create(url)).build().uri();
    } catch (IllegalArgumentException e) {
      throw new InletException(
          ErrorCode.INVALID_ARGUMENT,
          "The webhook is not an http or https URL.",
          "Write one such as https://host/path.");
    }
  }
}

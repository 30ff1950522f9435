package dev.inlet.app;

import dev.inlet.session.InletServer;
import dev.inlet.session.SessionListener;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

/** {@code inlet serve}. */
@Command(
    name = "serve",
    description = "Runs the scheduled and continuous tables of a warehouse, until Ctrl-C.")
final class ServeCommand implements Callable<Integer> {
  @Mixin SessionOptions options = new SessionOptions();

  @Override
  public Integer call() {
    CompletableFuture<Boolean> stop = new CompletableFuture<>();
    Interrupts unused = new Interrupts(() -> stop.complete(true));
    SessionListener journal =
        new SessionListener() {
          @Override
          public void onNotice(String text) {
            Console.STANDARD.onNotice(Instant.now().truncatedTo(ChronoUnit.SECONDS) + " " + text);
          }
        };
    try (InletServer server = options.builder().listener(journal).serve()) {
      journal.onNotice("Serving " + options.warehouse + ". Ctrl-C stops its tables cleanly.");
      CompletableFuture.anyOf(stop, server.ended()).join();
      journal.onNotice("Stopping...");
    }
    return 0;
  }
}

package dev.inlet.refresh.status;

import dev.inlet.catalog.control.ControlStore;
import dev.inlet.catalog.paimon.TableName;
import dev.inlet.catalog.table.StoredSource;
import dev.inlet.catalog.table.StreamingTable;
import dev.inlet.catalog.table.TableDefinition;
import dev.inlet.errors.Causes;
import dev.inlet.refresh.plan.SourceStateFiles;
import dev.inlet.sources.option.LiteralSecrets;
import dev.inlet.sources.option.Secrets;
import dev.inlet.sources.option.SourceOptions;
import dev.inlet.sources.spi.SourceConnectors;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import org.apache.flink.util.concurrent.ExecutorThreadFactory;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Asks tables' sources in parallel how many messages are unread. */
public final class SourceBacklogs {
  private static final Logger LOG = LoggerFactory.getLogger(SourceBacklogs.class);
  private static final Duration TIMEOUT = Duration.ofSeconds(5);
  private static final int THREADS = 16;

  private SourceBacklogs() {}

  /** Returns the backlogs of those tables whose sources all answered in time. */
  public static Map<TableName, Long> of(List<StreamingTable> tables, ControlStore controls) {
    Map<TableName, Long> backlogs = new ConcurrentHashMap<>();
    ExecutorService threads =
        Executors.newFixedThreadPool(THREADS, new ExecutorThreadFactory("inlet-backlog"));
    try {
      for (StreamingTable table : tables) {
        threads.execute(
            () -> backlogOf(table, controls).ifPresent(count -> backlogs.put(table.name(), count)));
      }
      threads.shutdown();
      threads.awaitTermination(TIMEOUT.toMillis(), TimeUnit.MILLISECONDS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    } finally {
      threads.shutdownNow();
    }
    return Map.copyOf(backlogs);
  }

  private static OptionalLong backlogOf(StreamingTable table, ControlStore controls) {
    try {
      TableDefinition definition = table.definition();
      if (!definition.otherSources().isEmpty() || definition.text().isMaterialized()) {
        return OptionalLong.empty();
      }
      LiteralSecrets.restore(table.literalSecrets());
      Map<String, String> positions = controls.of(table.name()).runs().positions();
      long total = 0;
      for (Map.Entry<String, StoredSource> source : definition.sources().entrySet()) {
        Map<String, String> options = source.getValue().options();
        OptionalLong backlog =
            SourceConnectors.of(options)
                .backlog(
                    new SourceOptions(options),
                    positions,
                    SourceStateFiles.of(table, source.getKey()));
        if (backlog.isEmpty()) {
          return backlog;
        }
        total += backlog.getAsLong();
      }
      return OptionalLong.of(total);
    } catch (RuntimeException e) {
      LOG.info(
          "The backlog of {} is unknown: {}", table.name(), Secrets.scrub(Causes.rootMessage(e)));
      return OptionalLong.empty();
    }
  }
}

package dev.inlet.session.internal.monitor;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.inlet.catalog.control.RunLog;
import dev.inlet.catalog.control.TableControl;
import dev.inlet.catalog.paimon.TableName;
import dev.inlet.catalog.table.Warehouse;
import dev.inlet.errors.InletException;
import dev.inlet.refresh.status.DatasetStatus;
import dev.inlet.refresh.status.HealthChanges;
import dev.inlet.refresh.status.SourceBacklogs;
import dev.inlet.refresh.status.StatusTables;
import dev.inlet.refresh.status.Statuses;
import dev.inlet.session.SessionListener;
import dev.inlet.session.Statement;
import dev.inlet.session.internal.report.Execution;
import dev.inlet.session.internal.workspace.StoredSql;
import dev.inlet.session.internal.workspace.WarehouseRuntime;
import dev.inlet.session.internal.workspace.Workspace;
import dev.inlet.sources.option.Secrets;
import java.net.URI;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.apache.flink.api.common.time.Deadline;
import org.apache.flink.util.concurrent.ExecutorThreadFactory;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A server's view of its warehouse. It also watches the jobs that clients have left on a cluster.
 */
public final class Monitor implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Monitor.class);
  private static final ObjectMapper JSON = new ObjectMapper();
  private static final Duration WATCH_INTERVAL = Duration.ofSeconds(2);
  private static final Duration BACKLOG_AGE = Duration.ofSeconds(10);
  private static final int TREND_POINTS = 24;
  private static final int HISTORY_ROWS = 15;
  private static final int SAMPLE_ROWS = 10;

  private record Trend(long rows, SortedMap<Instant, Long> points) {}

  private final WarehouseRuntime runtime;
  private final Warehouse warehouse;
  private final ScheduledExecutorService threads =
      Executors.newScheduledThreadPool(4, new ExecutorThreadFactory("inlet-monitor"));
  private final Map<TableName, Trend> trends = new ConcurrentHashMap<>();
  private volatile Map<TableName, Long> backlogs = Map.of();
  private CompletableFuture<?> asking = CompletableFuture.completedFuture(null);
  private Deadline nextAsking = Deadline.now();

  public Monitor(WarehouseRuntime runtime) {
    this.runtime = runtime;
    warehouse = runtime.warehouse();
    repeat(WATCH_INTERVAL.multipliedBy(2), this::watchDetachedJobs);
  }

  private void repeat(Duration interval, Runnable work) {
    Future<?> unused =
        threads.scheduleWithFixedDelay(
            () -> {
              try {
                work.run();
              } catch (RuntimeException e) {
                LOG.warn("A round of watching failed", e);
              }
            },
            0,
            warehouse.controls().pollInterval(interval).toMillis(),
            TimeUnit.MILLISECONDS);
  }

  private void watchDetachedJobs() {
    for (TableName name : warehouse.controls().names()) {
      try {
        RunLog log = warehouse.controls().of(name).runs();
        if (log.clusterJob().isPresent() && !log.isRunning()) {
          try (Workspace workspace = runtime.openWorkspace(Map.of())) {
            workspace
                .lifecycle(
                    new Execution(
                        Statement.of(""), "", new SessionListener() {}, new AtomicBoolean()))
                .watchDetachedJob(name);
          }
        }
      } catch (InletException e) {
        LOG.debug("Could not watch {}", name, e);
      }
    }
  }

  /** From now on, posts each change of a dataset's health to a URL. */
  public void alert(URI url, Consumer<String> notices) {
    HealthChanges changes =
        new HealthChanges(
            warehouse.controls(),
            name ->
                warehouse.streamingTable(name).flatMap(table -> table.commits().lastCommittedAt()));
    Webhook webhook = new Webhook(url, notices);
    repeat(WATCH_INTERVAL, () -> changes.next().forEach(webhook::enqueue));
    threads.execute(webhook::deliverUntilInterrupted);
  }

  /** Asking connects to every source, so all who look share one answer for a while. */
  private synchronized CompletableFuture<?> askBacklogs() {
    if (asking.isDone() && !nextAsking.hasTimeLeft()) {
      nextAsking = Deadline.fromNow(BACKLOG_AGE);
      asking =
          CompletableFuture.runAsync(
              () -> backlogs = SourceBacklogs.of(warehouse.streamingTables(), warehouse.controls()),
              threads);
    }
    return asking;
  }

  /** Returns every dataset's metrics in Prometheus's text format. */
  public String metrics() {
    askBacklogs().join();
    return DatasetMetrics.of(new Statuses(warehouse).with(backlogs), Instant.now());
  }

  /** Returns what the status page shows of every dataset. It does not wait for the sources. */
  public ArrayNode datasets() {
    Future<?> unused = askBacklogs();
    List<DatasetStatus> all = new Statuses(warehouse).with(backlogs);
    trends.keySet().retainAll(all.stream().map(DatasetStatus::name).collect(Collectors.toSet()));
    ArrayNode datasets = JSON.createArrayNode();
    for (DatasetStatus status : all) {
      ObjectNode dataset =
          datasets
              .addObject()
              .put("name", status.name().toString())
              .put("kind", status.kind())
              .put("state", status.state())
              .put("schedule", status.schedule())
              .put("rows", status.rows())
              .put("quarantined", status.quarantined())
              .put("backlog", status.backlog())
              .put("error", status.lastError())
              .put("upstream", status.upstream())
              .put(
                  "lastSuccess",
                  status.lastSuccess() == null ? null : status.lastSuccess().toEpochMilli());
      dataset.set(
          "inputs", JSON.valueToTree(status.inputs().stream().map(TableName::toString).toList()));
      ArrayNode trend = dataset.putArray("trend");
      trendOf(status).forEach((at, rows) -> trend.addArray().add(at.toEpochMilli()).add(rows));
    }
    return datasets;
  }

  private SortedMap<Instant, Long> trendOf(DatasetStatus status) {
    Long rows = status.rows();
    return rows == null
        ? new TreeMap<>()
        : trends
            .compute(
                status.name(),
                (name, known) ->
                    known != null && known.rows() == rows
                        ? known
                        : new Trend(
                            rows,
                            warehouse
                                .streamingTable(name)
                                .map(table -> table.commits().recordsOverTime(TREND_POINTS))
                                .orElseGet(TreeMap::new)))
            .points();
  }

  /** Returns a dataset's definition, sources, history and a sample of its quarantine. */
  public Optional<JsonNode> details(String name) {
    return warehouse.controls().names().stream()
        .filter(each -> each.toString().equals(name))
        .findAny()
        .flatMap(warehouse::streamingTable)
        .map(
            table -> {
              TableControl control = warehouse.controls().of(table.name());
              return JSON.valueToTree(
                  Map.of(
                      "definition",
                      Secrets.scrub(
                          StoredSql.statements(
                              table.name(),
                              table.definition().text(),
                              control.desiredState().schedule())),
                      "sources",
                      StatusTables.sourcesOf(table.definition()),
                      "history",
                      control.runs().all().stream().limit(HISTORY_ROWS).toList(),
                      "quarantine",
                      table.quarantineSample(SAMPLE_ROWS)));
            });
  }

  @Override
  public void close() {
    threads.shutdownNow();
  }
}

package dev.inlet.refresh;

import java.net.URI;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import org.apache.flink.api.common.JobID;
import org.apache.flink.api.dag.Pipeline;
import org.apache.flink.client.deployment.executors.PipelineExecutorUtils;
import org.apache.flink.configuration.ConfigOption;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.JobManagerOptions;
import org.apache.flink.configuration.MemorySize;
import org.apache.flink.configuration.NettyShuffleEnvironmentOptions;
import org.apache.flink.configuration.RestOptions;
import org.apache.flink.configuration.SecurityOptions;
import org.apache.flink.configuration.TaskManagerOptions;
import org.apache.flink.configuration.WebOptions;
import org.apache.flink.core.execution.JobClient;
import org.apache.flink.runtime.minicluster.MiniCluster;
import org.apache.flink.runtime.minicluster.MiniClusterConfiguration;
import org.apache.flink.runtime.minicluster.MiniClusterJobClient;
import org.apache.flink.streaming.api.graph.StreamGraph;
import org.apache.flink.util.function.FunctionUtils;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One Flink cluster inside this process, started at first use and kept warm for later jobs. */
public final class LocalCluster implements Cluster {
  private static final Logger LOG = LoggerFactory.getLogger(LocalCluster.class);
  private static final int SLOTS = 64;

  /** Off the heap, and taken only as batch operators need it. */
  private static final int MANAGED_MEBIBYTES_PER_SLOT = 256;

  private final Configuration settings;
  private @Nullable CompletableFuture<MiniCluster> started;

  /** Creates a cluster on which {@code overrides} replace the defaults. */
  public LocalCluster(Configuration overrides) {
    settings = loopbackSettings();
    settings.set(TaskManagerOptions.NUM_TASK_SLOTS, SLOTS);
    settings.set(
        TaskManagerOptions.MANAGED_MEMORY_SIZE,
        MemorySize.ofMebiBytes((long) SLOTS * MANAGED_MEBIBYTES_PER_SLOT));
    settings.set(NettyShuffleEnvironmentOptions.NETWORK_SORT_SHUFFLE_MIN_BUFFERS, 64);
    // They carry credentials to other processes, of which there are none.
    settings.set(SecurityOptions.DELEGATION_TOKENS_ENABLED, false);
    JobCounters.enable(settings);
    settings.addAll(overrides);
  }

  /** Returns the settings under which Flink listens only on free loopback ports. */
  public static Configuration loopbackSettings() {
    Configuration settings = new Configuration();
    for (ConfigOption<String> host :
        List.of(
            RestOptions.ADDRESS,
            RestOptions.BIND_ADDRESS,
            JobManagerOptions.ADDRESS,
            JobManagerOptions.BIND_HOST,
            TaskManagerOptions.HOST,
            TaskManagerOptions.BIND_HOST)) {
      settings.set(host, "127.0.0.1");
    }
    settings.set(RestOptions.BIND_PORT, "0");
    // The REST port has no authentication, so it must not take jars.
    settings.set(WebOptions.SUBMIT_ENABLE, false);
    return settings;
  }

  @Override
  public Optional<String> remoteAddress() {
    return Optional.empty();
  }

  @Override
  public URI webUi() {
    return cluster().thenCompose(MiniCluster::getRestAddress).join();
  }

  @Override
  public Counters counters(JobID job) {
    return JobCounters.watch(job);
  }

  @Override
  public void end(JobClient job) {
    CompletableFuture<?> ended = job.getJobExecutionResult().handle((result, failure) -> true);
    while (!ended.isDone()) {
      // Asked again and again, since a job that is still initializing refuses.
      Future<?> unused = job.cancel();
      ended.copy().completeOnTimeout(null, 1, TimeUnit.SECONDS).join();
    }
  }

  @Override
  public void warmUp() {
    Future<?> unused = cluster();
  }

  private synchronized CompletableFuture<MiniCluster> cluster() {
    if (started == null) {
      started = CompletableFuture.supplyAsync(FunctionUtils.uncheckedSupplier(this::start));
    }
    return started;
  }

  private MiniCluster start() throws Exception {
    MiniCluster cluster =
        new MiniCluster(
            new MiniClusterConfiguration.Builder()
                .setConfiguration(settings)
                .setNumTaskManagers(1)
                .setNumSlotsPerTaskManager(settings.get(TaskManagerOptions.NUM_TASK_SLOTS))
                .build());
    cluster.start();
    return cluster;
  }

  @Override
  public CompletableFuture<JobClient> execute(
      Pipeline pipeline, Configuration configuration, ClassLoader classLoader) throws Exception {
    StreamGraph graph = PipelineExecutorUtils.getStreamGraph(pipeline, configuration);
    graph.serializeUserDefinedInstances();
    MiniCluster cluster = cluster().get();
    JobID job = cluster.submitJob(graph).get().getJobID();
    return CompletableFuture.completedFuture(
        new MiniClusterJobClient(
            job, cluster, classLoader, MiniClusterJobClient.JobFinalizationBehavior.NOTHING));
  }

  @Override
  public CompletableFuture<?> checkpoint(JobID job) {
    return cluster().thenCompose(cluster -> cluster.triggerCheckpoint(job));
  }

  @Override
  public synchronized void close() {
    try {
      if (started != null) {
        started.get().close();
      }
    } catch (Exception e) {
      LOG.warn("The local cluster did not stop cleanly", e);
    }
  }
}

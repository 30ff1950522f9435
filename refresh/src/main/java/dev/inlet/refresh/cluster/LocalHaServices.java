package dev.inlet.refresh.cluster;

import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import org.apache.flink.api.common.JobID;
import org.apache.flink.runtime.highavailability.AbstractThreadsafeJobResultStore;
import org.apache.flink.runtime.highavailability.JobResultEntry;
import org.apache.flink.runtime.highavailability.JobResultStore;
import org.apache.flink.runtime.highavailability.nonha.embedded.EmbeddedHaServices;
import org.apache.flink.runtime.highavailability.nonha.embedded.EmbeddedLeaderService;
import org.apache.flink.runtime.jobmaster.JobResult;
import org.apache.flink.runtime.leaderelection.LeaderElection;
import org.apache.flink.runtime.leaderretrieval.LeaderRetrievalService;
import org.apache.flink.util.concurrent.FutureUtils;

/**
 * Flink's in-process leader services, which forget a job once it is cleaned up. Flink's own keep
 * every job's leader and result until the process ends.
 */
final class LocalHaServices extends EmbeddedHaServices {
  private final Executor executor;
  private final Map<JobID, EmbeddedLeaderService> leaders = new ConcurrentHashMap<>();
  private final JobResultStore results = new DirtyResults();

  LocalHaServices(Executor executor) {
    super(executor);
    this.executor = executor;
  }

  private EmbeddedLeaderService leaderOf(JobID job) {
    return leaders.computeIfAbsent(job, unused -> new EmbeddedLeaderService(executor));
  }

  @Override
  public LeaderRetrievalService getJobManagerLeaderRetriever(JobID job) {
    return leaderOf(job).createLeaderRetrievalService();
  }

  @Override
  public LeaderElection getJobManagerLeaderElection(JobID job) {
    return leaderOf(job).createLeaderElectionService("job-" + job);
  }

  @Override
  public JobResultStore getJobResultStore() {
    return results;
  }

  @Override
  public CompletableFuture<Void> globalCleanupAsync(JobID job, Executor unused) {
    leaders.remove(job);
    return FutureUtils.completedVoidFuture();
  }

  @Override
  public void close() throws Exception {
    leaders.values().forEach(EmbeddedLeaderService::shutdown);
    super.close();
  }

  /** A clean result would only keep its job's id from being used again, and ids are random. */
  private static final class DirtyResults extends AbstractThreadsafeJobResultStore {
    private final Map<JobID, JobResult> dirty = new HashMap<>();

    DirtyResults() {
      super(Runnable::run);
    }

    @Override
    protected void createDirtyResultInternal(JobResultEntry entry) {
      dirty.put(entry.getJobId(), entry.getJobResult());
    }

    @Override
    protected void markResultAsCleanInternal(JobID job) {
      dirty.remove(job);
    }

    @Override
    protected boolean hasDirtyJobResultEntryInternal(JobID job) {
      return dirty.containsKey(job);
    }

    @Override
    protected boolean hasCleanJobResultEntryInternal(JobID job) {
      return false;
    }

    @Override
    protected Set<JobResult> getDirtyResultsInternal() {
      return Set.copyOf(dirty.values());
    }
  }
}

package dev.inlet.catalog.control;

import dev.inlet.catalog.lease.Lease;
import dev.inlet.catalog.storage.JsonDocuments;
import dev.inlet.catalog.storage.Location;
import dev.inlet.errors.InletException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** A table's latest refreshes. Anyone may read it; only the holder of the table's lease writes. */
public final class RunLog {
  private static final int KEPT = 200;

  record Ended(List<RunRecord> runs) {}

  record Positions(Map<String, String> byPartition) {}

  private interface DocumentReader {
    <T> Optional<T> read(Location file, Class<T> type);
  }

  public final Location folder;
  private final Location current;
  private final Location ended;
  private final Location lock;
  private final Location positions;
  private final Location job;
  private final Location forgotten;

  public RunLog(Location folder) {
    job = folder.resolve("job.json");
    this.folder = folder;
    current = folder.resolve("run.json");
    ended = folder.resolve("history.json");
    lock = folder.resolve("run.lock");
    forgotten = folder.resolve("forgotten.json");
    positions = folder.resolve("positions.json");
  }

  /** Returns the runs, the newest first. */
  public List<RunRecord> all() {
    return all(JsonDocuments::read);
  }

  private List<RunRecord> all(DocumentReader reader) {
    // A run is stored as ended before it releases the lock, so reading in this order never reports
    // a finished run as interrupted.
    Optional<RunRecord> latest = reader.read(current, RunRecord.class);
    boolean alive = isRunning() || clusterJob().filter(ClusterJob::continuous).isPresent();
    List<RunRecord> runs =
        new ArrayList<>(reader.read(ended, Ended.class).map(Ended::runs).orElse(List.of()));
    latest
        .filter(run -> runs.stream().noneMatch(other -> other.id().equals(run.id())))
        .ifPresent(run -> runs.add(0, alive ? run : run.interrupted()));
    return runs;
  }

  /** Whether a process is running a refresh. This is false for a job detached on a cluster. */
  public boolean isRunning() {
    return Lease.isHeld(lock);
  }

  /** Returns the job that a cluster may still be running. */
  public Optional<ClusterJob> clusterJob() {
    return JsonDocuments.read(job, ClusterJob.class);
  }

  public void saveClusterJob(ClusterJob clusterJob) {
    JsonDocuments.write(job, clusterJob);
  }

  public void clearClusterJob() {
    JsonDocuments.deleteTree(job);
  }

  /** Returns the file behind {@link #clusterJob}, for a user to delete when its cluster is gone. */
  public Location clusterJobFile() {
    return job;
  }

  /** Records the start of a run, which counts as alive until the returned lease is closed. */
  public Lease begin(RunRecord run) {
    if (current.exists()) {
      store(undamaged());
    }
    Lease runLease = Lease.acquire(lock);
    try {
      update(run);
      return runLease;
    } catch (InletException e) {
      runLease.close();
      throw e;
    }
  }

  public void update(RunRecord run) {
    JsonDocuments.write(current, run);
  }

  public void end(RunRecord run) {
    store(
        Stream.concat(
                Stream.of(run), undamaged().stream().filter(other -> !other.id().equals(run.id())))
            .toList());
  }

  /** Deletes the record of the current run. */
  public void deleteCurrentRun() {
    JsonDocuments.deleteTree(current);
  }

  /** Leaves out a damaged file's runs, so that it does not block refreshes. */
  private List<RunRecord> undamaged() {
    return all(JsonDocuments::readUnlessDamaged);
  }

  private void store(List<RunRecord> runs) {
    // The last success stays, however many failures follow it.
    Optional<RunRecord> success = runs.stream().filter(RunRecord::endedCleanly).findFirst();
    List<RunRecord> kept =
        Stream.concat(runs.stream().limit(KEPT), success.stream()).distinct().toList();
    JsonDocuments.write(ended, new Ended(kept));
    if (kept.size() < runs.size()) {
      JsonDocuments.write(
          forgotten,
          runs.stream()
              .filter(run -> !kept.contains(run))
              .map(RunRecord::counts)
              .reduce(forgottenCounts(), RunCounts::plus));
    }
    deleteCurrentRun();
  }

  /**
   * Returns the last known committed positions of the sources. They are used only to estimate
   * backlogs.
   */
  public Map<String, String> positions() {
    return JsonDocuments.readUnlessDamaged(positions, Positions.class)
        .map(Positions::byPartition)
        .orElse(Map.of());
  }

  public void savePositions(Map<String, String> byPartition) {
    JsonDocuments.write(positions, new Positions(byPartition));
  }

  /** Returns the counts of {@link #all} runs, and of those that the history no longer lists. */
  public RunCounts totals(List<RunRecord> all) {
    return all.stream().map(RunRecord::counts).reduce(forgottenCounts(), RunCounts::plus);
  }

  private RunCounts forgottenCounts() {
    return JsonDocuments.readUnlessDamaged(forgotten, RunCounts.class).orElse(RunCounts.NONE);
  }
}

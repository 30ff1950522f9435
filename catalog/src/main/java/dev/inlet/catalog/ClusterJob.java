package dev.inlet.catalog;

import java.util.List;

/**
 * A table's job on a cluster, written down before it is submitted because it may outlive the holder
 * of the lease. Until it is known to have ended, the table gets no other job.
 *
 * @param cluster the cluster's host and port
 * @param submitted whether the cluster has confirmed that it has the job
 */
public record ClusterJob(
    String cluster, String id, boolean continuous, boolean submitted, Baseline baseline) {
  /**
   * What the job's counts start from: the records of table and quarantine, and the expectations'
   * names.
   */
  public record Baseline(long records, long quarantined, List<String> expectations) {}

  public ClusterJob confirmed() {
    return new ClusterJob(cluster, id, continuous, true, baseline);
  }
}

package dev.inlet.session.internal;

import dev.inlet.catalog.ClusterJob;
import dev.inlet.catalog.Controls;
import dev.inlet.catalog.Lease;
import dev.inlet.catalog.RunLog;
import dev.inlet.catalog.TableName;
import dev.inlet.catalog.Warehouse;
import dev.inlet.errors.InletException;
import dev.inlet.refresh.LeftJob;
import java.util.function.Consumer;

/** What statements do about a table's job that runs on a cluster with no client. */
record LeftJobs(Warehouse warehouse, Workspace workspace, Execution execution) {
  /**
   * Ends the table's job, if it has one; a continuous one only with {@code stop}. The caller holds
   * the lease.
   */
  void clear(TableName name, boolean stop) {
    with(
        name,
        job -> {
          if (!stop && job.runsContinuously()) {
            throw job.busy();
          }
          end(name, job);
        });
  }

  /** Brings the history up to date if the job has ended by itself. */
  void review(TableName name) {
    try {
      if (logOf(name).clusterJob().filter(ClusterJob::continuous).isPresent()
          && !logOf(name).isRunning()) {
        with(
            name,
            job -> {
              if (!job.runsContinuously()) {
                try (Lease lease = warehouse.lease(name)) {
                  clear(name, false);
                }
              }
            });
      }
    } catch (InletException e) {
      execution.notice(e.problem() + " " + e.remedy());
    }
  }

  private void end(TableName name, LeftJob job) {
    job.end(warehouse.streamingTable(name).orElseThrow(), execution.observing(name));
  }

  private void with(TableName name, Consumer<LeftJob> work) {
    LeftJob.of(name, logOf(name), workspace.settings.chosen())
        .ifPresent(
            found -> {
              try (LeftJob job = found) {
                work.accept(job);
              }
            });
  }

  private RunLog logOf(TableName name) {
    return new Controls(warehouse).of(name).runs();
  }
}

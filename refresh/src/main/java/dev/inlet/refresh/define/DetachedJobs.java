package dev.inlet.refresh.define;

import static java.util.Objects.requireNonNullElse;

import dev.inlet.catalog.control.ClusterJob;
import dev.inlet.catalog.control.RunLog;
import dev.inlet.catalog.control.RunRecord;
import dev.inlet.catalog.lease.Lease;
import dev.inlet.catalog.paimon.TableName;
import dev.inlet.errors.InletException;
import dev.inlet.refresh.run.DetachedJob;
import java.util.function.Consumer;

/** Checks and ends a table's job that runs on a remote cluster without a client. */
record DetachedJobs(LifecycleContext context) {
  /**
   * Ends the table's job, if it has one; a continuous one only with {@code stop}. The caller holds
   * the lease.
   */
  void endJob(TableName name, boolean stop) {
    withJob(
        name,
        job -> {
          if (!stop && job.runsContinuously()) {
            throw job.busy();
          }
          end(name, job);
        });
  }

  /** Brings the history up to date if the job has ended by itself. */
  void syncHistory(TableName name) {
    try {
      if (logOf(name).clusterJob().filter(ClusterJob::continuous).isPresent()
          && !logOf(name).isRunning()) {
        withJob(
            name,
            job -> {
              if (!job.runsContinuously()) {
                try (Lease lease = context.warehouse().lease(name)) {
                  endJob(name, false);
                }
              }
            });
      }
    } catch (InletException e) {
      context.notice(e.problem() + " " + e.remedy());
    }
  }

  private void end(TableName name, DetachedJob job) {
    job.end(context.warehouse().streamingTable(name).orElseThrow(), context::notice);
  }

  private void withJob(TableName name, Consumer<DetachedJob> work) {
    DetachedJob.of(name, logOf(name), context.settings())
        .ifPresent(
            found -> {
              try (DetachedJob job = found) {
                work.accept(job);
              }
            });
  }

  private RunLog logOf(TableName name) {
    return context.control(name).runs();
  }

  /** Keeps the history of a job that runs on as its client would. */
  void watch(TableName name) {
    RunLog log = logOf(name);
    if (log.clusterJob().filter(ClusterJob::continuous).isEmpty() || log.isRunning()) {
      return;
    }
    withJob(
        name,
        job -> {
          DetachedJob.Observed seen =
              job.observe(context.warehouse().streamingTable(name).orElseThrow());
          // After a STOP meanwhile, the next statement needs the lease.
          if (log.clusterJob().isEmpty()) {
            return;
          }
          try (Lease lease = context.warehouse().lease(name)) {
            log.all().stream()
                .findFirst()
                .filter(
                    run ->
                        run.outcome() == RunRecord.Outcome.RUNNING && log.clusterJob().isPresent())
                .ifPresent(
                    run -> {
                      log.update(
                          run.withProgress(
                              requireNonNullElse(seen.counts(), run.counts()), seen.stall()));
                      if (!seen.positions().isEmpty()) {
                        log.savePositions(seen.positions());
                      }
                    });
          }
        });
  }
}

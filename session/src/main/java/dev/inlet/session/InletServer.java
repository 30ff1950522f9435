package dev.inlet.session;

import dev.inlet.refresh.schedule.Scheduler;
import dev.inlet.session.internal.monitor.Monitor;
import dev.inlet.session.internal.workspace.WarehouseRuntime;
import java.net.URI;
import java.util.Map;
import java.util.concurrent.CompletableFuture;

/**
 * Runs a warehouse's scheduled and continuous tables and its ASYNC refreshes, and opens sessions
 * that share its cluster. {@link InletSession.Builder#serve} starts one.
 */
public final class InletServer implements AutoCloseable {
  private final WarehouseRuntime runtime;
  private final Scheduler scheduler;
  private final Monitor monitor;

  InletServer(WarehouseRuntime runtime, SessionListener listener) {
    this.runtime = runtime;
    // A jar that is missing fails the start, and not each table later.
    runtime.openWorkspace(Map.of()).close();
    scheduler = runtime.startScheduler(listener);
    monitor = new Monitor(runtime);
  }

  /**
   * Opens a session with these Flink options on top of the server's. Close it before the server.
   */
  public InletSession openSession(Map<String, String> settings) {
    return new InletSession(runtime, settings, new SessionListener() {}, () -> {});
  }

  /** Returns the address of the cluster's web UI, and starts a local cluster if none is running. */
  public URI webUi() {
    return runtime.webUi();
  }

  /** Internal: for {@code inlet serve}. Programs read {@code sys.status}. */
  public Monitor monitor() {
    return monitor;
  }

  /** Completes when the server is closed or has itself failed, but not when a table fails. */
  public CompletableFuture<?> ended() {
    return scheduler.ended();
  }

  /** Stops the tables cleanly, and returns when they have. The next server resumes them. */
  @Override
  public void close() {
    monitor.close();
    scheduler.close();
    runtime.close();
  }
}

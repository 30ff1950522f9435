package dev.inlet.catalog;

import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * What statements have asked of whoever runs a table.
 *
 * @param since when the schedule was set or taken up again, in epoch milliseconds
 * @param stopped whether a server must leave the table alone
 * @param stops how often STOP was said; a run ends when this differs from what it began with
 * @param request the refresh that ASYNC asked for, until it has succeeded or failed
 */
public record Orders(
    Schedule schedule, long since, boolean stopped, long stops, @Nullable Request request) {
  static final Orders NONE = new Orders(Schedule.NONE, 0, false, 0, null);

  /** A refresh for the server to run once. */
  public record Request(String id, boolean full, boolean force) {}

  public Orders scheduled(Schedule newSchedule) {
    return new Orders(newSchedule, System.currentTimeMillis(), false, stops, request);
  }

  public Orders stop() {
    return new Orders(schedule, since, true, stops + 1, null);
  }

  /** Ends a STOP, and any wait after a failure. */
  public Orders resumed() {
    return stopped || schedule.equals(Schedule.CONTINUOUS) ? scheduled(schedule) : this;
  }

  /** Adds a request, without weakening one that is still waiting. */
  public Orders requesting(boolean full, boolean force) {
    return with(
        new Request(
            UUID.randomUUID().toString(),
            full || (request != null && request.full()),
            force || (request != null && request.force())));
  }

  /**
   * After a crash, the request must go on with the full refresh, not discard what that has loaded.
   */
  public Orders fullRefreshBegun() {
    return request == null ? this : with(new Request(request.id(), false, false));
  }

  public Orders served(Request done) {
    return request != null && request.id().equals(done.id()) ? with(null) : this;
  }

  private Orders with(@Nullable Request newRequest) {
    return new Orders(schedule, since, stopped, stops, newRequest);
  }
}

package dev.inlet.sandbox;

import java.time.Duration;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.ConcurrentLinkedDeque;
import org.slf4j.LoggerFactory;

/** The services started so far. They stop in reverse, since later ones use earlier ones. */
final class Services {
  private final Deque<Service> started = new ConcurrentLinkedDeque<>();

  <S extends Service> S add(S service) {
    started.addLast(service);
    return service;
  }

  Map<String, String> urls() {
    Map<String, String> urls = new LinkedHashMap<>();
    started.forEach(service -> urls.putAll(service.urls()));
    return urls;
  }

  /** Giving up at the limit loses no message: the next start recovers as after a crash. */
  void stopWithin(Duration limit) {
    Thread stopper = new Thread(this::stop, "sandbox-stop");
    stopper.start();
    try {
      stopper.join(limit.toMillis());
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private void stop() {
    for (Service service = started.pollLast(); service != null; service = started.pollLast()) {
      try {
        service.close();
      } catch (Exception e) {
        // No static logger: this class loads before the log file is known.
        LoggerFactory.getLogger(Services.class).warn("Could not stop {}", service, e);
      }
    }
  }
}

package dev.inlet.it.fault;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.inlet.errors.ErrorCode;
import dev.inlet.errors.InletException;
import dev.inlet.it.fault.MixedSources.Source;
import dev.inlet.it.fault.MixedWorkload.Task;
import dev.inlet.it.support.TestSession;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Stream;
import org.awaitility.core.ConditionTimeoutException;

/** The faults of the mixed run. Each counts only if it is seen to have struck. */
record Strikes(MixedWorkload load, Random random) {
  /** The weights keep the costly ones, which need a process to start, rare. */
  enum Kind {
    KILL(1),
    POWER_CUT(4),
    FULL_DISK(12),
    FAILING_READ(20),
    FAILING_WRITE(24),
    FREEZE(8),
    CUT(12),
    BLACK_HOLE(6),
    BROKER_RESTART(1),
    EXPIRED_HANDLES(4),
    RIVAL(8);
    private final int weight;

    Kind(int weight) {
      this.weight = weight;
    }
  }

  /** Returns an endless sequence, in which each hundred has every kind as often as its weight. */
  Iterator<Kind> kinds() {
    return Stream.generate(
            () -> {
              List<Kind> hundred = new ArrayList<>();
              for (Kind kind : Kind.values()) {
                hundred.addAll(Collections.nCopies(kind.weight, kind));
              }
              Collections.shuffle(hundred, random);
              return hundred;
            })
        .flatMap(List::stream)
        .iterator();
  }

  /** A fault that struck, and the tasks that were under way. */
  record Hit(Kind kind, Set<Task> tasks) {}

  Optional<Hit> strike(Kind kind) throws Exception {
    List<LoopbackProxy> proxies = new ArrayList<>(load.sources.proxies.values());
    Collections.shuffle(proxies, random);
    LoopbackProxy proxy =
        proxies.stream().filter(LoopbackProxy::isInUse).findFirst().orElse(proxies.get(0));
    Optional<Set<Task>> tasks;
    switch (kind) {
      case KILL, POWER_CUT -> {
        tasks = onDisk(FaultyDisk.Fault.KILL, 1, Duration.ZERO);
        if (tasks.isPresent()) {
          assertThat(load.worker.process.waitFor()).isEqualTo(128 + 9);
          boolean lostBytes = kind == Kind.POWER_CUT && load.disk.cutPower() > 0;
          load.replaceWorker();
          return Optional.of(new Hit(lostBytes ? Kind.POWER_CUT : Kind.KILL, tasks.get()));
        }
      }
      case FULL_DISK -> tasks = onDisk(FaultyDisk.Fault.FULL, Integer.MAX_VALUE, upTo(800));
      case FAILING_READ ->
          tasks = onDisk(FaultyDisk.Fault.READ, 1 + random.nextInt(3), Duration.ZERO);
      case FAILING_WRITE ->
          tasks = onDisk(FaultyDisk.Fault.WRITE, 1 + random.nextInt(3), Duration.ZERO);
      case FREEZE -> {
        load.worker.signal("STOP");
        tasks = within(Duration.ofSeconds(5), load.worker::isFrozen);
        // Some outlast the queue's visibility timeout.
        Thread.sleep(upTo(random.nextInt(5) == 0 ? 7000 : 800).toMillis());
        load.worker.signal("CONT");
      }
      case CUT -> {
        tasks = struckIf(proxy.cut() > 0);
        Thread.sleep(upTo(tasks.isPresent() ? 600 : 1).toMillis());
        proxy.mend();
      }
      case BLACK_HOLE -> {
        proxy.blackHole();
        tasks = within(Duration.ofSeconds(1), () -> proxy.swallowedBytes() > 0);
        Thread.sleep(upTo(tasks.isPresent() ? 1000 : 1).toMillis());
        if (random.nextInt(8) == 0) {
          proxy.mendNewConnections();
        } else {
          proxy.mend();
        }
      }
      case BROKER_RESTART -> {
        tasks = struckIf(true);
        load.sources.restart(random.nextBoolean() ? Source.PULSAR : Source.KAFKA);
      }
      case EXPIRED_HANDLES -> {
        tasks = within(Duration.ofSeconds(5), () -> load.sources.queue.count("invisible") > 0);
        load.sources.queue.expireHandles();
      }
      default -> tasks = rival();
    }
    return tasks.map(underWay -> new Hit(kind, underWay));
  }

  /** Refreshes from this process a table that the worker is running. */
  private Optional<Set<Task>> rival() {
    Optional<String> table =
        load.busy.entrySet().stream()
            .filter(task -> task.getValue() == Task.CONTINUOUS)
            .map(Map.Entry::getKey)
            .findAny();
    Optional<Set<Task>> tasks = struckIf(table.isPresent());
    try (TestSession rival = new TestSession(load.warehouse)) {
      table.ifPresent(name -> rival.run("REFRESH STREAMING TABLE " + name));
      return Optional.empty();
    } catch (InletException refused) {
      return tasks.filter(all -> refused.code() == ErrorCode.TABLE_BUSY);
    }
  }

  private Optional<Set<Task>> onDisk(FaultyDisk.Fault fault, int calls, Duration lasting)
      throws Exception {
    load.disk.arm(fault, random.nextInt(fault == FaultyDisk.Fault.READ ? 200 : 60), calls);
    Optional<Set<Task>> tasks = within(Duration.ofSeconds(20), load.disk::hasStruck);
    Thread.sleep(lasting.toMillis());
    load.disk.disarm();
    return tasks.or(() -> struckIf(load.disk.hasStruck()));
  }

  private Duration upTo(int millis) {
    return Duration.ofMillis(random.nextInt(millis));
  }

  private Optional<Set<Task>> struckIf(boolean struck) {
    return struck ? Optional.of(Set.copyOf(load.busy.values())) : Optional.empty();
  }

  /** Looks at the tasks before each try, since a fault may end them. */
  private Optional<Set<Task>> within(Duration time, Callable<Boolean> struck) {
    AtomicReference<Optional<Set<Task>>> tasks = new AtomicReference<>(struckIf(true));
    try {
      await()
          .atMost(time)
          .pollInSameThread()
          .pollDelay(Duration.ZERO)
          .pollInterval(Duration.ofMillis(10))
          .until(
              () -> {
                boolean done = struck.call();
                tasks.set(done ? tasks.get() : struckIf(true));
                return done;
              });
      return tasks.get();
    } catch (ConditionTimeoutException missed) {
      return Optional.empty();
    }
  }
}

package dev.inlet.it.fault;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.jdi.Bootstrap;
import com.sun.jdi.Method;
import com.sun.jdi.ObjectReference;
import com.sun.jdi.ReferenceType;
import com.sun.jdi.StringReference;
import com.sun.jdi.VirtualMachine;
import com.sun.jdi.connect.Connector;
import com.sun.jdi.connect.ListeningConnector;
import com.sun.jdi.event.BreakpointEvent;
import com.sun.jdi.event.ClassPrepareEvent;
import com.sun.jdi.event.Event;
import com.sun.jdi.event.EventSet;
import com.sun.jdi.event.VMDeathEvent;
import com.sun.jdi.event.VMDisconnectEvent;
import com.sun.jdi.request.ClassPrepareRequest;
import com.sun.jdi.request.EventRequest;
import dev.inlet.it.support.Sandbox;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.apache.flink.util.function.FunctionWithException;
import org.apache.flink.util.function.ThrowingConsumer;

/** A statement in its own process, under a debugger that can stop it at a step and kill it. */
public final class Victim implements AutoCloseable {
  private static final int KILLED = 128 + 9;
  private static final Duration PATIENCE = Duration.ofMinutes(3);

  private final Path output = Sandbox.scratch("victim").resolve("output");
  private final Process process;
  private final VirtualMachine debugged;

  Victim(Path warehouse, String sql) throws Exception {
    this(warehouse, sql, command -> command);
  }

  /** {@code adapt} may change the command line. */
  Victim(Path warehouse, String sql, UnaryOperator<List<String>> adapt) throws Exception {
    ListeningConnector connector =
        Bootstrap.virtualMachineManager().listeningConnectors().stream()
            .filter(each -> each.transport().name().equals("dt_socket"))
            .findFirst()
            .orElseThrow();
    Map<String, Connector.Argument> arguments = connector.defaultArguments();
    arguments.get("localAddress").setValue("127.0.0.1");
    arguments.get("port").setValue("0");
    arguments.get("timeout").setValue(String.valueOf(PATIENCE.toMillis()));
    // The connector listens only once for equal arguments.
    synchronized (Victim.class) {
      String port = connector.startListening(arguments).replaceFirst(".*:", "");
      try {
        String agent = "-agentlib:jdwp=transport=dt_socket,suspend=y,address=127.0.0.1:" + port;
        process = InletJvm.start(adapt.apply(InletJvm.command(warehouse, sql, agent)), output);
        debugged = connector.accept(arguments);
      } finally {
        connector.stopListening(arguments);
      }
    }
  }

  /** Kills a statement when it comes to a step for the given time, which it must. */
  public static void kill(Path warehouse, String sql, Step step, int time) throws Exception {
    try (Victim victim = new Victim(warehouse, sql)) {
      assertThat(victim.runTo(step, time)).as("came to %s", step).isTrue();
      assertThat(victim.kill()).as("was killed").isTrue();
    }
  }

  /** Freezes the process when it comes to a step for the given time, or is false if it succeeds. */
  boolean runTo(Step step, int time) throws Exception {
    Stream.concat(Stream.of(step.place), step.barriers.stream()).forEach(this::watchLoadingOf);
    AtomicInteger arrivals = new AtomicInteger();
    return run(
        hit ->
            step.barriers.contains(placeOf(hit))
                ? Next.HOLD_THREAD
                : arrivals.incrementAndGet() == time ? Next.FREEZE : Next.RESUME);
  }

  /** Runs the statement to its end, frozen while {@code observer} hears of each sync. */
  void watchSyncs(ThrowingConsumer<Path, IOException> observer) throws Exception {
    Step.Place sync = new Step.Place("sun.nio.ch.FileChannelImpl", "force", thread -> true);
    watchLoadingOf(sync);
    debugged.classesByName(sync.type()).forEach(type -> breakAt(sync, type));
    boolean unused =
        run(
            hit -> {
              debugged.suspend();
              ObjectReference channel = hit.thread().frame(0).thisObject();
              if (channel.getValue(channel.referenceType().fieldByName("path"))
                  instanceof StringReference path) {
                observer.accept(Path.of(path.value()));
              }
              debugged.resume();
              return Next.RESUME;
            });
  }

  private enum Next {
    RESUME,
    HOLD_THREAD,
    FREEZE
  }

  /** Returns true once the process is frozen, or false if it succeeds. */
  private boolean run(FunctionWithException<BreakpointEvent, Next, Exception> onHit)
      throws Exception {
    while (true) {
      EventSet events = debugged.eventQueue().remove(PATIENCE.toMillis());
      assertThat(events).as("progress; see %s", output).isNotNull();
      boolean held = false;
      for (Event event : events) {
        if (event instanceof ClassPrepareEvent loaded) {
          breakAt(placeOf(event), loaded.referenceType());
        } else if (event instanceof BreakpointEvent hit
            && placeOf(event).condition().test(hit.thread())) {
          Next next = onHit.apply(hit);
          if (next == Next.FREEZE) {
            debugged.suspend();
            return true;
          }
          held |= next == Next.HOLD_THREAD;
        } else if (event instanceof VMDeathEvent || event instanceof VMDisconnectEvent) {
          assertThat(process.waitFor()).as(Files.readString(output)).isZero();
          return false;
        }
      }
      if (!held) {
        events.resume();
      }
    }
  }

  /** Lets a frozen process run on freely for a while. */
  void runFor(Duration time) throws InterruptedException {
    debugged.dispose();
    process.waitFor(time.toMillis(), TimeUnit.MILLISECONDS);
  }

  /** Sends SIGKILL, and is false if the statement had already succeeded. */
  boolean kill() throws Exception {
    int status = process.destroyForcibly().waitFor();
    assertThat(status).as(Files.readString(output)).isIn(0, KILLED);
    return status == KILLED;
  }

  private void watchLoadingOf(Step.Place place) {
    ClassPrepareRequest request = debugged.eventRequestManager().createClassPrepareRequest();
    request.addClassFilter(place.type());
    enable(request, place);
  }

  private void breakAt(Step.Place place, ReferenceType type) {
    List<Method> methods = type.methodsByName(place.method());
    assertThat(methods).as("%s.%s", place.type(), place.method()).isNotEmpty();
    for (Method method : methods) {
      if (method.location() != null) {
        enable(debugged.eventRequestManager().createBreakpointRequest(method.location()), place);
      }
    }
  }

  private static void enable(EventRequest request, Step.Place place) {
    request.putProperty(Step.Place.class, place);
    request.setSuspendPolicy(EventRequest.SUSPEND_EVENT_THREAD);
    request.enable();
  }

  private static Step.Place placeOf(Event event) {
    return (Step.Place) event.request().getProperty(Step.Place.class);
  }

  @Override
  public void close() {
    process.destroyForcibly().onExit().join();
  }
}

package dev.inlet.session.internal.workspace;

import dev.inlet.sources.function.Argument;
import dev.inlet.sources.function.ReadCall;
import dev.inlet.sources.function.Value;
import java.util.ArrayDeque;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.apache.flink.table.catalog.ResolvedSchema;

/**
 * The columns of the read calls that a session has planned lately, which can't be known without
 * connecting.
 */
public final class ReadColumns {
  private static final int KEPT = 100;

  private record Known(String function, Map<String, String> arguments, ResolvedSchema schema) {}

  private final Deque<Known> latestFirst = new ArrayDeque<>();

  synchronized void remember(ReadCall call, ResolvedSchema schema) {
    Map<String, String> arguments = new HashMap<>();
    call.values()
        .forEach(
            (argument, value) -> {
              if (value instanceof Value.Text && !argument.secret()) {
                arguments.put(Argument.normalize(argument.name()), value.optionText());
              }
            });
    latestFirst.removeIf(
        known ->
            known.function().equals(call.function().name()) && known.arguments().equals(arguments));
    latestFirst.addFirst(new Known(call.function().name(), arguments, schema));
    if (latestFirst.size() > KEPT) {
      latestFirst.removeLast();
    }
  }

  /**
   * Returns the columns of the latest call that agrees with these arguments, by normalized name,
   * wherever it has them too. Where to start changes no column.
   */
  public synchronized Optional<ResolvedSchema> find(
      String function, Map<String, String> arguments) {
    return latestFirst.stream()
        .filter(
            known ->
                known.function().equals(function)
                    && known.arguments().containsKey("schema") == arguments.containsKey("schema")
                    && !Collections.disjoint(known.arguments().keySet(), arguments.keySet())
                    && arguments.entrySet().stream()
                        .allMatch(
                            given ->
                                given.getKey().startsWith("starting")
                                    || known
                                        .arguments()
                                        .getOrDefault(given.getKey(), given.getValue())
                                        .equals(given.getValue())))
        .map(Known::schema)
        .findFirst();
  }
}

package dev.inlet.functions;

import static java.util.stream.Collectors.joining;

import java.util.Map;
import java.util.TreeMap;
import org.apache.flink.table.utils.EncodingUtils;

/** A call whose arguments have names and values. Calls that are equal read the same table. */
record ReadCall(ReadFunction function, Map<Argument, Value> values) {
  boolean has(Argument argument) {
    return values.containsKey(argument);
  }

  /** Returns the connector options that the arguments set directly, in a map to add to. */
  Map<String, String> options() {
    Map<String, String> options = new TreeMap<>();
    values.forEach(
        (argument, value) -> {
          if (argument.option() != null) {
            options.put(argument.option().key(), value.optionText());
          }
        });
    return options;
  }

  String sql() {
    return values.entrySet().stream()
        .map(entry -> quoted(entry.getKey().name()) + " => " + entry.getValue().sql())
        .collect(joining(", ", function.name() + "(", ")"));
  }

  private static String quoted(String name) {
    return name.matches("\\w+") ? name : EncodingUtils.escapeIdentifier(name);
  }
}

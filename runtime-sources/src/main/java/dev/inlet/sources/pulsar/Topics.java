package dev.inlet.sources.pulsar;

import dev.inlet.sources.InvalidOptionException;
import dev.inlet.sources.SourceOptions;
import java.util.List;
import org.apache.pulsar.common.naming.TopicName;

/** The topics that a source reads. */
record Topics(List<String> names) {
  static Topics of(SourceOptions options) {
    return new Topics(
        List.of(fullName(options.get(PulsarOptions.TOPIC), PulsarOptions.TOPIC.key())));
  }

  private static String fullName(String topic, String option) {
    try {
      if (!topic.isBlank() && !topic.contains(",")) {
        return TopicName.get(topic.strip()).toString();
      }
    } catch (IllegalArgumentException e) {
      // Reported below, with the forms that are valid.
    }
    throw new InvalidOptionException(
        option,
        "'" + topic + "' is not the name of one topic.",
        "Write 'name', 'tenant/namespace/name' or 'persistent://tenant/namespace/name'.");
  }

  /** Lists the partitions as they are now. A plain topic is its own one partition. */
  List<String> partitions(PulsarConnection connection) {
    return names.stream().flatMap(name -> connection.partitionsOf(name).stream()).toList();
  }

  @Override
  public String toString() {
    return String.join(",", names);
  }
}

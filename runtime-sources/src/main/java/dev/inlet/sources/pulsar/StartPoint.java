package dev.inlet.sources.pulsar;

import dev.inlet.sources.InvalidOptionException;
import dev.inlet.sources.SourceOptions;
import java.util.List;
import java.util.Locale;

/** Where a source begins in the partitions that exist when it first starts. */
enum StartPoint {
  EARLIEST,
  LATEST;

  static StartPoint of(SourceOptions options) {
    return switch (options.get(PulsarOptions.STARTING_OFFSETS).strip().toLowerCase(Locale.ROOT)) {
      case "earliest" -> EARLIEST;
      case "latest" -> LATEST;
      default ->
          throw new InvalidOptionException(
              PulsarOptions.STARTING_OFFSETS.key(),
              "startingOffsets is neither 'earliest' nor 'latest'.",
              "Use one of the two.");
    };
  }

  /** Fixes the start in each partition as of now. */
  List<PartitionSplit> pin(List<String> partitions, PulsarConnection connection) {
    if (this == EARLIEST) {
      return partitions.stream().map(PartitionSplit::fromBeginning).toList();
    }
    return connection.endsOf(partitions).entrySet().stream()
        .map(end -> PartitionSplit.after(end.getKey(), end.getValue()))
        .toList();
  }
}

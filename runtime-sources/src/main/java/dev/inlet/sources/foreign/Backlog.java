package dev.inlet.sources.foreign;

import dev.inlet.sources.SourceOptions;
import java.io.Serializable;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import org.apache.flink.api.connector.source.Source;
import org.apache.flink.api.connector.source.SourceSplit;
import org.jspecify.annotations.Nullable;

/** How to cut one kind of endless source off at what it holds when a refresh begins. */
public interface Backlog extends Serializable {
  /** Returns the way for this source, if there is one. {@code options} are those of its table. */
  static Optional<Backlog> of(Source<?, ?, ?> source, Map<String, String> options) {
    // By name, since a connector may come in a jar of the user's.
    return switch (source.getClass().getName()) {
      case "org.apache.flink.connector.file.src.FileSource" -> Optional.of(new FileBacklog());
      case "org.apache.flink.connector.kafka.source.KafkaSource" ->
          Optional.<Backlog>of(new KafkaBacklog(new SourceOptions(options)))
              .filter(kafka -> options.containsKey("properties.bootstrap.servers"));
      default -> Optional.empty();
    };
  }

  /** Whether readers ask for one split after another, rather than being dealt all of theirs. */
  boolean readersPull();

  /** Returns the splits as this run is to read them. */
  <S extends SourceSplit> List<Stretch<S>> cut(List<S> splits, Consumer<String> notices);

  /** Returns a partly read split as it is to be stored: without the end that this run gave it. */
  <S extends SourceSplit> S uncut(S split);

  /**
   * One split's share of a run.
   *
   * @param now what to read, which ends; or null if there is nothing
   * @param later what remains after that for the next run; or null if nothing does
   */
  record Stretch<S>(String splitId, @Nullable S now, @Nullable S later) {}
}

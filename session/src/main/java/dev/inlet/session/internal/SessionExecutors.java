package dev.inlet.session.internal;

import dev.inlet.refresh.Cluster;
import java.util.stream.Stream;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.core.execution.PipelineExecutor;
import org.apache.flink.core.execution.PipelineExecutorFactory;
import org.apache.flink.core.execution.PipelineExecutorServiceLoader;

/** Sends every job of a table environment to the session's cluster. */
record SessionExecutors(Cluster cluster)
    implements PipelineExecutorServiceLoader, PipelineExecutorFactory {
  /** Connectors that ask where they run take this name for "in this process". */
  static final String NAME = "local";

  @Override
  public PipelineExecutorFactory getExecutorFactory(Configuration configuration) {
    return this;
  }

  @Override
  public Stream<String> getExecutorNames() {
    return Stream.of(NAME);
  }

  @Override
  public String getName() {
    return NAME;
  }

  @Override
  public boolean isCompatibleWith(Configuration configuration) {
    return true;
  }

  @Override
  public PipelineExecutor getExecutor(Configuration configuration) {
    return cluster;
  }
}

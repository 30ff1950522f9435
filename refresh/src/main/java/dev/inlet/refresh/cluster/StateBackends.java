package dev.inlet.refresh.cluster;

import static org.apache.flink.runtime.state.StateBackendLoader.HASHMAP_STATE_BACKEND_NAME;
import static org.apache.flink.runtime.state.StateBackendLoader.ROCKSDB_STATE_BACKEND_NAME;

import java.io.BufferedInputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.util.Optional;
import org.apache.flink.configuration.CheckpointingOptions;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.StateBackendOptions;
import org.apache.flink.configuration.StateChangelogOptions;
import org.apache.flink.runtime.checkpoint.Checkpoints;
import org.apache.flink.runtime.jobgraph.JobType;
import org.apache.flink.runtime.jobgraph.SavepointRestoreSettings;
import org.apache.flink.runtime.state.IncrementalKeyedStateHandle;
import org.apache.flink.runtime.state.SavepointKeyedStateHandle;
import org.apache.flink.runtime.state.StreamStateHandle;
import org.apache.flink.runtime.state.filesystem.AbstractFsCheckpointStorageAccess;
import org.apache.flink.streaming.api.graph.StreamGraph;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Chooses where a job keeps its keyed state. */
public final class StateBackends {

  private static final Logger LOG = LoggerFactory.getLogger(StateBackends.class);

  private static final String COMPRESSION = "state.backend.rocksdb.compression.per.level";
  private static final String BLOOM_FILTER = "state.backend.rocksdb.use-bloom-filter";

  private static final String PARTITIONED_FILTERS =
      "state.backend.rocksdb.memory.partitioned-index-filters";

  private StateBackends() {}

  /** Only such a job pays for loading RocksDB. A batch job holds one key's state at a time. */
  static boolean hasKeyedState(StreamGraph graph) {
    return graph.getJobType() == JobType.STREAMING
        && graph.getStreamNodes().stream().anyMatch(node -> node.getStateKeySerializer() != null);
  }

  /** Keeps the state on disk, where it may outgrow the heap, unless a backend has been chosen. */
  static void preferDisk(StreamGraph graph) {
    Configuration job = graph.getJobConfiguration();
    if (!job.contains(StateBackendOptions.STATE_BACKEND)) {
      job.set(StateBackendOptions.STATE_BACKEND, ROCKSDB_STATE_BACKEND_NAME);
    }
    // RocksDB's Snappy takes several times as long.
    job.setString(COMPRESSION, job.getString(COMPRESSION, "LZ4_COMPRESSION"));
    // Without a Bloom filter, looking up a new key would read a block of every level.
    job.setString(BLOOM_FILTER, job.getString(BLOOM_FILTER, "true"));
    // A large file's whole filter would not fit the block cache, and be read again for every key.
    job.setString(PARTITIONED_FILTERS, job.getString(PARTITIONED_FILTERS, "true"));
  }

  /** Returns the settings under which each checkpoint is self-contained in its own folder. */
  public static Configuration selfContainedCheckpoints() {
    return new Configuration()
        .set(CheckpointingOptions.INCREMENTAL_CHECKPOINTS, false)
        .set(CheckpointingOptions.FILE_MERGING_ENABLED, false)
        .set(StateChangelogOptions.ENABLE_STATE_CHANGE_LOG, false);
  }

  /**
   * Any backend can read a savepoint, but only the backend that wrote a checkpoint can read it. So
   * a table whose run was killed keeps that backend for one more run, which ends with a savepoint.
   */
  static void matchRestoredState(StreamGraph graph) {
    SavepointRestoreSettings restore = graph.getSavepointRestoreSettings();
    if (restore.restoreSavepoint()) {
      try {
        writerOf(restore.getRestorePath())
            .ifPresent(
                name -> graph.getJobConfiguration().set(StateBackendOptions.STATE_BACKEND, name));
      } catch (IOException e) {
        // The job reads it next, and fails if it can't either.
        LOG.warn("Could not tell which backend wrote {}", restore.getRestorePath(), e);
      }
    }
  }

  private static Optional<String> writerOf(String state) throws IOException {
    StreamStateHandle metadata =
        AbstractFsCheckpointStorageAccess.resolveCheckpointPointer(state).getMetadataHandle();
    try (DataInputStream in =
        new DataInputStream(new BufferedInputStream(metadata.openInputStream()))) {
      return Checkpoints.loadCheckpointMetadata(in, StateBackends.class.getClassLoader(), state)
          .getOperatorStates()
          .stream()
          .flatMap(operator -> operator.getStates().stream())
          .flatMap(subtask -> subtask.getManagedKeyedState().stream())
          .filter(handle -> !(handle instanceof SavepointKeyedStateHandle))
          .map(
              handle ->
                  handle instanceof IncrementalKeyedStateHandle
                      ? ROCKSDB_STATE_BACKEND_NAME
                      : HASHMAP_STATE_BACKEND_NAME)
          .findAny();
    }
  }
}

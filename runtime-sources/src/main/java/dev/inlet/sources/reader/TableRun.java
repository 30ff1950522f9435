package dev.inlet.sources.reader;

import dev.inlet.sources.status.StatusChannel;
import java.io.Serializable;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * What ties one source to one run of a streaming table's job.
 *
 * @param tableId the table's unique id
 * @param channel where the source's readers report
 * @param commits says what may be acknowledged
 * @param bounded whether to stop reading at what the queue holds when the run begins
 * @param firstMatch is set until the source has seen a message with one of its columns
 * @param files keeps what does not fit in a checkpoint
 * @param source the source's uid
 * @param flow the name of its flow
 * @param replay what to read in the place of the queue, if the run is a replay
 * @param checkpointInterval is set if the readers must ask for the checkpoints, which they do only
 *     after progress
 */
public record TableRun(
    String tableId,
    StatusChannel channel,
    CommitLog commits,
    boolean bounded,
    @Nullable FirstMatch firstMatch,
    StateFiles files,
    String source,
    String flow,
    @Nullable ReplayFiles replay,
    @Nullable Duration checkpointInterval)
    implements Serializable {

  /** The table's own record of what it has committed. */
  public interface CommitLog extends Serializable {
    /** Returns the id of the last checkpoint whose rows are in the table, or 0. */
    long lastCommitted();
  }
}

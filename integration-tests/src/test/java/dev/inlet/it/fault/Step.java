package dev.inlet.it.fault;

import com.sun.jdi.IncompatibleThreadStateException;
import com.sun.jdi.ThreadReference;
import java.util.List;
import java.util.function.Predicate;

/** The moments at which a statement can be killed, each the entry to a method. */
public enum Step {
  BEFORE_THE_TABLE_EXISTS(at("dev.inlet.catalog.paimon.PaimonCatalog.create")),
  BEFORE_THE_QUARANTINE_EXISTS(at("dev.inlet.catalog.table.StreamingTable.quarantineForWriting")),
  BEFORE_THE_SUBSCRIPTION(at("dev.inlet.sources.pulsar.position.BacklogSubscription.holdFrom")),
  BEFORE_THE_CHECKPOINT(
      at("org.apache.flink.runtime.checkpoint.PendingCheckpoint.finalizeCheckpoint")),
  BEFORE_THE_COMMIT(
      at("org.apache.flink.runtime.checkpoint.CheckpointCoordinator.sendAcknowledgeMessages")),
  BEFORE_THE_SNAPSHOT_FILE(at("org.apache.paimon.catalog.RenamingSnapshotCommit.commit")),
  BEFORE_THE_LATEST_HINT(at("org.apache.paimon.utils.SnapshotManager.commitLatestHint")),
  ONLY_THE_TABLE_COMMITTED(committed(), committing().when(Step::writesQuarantine)),
  ONLY_THE_QUARANTINE_COMMITTED(committed(), committing().when(each -> !writesQuarantine(each))),
  BEFORE_THE_ACKNOWLEDGEMENT(at("dev.inlet.sources.spi.QueueReader.acknowledgeCommitted")),
  BEFORE_THE_SAVEPOINT(
      at("org.apache.flink.runtime.minicluster.MiniClusterJobClient.stopWithSavepoint")),
  BEFORE_THE_CONFIRMATION(at("dev.inlet.catalog.table.StreamingTable.confirmCheckpoint")),
  BEFORE_OLD_STATE_GOES(at("dev.inlet.refresh.run.ResumePoint.discardOlder")),
  BEFORE_REPLAYED_ROWS_GO(at("dev.inlet.refresh.define.Replays.remove")),
  BEFORE_THE_JOURNAL_GOES(
      at("dev.inlet.refresh.define.ReplayJournal.delete").when(within("Replays"))),
  BEFORE_THE_REPLACEMENT(at("dev.inlet.catalog.table.Warehouse.begin")),
  BEFORE_A_RENAME(at("dev.inlet.catalog.table.TableReplacement.move")),
  BEFORE_OLD_FILES_GO(
      at("dev.inlet.catalog.storage.JsonDocuments.deleteTree").when(within("TableReplacement")));

  /** The steps that every load goes through. */
  static final List<Step> OF_A_LOAD =
      List.copyOf(java.util.EnumSet.range(BEFORE_THE_SUBSCRIPTION, BEFORE_OLD_STATE_GOES));

  /** The entry to a method, by a thread that meets a condition. */
  record Place(String type, String method, Predicate<ThreadReference> condition) {
    Place when(Predicate<ThreadReference> newCondition) {
      return new Place(type, method, newCondition);
    }
  }

  @SuppressWarnings("ImmutableEnumChecker") // The conditions have no state.
  final Place place;

  /** Where other threads are held meanwhile, so that they can't get ahead. */
  @SuppressWarnings("ImmutableEnumChecker")
  final List<Place> barriers;

  Step(Place place, Place... barriers) {
    this.place = place;
    this.barriers = List.of(barriers);
  }

  private static Place at(String method) {
    int dot = method.lastIndexOf('.');
    return new Place(method.substring(0, dot), method.substring(dot + 1), thread -> true);
  }

  private static Place committing() {
    return at("org.apache.paimon.flink.sink.StoreCommitter.commit");
  }

  private static Place committed() {
    return at("org.apache.paimon.flink.sink.StoreCommitter.calcNumBytesAndRecordsOut")
        .when(thread -> !within("CommittableStateManager").test(thread));
  }

  private static boolean writesQuarantine(ThreadReference thread) {
    return thread.name().contains("_quarantine");
  }

  private static Predicate<ThreadReference> within(String caller) {
    return thread -> {
      try {
        return thread.frames().stream()
            .anyMatch(frame -> frame.location().declaringType().name().endsWith(caller));
      } catch (IncompatibleThreadStateException e) {
        throw new IllegalStateException(e);
      }
    };
  }
}

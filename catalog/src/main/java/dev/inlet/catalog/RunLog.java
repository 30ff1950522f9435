package dev.inlet.catalog;

import dev.inlet.errors.ErrorCode;
import dev.inlet.errors.InletException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** A table's latest refreshes. Anyone may read it; only the holder of the table's lease writes. */
public final class RunLog {
  private static final int KEPT = 200;

  record Ended(List<RunRecord> runs) {}

  record Positions(Map<String, String> byPartition) {}

  final Path folder;
  private final Path current;
  private final Path ended;
  private final Path lock;
  private final Path positions;

  RunLog(Path folder) {
    this.folder = folder;
    current = folder.resolve("run.json");
    ended = folder.resolve("history.json");
    lock = folder.resolve("run.lock");
    positions = folder.resolve("positions.json");
  }

  /** Returns the runs, the newest first. */
  public List<RunRecord> all() {
    // A run is stored as ended before it lets go of the lock, so this order never mistakes one.
    Optional<RunRecord> latest = Documents.read(current, RunRecord.class);
    boolean alive = isRunning();
    List<RunRecord> runs =
        new ArrayList<>(Documents.read(ended, Ended.class).map(Ended::runs).orElse(List.of()));
    latest
        .filter(run -> runs.stream().noneMatch(other -> other.id().equals(run.id())))
        .ifPresent(run -> runs.add(0, alive ? run : run.interrupted()));
    return runs;
  }

  public boolean isRunning() {
    return Presence.isClaimed(lock);
  }

  /** Records the start of a run, which counts as alive until the result is closed. */
  public Presence begin(RunRecord run) {
    if (Files.exists(current)) {
      store(readable());
    }
    Presence presence = Presence.claim(lock).orElseThrow();
    try {
      update(run);
      return presence;
    } catch (InletException e) {
      presence.close();
      throw e;
    }
  }

  public void update(RunRecord run) {
    Documents.write(current, run);
  }

  public void end(RunRecord run) {
    store(
        Stream.concat(
                Stream.of(run), readable().stream().filter(other -> !other.id().equals(run.id())))
            .toList());
  }

  /** Leaves no record of the current run. */
  public void withdraw() {
    Documents.deleteTree(current);
  }

  /** A damaged history is begun again, rather than keep the table from loading. */
  private List<RunRecord> readable() {
    try {
      return all();
    } catch (InletException e) {
      if (e.code() != ErrorCode.STORAGE_FAILED) {
        throw e;
      }
      return List.of();
    }
  }

  private void store(List<RunRecord> runs) {
    Documents.write(ended, new Ended(runs.stream().limit(KEPT).toList()));
    withdraw();
  }

  /**
   * Returns how far the sources were last seen to be committed. It serves only to estimate
   * backlogs.
   */
  public Map<String, String> positions() {
    return Documents.read(positions, Positions.class).map(Positions::byPartition).orElse(Map.of());
  }

  public void notePositions(Map<String, String> byPartition) {
    Documents.write(positions, new Positions(byPartition));
  }
}

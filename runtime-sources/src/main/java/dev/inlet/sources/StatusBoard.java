package dev.inlet.sources;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.inlet.errors.ErrorCode;
import dev.inlet.errors.InletException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.Serializable;
import java.io.UncheckedIOException;
import java.util.Optional;
import org.apache.flink.core.fs.FileSystem;
import org.apache.flink.core.fs.Path;
import org.apache.flink.runtime.execution.SuppressRestartsException;

/**
 * A folder in which each reader of a source keeps its status. Flink gives a client no prompt way to
 * ask a source anything, but both can already reach the table's storage.
 */
public record StatusBoard(String folder) implements Serializable {
  private static final ObjectMapper JSON = new ObjectMapper();

  /** Makes the folder, by which a reader on another machine knows that it sees the same storage. */
  public static StatusBoard open(String folder) {
    try {
      Path path = new Path(folder);
      path.getFileSystem().mkdirs(path);
      return new StatusBoard(folder);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  void checkShared() throws IOException {
    Path path = new Path(folder);
    if (!path.getFileSystem().exists(path)) {
      throw new SuppressRestartsException(
          new InletException(
              ErrorCode.STORAGE_FAILED,
              "A TaskManager does not see " + folder + ".",
              "Keep the warehouse in an object store, or in a folder that every machine mounts at"
                  + " the same path."));
    }
  }

  public void post(int subtask, ReaderStatus status) throws IOException {
    Path file = file(subtask);
    try (OutputStream out = file.getFileSystem().create(file, FileSystem.WriteMode.OVERWRITE)) {
      out.write(JSON.writeValueAsBytes(status));
    }
  }

  /** Returns a reader's status, or nothing if it has posted none or is rewriting it. */
  public Optional<ReaderStatus> read(int subtask) {
    Path file = file(subtask);
    try (InputStream in = file.getFileSystem().open(file)) {
      return Optional.of(JSON.readValue(in, ReaderStatus.class));
    } catch (IOException e) {
      return Optional.empty();
    }
  }

  private Path file(int subtask) {
    return new Path(folder, subtask + ".json");
  }
}

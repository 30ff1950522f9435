package dev.inlet.sources;

import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.Serializable;
import java.util.Optional;
import org.apache.flink.core.fs.FileSystem;
import org.apache.flink.core.fs.Path;

/**
 * A folder in which each reader of a source keeps its status. Flink gives a client no prompt way to
 * ask a source anything, but both can already reach the table's storage.
 */
public record StatusBoard(String folder) implements Serializable {
  private static final ObjectMapper JSON = new ObjectMapper();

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

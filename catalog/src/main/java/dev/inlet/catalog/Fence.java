package dev.inlet.catalog;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.util.UUID;
import org.apache.flink.runtime.execution.SuppressRestartsException;
import org.apache.paimon.fs.Path;

/**
 * The way to an object store for one refresh's job, which refuses to commit once another refresh
 * has begun. A lease there expires, and its holder may have been only paused or cut off.
 */
final class Fence extends org.apache.paimon.flink.FlinkFileIO {
  private static final long serialVersionUID = 1L;

  private final Path writerFile;
  private final String writer = UUID.randomUUID().toString();

  /** Shuts out every earlier fence of this file. */
  Fence(Location file) {
    super(new Path(file.url()));
    writerFile = new Path(file.url());
    try {
      file.write(writer.getBytes(UTF_8));
    } catch (IOException e) {
      throw Documents.failure("write", file, e);
    }
  }

  void check() {
    try {
      if (!readFileUtf8(writerFile).equals(writer)) {
        // A restart would take the other refresh's commits for its own.
        throw new SuppressRestartsException(Lease.lost());
      }
    } catch (IOException e) {
      throw Documents.failure("read", Location.of(writerFile.toString()), e);
    }
  }

  /** Paimon commits by renaming a snapshot's file into place. */
  @Override
  public boolean rename(Path from, Path to) throws IOException {
    check();
    return super.rename(from, to);
  }
}

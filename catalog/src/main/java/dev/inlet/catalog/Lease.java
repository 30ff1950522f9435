package dev.inlet.catalog;

import static java.util.Objects.requireNonNull;

import dev.inlet.errors.ErrorCode;
import dev.inlet.errors.InletException;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/**
 * The right to change one table. It is a lock on a file, which the operating system or the file
 * server frees when its holder dies.
 */
public final class Lease implements AutoCloseable {
  /** Closing any channel to a file frees this process's lock on it, so never open one twice. */
  private static final Set<Path> HELD = ConcurrentHashMap.newKeySet();

  private final Path file;
  private final FileChannel channel;

  private Lease(Path file, FileChannel channel) {
    this.file = file;
    this.channel = channel;
  }

  static Lease acquire(Path file, TableName table) {
    if (!HELD.add(file)) {
      throw busy(table);
    }
    try {
      Files.createDirectories(requireNonNull(file.getParent()));
      Lease lease =
          new Lease(
              file, FileChannel.open(file, StandardOpenOption.CREATE, StandardOpenOption.WRITE));
      if (lease.channel.tryLock() == null) {
        lease.close();
        throw busy(table);
      }
      return lease;
    } catch (IOException e) {
      HELD.remove(file);
      throw Documents.failure("lock", file, e);
    }
  }

  private static InletException busy(TableName table) {
    return new InletException(
        ErrorCode.TABLE_BUSY,
        "Another refresh of " + table + " is running.",
        "Wait for it to end, or end it with STOP STREAMING TABLE " + table + ".");
  }

  @Override
  public void close() {
    try {
      channel.close();
    } catch (IOException e) {
      throw Documents.failure("unlock", file, e);
    } finally {
      HELD.remove(file);
    }
  }
}

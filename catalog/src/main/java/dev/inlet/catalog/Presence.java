package dev.inlet.catalog;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.HashSet;
import java.util.Optional;
import java.util.Set;

/**
 * Shows that a process is alive and at some work, by a file lock that dies with it. Unlike a lease
 * it can be looked at: onlookers touch only the second byte, for which a newcomer waits.
 */
public final class Presence implements AutoCloseable {
  private static final long CLAIM_BYTE = 0;
  private static final long SIGN_BYTE = 1;

  /** Closing any channel to a file frees this process's locks on it. Guarded by the class. */
  private static final Set<Path> HELD = new HashSet<>();

  private final Path file;
  private final FileChannel channel;

  private Presence(Path file, FileChannel channel) {
    this.file = file;
    this.channel = channel;
  }

  /** Returns nothing if someone else is present. */
  static synchronized Optional<Presence> claim(Path file) {
    if (HELD.contains(file)) {
      return Optional.empty();
    }
    try {
      Files.createDirectories(requireNonNull(file.getParent()));
      FileChannel channel =
          FileChannel.open(file, StandardOpenOption.CREATE, StandardOpenOption.WRITE);
      try {
        if (channel.tryLock(CLAIM_BYTE, 1, false) == null) {
          return Optional.empty();
        }
        channel.lock(SIGN_BYTE, 1, false);
        HELD.add(file);
        return Optional.of(new Presence(file, channel));
      } finally {
        if (!HELD.contains(file)) {
          channel.close();
        }
      }
    } catch (IOException e) {
      throw Documents.failure("lock", file, e);
    }
  }

  static synchronized boolean isClaimed(Path file) {
    if (HELD.contains(file)) {
      return true;
    }
    try (FileChannel channel = FileChannel.open(file, StandardOpenOption.READ)) {
      return channel.tryLock(SIGN_BYTE, 1, true) == null;
    } catch (NoSuchFileException e) {
      return false;
    } catch (IOException e) {
      throw Documents.failure("read", file, e);
    }
  }

  @Override
  public void close() {
    synchronized (Presence.class) {
      try {
        channel.close();
      } catch (IOException e) {
        throw Documents.failure("unlock", file, e);
      } finally {
        HELD.remove(file);
      }
    }
  }
}

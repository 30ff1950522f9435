package dev.inlet.refresh;

import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.zip.CRC32C;
import java.util.zip.CheckedInputStream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A checksum of the state that a refresh leaves. Flink has none, and would resume from a position
 * or a total in which a bit has changed. It is an empty file's name, so is never half written.
 */
final class StateSeal {
  private static final Logger LOG = LoggerFactory.getLogger(StateSeal.class);
  private static final String PREFIX = "crc32c-";

  private StateSeal() {}

  static void put(Path state) {
    try {
      if (Arrays.stream(filesIn(state)).noneMatch(StateSeal::isSeal)) {
        Files.createFile(state.resolve(sealFor(state)));
      }
    } catch (IOException e) {
      LOG.warn("The state in {} stays without a checksum", state, e);
    }
  }

  /** The state of a job that was killed has no seal, and so none that is broken. */
  static boolean isBroken(Path state) {
    try {
      return Arrays.stream(filesIn(state)).anyMatch(StateSeal::isSeal)
          && !Files.exists(state.resolve(sealFor(state)));
    } catch (IOException e) {
      LOG.warn("The state in {} can't be read", state, e);
      return true;
    }
  }

  private static String sealFor(Path state) throws IOException {
    CRC32C sum = new CRC32C();
    for (File file : filesIn(state)) {
      // A file manager or a backup may leave hidden files of its own.
      if (!file.getName().startsWith(".")) {
        try (InputStream in = new CheckedInputStream(Files.newInputStream(file.toPath()), sum)) {
          in.transferTo(OutputStream.nullOutputStream());
        }
      }
    }
    return PREFIX + Long.toHexString(sum.getValue());
  }

  private static boolean isSeal(File file) {
    return file.getName().startsWith(PREFIX);
  }

  private static File[] filesIn(Path state) throws IOException {
    File[] files = state.toFile().listFiles(File::isFile);
    if (files == null) {
      throw new IOException("Could not list " + state);
    }
    Arrays.sort(files);
    return files;
  }
}

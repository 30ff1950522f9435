package dev.inlet.refresh.run;

import dev.inlet.catalog.storage.Location;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.zip.CRC32C;
import java.util.zip.CheckedInputStream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A checksum of the state that a refresh leaves. Flink has none, and would resume from a position
 * or a total in which a bit has changed. It is stored as the name of an empty file, so it is never
 * half written.
 */
final class StateChecksum {
  private static final Logger LOG = LoggerFactory.getLogger(StateChecksum.class);
  private static final String PREFIX = "crc32c-";

  private StateChecksum() {}

  static void write(Location state) {
    try {
      if (!exists(state)) {
        state.resolve(checksumFileName(state)).write(new byte[0]);
      }
    } catch (IOException e) {
      LOG.warn("The state in {} stays without a checksum", state, e);
    }
  }

  /** Whether the checksum is wrong. A killed job's state has none, and passes. */
  static boolean isMismatched(Location state) {
    try {
      return exists(state) && !state.resolve(checksumFileName(state)).exists();
    } catch (IOException e) {
      throw state.failure("read", e);
    }
  }

  static boolean exists(Location state) {
    return state.files().stream().anyMatch(StateChecksum::isChecksumFile);
  }

  private static String checksumFileName(Location state) throws IOException {
    CRC32C sum = new CRC32C();
    for (Location file : state.files()) {
      // A file manager or a backup may leave hidden files of its own.
      if (!file.name().startsWith(".")) {
        try (InputStream in = new CheckedInputStream(file.open(), sum)) {
          in.transferTo(OutputStream.nullOutputStream());
        }
      }
    }
    return PREFIX + Long.toHexString(sum.getValue());
  }

  private static boolean isChecksumFile(Location file) {
    return file.name().startsWith(PREFIX);
  }
}

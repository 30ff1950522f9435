package dev.inlet.catalog;

import com.fasterxml.jackson.core.JacksonException;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.inlet.errors.ErrorCode;
import dev.inlet.errors.InletException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.NoSuchFileException;
import java.util.Optional;

/** Versioned JSON files, each replaced whole or not at all. */
final class Documents {
  private static final int FORMAT_VERSION = 1;
  private static final String VERSION_FIELD = "formatVersion";
  private static final ObjectMapper JSON = new ObjectMapper();

  private Documents() {}

  static <T> Optional<T> read(Location file, Class<T> type) {
    try (InputStream in = file.open()) {
      if (!(JSON.readTree(in.readAllBytes()) instanceof ObjectNode document)) {
        throw new IOException("it is not a JSON object");
      }
      int version = document.path(VERSION_FIELD).asInt();
      if (version < 1) {
        throw new IOException("it states no format version");
      }
      if (version > FORMAT_VERSION) {
        throw new InletException(
            ErrorCode.NEWER_FORMAT,
            file
                + " has format version "
                + version
                + "; this Inlet reads up to "
                + FORMAT_VERSION
                + ".",
            "Use the Inlet release that wrote it, or a later one.");
      }
      document.remove(VERSION_FIELD);
      return Optional.of(JSON.treeToValue(document, type));
    } catch (NoSuchFileException e) {
      return Optional.empty();
    } catch (IOException e) {
      throw failure("read", file, e);
    }
  }

  static void write(Location file, Object content) {
    try {
      file.write(bytesOf(content));
    } catch (IOException e) {
      throw failure("write", file, e);
    }
  }

  /** Writes a document with secrets in it, for its owner alone to read. */
  static void writeSecret(Location file, Object content) {
    if (!(file instanceof DiskLocation onDisk)) {
      throw new InletException(
          ErrorCode.SECRET_NOT_ALLOWED,
          "A secret typed as a literal can't be stored in an object store, which has no owner-only"
              + " files.",
          "Refer to it with secret('scope', 'key').");
    }
    try {
      onDisk.writeForOwner(bytesOf(content));
    } catch (IOException e) {
      throw failure("write", file, e);
    }
  }

  private static byte[] bytesOf(Object content) throws IOException {
    ObjectNode document = JSON.createObjectNode().put(VERSION_FIELD, FORMAT_VERSION);
    document.setAll(JSON.<ObjectNode>valueToTree(content));
    return JSON.writerWithDefaultPrettyPrinter().writeValueAsBytes(document);
  }

  static void deleteTree(Location folder) {
    try {
      folder.delete();
    } catch (IOException e) {
      throw failure("delete", folder, e);
    }
  }

  static InletException failure(String verb, Location file, Exception cause) {
    // A parser's message would quote the file, which may hold secrets.
    String why = cause instanceof JacksonException ? "it is damaged" : cause.toString();
    return new InletException(
        ErrorCode.STORAGE_FAILED,
        "Could not " + verb + " " + file + ": " + why + ".",
        "Check the warehouse's permissions and free space, or restore the file from a backup.");
  }
}

package dev.inlet.catalog;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.core.JacksonException;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.inlet.errors.ErrorCode;
import dev.inlet.errors.InletException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.FileAttribute;
import java.util.Optional;
import org.apache.flink.util.FileUtils;

/** Versioned JSON files, each replaced whole or not at all. */
final class Documents {
  private static final int FORMAT_VERSION = 1;
  private static final String VERSION_FIELD = "formatVersion";
  private static final ObjectMapper JSON = new ObjectMapper();

  private Documents() {}

  static <T> Optional<T> read(Path file, Class<T> type) {
    try {
      if (!(JSON.readTree(Files.readAllBytes(file)) instanceof ObjectNode document)) {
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

  static void write(Path file, Object content, FileAttribute<?>... attributes) {
    ObjectNode document = JSON.createObjectNode().put(VERSION_FIELD, FORMAT_VERSION);
    document.setAll(JSON.<ObjectNode>valueToTree(content));
    Path draft = file.resolveSibling(file.getFileName() + ".draft");
    try {
      Files.createDirectories(requireNonNull(file.getParent()));
      Files.deleteIfExists(draft);
      Files.createFile(draft, attributes);
      byte[] bytes = JSON.writerWithDefaultPrettyPrinter().writeValueAsBytes(document);
      Files.write(draft, bytes, StandardOpenOption.WRITE, StandardOpenOption.SYNC);
      Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
    } catch (IOException e) {
      throw failure("write", file, e);
    }
  }

  static void deleteTree(Path folder) {
    try {
      FileUtils.deleteFileOrDirectory(folder.toFile());
    } catch (IOException e) {
      throw failure("delete", folder, e);
    }
  }

  static InletException failure(String verb, Path file, Exception cause) {
    // A parser's message would quote the file, which may hold secrets.
    String why = cause instanceof JacksonException ? "it is damaged" : cause.toString();
    return new InletException(
        ErrorCode.STORAGE_FAILED,
        "Could not " + verb + " " + file + ": " + why + ".",
        "Check the warehouse's permissions and free space, or restore the file from a backup.");
  }
}

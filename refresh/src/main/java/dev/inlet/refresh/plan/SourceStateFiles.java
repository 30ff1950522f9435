package dev.inlet.refresh.plan;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.inlet.catalog.storage.Location;
import dev.inlet.catalog.table.StreamingTable;
import dev.inlet.sources.reader.ReplayFiles;
import dev.inlet.sources.reader.StateFiles;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.UUID;

/** The files of one source, directly in its table's state folder. */
public record SourceStateFiles(String folder, String prefix) implements StateFiles {
  public static StateFiles of(StreamingTable table, String sourceUid) {
    return in(table.stateFolder(), sourceUid);
  }

  public static ReplayFiles ofReplay(StreamingTable table, String sourceUid) {
    return new ReplayFiles(in(table.replayFolder(), sourceUid));
  }

  private static StateFiles in(Location folder, String sourceUid) {
    return new SourceStateFiles(
        folder.url(), "source-" + UUID.nameUUIDFromBytes(sourceUid.getBytes(UTF_8)) + "-");
  }

  @Override
  public List<String> names() {
    return Location.of(folder).files().stream()
        .map(Location::name)
        .filter(name -> name.startsWith(prefix))
        .map(name -> name.substring(prefix.length()))
        .toList();
  }

  @Override
  public void write(String name, byte[] content) {
    try {
      file(name).write(content);
    } catch (IOException e) {
      throw file(name).failure("write", e);
    }
  }

  @Override
  public byte[] read(String name) throws IOException {
    try (InputStream in = file(name).open()) {
      return in.readAllBytes();
    }
  }

  @Override
  public void delete(String name) {
    file(name).deleteQuietly();
  }

  private Location file(String name) {
    return Location.of(folder).resolve(prefix + name);
  }
}

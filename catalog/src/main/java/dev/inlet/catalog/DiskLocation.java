package dev.inlet.catalog;

import static java.util.Objects.requireNonNull;

import java.io.File;
import java.io.FileFilter;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.FileAttribute;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.apache.flink.util.FileUtils;

/** A place on a local or mounted file system. */
public record DiskLocation(Path path) implements Location {
  @Override
  public String url() {
    return "file://" + path;
  }

  @Override
  public String name() {
    return String.valueOf(path.getFileName());
  }

  @Override
  public Location resolve(String child) {
    return new DiskLocation(path.resolve(child));
  }

  @Override
  public boolean exists() {
    return Files.exists(path);
  }

  @Override
  public List<Location> files() {
    return list(File::isFile);
  }

  @Override
  public List<Location> folders() {
    return list(File::isDirectory);
  }

  private List<Location> list(FileFilter kind) {
    return Stream.ofNullable(path.toFile().listFiles(kind))
        .flatMap(Arrays::stream)
        .sorted()
        .<Location>map(file -> new DiskLocation(file.toPath()))
        .toList();
  }

  @Override
  public InputStream open() throws IOException {
    return Files.newInputStream(path);
  }

  @Override
  public void write(byte[] content) throws IOException {
    replace(content);
  }

  void writeForOwner(byte[] content) throws IOException {
    replace(
        content,
        PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-------")));
  }

  private void replace(byte[] content, FileAttribute<?>... attributes) throws IOException {
    Path draft = path.resolveSibling("." + name() + ".draft");
    createParent();
    Files.deleteIfExists(draft);
    Files.createFile(draft, attributes);
    Files.write(draft, content, StandardOpenOption.WRITE, StandardOpenOption.SYNC);
    Files.move(draft, path, StandardCopyOption.ATOMIC_MOVE);
  }

  void createParent() throws IOException {
    Files.createDirectories(requireNonNull(path.getParent()));
  }

  @Override
  public void createFolder() throws IOException {
    Files.createDirectories(path);
  }

  @Override
  public void delete() throws IOException {
    FileUtils.deleteFileOrDirectory(path.toFile());
  }

  @Override
  public Duration pollInterval(Duration onDisk) {
    return onDisk;
  }

  @Override
  public String toString() {
    return path.toString();
  }
}

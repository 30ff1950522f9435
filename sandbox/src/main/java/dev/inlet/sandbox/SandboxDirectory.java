package dev.inlet.sandbox;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.FileOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;

/** The directory that holds a sandbox's data and log, locked against a second sandbox. */
final class SandboxDirectory implements Service {
  private final Path root;
  private final FileChannel lockFile;

  private SandboxDirectory(Path root, FileChannel lockFile) {
    this.root = root;
    this.lockFile = lockFile;
  }

  static SandboxDirectory lock(Path path) throws IOException {
    Path root = Files.createDirectories(path.toAbsolutePath().normalize());
    FileChannel lockFile = FileChannel.open(root.resolve("sandbox.lock"), CREATE, WRITE);
    if (lockFile.tryLock() == null) {
      lockFile.close();
      throw new IOException("Another sandbox is using " + root);
    }
    return new SandboxDirectory(root, lockFile);
  }

  Path subdirectory(String name) throws IOException {
    return Files.createDirectories(root.resolve(name));
  }

  /** Sends the log, and whatever libraries print, to the log file. Call before any logger loads. */
  void captureOutput() throws IOException {
    String log = root.resolve("sandbox.log").toString();
    System.setProperty("inlet.sandbox.log", log);
    PrintStream stream = new PrintStream(new FileOutputStream(log, true), true, UTF_8);
    System.setOut(stream);
    System.setErr(stream);
  }

  @Override
  public void close() throws IOException {
    lockFile.close();
  }
}

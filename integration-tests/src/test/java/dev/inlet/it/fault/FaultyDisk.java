package dev.inlet.it.fault;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.inlet.it.support.Programs;
import dev.inlet.it.support.Sandbox;
import java.io.IOException;
import java.nio.ByteOrder;
import java.nio.IntBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.stream.Stream;

/**
 * The disk under a folder, as a process sees it that preloads {@code faulty_disk.c}. Needs Linux
 * and gcc.
 */
final class FaultyDisk {
  /** Has the C file's numbers. */
  enum Fault {
    KILL(1),
    READ(2),
    WRITE(4),
    FULL(8);
    private final int number;

    Fault(int number) {
      this.number = number;
    }
  }

  final Path root = Sandbox.scratch("faulty");
  private final Path library = Sandbox.scratch("library").resolve("faulty_disk.so");
  private final Path controlFile = library.resolveSibling("control");
  private final IntBuffer control;

  FaultyDisk() throws Exception {
    Programs.run(
        new ProcessBuilder(
            "gcc", "-shared", "-fPIC", "-o", "" + library, "src/test/c/faulty_disk.c", "-ldl"));
    try (FileChannel file =
        FileChannel.open(
            Files.createFile(controlFile), StandardOpenOption.READ, StandardOpenOption.WRITE)) {
      control =
          file.map(FileChannel.MapMode.READ_WRITE, 0, 16)
              .order(ByteOrder.nativeOrder())
              .asIntBuffer();
    }
  }

  List<String> preloadedIn(List<String> command) {
    return Stream.concat(
            Stream.of(
                "env",
                "LD_PRELOAD=" + library,
                "FAULT_ROOT=" + root,
                "FAULT_CONTROL=" + controlFile),
            command.stream())
        .toList();
  }

  /** Lets so many calls pass, and fails so many after them. */
  void arm(Fault fault, int callsToPass, int callsToFail) {
    control.put(1, callsToPass).put(2, callsToFail).put(3, 0).put(0, fault.number);
  }

  void disarm() {
    control.put(0, 0);
  }

  boolean hasStruck() {
    return control.get(3) > 0;
  }

  /**
   * Cuts each file back to what was synced, and returns how many bytes that lost. Names all
   * survive.
   */
  long cutPower() throws IOException {
    long lost = 0;
    for (Path file : Folders.filesIn(root)) {
      if (Files.readAttributes(file, "user:*").get("synced") instanceof byte[] length) {
        try (FileChannel channel = FileChannel.open(file, StandardOpenOption.WRITE)) {
          lost += channel.size();
          lost -= channel.truncate(Long.parseLong(new String(length, UTF_8))).size();
        }
      }
    }
    return lost;
  }
}

package dev.inlet.it.release;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipInputStream;
import java.util.zip.ZipOutputStream;

/**
 * A warehouse that a release wrote, as a zip file. Add fixtures; never redo one.
 *
 * @param addresses what differs from run to run, by the word that stands for it in definitions
 */
public record Fixture(String name, Map<String, String> addresses) {
  private Path zip() {
    return Path.of("src/test/warehouses", name + ".zip");
  }

  void pack(Path warehouse) throws IOException {
    try (ZipOutputStream zip = new ZipOutputStream(Files.newOutputStream(zip()));
        Stream<Path> all = Files.walk(warehouse)) {
      for (Path file : all.filter(Files::isRegularFile).sorted().toList()) {
        for (var address : addresses.entrySet()) {
          replaceInDefinition(file, address.getValue(), address.getKey());
        }
        zip.putNextEntry(new ZipEntry(warehouse.relativize(file).toString()));
        Files.copy(file, zip);
      }
    }
  }

  public void unpack(Path warehouse) throws IOException {
    try (ZipInputStream zip = new ZipInputStream(Files.newInputStream(zip()))) {
      for (ZipEntry entry = zip.getNextEntry(); entry != null; entry = zip.getNextEntry()) {
        Path file = warehouse.resolve(entry.getName());
        Files.createDirectories(file.getParent());
        Files.copy(zip, file);
        for (var address : addresses.entrySet()) {
          replaceInDefinition(file, address.getKey(), address.getValue());
        }
      }
    }
  }

  private static void replaceInDefinition(Path file, String from, String to) throws IOException {
    if (file.endsWith("definition.json")) {
      Files.writeString(file, Files.readString(file).replace(from, to));
    }
  }
}

package dev.inlet.catalog;

import dev.inlet.errors.ErrorCode;
import dev.inlet.errors.InletException;
import java.io.File;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;

/** The part of a warehouse through which statements, runs and the server hear of each other. */
public final class Controls {
  private final Path folder;
  private final Path serverFile;

  public Controls(Warehouse warehouse) {
    folder = warehouse.ownFolder().resolve("control");
    serverFile = warehouse.ownFolder().resolve("server.lock");
  }

  public TableControl of(TableName name) {
    name.checkStorable();
    return new TableControl(folder.resolve(name.database()).resolve(name.table()));
  }

  /** Lists the names that have control files. A crash may have left some without their table. */
  public List<TableName> names() {
    return subfolders(folder.toFile())
        .flatMap(
            database ->
                subfolders(database)
                    .map(table -> new TableName(database.getName(), table.getName())))
        .toList();
  }

  private static Stream<File> subfolders(File parent) {
    return Stream.ofNullable(
            parent.listFiles(file -> file.isDirectory() && !file.getName().startsWith(".")))
        .flatMap(Arrays::stream);
  }

  public boolean hasServer() {
    return Presence.isClaimed(serverFile);
  }

  /** Makes the caller the warehouse's one server. */
  public Presence claimServer() {
    return Presence.claim(serverFile)
        .orElseThrow(
            () ->
                new InletException(
                    ErrorCode.SERVER_RUNNING,
                    "Another inlet serve is running on this warehouse.",
                    "Use that one, or end it first."));
  }
}

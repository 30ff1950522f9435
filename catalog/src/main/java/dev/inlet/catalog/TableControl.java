package dev.inlet.catalog;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.function.UnaryOperator;

/**
 * A table's orders and history. They go by its name, since a full refresh changes its id, and the
 * orders can change while another process holds its lease.
 */
public final class TableControl {
  private final Path folder;

  TableControl(Path folder) {
    this.folder = folder;
  }

  public RunLog runs() {
    return new RunLog(folder);
  }

  public Orders orders() {
    return Documents.read(folder.resolve("orders.json"), Orders.class).orElse(Orders.NONE);
  }

  /** Changes the orders, with no other change between the reading and the writing. */
  public void change(UnaryOperator<Orders> change) {
    Path lock = folder.resolve("orders.lock");
    // A file lock keeps out other processes, but not other threads.
    synchronized (TableControl.class) {
      try (FileChannel channel =
          FileChannel.open(
              Files.createDirectories(folder).resolve(lock),
              StandardOpenOption.CREATE,
              StandardOpenOption.WRITE)) {
        channel.lock();
        Orders before = orders();
        Orders after = change.apply(before);
        if (!after.equals(before)) {
          Documents.write(folder.resolve("orders.json"), after);
        }
      } catch (IOException e) {
        throw Documents.failure("lock", lock, e);
      }
    }
  }

  /** The caller holds the table's lease. */
  public void remove() {
    Documents.deleteTree(folder);
  }
}

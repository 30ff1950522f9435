package dev.inlet.sources.reader;

import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.io.Serializable;
import java.util.List;
import java.util.Locale;
import org.apache.flink.util.function.FunctionUtils;

/** The messages that one source is to replay, in files of a bounded size. */
public record ReplayFiles(StateFiles files) implements Serializable {
  private static final ObjectMapper JSON = new ObjectMapper();

  /** A message, and why it was quarantined. */
  public record Item(QuarantinedMessage message, String reason) {}

  /** Only the run that follows the writing reads the files, so their format needs no version. */
  public void write(int number, List<Item> items) {
    files.write(
        String.format(Locale.ROOT, "%09d.json", number),
        FunctionUtils.uncheckedSupplier(() -> JSON.writeValueAsBytes(items)).get());
  }

  /** Returns the files' names, in the order of their messages. */
  public List<String> names() {
    return files.names().stream().sorted().toList();
  }

  public List<Item> read(String name) throws IOException {
    return List.of(JSON.readValue(files.read(name), Item[].class));
  }
}

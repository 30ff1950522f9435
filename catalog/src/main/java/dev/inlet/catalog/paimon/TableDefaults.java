package dev.inlet.catalog.paimon;

import java.util.HashMap;
import java.util.Map;

/** The Paimon options that a streaming table has unless its properties say otherwise. */
public final class TableDefaults {
  private TableDefaults() {}

  static Map<String, String> forNewTable(Map<String, String> properties, boolean hasPrimaryKey) {
    Map<String, String> defaults = new HashMap<>();
    // Paimon keeps an hour of snapshots, however many. No cap is set if the user has configured
    // retention, since it could shorten that.
    if (properties.keySet().stream().noneMatch(key -> key.matches("snapshot\\..*retained.*"))) {
      defaults.put("snapshot.num-retained.max", "500");
    }
    if (!hasPrimaryKey) {
      // Paimon would rewrite a file of up to 179 MB for every four small ones; this makes it 26 MB
      // for every fifteen.
      defaults.put("compaction.min.file-num", "16");
      defaults.put("compaction.small-file-ratio", "0.1");
    }
    defaults.putAll(forIceberg(properties, hasPrimaryKey));
    return defaults;
  }

  /**
   * Returns the options with which a refresh writes, unless the table has its own. Paimon's
   * defaults suit only small rows: it buffers up to 10,000 before it looks at their size, and reads
   * 1,024 at once.
   */
  public static Map<String, String> forWriting(Map<String, String> tableOptions) {
    Map<String, String> defaults = new HashMap<>();
    defaults.put("parquet.page.size.row.check.min", "1");
    defaults.put("parquet.page.size.row.check.max", "16");
    defaults.put("parquet.block.size", String.valueOf(32 << 20));
    defaults.put("read.batch-size", "16");
    // A keyed table fills it, and so does one that writes to more than ten partitions.
    defaults.put(
        "write-buffer-size", Math.min(256, (Runtime.getRuntime().maxMemory() >> 20) / 3) + " mb");
    defaults.keySet().removeAll(tableOptions.keySet());
    return defaults;
  }

  /** Iceberg readers can't merge a key's versions, and are shown only fully compacted files. */
  public static Map<String, String> forIceberg(
      Map<String, String> properties, boolean hasPrimaryKey) {
    return hasPrimaryKey && IcebergMetadata.isEnabled(properties)
        ? Map.of("full-compaction.delta-commits", "1")
        : Map.of();
  }
}

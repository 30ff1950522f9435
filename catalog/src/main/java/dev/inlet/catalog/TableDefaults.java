package dev.inlet.catalog;

import java.util.HashMap;
import java.util.Map;

/** The Paimon options that a streaming table has unless its properties say otherwise. */
final class TableDefaults {
  private TableDefaults() {}

  static Map<String, String> beside(Map<String, String> properties, boolean hasPrimaryKey) {
    Map<String, String> defaults = new HashMap<>();
    // Paimon keeps an hour of snapshots, however many. A cap would undercut a retention of the
    // user's own.
    if (properties.keySet().stream().noneMatch(key -> key.matches("snapshot\\..*retained.*"))) {
      defaults.put("snapshot.num-retained.max", "500");
    }
    if (!hasPrimaryKey) {
      // Paimon would rewrite a file of up to 179 MB for every four small ones; this makes it 26 MB
      // for every fifteen.
      defaults.put("compaction.min.file-num", "16");
      defaults.put("compaction.small-file-ratio", "0.1");
    } else if (IcebergMetadata.isWanted(properties)) {
      // Iceberg readers can't merge a key's versions, and are shown only fully compacted files.
      defaults.put("full-compaction.delta-commits", "1");
    }
    return defaults;
  }
}

package dev.inlet.app;

import dev.inlet.session.InletSession;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import picocli.CommandLine.Option;

/** The flags of every command that opens a warehouse. */
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
final class SessionOptions {
  @Option(
      names = "--warehouse",
      paramLabel = "DIR",
      defaultValue = "${env:INLET_WAREHOUSE:-warehouse}",
      description = "Where tables are stored. Default: $INLET_WAREHOUSE, else ./warehouse.")
  Path warehouse;

  @Option(names = "--set", paramLabel = "KEY=VALUE", description = "Sets a Flink option.")
  Map<String, String> settings = new LinkedHashMap<>();

  @Option(
      names = "--jar",
      paramLabel = "FILE",
      description = "Adds a jar of connectors, formats or functions.")
  List<Path> jars = new ArrayList<>();

  InletSession.Builder builder() {
    InletSession.Builder builder = InletSession.on(warehouse);
    settings.forEach(builder::set);
    jars.forEach(builder::jar);
    return builder;
  }
}

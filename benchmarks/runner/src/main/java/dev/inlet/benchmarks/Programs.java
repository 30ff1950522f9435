package dev.inlet.benchmarks;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Starts the checkout's programs, giving all compared readers the same JVM options. */
record Programs(Path checkout, Path scratch, String heap) {
  /** What Inlet's launcher sets, apart from its class archive. */
  private static final List<String> LAUNCHER_OPTIONS =
      List.of(
          "-XX:+UseParallelGC",
          "-XX:MetaspaceSize=256m",
          "-XX:Tier4InvocationThreshold=60000",
          "-XX:Tier4MinInvocationThreshold=8000",
          "-XX:Tier4CompileThreshold=150000",
          "-XX:Tier4BackEdgeThreshold=400000");

  Programs withHeap(String size) {
    return new Programs(checkout, scratch, size);
  }

  Programs in(Path otherCheckout) {
    return new Programs(otherCheckout, scratch, heap);
  }

  Path newFolder() throws IOException {
    return Files.createTempDirectory(scratch, "folder");
  }

  Path cache() {
    return scratch.resolve("cache-" + checkout.hashCode());
  }

  /** Runs Inlet once and waits for its class archive, which all later runs use. */
  void useOnce() throws Exception {
    try (ChildProcess inlet = inletSql(newFolder(), "SELECT 1")) {
      inlet.finish();
    }
    BenchmarkContext.await(
        "the class archive",
        () -> {
          try (Stream<Path> files = Files.list(cache())) {
            return files.anyMatch(file -> file.toString().endsWith(".jsa"));
          }
        });
  }

  ChildProcess sandbox(String... arguments) throws IOException {
    return withHeap("2g").java("sandbox", "sandbox", "dev.inlet.sandbox.SandboxMain", arguments);
  }

  ChildProcess kafka() throws IOException {
    return java(
        "sandbox/kafka",
        "kafka-broker",
        "dev.inlet.sandbox.kafka.KafkaMain",
        "--dir=" + newFolder());
  }

  /** Spark's class path has no jar of its own, and its program is a source file. */
  ChildProcess spark(String... arguments) throws IOException {
    return java(
        "integration-tests/spark",
        "spark",
        checkout.resolve("benchmarks/spark/SparkLoad.java").toString(),
        arguments);
  }

  ChildProcess apacheConnector(String... statements) throws IOException {
    return java(
        "benchmarks/apache-connector",
        "benchmark-apache-connector",
        "dev.inlet.benchmarks.apache.ApacheConnector",
        statements);
  }

  ChildProcess client(Class<?> main, String... arguments) throws IOException {
    return java("benchmarks/runner", "benchmark-runner", main.getName(), arguments);
  }

  /** Starts {@code inlet sql}, which runs these statements and then waits for more. */
  ChildProcess inletSql(Path warehouse, String... statements) throws IOException {
    String tally =
        Path.of(
                System.getProperty("inlet.checkout"),
                "benchmarks/tally/target/inlet-benchmark-tally.jar")
            .toString();
    List<String> jars =
        List.of(statements).contains(Selection.DECLARE_TALLY) ? List.of("--jar", tally) : List.of();
    ChildProcess inlet =
        inlet(
            "sql", warehouse, Stream.concat(jars.stream(), Stream.of("--output", "json")).toList());
    for (String statement : statements) {
      inlet.type(statement + ";");
    }
    return inlet;
  }

  ChildProcess inlet(String subcommand, Path warehouse, List<String> flags) throws IOException {
    ProcessBuilder command = new ProcessBuilder(checkout.resolve("inlet").toString());
    command.command().addAll(List.of(subcommand.split(" ", -1)));
    command.command().add("--warehouse=" + warehouse);
    command.command().addAll(flags);
    command.environment().put("INLET_LOG_DIR", scratch.resolve("logs").toString());
    command.environment().put("INLET_CACHE_DIR", cache().toString());
    command
        .environment()
        .merge(
            "INLET_JAVA_OPTS",
            String.join(" ", sharedOptions()),
            (own, shared) -> shared + " " + own);
    return new ChildProcess(command);
  }

  private List<String> sharedOptions() {
    return List.of("-Xmx" + heap, "-Djava.io.tmpdir=" + scratch);
  }

  private ChildProcess java(String module, String artifact, String main, String... arguments)
      throws IOException {
    Path target = checkout.resolve(module).resolve("target");
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.addAll(sharedOptions());
    command.addAll(LAUNCHER_OPTIONS);
    command.addAll(
        List.of(
            "--add-opens=java.base/java.util=ALL-UNNAMED",
            "--add-opens=java.base/java.nio=ALL-UNNAMED",
            "--add-opens=java.base/sun.nio.ch=ALL-UNNAMED",
            "-Dinlet.log.file=" + scratch.resolve("logs/client.log"),
            "-cp"));
    command.add(
        target.resolve("inlet-" + artifact + ".jar")
            + ":"
            + Files.readString(target.resolve("classpath.txt")));
    command.add(main);
    command.addAll(List.of(arguments));
    ProcessBuilder process = new ProcessBuilder(command);
    process.environment().put("SPARK_LOCAL_IP", "127.0.0.1");
    return new ChildProcess(process);
  }
}

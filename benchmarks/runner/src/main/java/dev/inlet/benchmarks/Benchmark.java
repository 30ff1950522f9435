package dev.inlet.benchmarks;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Callable;
import org.apache.flink.util.FileUtils;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Interleaves the cases over several rounds, so that a temporary slowdown affects them all. */
@Command(
    name = "benchmarks/run",
    showDefaultValues = true,
    description = "Measures Inlet beside its peers, and prints Markdown tables.")
final class Benchmark implements Callable<Integer> {
  private enum Case {
    JSON,
    INFERRED,
    DIALECTS,
    COLUMNS,
    AVRO,
    RAW,
    UNBATCHED,
    PEERS,
    KEYED,
    RELEASE,
    MNS,
    START,
    PIPELINE,
    LATENCY,
    TENFOLD,
    PARTITIONS,
    CONTINUOUS,
    SERVER
  }

  @Parameters(
      paramLabel = "CASE",
      showDefaultValue = CommandLine.Help.Visibility.NEVER,
      description = "Any of ${COMPLETION-CANDIDATES}. Default: all.")
  List<Case> cases = List.of(Case.values());

  @Option(names = "--rounds", description = "How often each case runs; those of growth run once.")
  int rounds = 3;

  @Option(
      names = "--messages",
      description = "The main backlog's size. The others are shares of it.")
  long messages = 8_000_000;

  @Option(
      names = "--release",
      description = "A checkout of an earlier Inlet, without which the case release is left out.")
  @Nullable Path release;

  @Option(names = "--help", usageHelp = true, description = "Shows this help.")
  boolean help;

  public static void main(String[] arguments) {
    System.exit(
        new CommandLine(new Benchmark())
            .setCaseInsensitiveEnumValuesAllowed(true)
            .execute(arguments));
  }

  @Override
  public Integer call() throws Exception {
    Path checkout = Path.of(System.getProperty("inlet.checkout"));
    Path scratch = checkout.resolve("benchmarks/runner/target/scratch");
    FileUtils.deleteDirectory(scratch.toFile());
    Programs programs = new Programs(checkout, Files.createDirectories(scratch), "1g");
    Measurements figures = new Measurements();
    try (Servers servers = new Servers(programs)) {
      BenchmarkContext bench = new BenchmarkContext(programs, servers, figures, messages);
      programs.useOnce();
      for (int round = 1; round <= rounds; round++) {
        for (Case next : cases) {
          if (round == rounds || next.compareTo(Case.TENFOLD) < 0) {
            run(next, bench);
          }
        }
      }
    } finally {
      System.out.println(Targets.table(figures) + "\n" + figures.tables());
      Files.writeString(scratch.resolveSibling("performance.svg"), Chart.of(figures));
    }
    FileUtils.deleteDirectory(scratch.toFile());
    return 0;
  }

  private void run(Case next, BenchmarkContext bench) throws Exception {
    switch (next) {
      case JSON -> new Throughput(bench).json();
      case INFERRED -> new Throughput(bench).inferred();
      case DIALECTS -> new Throughput(bench).dialects();
      case COLUMNS -> new Throughput(bench).twoColumns();
      case AVRO -> new Throughput(bench).avro();
      case RAW -> new Throughput(bench).raw();
      case UNBATCHED -> new Throughput(bench).unbatched();

      case PEERS -> new Peers(bench).appended();
      case KEYED -> new Peers(bench).keyed();
      case RELEASE -> {
        if (release != null) {
          new ReleaseCase(bench, bench.programs().in(release.toAbsolutePath())).compare();
        }
      }
      case MNS -> new MnsDrain(bench).compare();
      case START -> new LatencyCases(bench).start();
      case PIPELINE -> new PipelineCase(bench).compare();
      case LATENCY -> new LatencyCases(bench).toScreen();
      case TENFOLD -> new Throughput(bench).tenTimes();
      case PARTITIONS -> new Throughput(bench).partitions();
      case CONTINUOUS -> new Tables(bench).continuous();
      case SERVER -> new Tables(bench).many();
    }
  }
}

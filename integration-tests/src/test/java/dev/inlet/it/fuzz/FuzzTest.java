package dev.inlet.it.fuzz;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import dev.inlet.it.support.Sandbox;
import dev.inlet.sources.files.TextFilesTarget;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Runs Jazzer on each of the {@link Targets}, in a heap of 512 MB and with 20 seconds for an input.
 */
@Tag("soak")
class FuzzTest {
  private static final int SECONDS = Integer.getInteger("fuzz.seconds", 180);

  static Stream<Arguments> targets() throws IOException {
    HexFormat hex = HexFormat.of();
    return Stream.of(
            arguments(
                Targets.Json.class,
                texts(
                    "{\"n\":-12,\"s\":\"a\\u00e9\\n"
                        + "\",\"d\":1.5e3,\"l\":[1,null],\"m\":{\"k\":true},\"r\":{\"x\":1.25,\"t\":\"2026-01-31T10:00:00Z\",\"y\":\"2026-01-31\",\"b\":\"AQI=\"}}")),
            arguments(
                Targets.Avro.class,
                List.of(hex.parseHex("02020261020202610002000002000000000000f03f"))),
            arguments(
                TextFilesTarget.class,
                texts(
                    "n,s,d,t\r\n1,\"a,\"\"b\",1.50,2026-01-31 10:00:00\n",
                    "Title\n\nn;s;d;t\n2;x;7;\n",
                    "[{\"n\": 1, \"s\": \"}\"},\n{\"d\": 2.5}]",
                    "{\"n\": 1}\n{\"s\": \"a\"}\n")),
            arguments(
                Targets.PulsarBatch.class,
                List.of(
                    hex.parseHex("020000000f0a060a017012017612016b18022807616200000002180163"))),
            arguments(
                Targets.Globs.class, texts("{a,b{c,d}}*[a-z]?.json\nbc1xy.json", "[!a]\\*\nb*")),
            arguments(
                Targets.Dialects.class,
                Files.readAllLines(Path.of("src/test/resources/spark/queries.txt")).stream()
                    .filter(line -> line.matches("(SELECT|WITH) .*"))
                    .map(line -> line.split("\t", 2)[0].getBytes(UTF_8))
                    .toList()))
        .filter(
            target -> target.get()[0].toString().contains(System.getProperty("fuzz.target", "")));
  }

  private static List<byte[]> texts(String... texts) {
    return Stream.of(texts).map(text -> text.getBytes(UTF_8)).toList();
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource("targets")
  void findsNothing(Class<?> target, List<byte[]> seeds) throws Exception {
    Path folder = Sandbox.scratch("fuzz");
    Path corpus = Files.createDirectory(folder.resolve("corpus"));
    for (int i = 0; i < seeds.size(); i++) {
      Files.write(corpus.resolve("seed-" + i), seeds.get(i));
    }
    Path output = folder.resolve("output");
    Process jazzer =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-Xmx512m",
                "-XX:+UseSerialGC",
                "-cp",
                Path.of("target/fuzzer").toAbsolutePath()
                    + "/*"
                    + ":"
                    + System.getProperty("java.class.path"),
                "com.code_intelligence.jazzer.Jazzer",
                "--target_class=" + target.getName(),
                "--instrumentation_includes=dev.inlet.**",
                "--custom_hook_includes=dev.inlet.**",

                // A glob is meant to become a regular expression. The 8,000 hooks on comparisons
                // would take minutes to install.
                "--disabled_hooks=com.code_intelligence.jazzer.sanitizers.RegexInjection:com.code_intelligence.jazzer.runtime.TraceCmpHooks",
                "-seed=1",
                "-max_len=1024",
                "-timeout=20",
                "-max_total_time=" + SECONDS,
                "" + corpus)
            .directory(folder.toFile())
            .redirectErrorStream(true)
            .redirectOutput(output.toFile())
            .start();
    assertThat(jazzer.waitFor()).as("Jazzer's status; see %s", output).isZero();
    String printed = Files.readString(output, ISO_8859_1);
    assertThat(printed).containsPattern("Done \\d{3,} runs");
    System.out.println(
        target.getSimpleName() + ": " + printed.substring(printed.lastIndexOf("Done ")).strip());
  }
}

package dev.inlet.sources.files;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.inlet.errors.InletException;
import dev.inlet.it.support.Sandbox;
import dev.inlet.sources.files.common.FileFormatOptions;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.connector.file.src.FileSourceSplit;
import org.apache.flink.table.types.logical.RowType;
import org.apache.flink.table.types.logical.utils.LogicalTypeParser;

/**
 * What the fuzzer runs on text files. It reads the input as a CSV and as a JSON file, and then as
 * the cells of a file that is quoted rightly.
 */
public final class TextFilesTarget {
  private static final Path FILE = Sandbox.scratch("fuzz").resolve("table");
  private static final List<TextFileFormat> TYPED =
      Stream.of("csv", "json")
          .map(
              name -> format(name, Map.of(), "n BIGINT, s STRING, d DECIMAL(8, 2), t TIMESTAMP(3)"))
          .toList();
  private static final TextFileFormat TEXTS =
      format("csv", Map.of("header", "true", "field-delimiter", ","), "n INT, s STRING");

  private TextFilesTarget() {}

  private static TextFileFormat format(String name, Map<String, String> options, String columns) {
    return TextFileFormat.of(
        new FileFormatOptions(name, options),
        (RowType)
            LogicalTypeParser.parse("ROW<" + columns + ">", TextFilesTarget.class.getClassLoader()),
        "__DEFAULT_PARTITION__");
  }

  public static void fuzzerTestOneInput(byte[] input) throws IOException {
    for (TextFileFormat format : TYPED) {
      try {
        read(format, input);
      } catch (IOException | RuntimeException e) {
        assertThat(InletException.findIn(e)).as("%s", e).isPresent();
      }
    }
    // NUL and the non-character U+FFFF are refused, as signs of a wrong encoding.
    List<String> cells = List.of(new String(input, UTF_8).replace("\uFFFF", "").split("\0", -1));
    String file =
        IntStream.range(0, cells.size())
            .mapToObj(n -> n + ",\"" + cells.get(n).replace("\"", "\"\"") + "\"\n")
            .collect(joining("", "n,s\n", ""));
    assertThat(read(TEXTS, file.getBytes(UTF_8))).isEqualTo(cells);
  }

  @SuppressWarnings("CanIgnoreReturnValueSuggester")
  private static List<String> read(TextFileFormat format, byte[] content) throws IOException {
    Files.write(FILE, content);
    List<String> texts = new ArrayList<>();
    try (var reader =
        format.createReader(
            new Configuration(),
            new FileSourceSplit(
                "1",
                new org.apache.flink.core.fs.Path(FILE.toUri()),
                0,
                content.length,
                0,
                content.length))) {
      for (var batch = reader.readBatch(); batch != null; batch = reader.readBatch()) {
        for (var row = batch.next(); row != null; row = batch.next()) {
          texts.add("" + row.getRecord().getString(1));
        }
      }
    }
    return texts;
  }
}

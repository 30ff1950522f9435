package dev.inlet.it;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;

import dev.inlet.errors.ErrorCode;
import dev.inlet.functions.read.ReadFunctions;
import dev.inlet.functions.spark.SparkDialect;
import dev.inlet.it.support.Kafka;
import dev.inlet.it.support.Mns;
import dev.inlet.it.support.Pulsar;
import dev.inlet.it.support.Sandbox;
import dev.inlet.it.support.TestSession;
import dev.inlet.sources.function.ListFunction;
import dev.inlet.sources.function.ReadFunction;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Keeps the manual true: its SQL runs, and its tables are what the code declares. */
class DocsTest {
  private static final Pattern SQL_BLOCK = Pattern.compile("(?s)```sql\n(.*?)```");
  private static final Pattern LINK = Pattern.compile("]\\((?!https?:)([^)#\\s]*)(?:#([^)]+))?\\)");
  private static final Pattern ARGUMENT_TABLE =
      Pattern.compile("(?s)(<!-- arguments of (\\w+) -->\n).*?(<!-- end of arguments -->)");

  static List<Path> pages() throws IOException {
    try (Stream<Path> docs = Files.walk(Sandbox.PROJECT.resolve("docs"))) {
      return Stream.concat(
              Stream.of(Sandbox.PROJECT.resolve("README.md")),
              docs.filter(page -> page.toString().endsWith(".md")).sorted())
          .toList();
    }
  }

  static List<Path> pagesWithSql() throws IOException {
    List<Path> withSql = new ArrayList<>();
    for (Path page : pages()) {
      if (SQL_BLOCK.matcher(Files.readString(page)).find()) {
        withSql.add(page);
      }
    }
    return withSql;
  }

  @ParameterizedTest
  @MethodSource("pagesWithSql")
  void examplesRun(Path page) throws IOException {
    try (TestSession session = new TestSession()) {
      for (MatchResult block : SQL_BLOCK.matcher(Files.readString(page)).results().toList()) {
        String sql =
            block
                .group(1)
                .replace("pulsar://127.0.0.1:6650", Pulsar.shared().url)
                .replace("http://127.0.0.1:6680", Mns.shared().url)
                .replace("127.0.0.1:9092", Kafka.shared().address)
                .replace("'examples/", "'" + Sandbox.PROJECT + "/examples/");
        assertThat(sql)
            .as("an example reaches only the sandbox")
            .doesNotContainPattern("://(?!127\\.0\\.0\\.1)\\w");
        assertThatCode(() -> session.run(sql)).as(sql).doesNotThrowAnyException();
      }
    }
  }

  @Test
  void everyLinkLeadsSomewhereAndEveryPageIsLinked() throws IOException {
    Set<Path> linked = new HashSet<>(Set.of(Sandbox.PROJECT.resolve("README.md").normalize()));
    List<String> broken = new ArrayList<>();
    for (Path page : pages()) {
      for (MatchResult link : LINK.matcher(withoutCode(page)).results().toList()) {
        Path target =
            (link.group(1).isEmpty() ? page : page.resolveSibling(link.group(1))).normalize();
        linked.add(target);
        if (!Files.exists(target)
            || (link.group(2) != null && !anchors(target).contains(link.group(2)))) {
          broken.add(page.getFileName() + ": " + link.group());
        }
      }
    }
    assertThat(broken).isEmpty();
    assertThat(linked).containsAll(pages().stream().map(Path::normalize).toList());
  }

  private static String withoutCode(Path page) throws IOException {
    return Files.readString(page).replaceAll("(?s)```.*?```", "");
  }

  private static List<String> anchors(Path page) throws IOException {
    return withoutCode(page)
        .lines()
        .filter(line -> line.startsWith("#"))
        .map(
            heading ->
                heading
                    .replaceFirst("#+ ", "")
                    .toLowerCase(Locale.ROOT)
                    .replaceAll("[^\\w -]", "")
                    .replace(' ', '-'))
        .toList();
  }

  /** Run with {@code -DrewriteDocs} to bring the tables up to date. */
  @Test
  void argumentTablesMatchTheDeclarations() throws IOException {
    List<String> documented = new ArrayList<>();
    for (Path page : pages()) {
      String text = Files.readString(page);
      ARGUMENT_TABLE.matcher(text).results().forEach(table -> documented.add(table.group(2)));
      String current =
          ARGUMENT_TABLE
              .matcher(text)
              .replaceAll(
                  table -> "$1" + Matcher.quoteReplacement(argumentTable(table.group(2))) + "$3");
      if (System.getProperty("rewriteDocs") != null) {
        Files.writeString(page, current);
      }
      assertThat(page).content(UTF_8).isEqualTo(current);
    }
    assertThat(documented)
        .containsExactlyInAnyOrderElementsOf(
            ReadFunctions.ALL.stream()
                .filter(function -> !(function instanceof ListFunction))
                .map(ReadFunction::name)
                .filter(name -> !name.equals("read_memory"))
                .toList());
  }

  @Test
  void theListOfFunctionsMatchesTheDeclarations() throws IOException {
    Path page = Sandbox.PROJECT.resolve("docs/reference/functions.md");
    String current =
        SparkDialect.families().entrySet().stream()
            .map(
                family ->
                    "\n## "
                        + family.getKey()
                        + "\n\n"
                        + family.getValue().keySet().stream().collect(joining("`, `", "`", "`\n")))
            .collect(
                joining(
                    "",
                    Files.readString(page).replaceFirst("(?s)(?<=<!-- functions -->\n).*", ""),
                    ""));
    if (System.getProperty("rewriteDocs") != null) {
      Files.writeString(page, current);
    }
    assertThat(page).content(UTF_8).isEqualTo(current);
  }

  @Test
  void everyErrorCodeIsListed() throws IOException {
    String page = Files.readString(Sandbox.PROJECT.resolve("docs/reference/errors.md"));
    assertThat(
            Pattern.compile("(?m)^\\| `([A-Z_]+)`")
                .matcher(page)
                .results()
                .map(row -> row.group(1)))
        .containsExactlyInAnyOrderElementsOf(
            Stream.of(ErrorCode.values()).map(ErrorCode::name).toList());
  }

  private static String argumentTable(String function) {
    return ReadFunctions.named(function).orElseThrow().arguments().stream()
        .map(
            argument ->
                "| `%s` | %s | %s | %s |\n"
                    .formatted(
                        argument.name(),
                        argument.type().sqlName(),
                        argument.required()
                            ? "required"
                            : argument.defaultValue().map(value -> "`" + value + "`").orElse(""),
                        argument.description()))
        .collect(joining("", "| Argument | Type | Default | Meaning |\n|---|---|---|---|\n", ""));
  }
}

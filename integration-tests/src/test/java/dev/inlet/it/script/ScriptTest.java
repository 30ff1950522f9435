package dev.inlet.it.script;

import static org.assertj.core.api.Assertions.assertThat;

import dev.inlet.app.output.OutputFormat;
import dev.inlet.errors.InletException;
import dev.inlet.it.support.TestSession;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.DynamicContainer;
import org.junit.jupiter.api.DynamicNode;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

/** Runs every script in {@code src/test/scripts}. The cases of one script run in order. */
class ScriptTest {
  private static final TestSession SESSION = new TestSession();

  private static final String EMPTY_ADVICE =
      "(Correct the \\w+|Leave it out|Remove the cause|Rewrite it)[.,]";
  private static final String JAVA_NAME =
      "\\b(java|org\\.apache|dev\\.inlet)\\.[a-z]|\\wException\\b";

  private String printed = "";
  private InletException error;

  @AfterAll
  static void close() {
    SESSION.close();
  }

  @TestFactory
  List<DynamicNode> scripts() throws IOException {
    List<DynamicNode> scripts = new ArrayList<>();
    try (Stream<Path> files = Files.list(Path.of("src/test/scripts"))) {
      String pattern = System.getProperty("script", ".*") + "\\.sqltest";
      for (Path file :
          files.filter(f -> f.getFileName().toString().matches(pattern)).sorted().toList()) {
        Scene scene = new Scene();
        scripts.add(
            DynamicContainer.dynamicContainer(
                file.getFileName().toString(),
                ScriptCase.parse(Files.readAllLines(file)).stream()
                    .map(each -> DynamicTest.dynamicTest(each.title(), () -> run(each, scene)))));
      }
    }
    return scripts;
  }

  private void run(ScriptCase scriptCase, Scene scene) {
    error = null;
    try {
      SESSION.run("RESET");
      for (ScriptCase.Step step : scriptCase.steps()) {
        run(
            step.directive(),
            scene.expand(step.argument()),
            step.lines().stream().map(scene::expand).toList(),
            scene);
      }
      requireSuccess();
    } catch (Exception | AssertionError e) {
      throw new AssertionError(scriptCase.title() + ": " + e.getMessage(), e);
    }
  }

  private void run(String directive, String argument, List<String> lines, Scene scene)
      throws Exception {
    if (directive.equals("error")) {
      checkError(argument, lines);
      return;
    }
    requireSuccess();
    switch (directive) {
      case "sql" -> execute(String.join("\n", lines));
      case "rows" -> {
        assertThat(printed.lines().findFirst()).contains(lines.get(0));
        assertThat(printed.lines().toList()).containsExactlyInAnyOrderElementsOf(lines);
      }
      case "ordered" -> assertThat(printed.lines().toList()).isEqualTo(lines);
      case "contains" -> assertThat(printed).contains(argument);
      case "lacks" -> assertThat(printed).isNotEmpty().doesNotContain(argument);
      case "notice" -> assertThat(String.join("\n", SESSION.notices)).contains(argument);
      default -> scene.set(directive, argument, lines);
    }
  }

  private void execute(String sql) {
    SESSION.notices.clear();
    try {
      printed = SESSION.run(sql, OutputFormat.CSV);
    } catch (InletException e) {
      error = e;
    }
  }

  private void requireSuccess() {
    if (error != null) {
      throw error;
    }
  }

  private void checkError(String argument, List<String> phrases) {
    assertThat(error).as("an error, not %s", printed).isNotNull();
    String[] codeAndPlace = argument.split(" at ", 2);
    String message = error.getMessage();
    assertThat(error.code().name()).as(message).isEqualTo(codeAndPlace[0]);
    assertThat(error.remedy()).isNotBlank().doesNotContainPattern(EMPTY_ADVICE);
    assertThat(error.problem() + error.remedy()).doesNotContainPattern(JAVA_NAME);
    assertThat(phrases).as("the error's expected words").isNotEmpty();
    assertThat(message).contains(phrases);
    List<String> lines = message.lines().toList();
    int carets =
        IntStream.range(0, lines.size())
            .filter(i -> lines.get(i).matches(" +\\^+"))
            .findFirst()
            .orElseThrow();
    if (codeAndPlace.length == 2) {
      assertThat(lines.get(carets - 1).substring(lines.get(carets).indexOf('^')))
          .as(message)
          .startsWith(codeAndPlace[1]);
    }
    error = null;
  }
}

package dev.inlet.it;

import static org.assertj.core.api.Assertions.assertThat;

import dev.inlet.errors.ErrorCode;
import dev.inlet.errors.InletException;
import dev.inlet.it.support.CustomConnector;
import dev.inlet.it.support.InletProcess;
import dev.inlet.it.support.Sandbox;
import dev.inlet.it.support.TestSession;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** A connector in a jar of the user's, across sessions and with secrets. */
@Tag("heavy")
class GenericJarTest {
  private static String call(String login) {
    return "read_generic('my-custom', schema => 'id BIGINT, name STRING', options => map('login', "
        + login
        + "))";
  }

  @Test
  void aTableRemembersItsJarsAndNamesOneThatHasMoved() throws IOException {
    Path jar = CustomConnector.buildJar();
    Path warehouse = Sandbox.scratch("warehouse");
    String create = "CREATE STREAMING TABLE t AS SELECT * FROM STREAM " + call("'open-sesame'");
    try (TestSession first = new TestSession(warehouse)) {
      assertThat(first.failure(create).code()).isEqualTo(ErrorCode.UNKNOWN_CONNECTOR);
      first.run("ADD JAR '" + jar + "'; " + create);
    }
    try (TestSession second = new TestSession(warehouse)) {
      assertThat(second.run("REFRESH STREAMING TABLE t; SELECT id FROM t"))
          .containsExactlyInAnyOrder("1", "2");
      assertThat(second.notices).anyMatch(notice -> notice.startsWith("Added " + jar));
    }
    Path moved = Files.move(jar, jar.resolveSibling("moved.jar"));
    try (TestSession third = new TestSession(warehouse)) {
      InletException error = third.failure("REFRESH STREAMING TABLE t");
      assertThat(error.code()).isEqualTo(ErrorCode.JAR_NOT_FOUND);
      assertThat(error.getMessage()).contains(jar.toString(), "--jar");
      assertThat(
              third.run(
                  "ADD JAR '" + moved + "'; REFRESH STREAMING TABLE t; SELECT count(*) FROM t"))
          .containsExactly("2");
    }
  }

  @Test
  void theConnectorGetsASecretThatNoPlanErrorOrLogShows() throws Exception {
    String good = "SELECT id FROM " + call("secret('shop', 'good')");
    String bad = "SELECT id FROM " + call("secret('shop', 'bad')");
    try (InletProcess inlet =
        new InletProcess(
            Map.of("INLET_SECRET_SHOP_GOOD", "open-sesame", "INLET_SECRET_SHOP_BAD", "open-barley"),
            "sql",
            "--verbose",
            "--output",
            "csv",
            "--jar",
            CustomConnector.buildJar().toString(),
            "-e",
            good + "; EXPLAIN " + good + "; " + bad)) {
      inlet.assertExit(1);
      assertThat(inlet.out())
          .startsWith("id\n1\n2\n")
          .contains("Optimized")
          .doesNotContain("open-");
      assertThat(inlet.err())
          .contains("CONNECTOR_REFUSED", "The login *** is wrong")
          .doesNotContain("open-");
      try (Stream<Path> logs = Files.list(inlet.logs())) {
        assertThat(Files.readString(logs.findFirst().orElseThrow()))
            .contains("The login *** is wrong")
            .doesNotContain("open-sesame", "open-barley");
      }
    }
  }

  @Test
  void aMissingJarIsNamed() throws Exception {
    try (InletProcess inlet =
        InletProcess.sql(Sandbox.scratch("warehouse"), "SELECT 1", "--jar", "absent.jar")) {
      inlet.assertExit(1);
      assertThat(inlet.err()).contains("JAR_NOT_FOUND", "absent.jar");
    }
  }
}

package dev.inlet.it.clients;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.inlet.it.support.Programs;
import dev.inlet.it.support.Pulsar;
import dev.inlet.it.support.Sandbox;
import dev.inlet.session.internal.report.DisplayWidth;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The shell in a real terminal of 60 by 16: a tmux server of its own. */
@Tag("heavy")
class ShellTest {
  @TempDir Path folder;

  @BeforeEach
  void start() throws Exception {
    tmux(
        "-u",
        "-f",
        "/dev/null",
        "new-session",
        "-d",
        "-x",
        "60",
        "-y",
        "16",
        "-c",
        folder.toString(),
        "env",
        "INLET_HISTORY=" + folder.resolve("history"),
        "INLET_LOG_DIR=" + folder,
        "INLET_JAVA_OPTS=-XX:TieredStopAtLevel=1",
        Sandbox.PROJECT.resolve("inlet").toString(),
        "sql");
    awaitScreen("inlet>");
  }

  @AfterEach
  void stop() throws Exception {
    tmux("kill-server");
  }

  private String tmux(String... arguments) throws Exception {
    ProcessBuilder command = new ProcessBuilder("tmux", "-S", folder.resolve("socket").toString());
    command.command().addAll(List.of(arguments));
    command.environment().put("LC_ALL", "C.UTF-8");
    return Programs.run(command);
  }

  private void type(String text) throws Exception {
    tmux("load-buffer", Files.writeString(folder.resolve("keys"), text).toString());
    tmux("paste-buffer");
  }

  private String awaitScreen(String pattern) throws Exception {
    await()
        .atMost(Duration.ofMinutes(1))
        .untilAsserted(() -> assertThat(tmux("capture-pane", "-p")).containsPattern(pattern));
    return tmux("capture-pane", "-p");
  }

  @Test
  void editsCompletesHighlightsAndRemembersNoSecret() throws Exception {
    type("CREATE TABLE parcels\n(weight INT);\n");
    awaitScreen("-> \\(weight INT\\);\nCreated \\S+parcels.\ninlet>");
    type("SELECT count(*) + 42 FROM parc\t");
    awaitScreen("FROM parcels");
    assertThat(tmux("capture-pane", "-p", "-e")).containsPattern("\033\\[34mSELECT");
    type("WHERE wei\t> 0;\n");
    awaitScreen("(?s)weight.*42 \\|.*inlet>");

    type("SELECT 'a!b' FROM STREAM read_mns(security_token => 'MARKER');\n");
    awaitScreen("(?s)MISSING_ARGUMENT.*inlet>");
    tmux("send-keys", "Up");
    awaitScreen("(?s)inlet> SELECT 'a!b'.*'\n?\\*{3}'\\);\\s*$");
    assertThat(folder.resolve("history"))
        .content(UTF_8)
        .contains("parcels")
        .doesNotContain("MARKER");
  }

  @Test
  void aLiveTableFitsAndCtrlCEndsOnlyItsQuery() throws Exception {
    String orders = Pulsar.shared().read("orders", "startingOffsets => 'earliest'");
    type("SELECT '宽字符' || CHR(27) || '[2J' || __key AS k, value FROM " + orders + ";\n");
    awaitScreen("\\(last 10 shown\\), [\\d,]+ rows/s");
    tmux("send-keys", "C-c");

    List<String> table =
        awaitScreen("shown\\)\ninlet>").lines().filter(line -> line.matches("[|+].*")).toList();
    assertThat(table).hasSize(14).allMatch(line -> DisplayWidth.of(line) == 60);
    assertThat(table.get(3)).contains("宽字符\\u001b[2Jc-", "…");

    type(
        "SELECT value::string:product AS product, count(*) AS n FROM "
            + orders
            + " GROUP BY value::string:product;\n");
    awaitScreen("6 rows, [\\d,]+ changes/s");
    tmux("send-keys", "C-c");
    assertThat(awaitScreen("6 rows\ninlet>")).containsOnlyOnce("| kettle");
  }

  @Test
  void aFinishedQuerysWideRowsFit() throws Exception {
    type("SELECT repeat('a', 100) AS a, repeat('b', 100) AS b;\n");
    assertThat(awaitScreen("(?s)Cut to fit.*inlet>").lines().filter(line -> line.matches("[|+].*")))
        .hasSize(5)
        .allMatch(line -> line.length() <= 60 && line.matches(".*[|+]"));
  }
}

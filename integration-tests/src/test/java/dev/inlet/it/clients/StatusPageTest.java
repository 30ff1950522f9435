package dev.inlet.it.clients;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.inlet.it.support.InletProcess;
import dev.inlet.it.support.Sandbox;
import dev.inlet.it.support.TestSession;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.openqa.selenium.By;
import org.openqa.selenium.OutputType;
import org.openqa.selenium.chrome.ChromeDriver;
import org.openqa.selenium.chrome.ChromeDriverService;
import org.openqa.selenium.chrome.ChromeOptions;

/** The status page in Chromium. Its screenshots are left in target/screenshots. */
@Tag("heavy")
class StatusPageTest {
  private static final String MARKUP = "<img src=x onerror=\"document.title='run'\">";
  private final TestSession inlet = new TestSession();
  private InletProcess server;
  private ChromeDriver browser;

  private static File onPath(String program) {
    return Stream.of(System.getenv("PATH").split(File.pathSeparator, -1))
        .map(folder -> new File(folder, program))
        .filter(File::canExecute)
        .findFirst()
        .orElseThrow(() -> new AssertionError(program + " is not on the PATH"));
  }

  private void open(Path warehouse) throws IOException {
    String token = UUID.randomUUID().toString();
    server =
        new InletProcess(
            Map.of("INLET_SECRET_S_T", token),
            "serve",
            "--port=0",
            "--token-secret=s/t",
            "--warehouse=" + warehouse);
    ChromeOptions options =
        new ChromeOptions()
            .setBinary(onPath("chromium"))
            .addArguments(
                "--headless",
                "--disable-gpu",
                "--disable-quic",
                "--no-first-run",
                "--disable-background-networking",
                "--disable-component-update",
                "--disable-sync",
                "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
                "--window-size=1440,900");
    if (System.getProperty("user.name").equals("root")) {
      options.addArguments("--no-sandbox");
    }
    browser =
        new ChromeDriver(
            new ChromeDriverService.Builder().usingDriverExecutable(onPath("chromedriver")).build(),
            options);
    browser.get("http://me:" + token + "@" + server.awaitNotice("page is at http://(\\S+)/") + "/");
  }

  @AfterEach
  void close() {
    Optional.ofNullable(browser).ifPresent(ChromeDriver::quit);
    Optional.ofNullable(server).ifPresent(InletProcess::close);
    inlet.close();
  }

  private void awaitText(String selector, String... texts) {
    await()
        .atMost(Duration.ofMinutes(1))
        .ignoreExceptions()
        .untilAsserted(
            () ->
                assertThat(browser.findElement(By.cssSelector(selector)).getText())
                    .contains(texts));
  }

  private void photograph(String name) throws IOException {
    for (String scheme : List.of("dark", "light")) {
      browser.executeCdpCommand(
          "Emulation.setEmulatedMedia",
          Map.of("features", List.of(Map.of("name", "prefers-color-scheme", "value", scheme))));
      Files.write(
          Files.createDirectories(Path.of("target/screenshots"))
              .resolve(name + "-" + scheme + ".png"),
          browser.getScreenshotAs(OutputType.BYTES));
    }
  }

  @Test
  void threeDatasetsUpdateByThemselvesAndShowDataAsText() throws Exception {
    Path folder = Sandbox.scratch("shown");
    Files.writeString(folder.resolve("1.json"), "{\"n\": 1}\n" + MARKUP);
    inlet.run(
        "CREATE STREAMING TABLE d.`<b>raw` AS SELECT * FROM STREAM read_files('"
            + folder
            + "', schema => 'n INT', on_error => 'quarantine');CREATE STREAMING TABLE d.clean"
            + " (CONSTRAINT small EXPECT (n < 2) ON VIOLATION FAIL UPDATE) AS SELECT * FROM STREAM"
            + " d.`<b>raw`; CREATE MATERIALIZED VIEW d.total AS SELECT sum(n) AS n FROM d.clean");
    open(inlet.warehouse);
    awaitText("#summary", "3 idle");
    browser.findElement(By.cssSelector(".card[title='d.<b>raw']")).click();
    awaitText("#panel", "d.<b>raw", MARKUP, "read_files", "succeeded");
    assertThat(browser.getTitle()).isEqualTo("Inlet");
    Files.writeString(folder.resolve("2.json"), "{\"n\": 2}");
    assertThat(inlet.failure("REFRESH STREAMING TABLE d.`<b>raw` CASCADE"))
        .hasMessageContaining("small");
    awaitText(".card[title='d.<b>raw']", "2 rows");
    awaitText(".card[title='d.clean']", "failed");
    browser.findElement(By.cssSelector(".card[title='d.clean']")).click();
    awaitText("#panel .error", "EXPECTATION_FAILED");
    photograph("three");
    server.kill();
    awaitText("#connection", "does not answer");
  }

  @Test
  void aHundredDatasetsDoNotOverlap() throws Exception {
    StringBuilder script =
        new StringBuilder("CREATE DATABASE d; CREATE TABLE d.seed AS SELECT 1 AS n;");
    for (int i = 0; i < 100; i++) {
      script.append(
          "CREATE MATERIALIZED VIEW area%d.dataset_%d AS SELECT * FROM %s;"
              .formatted(
                  i / 10,
                  i,
                  i % 10 == 0
                      ? "d.seed"
                      : "area%d.dataset_%d".formatted(i / 10, i / 10 * 10 + (i % 10 - 1) / 3)));
    }
    inlet.run(script.toString());
    open(inlet.warehouse);
    awaitText("#summary", "100 idle");
    List<java.awt.Rectangle> cards =
        browser.findElements(By.className("card")).stream()
            // Selenium's own rectangle ignores the graph's zoom.
            .map(
                card ->
                    (List<?>)
                        browser.executeScript(
                            "const r = arguments[0].getBoundingClientRect(); return [r.x, r.y,"
                                + " r.width, r.height];",
                            card))
            .map(box -> box.stream().mapToInt(number -> ((Number) number).intValue()).toArray())
            .map(box -> new java.awt.Rectangle(box[0], box[1], box[2], box[3]))
            .toList();
    assertThat(cards)
        .hasSize(101)
        .allMatch(card -> card.width > 160 && cards.stream().filter(card::intersects).count() == 1);
    browser.findElement(By.id("filter")).sendKeys("area7");
    assertThat(browser.findElements(By.cssSelector("#panel td a"))).hasSize(10);
    photograph("hundred");
  }
}

package dev.inlet.it.support;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.spi.ToolProvider;

/** Builds the connector {@code my-custom}, whose classes are not on the tests' class path. */
public final class CustomConnector {
  private CustomConnector() {}

  public static Path buildJar() throws IOException {
    Path folder = Sandbox.scratch("connector");
    Path classes = folder.resolve("classes");
    Files.writeString(
        Files.createDirectories(classes.resolve("META-INF/services"))
            .resolve("org.apache.flink.table.factories.Factory"),
        "example.MyCustomFactory\n");
    run(
        "javac",
        "-proc:none",
        "-nowarn",
        "-cp",
        System.getProperty("java.class.path"),
        "-d",
        classes.toString(),
        "src/test/resources/my-custom/MyCustomFactory.java");
    Path jar = folder.resolve("my custom.jar");
    run("jar", "cf", jar.toString(), "-C", classes.toString(), ".");
    return jar;
  }

  private static void run(String tool, String... arguments) {
    assertThat(ToolProvider.findFirst(tool).orElseThrow().run(System.out, System.err, arguments))
        .as(tool)
        .isZero();
  }
}

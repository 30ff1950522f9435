package dev.inlet.sandbox.mns;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** A second opinion on the protocol, from a client that shares no code with the Java SDK. */
@Tag("heavy")
class NodeClientTest {
  private static final Path FOLDER = Path.of("target", "node-client").toAbsolutePath();

  @Test
  void alibabasNodeClientCanUseEveryCall() throws Exception {
    Files.createDirectories(FOLDER);
    run("npm", "install", "--prefix=.", "--ignore-scripts", "--no-audit", "@alicloud/mns@1.2.0");
    Files.copy(
        Path.of("src/test/node/tour.js"),
        FOLDER.resolve("tour.js"),
        StandardCopyOption.REPLACE_EXISTING);
    try (MnsServer server = MnsServer.start(0)) {
      assertThat(run("node", "tour.js", server.url()))
          .containsExactly(
              "created 201",
              "peeked one",
              "peeked one,two,three",
              "received one 1",
              "old handle MNSMessageNotExistError",
              "deleted 204",
              "received two,three",
              "batch delete 404 ReceiptHandleError nonsense",
              "left 0 0",
              "empty MNSMessageNotExistError",
              "wrong secret MNSSignatureDoesNotMatchError",
              "temporary key tour",
              "dropped MNSQueueNotExistError");
    }
  }

  private static List<String> run(String... command) throws Exception {
    Path out = FOLDER.resolve("out.txt");
    Process process =
        new ProcessBuilder(command)
            .directory(FOLDER.toFile())
            .redirectErrorStream(true)
            .redirectOutput(out.toFile())
            .start();
    try {
      assertThat(process.waitFor(3, TimeUnit.MINUTES)).as("%s ended", command[0]).isTrue();
      assertThat(process.exitValue()).as(Files.readString(out)).isZero();
      return Files.readAllLines(out);
    } finally {
      process.destroyForcibly();
    }
  }
}

package dev.inlet.it.clients;

import static org.assertj.core.api.Assertions.assertThat;

import dev.inlet.it.support.InletProcess;
import dev.inlet.it.support.Programs;
import dev.inlet.it.support.Pulsar;
import dev.inlet.it.support.Sandbox;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * The kernel under Jupyter's own clients. The Python on the PATH needs nbclient and
 * jupyter_kernel_test.
 */
@Tag("heavy")
class NotebookTest {
  @ParameterizedTest
  @ValueSource(strings = {"test_kernel", "test_example"})
  void passes(String module) throws Exception {
    Path prefix = Sandbox.scratch("jupyter");
    try (InletProcess install =
        new InletProcess(Map.of(), "notebook", "--install", "--prefix", prefix.toString())) {
      install.assertExit(0);
    }
    ProcessBuilder python =
        new ProcessBuilder("python3", "-B", "-m", "unittest", "-v", module)
            .directory(prefix.toFile());
    python
        .environment()
        .putAll(
            Map.of(
                "PYTHONPATH", Path.of("src/test/python").toAbsolutePath().toString(),
                "JUPYTER_PATH", prefix.resolve("share/jupyter").toString(),
                "JUPYTER_RUNTIME_DIR", prefix.toString(),
                "INLET_LOG_DIR", prefix.toString(),
                "INLET_JAVA_OPTS", "-XX:TieredStopAtLevel=1",
                "PULSAR_URL", Pulsar.shared().url));

    assertThat(Programs.run(python)).containsPattern("Ran [1-9]\\d* test");
  }
}

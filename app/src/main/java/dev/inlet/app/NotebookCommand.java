package dev.inlet.app;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.inlet.app.notebook.Kernel;
import dev.inlet.session.InletSession;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.security.GeneralSecurityException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import org.apache.flink.util.OperatingSystem;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ParentCommand;
import picocli.CommandLine.Spec;

/** {@code inlet notebook}. */
@Command(
    name = "notebook",
    description = "Installs the Jupyter kernel inlet, which then uses the other flags given here.")
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
final class NotebookCommand implements Callable<Integer> {
  /** Set by the launcher to its own path. */
  private static final String LAUNCHER = "inlet.launcher";

  @Spec CommandSpec spec;
  @ParentCommand Inlet inlet;
  @Mixin SessionOptions options;

  @Option(
      names = "--install",
      description = "Installs the kernel, for this user unless --prefix is given.")
  boolean install;

  @Option(
      names = "--prefix",
      paramLabel = "DIR",
      description = "A Python environment to install it in.")
  @Nullable Path prefix;

  @Option(names = "--connection-file", hidden = true)
  @Nullable Path connectionFile;

  @Override
  public Integer call() throws IOException, GeneralSecurityException {
    if (connectionFile != null) {
      try (InletSession session = options.builder().open()) {
        Kernel.serve(connectionFile, session, inlet.verbose);
      }
    } else if (install) {
      Path folder =
          (prefix == null ? userFolder() : prefix.resolve("share/jupyter"))
              .resolve("kernels/inlet");
      writeSpec(Files.createDirectories(folder).resolve("kernel.json"));
      Console.STANDARD.onNotice("Installed the kernel inlet in " + folder + ".");
    } else {
      throw new ParameterException(spec.commandLine(), "Give --install, and then start Jupyter.");
    }
    return 0;
  }

  private static Path userFolder() {
    Path home = Path.of(System.getProperty("user.home"));
    return variable("JUPYTER_DATA_DIR")
        .orElse(
            OperatingSystem.isMac()
                ? home.resolve("Library/Jupyter")
                : variable("XDG_DATA_HOME")
                    .orElse(home.resolve(".local/share"))
                    .resolve("jupyter"));
  }

  private static Optional<Path> variable(String name) {
    return Optional.ofNullable(System.getenv(name)).filter(value -> !value.isEmpty()).map(Path::of);
  }

  private void writeSpec(Path file) throws IOException {
    List<String> command =
        new ArrayList<>(
            List.of(
                requireNonNull(System.getProperty(LAUNCHER), LAUNCHER),
                "notebook",
                "--connection-file",
                "{connection_file}"));
    command.addAll(options.asArguments());
    if (inlet.verbose) {
      command.add("--verbose");
    }
    Files.deleteIfExists(file);
    if (options.maySetSecrets()) {
      Files.createFile(
          file, PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-------")));
    }
    new ObjectMapper()
        .writerWithDefaultPrettyPrinter()
        .writeValue(
            file.toFile(),
            new TreeMap<>(
                Map.of(
                    "argv",
                    command,
                    "display_name",
                    "Inlet SQL",
                    "language",
                    "sql",
                    "interrupt_mode",
                    "message")));
  }
}

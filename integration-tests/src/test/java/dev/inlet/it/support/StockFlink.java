package dev.inlet.it.support;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * A JobManager and two TaskManagers, each a process that has only the jars of Flink's own
 * distribution.
 */
public final class StockFlink implements AutoCloseable {
  private static final Path JARS = Sandbox.PROJECT.resolve("integration-tests/stock-flink/target");

  public final String address = "127.0.0.1:" + Programs.freePort();
  public final String url = "http://" + address;
  private final Path folder = Sandbox.scratch("flink");
  private final List<Path> lib;
  private final Process jobManager;
  private final Map<String, Process> taskManagers = new HashMap<>();
  private int started;

  /** Starts it with more settings, and more jars in its {@code lib}. */
  public StockFlink(Map<String, String> more, Path... lib) throws IOException {
    this.lib = List.of(lib);
    Files.writeString(
        folder.resolve("config.yaml"),
        """
        jobmanager.rpc.address: 127.0.0.1
        jobmanager.bind-host: 127.0.0.1
        jobmanager.rpc.port: %d
        rest.address: 127.0.0.1
        rest.bind-address: 127.0.0.1
        rest.port: %d
        taskmanager.host: 127.0.0.1
        taskmanager.bind-host: 127.0.0.1
        taskmanager.numberOfTaskSlots: 2
        taskmanager.cpu.cores: 1
        taskmanager.memory.task.heap.size: 512m
        taskmanager.memory.task.off-heap.size: 128m
        taskmanager.memory.framework.heap.size: 128m
        taskmanager.memory.framework.off-heap.size: 128m
        taskmanager.memory.managed.size: 512m
        taskmanager.memory.network.min: 128m
        taskmanager.memory.network.max: 128m
        taskmanager.memory.jvm-metaspace.size: 512m
        taskmanager.memory.jvm-overhead.min: 192m
        taskmanager.memory.jvm-overhead.max: 192m
        heartbeat.interval: 1s
        security.delegation.tokens.enabled: false
        io.tmp.dirs: %s
        """
                .formatted(Programs.freePort(), URI.create(url).getPort(), folder)
            + more.entrySet().stream()
                .map(each -> each.getKey() + ": " + each.getValue() + "\n")
                .collect(joining()));
    jobManager =
        start(
            "jobmanager", "org.apache.flink.runtime.entrypoint.StandaloneSessionClusterEntrypoint");
    restoreTaskManagers();
  }

  /** Returns the command that runs a class with Flink's jars and {@code more}. */
  public static ProcessBuilder java(List<Path> more, String... arguments) throws IOException {
    String classPath =
        Files.readString(JARS.resolve("classpath.txt")).strip()
            + more.stream().map(jar -> ":" + jar).collect(joining());
    ProcessBuilder command =
        new ProcessBuilder(
            Path.of(System.getProperty("java.home"), "bin", "java").toString(),
            "-Xmx1g",
            "-XX:TieredStopAtLevel=1",
            "-XX:+UseParallelGC",
            "-cp",
            classPath);
    command.command().addAll(List.of(arguments));
    return command;
  }

  /** Runs a script in Flink's SQL client, and returns what that printed. */
  public static String sqlClient(String script, List<Path> more, String... arguments)
      throws Exception {
    return sqlClient(script, more, Map.of(), arguments);
  }

  public static String sqlClient(
      String script, List<Path> more, Map<String, String> environment, String... arguments)
      throws Exception {
    Path folder = Sandbox.scratch("client");
    Files.writeString(
        folder.resolve("config.yaml"),
        """
        sql-client.execution.result-mode: tableau
        sql-gateway.endpoint.rest.address: 127.0.0.1
        sql-gateway.endpoint.rest.bind-address: 127.0.0.1
        """);
    List<Path> jars = new ArrayList<>(more);
    jars.add(JARS.resolve("sql-client/*"));
    ProcessBuilder command = java(jars, "org.apache.flink.table.client.SqlClient");
    command.command().addAll(List.of(arguments));
    command
        .command()
        .addAll(
            List.of(
                "-hist",
                folder + "/history",
                "-f",
                Files.writeString(folder.resolve("script.sql"), script).toString()));
    command.environment().putAll(environment);
    command.environment().put("FLINK_CONF_DIR", folder.toString());
    return Programs.run(command);
  }

  private Process start(String name, String main) throws IOException {
    ProcessBuilder command =
        java(
            lib,
            "-Dlog4j2.level=INFO",
            main,
            "--configDir",
            folder.toString(),
            "-Dtaskmanager.resource-id=" + name);
    return Programs.start(command, folder.resolve(name + ".log"));
  }

  /** Starts TaskManagers until there are two, and waits for them. */
  public void restoreTaskManagers() throws IOException {
    while (taskManagers.size() < 2) {
      String name = "worker-" + ++started;
      taskManagers.put(
          name, start(name, "org.apache.flink.runtime.taskexecutor.TaskManagerRunner"));
    }
    await()
        .atMost(Duration.ofMinutes(2))
        .ignoreExceptions()
        .untilAsserted(
            () ->
                assertThat(Programs.getJson(url + "/taskmanagers").findValuesAsText("id"))
                    .as("see %s", folder)
                    .containsExactlyInAnyOrderElementsOf(taskManagers.keySet()));
  }

  /** Sends SIGKILL to a TaskManager that runs a task of this job. */
  public void killTaskManagerOf(String job) throws IOException {
    String vertex = Programs.getJson(url + "/jobs/" + job).at("/vertices/0/id").asText();
    String name =
        Programs.getJson(url + "/jobs/" + job + "/vertices/" + vertex)
            .at("/subtasks/0/taskmanager-id")
            .asText();
    taskManagers.remove(name).destroyForcibly().onExit().join();
  }

  /** Returns what the TaskManagers have written to standard output. */
  public String printed() throws IOException {
    StringBuilder all = new StringBuilder();
    for (String name : taskManagers.keySet()) {
      all.append(Files.readString(folder.resolve(name + ".log")));
    }
    return all.toString();
  }

  public int restoresOf(String job) throws IOException {
    return Programs.getJson(url + "/jobs/" + job + "/checkpoints").at("/counts/restored").asInt();
  }

  public List<String> liveJobs() throws IOException {
    return Programs.liveJobs(url);
  }

  @Override
  public void close() {
    Stream.concat(taskManagers.values().stream(), Stream.of(jobManager))
        .forEach(process -> process.destroyForcibly().onExit().join());
  }
}
